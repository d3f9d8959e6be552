// Functions that have only a few cases, such as a level or the side of a threshold, and the steps that compute them.
import type { Cell } from '../values/column';
import { justAbove, type Rule } from '../values/definition';
import type { Expression } from '../values/expression';
import { refuse } from '../values/value';

/** What decides a case: how many of its rising edges a number lies above. A level's number is its code. */
export interface Key {
  of: Expression;
  edges: readonly number[];
  mayBeMissing: boolean;
}

export interface Cases {
  keys: readonly Key[];
  /** Given a number for each key. */
  at(values: ReadonlyMap<Expression, number>): Cell;
}

/** Every case, with the last key running fastest, and the missing one last for each key that has it. */
export interface Table {
  keys: readonly Key[];
  cells: Cell[];
}

const CASE_LIMIT = 20_000;

export function constantCases(cell: Cell): Cases {
  return { keys: [], at: () => cell };
}

/** `cellOf` gets a number from each band, and NaN. */
export function casesOn(key: Key, cellOf: (value: number) => Cell): Cases {
  return { keys: [{ ...key, edges: rising(key.edges) }], at: (values) => cellOf(values.get(key.of) ?? NaN) };
}

export function composed(parts: readonly Cases[], rule: Rule): Cases {
  const keys = new Map<Expression, Key>();
  for (const key of parts.flatMap((part) => part.keys)) {
    const edges = keys.get(key.of)?.edges;
    keys.set(key.of, edges ? { ...key, edges: rising([...edges, ...key.edges]) } : key);
  }
  // Parts are often shared, as the band is among the conditions on it, so each remembers its last case.
  let last: { values: unknown; cell: Cell } | undefined;
  const at: Cases['at'] = (values) => {
    if (last?.values === values) return last.cell;
    const cell = rule(...parts.map((part) => part.at(values)));
    last = { values, cell: cell === undefined ? refuse('a case is not known') : Number.isNaN(cell) ? null : cell };
    return last.cell;
  };
  return { keys: [...keys.values()], at };
}

function rising(edges: readonly number[]): number[] {
  return [...new Set(edges)].sort((a, b) => a - b);
}

function samplesOf({ edges, mayBeMissing }: Key): number[] {
  return [...edges, justAbove(edges.at(-1) ?? -1), ...(mayBeMissing ? [NaN] : [])];
}

export function hasFewCases({ keys }: Cases): boolean {
  return keys.length < 2 || keys.reduce((count, key) => count * samplesOf(key).length, 1) <= CASE_LIMIT;
}

export function tabulated(cases: Cases): Table {
  if (!hasFewCases(cases)) refuse('there are too many cases');
  const rows = cases.keys.reduce(
    (starts, key) => starts.flatMap((start) => samplesOf(key).map((value) => new Map(start).set(key.of, value))),
    [new Map<Expression, number>()],
  );
  return { keys: cases.keys, cells: rows.map((row) => cases.at(row)) };
}

/** The steps that give `numberOf` each case. One that is infinite has no value, as it gives no prediction. */
export function stepsOf({ keys, cells }: Table, numberOf: (cell: Exclude<Cell, null>) => number): Expression {
  const values = cells.map((cell) => (cell === null ? NaN : numberOf(cell)));
  return nested(
    keys,
    values.map((value) => (Number.isFinite(value) ? value : NaN)),
  );
}

/** Σ over the groups of the first key's cases that agree: a gate for the group, on what the other keys give there. */
function nested(keys: readonly Key[], values: readonly number[]): Expression {
  if (keys.length === 0) return { kind: 'constant', value: values[0] };
  const [key, ...rest] = keys;
  if (rest.length === 0) return single(key, values);
  const size = values.length / samplesOf(key).length;
  const slices = samplesOf(key).map((_, place) => values.slice(place * size, (place + 1) * size));
  const names = slices.map(String);
  const groups = [...new Map(slices.map((slice, place) => [names[place], slice]))];
  const needed = groups.filter(([, slice]) => slice.some((value) => value !== 0));
  return (needed.length > 0 ? needed : groups)
    .map(([name, slice]): Expression => {
      const isWithin = names.map((other) => Number(other === name));
      return { kind: 'gate', left: single(key, isWithin), right: nested(rest, slice) };
    })
    .reduce((left, right) => ({ kind: 'sum', left, right }));
}

function single(key: Key, values: readonly number[]): Expression {
  const present = values.slice(0, key.edges.length + 1);
  const [of, missing] = [banded(key, present), values.at(present.length) ?? NaN];
  if (Number.isNaN(missing)) return of;
  if (!present.some(Number.isNaN)) return { kind: 'impute', of, value: missing };
  // `impute` would fill the bands that have no value too.
  const whole = { ...key, edges: [] };
  return {
    kind: 'sum',
    left: { kind: 'gate', left: single(whole, [1, 0]), right: of },
    right: single(whole, [0, missing]),
  };
}

function banded({ of, edges }: Key, values: readonly number[]): Expression {
  const level = values.indexOf(1);
  const isDummy = edges.length > 0 && values.every((value, place) => value === Number(place === level));
  if (of.kind === 'leaf' && 'levels' in of.cells && isDummy && level >= 0) return { kind: 'indicator', of, level };
  const jumps = [...edges.keys()].filter((place) => !Object.is(values[place], values[place + 1]));
  const kept = jumps.map((place) => edges[place]);
  // "Above 4.999…" is written as "from 5".
  const isLeft = kept.length > 0 && kept.every((edge) => String(justAbove(edge)).length < String(edge).length);
  return {
    kind: 'bands',
    of,
    edges: isLeft ? kept.map(justAbove) : kept,
    closed: isLeft ? 'left' : 'right',
    values: [values[0], ...jumps.map((place) => values[place + 1])],
  };
}
