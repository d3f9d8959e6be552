import { stepValues } from '../model/step-values';
import { activeTerms, type ModelSpec, type Rows } from '../spec/spec';
import { gather, summarize } from '../spec/statistics';
import type { Outcome, Way } from './format';
import type { Tables } from './tables';

/** Relative to the size of the numbers. It leaves room for a script that works in float32. */
const TOLERANCE = 1e-6;
/** Predictions are compared on every row, unless that takes more steps than this. */
const MOST_STEP_VALUES = 10_000_000;

/** What the library made of a fit. */
export interface Evidence {
  /** The rows of the sample, and each of the library's terms on them. */
  rows: number[];
  terms: Float64Array[];
  /** For each output, θ and then η less the offset on every row. */
  coefficients: number[][];
  predictions: Float64Array[];
  target?: Float64Array;
}

export function evidenceOf({ rows, terms, coefficients = [], predictions, target }: Outcome, tables: Tables): Evidence {
  const columns = (stored?: { table: number }) =>
    stored ? tables.get(stored.table).columns.map(({ values }) => values) : [];
  return {
    rows,
    terms: columns(terms),
    coefficients,
    predictions: columns(predictions),
    target: columns(target).at(0),
  };
}

/** For each training row of a replayed model, its place among the rows that the library fitted. −1 if it has none. */
export function libraryRows({ lines }: Rows, { skipped = [] }: Way): Int32Array {
  let passed = 0;
  return Int32Array.from(lines, (line) => {
    while (skipped[passed] < line - 1) passed++;
    return skipped[passed] === line - 1 ? -1 : line - 1 - passed;
  });
}

/** Whether the model has the library's terms, and with the library's coefficients gives the library's predictions. */
export function agrees(spec: ModelSpec, places: Int32Array, evidence: Evidence): boolean {
  const { train } = spec;
  const count = evidence.rows[evidence.rows.length - 1] + 1;
  // The library keeps the rows that weigh nothing or whose level decides them. A row of trials may be two of ours.
  const idle = train.table.dropped.reduce((sum, each) => sum + (each.reason === 'missing' ? 0 : each.count), 0);
  if (new Set(places).size + idle < count || places.some((place) => place < 0 || place >= count)) return false;
  if (evidence.target && !isNear(meanTargets(train, places, count), gather(evidence.target, places))) return false;
  const matches = matchTerms(spec, places, evidence);
  return matches !== undefined && predictsAlike(spec, places, matches, evidence);
}

/** For each row, the mean target of those that stand for the same one of the library's. */
function meanTargets({ target, weight }: Rows, places: Int32Array, count: number): Float64Array {
  const [sums, totals] = [new Float64Array(count), new Float64Array(count)];
  places.forEach((place, row) => {
    sums[place] += (weight?.[row] ?? 1) * target[row];
    totals[place] += weight?.[row] ?? 1;
  });
  return Float64Array.from(places, (place) => sums[place] / totals[place]);
}

/** The parts of a model and of its rows that say how its terms are made and named. All the others state the problem. */
const WRITING = new Set<string>([
  ...(['inputs', 'steps', 'terms', 'features', 'basis', 'expandable', 'unfollowed'] satisfies (keyof ModelSpec)[]),
  ...(['target', 'train', 'test', 'places', 'notes'] satisfies (keyof ModelSpec)[]),
  ...(['lines', 'table'] satisfies (keyof Rows)[]),
]);

/** Whether two models differ at most in how their terms are written. */
export function sameProblem(a: ModelSpec, b: ModelSpec): boolean {
  const stated = (part: object) => Object.fromEntries(Object.entries(part).filter(([key]) => !WRITING.has(key)));
  const hasConstant = ({ terms, train }: ModelSpec) =>
    terms.some(({ intercept }) => intercept) || train.inputs.some((values) => isConstant(values) && values[0] !== 0);
  const problem = (spec: ModelSpec) => [stated(spec), stated(spec.train), spec.train.target, hasConstant(spec)];
  return isAlike(problem(a), problem(b));
}

function isAlike(a: unknown, b: unknown): boolean {
  if (a instanceof Float64Array && b instanceof Float64Array) return isNear(a, b);
  if (typeof a === 'number' && typeof b === 'number') return a === b || Math.abs(a - b) <= TOLERANCE * Math.abs(a);
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => isAlike(Reflect.get(a, key), Reflect.get(b, key)));
}

function sizeOf(values: Float64Array): number {
  const { min, max } = summarize(values);
  return Math.max(-min, max);
}

function isConstant(values: Float64Array): boolean {
  return summarize(values).min === summarize(values).max;
}

function isNear(a: Float64Array, b: Float64Array, sign = 1): boolean {
  const room = TOLERANCE * sizeOf(b);
  return a.length === b.length && a.every((value, row) => Math.abs(sign * value - b[row]) <= room);
}

/** The terms other than constants, on these rows. */
function termsOn(spec: ModelSpec, rows: readonly number[]): Float64Array[] {
  const ids = activeTerms(spec).flatMap(({ step }) => (spec.steps[step].kind === 'constant' ? [] : step));
  const inputs = spec.train.inputs.map((values) => gather(values, rows));
  return stepValues(spec.steps, inputs, ids, rows.length);
}

/** Which of the library's terms each of ours is. Formulas may order them otherwise, and a component has no set sign. */
function matchTerms(
  spec: ModelSpec,
  places: Int32Array,
  evidence: Evidence,
): { term: number; sign: number }[] | undefined {
  const sampled = evidence.rows
    .map((place, index) => ({ index, row: places.indexOf(place) }))
    .filter(({ row }) => row >= 0);
  const indices = sampled.map(({ index }) => index);
  const left = new Map(evidence.terms.map((values, term) => [term, gather(values, indices)]));
  const matches = [];
  for (const own of termsOn(
    spec,
    sampled.map(({ row }) => row),
  )) {
    const match = firstMatch(own, left, 1) ?? firstMatch(own, left, -1);
    if (!match) return undefined;
    left.delete(match.term);
    matches.push(match);
  }
  return [...left.values()].every(isConstant) ? matches : undefined;
}

function firstMatch(own: Float64Array, candidates: ReadonlyMap<number, Float64Array>, sign: number) {
  for (const [term, values] of candidates) if (isNear(own, values, sign)) return { term, sign };
  return undefined;
}

/** η − Σ θⱼvⱼ must be one number, the intercept, on all rows. */
function predictsAlike(
  spec: ModelSpec,
  places: Int32Array,
  matches: readonly { term: number; sign: number }[],
  { coefficients, predictions }: Evidence,
): boolean {
  if (predictions.length === 0) return true;
  const stride = Math.ceil((spec.train.count * spec.steps.length) / MOST_STEP_VALUES);
  const rows = Array.from({ length: Math.ceil(spec.train.count / stride) }, (_, index) => index * stride);
  const terms = termsOn(spec, rows);
  return predictions.every((eta, output) => {
    const rest = Float64Array.from(rows, (row) => eta[places[row]]);
    let size = sizeOf(eta);
    terms.forEach((values, index) => {
      const theta = matches[index].sign * (coefficients.at(output)?.at(matches[index].term) ?? NaN);
      size += Math.abs(theta) * sizeOf(values);
      for (let row = 0; row < rest.length; row++) rest[row] -= theta * values[row];
    });
    return rest.every((value) => Math.abs(value - rest[0]) <= TOLERANCE * size);
  });
}
