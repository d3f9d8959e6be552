import { sharedFloats } from '../parallel/compute';

export interface Summary {
  mean: number;
  /** Divides by n. */
  sd: number;
  min: number;
  max: number;
  /** How many values are not missing. */
  count: number;
}

const summaries = new WeakMap<Float64Array, Summary>();

/** Skips NaN. Remembered for each array, since nobody changes a column. */
export function summarize(values: Float64Array): Summary {
  const summary = summaries.get(values) ?? computeSummary(values);
  summaries.set(values, summary);
  return summary;
}

const countedSummaries = new WeakMap<Float64Array, { copies: Float64Array; summary: Summary }>();

/** With the mean and sd of the column as it would be written out, each value as often as its row counts. */
export function summarizeCounted(values: Float64Array, copies: Float64Array | undefined): Summary {
  const plain = summarize(values);
  if (!copies || plain.min === plain.max) return plain;
  const known = countedSummaries.get(values);
  if (known?.copies === copies) return known.summary;
  const meanOf = (of: (value: number) => number): number => {
    let [sum, total] = [0, 0];
    values.forEach((value, row) => {
      if (!Number.isNaN(value)) [sum, total] = [sum + copies[row] * of(value), total + copies[row]];
    });
    return sum / total;
  };
  const mean = meanOf((value) => value);
  const summary = { ...plain, mean, sd: Math.sqrt(meanOf((value) => (value - mean) ** 2)) };
  countedSummaries.set(values, { copies, summary });
  return summary;
}

// One loop to a function: V8 throws away a running loop's optimised code when it reaches code that has never run.
function computeSummary(values: Float64Array): Summary {
  const found = Float64Array.of(0, 0, Infinity, -Infinity);
  scan(values, found);
  const [sum, count, min, max] = found;
  const mean = min === max ? min : sum / count;
  return { mean, sd: Math.sqrt(squaresAbout(values, mean) / count), min, max, count };
}

function scan(values: Float64Array, found: Float64Array): void {
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (Number.isNaN(value)) continue;
    found[0] += value;
    found[1]++;
    if (value < found[2]) found[2] = value;
    if (value > found[3]) found[3] = value;
  }
}

function squaresAbout(values: Float64Array, centre: number): number {
  let squares = 0;
  for (let i = 0; i < values.length; i++) {
    const deviation = values[i] - centre;
    if (!Number.isNaN(deviation)) squares += deviation * deviation;
  }
  return squares;
}

/** Above this a sum of squares overflows, and the column would pass for a constant. */
const LARGEST_VALUE = 1e150;

export function rowTooLarge(values: Float64Array): number | undefined {
  const { min, max } = summarize(values);
  return Math.max(-min, max) > LARGEST_VALUE ? values.findIndex((value) => Math.abs(value) > LARGEST_VALUE) : undefined;
}

/** Whether every value that is there is a whole number. */
export function isWhole(values: Float64Array): boolean {
  return values.every((value) => Number.isInteger(value) || Number.isNaN(value));
}

/** Whether there are more than two distinct values, which makes a column mutable by default. */
export function hasManyValues(values: Float64Array): boolean {
  const { min, max } = summarize(values);
  return values.some((value) => value > min && value < max);
}

/** Interpolated, as NumPy does by default, with each value as often as its row counts. Skips NaN. */
export function quantile(values: Float64Array, share: number, copies?: Float64Array): number {
  const { total, valueAt } = copies ? countedOrder(values, copies) : plainOrder(values);
  const at = share * (total - 1);
  const [below, above] = [valueAt(Math.floor(at)), valueAt(Math.ceil(at))];
  return below + (above - below) * (at - Math.floor(at));
}

function plainOrder(values: Float64Array) {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  return { total: sorted.length, valueAt: (rank: number) => sorted[rank] };
}

function countedOrder(values: Float64Array, copies: Float64Array) {
  const rows = [...values.keys()].filter((row) => !Number.isNaN(values[row])).sort((a, b) => values[a] - values[b]);
  let total = 0;
  const ends = rows.map((row) => (total += copies[row]));
  return { total, valueAt: (rank: number) => values[rows[ends.findIndex((end) => end > rank)]] };
}

export function gather(values: ArrayLike<number>, rows: ArrayLike<number>): Float64Array {
  const chosen = sharedFloats(rows.length);
  for (let i = 0; i < rows.length; i++) chosen[i] = values[rows[i]];
  return chosen;
}

/** Those of the columns that are there, joined row by row, in shared memory. */
export function combined(
  columns: readonly (Float64Array | undefined)[],
  join: (a: number, b: number) => number,
): Float64Array | undefined {
  const present = columns.filter((column) => column !== undefined);
  if (present.length === 0) return undefined;
  const values = present.reduce((a, b) => a.map((value, row) => join(value, b[row])));
  if (values.buffer instanceof SharedArrayBuffer) return values;
  const copy = sharedFloats(values.length);
  copy.set(values);
  return copy;
}

/** By value if all are numbers, else by code point. */
export function sortLevels(levels: readonly string[]): string[] {
  // UTF-8 bytes sort as code points do, which UTF-16 units do not.
  const keyed = levels.map((level) => ({ level, bytes: Buffer.from(level) }));
  const sorted = keyed.sort((a, b) => a.bytes.compare(b.bytes)).map(({ level }) => level);
  const numeric = levels.every((level) => /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(level));
  return numeric ? sorted.sort((a, b) => Number(a) - Number(b)) : sorted;
}
