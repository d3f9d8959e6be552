import {
  Constant,
  Immutable,
  known,
  type Origin,
  PyObject,
  refuse,
  type Scalar,
  type Unknown,
  type Value,
} from './value';

/** The most items of a list, or characters of a string, that are held. */
export const SIZE_LIMIT = 1_000_000;

export function checkSize(size: number): void {
  if (size > SIZE_LIMIT) refuse('this value is too large to follow');
}

/** A list, tuple or set. */
export class PyList extends PyObject {
  /** It is a set, or was made from one, so Python's order is not known. */
  unordered: boolean;

  constructor(
    public items: Value[],
    readonly typeName: 'list' | 'tuple' | 'set' = 'list',
    readonly origin?: Origin,
  ) {
    super();
    checkSize(items.length);
    this.unordered = typeName === 'set';
    if (this.unordered) this.items = [...new Map(items.map((item) => [hashOf(item), item])).values()];
  }

  override spoil(cause: Unknown): void {
    if (this.typeName !== 'tuple') super.spoil(cause);
  }

  override parts(): Value[] {
    return this.items;
  }

  override iterate(): Value[] {
    return this.items;
  }

  override size(): number {
    return this.items.length;
  }
}

/** What `zip`, `map` or a generator expression gives. Its items are worked out at once, and can be taken once. */
export class PyIterator extends PyList {
  isUsed = false;

  constructor(
    items: Value[],
    sources: Value[] = [],
    private readonly isStale?: () => boolean,
  ) {
    super(items);
    this.unordered = listFrom([], sources).unordered;
  }

  /** Why its items are no longer those that Python would give. */
  get fault(): string | undefined {
    if (this.isUsed) return 'this iterator has been used before, so what is left of it is not known';
    return this.isStale?.() ? 'a name in this generator has changed since it was made' : undefined;
  }

  override iterate(): Value[] {
    if (this.fault) refuse(this.fault);
    this.isUsed = true;
    return this.items;
  }

  override truth(): boolean {
    return true;
  }
}

export function tuple(items: Value[]): PyList {
  return new PyList(items, 'tuple');
}

/** Refuses a list whose order is not known. */
export function ordered<T extends Value>(value: T): T {
  if (value instanceof PyList && value.unordered && value.items.length > 1) refuse('the order of a set is not known');
  return value;
}

/** A list of what was made from the items of `sources`, one by one. */
export function listFrom(items: Value[], sources: Value[], typeName: PyList['typeName'] = 'list'): PyList {
  const list = new PyList(items, typeName);
  list.unordered ||= sources.some((source) => source instanceof PyList && source.unordered);
  return list;
}

export function listOf(scalars: Iterable<Scalar>): PyList {
  return new PyList(Array.from(scalars, (scalar) => new Constant(scalar)));
}

/** Equal for keys that Python takes as equal, such as 1, 1.0 and True. */
export function hashOf(key: Value): string {
  const value = known(key);
  if (value instanceof Constant) {
    return typeof value.value === 'string' || value.value === null
      ? JSON.stringify(value.value)
      : String(Number(value.value));
  }
  if (value.typeName === 'function' || value.typeName === 'type') return `#${value.serial}`;
  if (!(value instanceof PyList)) refuse(`a ${value.typeName} as a key is not understood`);
  let hash = '(';
  for (const item of value.items) checkSize((hash += `${hashOf(item)},`).length);
  return `${hash})`;
}

export class PyDict extends PyObject {
  readonly typeName = 'dict';
  private readonly slots = new Map<string, [Value, Value]>();

  constructor(
    pairs: Iterable<readonly [Value, Value]> = [],
    readonly origin?: Origin,
  ) {
    super();
    for (const [key, value] of pairs) this.setItem(key, value);
  }

  get(key: Value | string): Value | undefined {
    return this.slots.get(hashOf(typeof key === 'string' ? new Constant(key) : key))?.[1];
  }

  pairs(): [Value, Value][] {
    return [...this.slots.values()];
  }

  override setItem(key: Value, value: Value): void {
    const hash = hashOf(key);
    this.slots.set(hash, [this.slots.get(hash)?.[0] ?? key, value]);
  }

  override deleteItem(key: Value): void {
    this.slots.delete(hashOf(key));
  }

  override parts(): Value[] {
    return this.pairs().map(([, value]) => value);
  }

  override iterate(): Value[] {
    return this.pairs().map(([key]) => key);
  }

  override size(): number {
    return this.slots.size;
  }
}

export class Slice extends Immutable {
  readonly typeName = 'slice';

  constructor(
    readonly start: Value,
    readonly stop: Value,
    readonly step: Value,
  ) {
    super();
  }

  get isWhole(): boolean {
    return [this.start, this.stop, this.step].every((bound) => bound instanceof Constant && bound.value === null);
  }

  /** The places that it takes from a sequence of this length. */
  indices(length: number): number[] {
    const step = boundOf(this.step) ?? 1;
    if (step === 0) refuse('the step of this slice is 0', 'ValueError');
    const [low, high] = step > 0 ? [0, length] : [-1, length - 1];
    const clamp = (bound: number | undefined, absent: number) =>
      bound === undefined ? absent : Math.min(Math.max(bound < 0 ? bound + length : bound, low), high);
    const start = clamp(boundOf(this.start), step > 0 ? low : high);
    const stop = clamp(boundOf(this.stop), step > 0 ? high : low);
    return Array.from({ length: Math.max(0, Math.ceil((stop - start) / step)) }, (_, index) => start + index * step);
  }
}

function boundOf(bound: Value): number | undefined {
  const value = known(bound);
  if (value instanceof Constant && value.value === null) return undefined;
  if (value instanceof Constant && typeof value.value === 'number' && !value.isFloat) return value.value;
  return refuse('the bounds of this slice are not whole numbers');
}
