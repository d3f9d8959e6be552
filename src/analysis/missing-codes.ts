import { inputsRead, type ModelSpec, type Rows } from '../spec/spec';
import { summarize } from '../spec/statistics';
import type { MissingCode } from './analysis';

/** Such as 99, -999 or 999.9, and the 997 and 998 that surveys keep for other kinds of no answer. */
const NINES = /^-?9+(\.9+|[6-8])?$/;
/** The other values count as no more finely spaced than this many would be. */
const MOST_DISTINCT = 200;
/** How far a value that looks like a code must lie from the others: in their sd, and in their mean spacing. */
const FAR = { sds: 0.5, spacings: 8 };
/** For any other whole number: in widths of their range, and how many rows it fills and how many values they have. */
const VERY_FAR = { ranges: 2, rows: 5, distinct: 5 };

/** Among the numeric columns and a numeric target. */
export function missingCodes(spec: ModelSpec): MissingCode[] {
  const { inputs, train, target } = spec;
  const columns = inputsRead(spec)
    .filter((input) => !inputs[input].levels)
    .map((input) => ({ column: inputs[input].name, values: train.inputs[input] }));
  if (!target.classes) columns.push({ column: target.name, values: train.target });
  return columns.flatMap(({ column, values }) => {
    const { min, max } = summarize(values);
    return [min, max].flatMap((value) => {
      const found = Number.isInteger(value) || NINES.test(String(value)) ? asCode(value, values, train) : undefined;
      return found ? { column, value, ...found } : [];
    });
  });
}

/** `value` is the least or the greatest of `values`. */
function asCode(value: number, values: Float64Array, { copies, lines }: Rows) {
  const { rows, min, max } = apartFrom(value, values, copies);
  if (rows < 2 || min >= max) return undefined;
  const gap = Math.max(min - value, value - max);
  const looksLikeCode = NINES.test(String(value)) || (value < 0 && min >= 0);
  // A share often reaches 1 by a leap.
  const isVeryFar = value !== 1 && rows >= VERY_FAR.rows && gap >= VERY_FAR.ranges * (max - min);
  if (!looksLikeCode && !isVeryFar) return undefined;
  const others = values.filter((other) => other !== value && !Number.isNaN(other));
  const distinct = new Set<number>();
  for (const other of others) if (distinct.add(other).size === MOST_DISTINCT) break;
  const isCode = looksLikeCode
    ? gap >= Math.max(FAR.sds * summarize(others).sd, (FAR.spacings * (max - min)) / (distinct.size - 1))
    : distinct.size >= VERY_FAR.distinct;
  return isCode ? { rows, firstLine: lines[values.indexOf(value)], others: { min, max } } : undefined;
}

/** How many rows hold the value, and the range of the others. */
function apartFrom(value: number, values: Float64Array, copies: Float64Array | undefined) {
  const found = { rows: 0, min: Infinity, max: -Infinity };
  for (let row = 0; row < values.length; row++) {
    const other = values[row];
    if (other === value) found.rows += copies ? copies[row] : 1;
    else {
      if (other < found.min) found.min = other;
      if (other > found.max) found.max = other;
    }
  }
  return found;
}
