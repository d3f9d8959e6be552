import { Namespace } from '../stdlib/namespace';
import { PyList } from '../values/containers';
import type { Arguments, Context } from '../values/context';
import { Builtin } from '../values/entry';
import { type Awaitable, Constant, Immutable, NONE, refuse, Unknown, type Value } from '../values/value';
import { valueOf } from './expressions';
import { decoratorName, PyFunction } from './functions';
import { Scope } from './scope';
import type { Site } from './site';
import { runBlock } from './statements';
import type { StatementOf } from './syntax';

/** Bases that add nothing that matters here. */
const PLAIN_BASES = /^(builtins\.object|abc\.ABC|sklearn\.base\.BaseEstimator)$/;
/** Methods that change what reading or setting an attribute means. */
const HOOKS = ['__getattribute__', '__setattr__', '__new__'];

class BoundMethod extends Immutable {
  readonly typeName = 'method';

  constructor(
    private readonly method: PyFunction,
    private readonly self: Value,
  ) {
    super();
  }

  override parts(): Value[] {
    return [this.method, this.self];
  }

  override call({ positional, keywords }: Arguments, context: Context): Promise<Value> {
    const self = { value: this.self, location: context.location, whole: context.location };
    return this.method.call({ positional: [self, ...positional], keywords }, context);
  }
}

/** A class that the script defines. */
export class PyClass extends Scope {
  override readonly typeName = 'type';
  /** For a dataclass or a named tuple. */
  fields?: string[];

  constructor(
    readonly name: string,
    readonly bases: Value[],
    parent: Scope,
  ) {
    super(parent.uri, parent, 'class');
  }

  /** The member, or the unknown base that may hold it. */
  member(name: string, inherited = false): Value | undefined {
    const own = inherited ? undefined : this.names.get(name);
    const members = own ? [own] : this.bases.map((base) => (base instanceof PyClass ? base.member(name) : base));
    return members.find((member) => member !== undefined);
  }

  override parts(): Value[] {
    return [...this.names.values()];
  }

  override attribute(name: string): Value | undefined {
    const member = name === '__name__' ? new Constant(this.name) : this.member(name);
    return member instanceof PyFunction && member.role === 'classmethod' ? new BoundMethod(member, this) : member;
  }

  override async call(args: Arguments, context: Context): Promise<Value> {
    const instance = new Instance(this);
    const initialiser = this.member('__init__');
    if (initialiser instanceof PyFunction) await new BoundMethod(initialiser, instance).call(args, context);
    else if (this.fields) {
      for (const [index, field] of this.fields.entries()) {
        const given = (args.positional.at(index) ?? args.keywords.get(field))?.value ?? this.member(field);
        instance.names.set(
          field,
          given instanceof FieldFactory
            ? await context.invoke(given.factory, [])
            : (given ?? context.unknown(`\`${field}\` is not given`)),
        );
      }
      const after = await instance.attribute('__post_init__', context);
      if (after instanceof BoundMethod) await context.invoke(after, []);
    } else if (initialiser instanceof Unknown) {
      const given = [...args.positional, ...args.keywords.values()].map(({ value }) => value);
      context.expose(given, initialiser);
      if (given.length > 0) refuse(initialiser);
    }
    return instance;
  }
}

/** What `dataclasses.field(default_factory=…)` gives. */
export class FieldFactory extends Immutable {
  readonly typeName = 'Field';

  constructor(readonly factory: Value) {
    super();
  }
}

function bound(member: Value | undefined, instance: Instance, context: Context): Awaitable<Value | undefined> {
  if (member instanceof Unknown) return member.with({ aliases: [instance, ...(member.traits.aliases ?? [])] });
  if (!(member instanceof PyFunction) || member.role === 'staticmethod') return member;
  const method = new BoundMethod(member, member.role === 'classmethod' ? instance.type : instance);
  return member.role === 'property' ? context.invoke(method, []) : method;
}

export class Instance extends Namespace {
  constructor(readonly type: PyClass) {
    super(type.name);
  }

  override parts(): Value[] {
    return [...super.parts(), this.type];
  }

  override async attribute(name: string, context: Context): Promise<Value | undefined> {
    return name === '__class__'
      ? this.type
      : ((await super.attribute(name, context)) ?? bound(this.type.member(name), this, context));
  }

  override truth(): boolean {
    return (
      !(this.type.member('__bool__') ?? this.type.member('__len__')) || refuse('the truth of this object is not known')
    );
  }

  override call(args: Arguments, context: Context): Promise<Value> {
    return this.special('__call__').call(args, context);
  }

  override item(key: Value, context: Context): Promise<Value> {
    return context.invoke(this.special('__getitem__'), [key]);
  }

  private special(name: string): BoundMethod {
    const method = this.type.member(name);
    return method instanceof PyFunction
      ? new BoundMethod(method, this)
      : refuse(`\`${this.typeName}.${name}\` is not understood`);
  }
}

class Super extends Immutable {
  readonly typeName = 'super';

  constructor(
    private readonly type: PyClass,
    private readonly instance: Instance,
  ) {
    super();
  }

  override attribute(name: string, context: Context): Awaitable<Value | undefined> {
    const member = this.type.member(name, true);
    return member
      ? bound(member, this.instance, context)
      : new Builtin(name, { parameters: '', run: () => NONE }, undefined);
  }
}

/** What `super()` gives in this scope. */
export function superIn(scope: Scope): Value {
  const pair = scope.find('__class__');
  const [type, instance] = pair instanceof PyList ? pair.items : [];
  return type instanceof PyClass && instance instanceof Instance
    ? new Super(type, instance)
    : refuse('`super` is not understood here');
}

export async function defineClass({ name, bases, body, decorators }: StatementOf<'class'>, site: Site): Promise<Value> {
  const parents: Value[] = [];
  let isRecord = decorators.some((decorator) => decoratorName(decorator) === 'dataclass');
  for (const node of bases) {
    const base = await valueOf(node, site);
    const baseName = base instanceof Unknown ? (base.traits.name ?? '') : '';
    if (baseName === 'typing.NamedTuple') isRecord = true;
    else if (base instanceof PyClass) parents.push(base);
    else if (!PLAIN_BASES.test(baseName))
      parents.push(site.at(node.at).unknown(`what \`${name}\` inherits is not understood`));
  }
  const type = new PyClass(name, parents, site.scope);
  await runBlock(body, site.within(type), {});
  for (const member of type.names.values()) if (member instanceof PyFunction) member.owner ??= type;
  const inherited = parents.flatMap((parent) => (parent instanceof PyClass ? (parent.fields ?? []) : []));
  const declared = body.flatMap((line) =>
    line.type === 'assign' && line.annotated && line.targets[0].type === 'name' ? line.targets[0].name : [],
  );
  if (isRecord || inherited.length > 0) type.fields = [...new Set([...inherited, ...(isRecord ? declared : [])])];
  const hook = HOOKS.find((method) => type.names.has(method));
  return hook ? site.unknown(`\`${name}.${hook}\` is not understood`) : type;
}
