import { sharedFloats } from '../parallel/compute';
import { TERM_LIMIT } from '../spec/spec';
import { sortLevels } from '../spec/statistics';
import type { TableColumn, TextColumn } from '../table/table';

/** A column as categories. */
export type Coded = Pick<TextColumn, 'codes' | 'levels'>;

const codings = new WeakMap<Float64Array, Coded>();

export function coded(column: TableColumn): Coded {
  if (column.kind === 'text') return column;
  const coding = codings.get(column.values) ?? codeNumbers(column.values);
  codings.set(column.values, coding);
  return coding;
}

function codeNumbers(values: Float64Array): Coded {
  const codes = new Int32Array(values.length).fill(-1);
  const seen = new Map<number, number>();
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (!Number.isNaN(value)) codes[row] = seen.get(value) ?? seen.set(value, seen.size).size - 1;
  }
  return { codes, levels: Array.from(seen.keys(), String) };
}

/** The levels that occur on these rows, or on all, in sorted order. */
export function levelsOn({ codes, levels }: Coded, rows: Uint32Array | undefined): string[] {
  const occurs = new Uint8Array(levels.length).fill(rows ? 0 : 1);
  for (const row of rows ?? []) occurs[codes[row]] = 1;
  const found = levels.filter((_, code) => occurs[code]);
  // So many are about to be refused, and sorting a million would only delay that.
  return found.length > TERM_LIMIT + 1 ? found : sortLevels(found);
}

/** One spelling for each number, and for the truth values that a table reads as 0 and 1. */
export function asNumberLevel(text: string): string {
  if (/^(true|yes|false|no)$/i.test(text)) return /^[ty]/i.test(text) ? '1' : '0';
  return Number.isNaN(Number(text)) ? text : String(Number(text));
}

/** The levels of a column of the test table, spelt as the training table's are. */
export function codedLike(column: TableColumn, training: TableColumn): Coded {
  const { codes, levels } = coded(column);
  return { codes, levels: column.kind === training.kind ? levels : levels.map(asNumberLevel) };
}

/** Each row's level, as an index into `order`. */
export function levelValues(column: Coded, order: readonly string[], rows: Uint32Array | undefined): Float64Array {
  const { codes, levels } = column;
  const rank = new Map(order.map((level, index) => [level, index]));
  const ranks = Int32Array.from(levels, (level) => rank.get(level) ?? -1);
  const values = sharedFloats((rows ?? codes).length);
  for (let i = 0; i < values.length; i++) values[i] = ranks[codes[rows ? rows[i] : i]];
  return values;
}
