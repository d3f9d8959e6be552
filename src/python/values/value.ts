import type { Location } from '../../text/location';
import type { Arguments, Context } from './context';

/** What a Python expression gives. */
export type Value = Constant | Unknown | PyObject;

export type Scalar = null | boolean | number | string;
export type Awaitable<T> = T | Promise<T>;

/** Where a value was written, so that a finding can sit there and a fix can edit it. */
export interface Origin {
  /** The literal, with its quotes, in a script or a parameter file. */
  location: Location;
  /** The last list or tuple in a script that it was an element of: where all its elements are, and which it was. */
  item?: { elements: Location[]; index: number };
  /** In a YAML, JSON or TOML file: the keys and indices that lead to it. */
  path?: (string | number)[];
}

/** A stretch of a string that stands, character for character, in the text of a literal. */
export interface Piece {
  /** Where it starts in the string. */
  offset: number;
  location: Location;
  /** The whole literal. */
  origin?: Origin;
}

export class Constant {
  /** Tells 2.0 from 2. */
  readonly isFloat: boolean;

  constructor(
    readonly value: Scalar,
    /** Absent for a value that was computed. */
    readonly origin?: Origin,
    isFloat = false,
    /** They survive `+`, `join`, `format` and f-strings. */
    readonly pieces: readonly Piece[] = [],
  ) {
    this.isFloat = typeof value === 'number' && (isFloat || !Number.isInteger(value));
  }
}

export const NONE = new Constant(null);

export function float(value: number): Constant {
  return new Constant(value, undefined, true);
}

export interface Traits {
  /** The dotted name of something imported that is not modelled. */
  name?: string;
  /** Calling it, or anything got from it, leaves the arguments as they were. */
  harmless?: boolean;
  /** The objects that it may be, or be a view of. They change when it does. */
  aliases?: readonly PyObject[];
  /** The aliases hold only until it is given a name, as for `df[key]`, which changes `df` only in a chain. */
  transient?: boolean;
}

/** A value that is not known. What is computed from it keeps its reason and location. */
export class Unknown {
  constructor(
    /** A clause without a full stop, such as "`enrich` is not understood". */
    readonly reason: string,
    readonly location: Location,
    readonly traits: Traits = {},
  ) {}

  with(traits: Traits): Unknown {
    return new Unknown(this.reason, this.location, traits);
  }
}

/** Thrown by an entry or a hook to make its result unknown. A reason in words is placed at the expression in hand. */
export class Refusal extends Error {
  constructor(
    readonly why: string | Unknown,
    /** The exception that Python is sure to raise here, which a `try` may catch. */
    readonly raises?: string,
  ) {
    super(typeof why === 'string' ? why : why.reason);
  }
}

export function refuse(why: string | Unknown, raises?: string): never {
  throw new Refusal(why, raises);
}

let objectCount = 0;

/** The serial number that the next object will get. */
export function nextSerial(): number {
  return objectCount;
}

/** Anything with identity. A hook that is absent, or gives undefined, makes the result unknown. */
export abstract class PyObject {
  readonly serial = objectCount++;
  /** Set once it may have changed in a way that is not known. From then on it reads as this unknown. */
  spoiled?: Unknown;
  /** Whether it was ever given a name, and whether the script ever set out to change it. */
  isNamed = false;
  isTouched = false;
  /** For a function of the script, its text. */
  readonly source?: string;
  /** Its Python class, for messages and `isinstance`. */
  abstract readonly typeName: string;

  spoil(cause: Unknown): void {
    this.spoiled ??= cause;
  }

  /** What code that is handed this object could change as well. */
  parts?(): Iterable<Value>;
  /** Whether this attribute, though not modelled, is known to change nothing when it is called. */
  isHarmless?(attribute: string): boolean;
  attribute?(name: string, context: Context): Awaitable<Value | undefined>;
  item?(key: Value, context: Context): Awaitable<Value | undefined>;
  call?(args: Arguments, context: Context): Awaitable<Value>;
  /** `operator` as Python writes it, or `in`. `reflected` says that this object is the right operand. */
  operate?(operator: string, other: Value, reflected: boolean, context: Context): Value | undefined;
  /** For an augmented assignment that changes the object itself. */
  update?(operator: string, other: Value, context: Context): void;
  unary?(operator: string, context: Context): Value | undefined;
  iterate?(context: Context): Iterable<Value>;
  size?(): number;
  /** Its truth, where that is not whether it has items. */
  truth?(): boolean;
  /** What one operation on it costs, in items of a list. By default that is its size. */
  weight?(): number;
  /** What an unknown item of it may be a part of. By default that is the object itself. */
  itemTraits?(): Traits;
  /** What `dict` makes of it. */
  asDict?(): PyObject;
  /** What stands for it when it is ordered among others of its class. */
  sortKey?(): Value;
  /** What `str` gives. */
  text?(): string;
  /** These three need not call `Context.mutate`. If one is absent or refuses, the object is spoiled. */
  setAttribute?(name: string, value: Value, context: Context): Awaitable<void>;
  setItem?(key: Value, value: Value, context: Context): Awaitable<void>;
  deleteItem?(key: Value, context: Context): void;
}

/** An object that nothing can change. */
export abstract class Immutable extends PyObject {
  override spoil(): void {
    // It has no state to lose.
  }

  override isHarmless(): boolean {
    return true;
  }
}

/** The value as it reads now: a spoiled object is unknown. */
export function current(value: Value): Value {
  return value instanceof PyObject && value.spoiled ? value.spoiled.with({ aliases: [value] }) : value;
}

export function known(value: Value): Constant | PyObject {
  const now = current(value);
  return now instanceof Unknown ? refuse(now) : now;
}

export function isNone(value: Value | undefined): boolean {
  return value instanceof Constant && value.value === null;
}
