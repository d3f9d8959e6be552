import { nextSerial, PyObject, type Unknown, type Value } from '../values/value';

/** Names and their values: those of a module, a call, a class or an instance. */
export class Scope extends PyObject {
  readonly typeName: string = 'module';
  readonly names = new Map<string, Value>();
  /** Where `global` and `nonlocal` send a name. */
  readonly homes = new Map<string, Scope>();
  /** Consulted for a name that is not here, as after `import *`. */
  readonly fallbacks: ((name: string) => Value | undefined)[] = [];

  constructor(
    /** The file whose code runs in it. */
    readonly uri: string,
    readonly parent?: Scope,
    readonly kind: 'plain' | 'class' | 'comprehension' = 'plain',
  ) {
    super();
  }

  get module(): Scope {
    return this.parent?.module ?? this;
  }

  find(name: string): Value | undefined {
    const home = this.homes.get(name);
    return home ? home.find(name) : (this.names.get(name) ?? this.parent?.find(name));
  }

  /** The nearest scope that holds the name. */
  holder(name: string): Scope | undefined {
    return this.names.has(name) ? this : this.parent?.holder(name);
  }
}

/** It remembers what it read from outside, since a generator reads that only when it is used. */
export class ComprehensionScope extends Scope {
  private readonly read = new Map<string, Value | undefined>();

  constructor(private readonly outer: Scope) {
    super(outer.uri, outer, 'comprehension');
  }

  override find(name: string): Value | undefined {
    if (!this.names.has(name)) this.read.set(name, this.outer.find(name));
    return super.find(name);
  }

  readonly isStale = () => [...this.read].some(([name, value]) => this.outer.find(name) !== value);
}

/** A stretch of the run that may not happen. It collects what is changed meanwhile, of all that was there before. */
export class Doubt {
  private readonly serial = nextSerial();
  /** With the values that the names had before. */
  readonly assigned = new Map<Scope, Map<string, Value | undefined>>();
  readonly mutated = new Set<PyObject>();

  constructor(readonly cause: Unknown) {}

  noteAssignment(scope: Scope, name: string): void {
    if (scope.serial >= this.serial) return;
    const names = this.assigned.get(scope) ?? new Map<string, Value | undefined>();
    if (!names.has(name)) names.set(name, scope.names.get(name));
    this.assigned.set(scope, names);
  }

  noteMutation(object: PyObject): void {
    if (object.serial < this.serial) this.mutated.add(object);
  }

  /** A key for each thing that was changed. */
  changes(): string[] {
    const names = [...this.assigned].flatMap(([scope, before]) =>
      [...before.keys()].map((name) => `${scope.serial}.${name}`),
    );
    return [...names, ...[...this.mutated].map((object) => String(object.serial))];
  }
}
