import { summarize } from '../../spec/statistics';
import { type Cell, type Column, numbersOf, numeric, valuesOf } from '../values/column';
import type { Context } from '../values/context';
import { asNumber } from '../values/convert';
import { byRule, defined } from '../values/definition';
import type { Call } from '../values/entry';
import type { Dtype } from '../values/expression';
import type { Rows } from '../values/rows';
import { Constant, float, isNone, refuse, type Value } from '../values/value';
import { combine } from './arithmetic';
import { asCell, boxed, cellsIn, constantColumn, dtypeOf, fixedColumn, isMovable, seriesOf, vectorOf } from './build';
import { numericColumns } from './dtypes';
import { filled } from './fill';
import { Frame } from './frame';
import { inherited, isNullable, isSingle } from './storage';

export type Statistic = 'mean' | 'median' | 'min' | 'max' | 'sum' | 'std' | 'var' | 'skew';

/** NumPy's interpolated quantiles, to the last bit, since rows are compared with them. NaN is skipped. */
export function quantiles(values: Float64Array, shares: readonly number[]): number[] {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  return shares.map((share) => {
    if (!(share >= 0 && share <= 1)) refuse('a quantile lies outside 0 to 1', 'ValueError');
    const at = share * (sorted.length - 1);
    const [low, high, part] = [sorted[Math.floor(at)], sorted[Math.ceil(at)], at - Math.floor(at)];
    return part < 0.5 ? low + (high - low) * part : high - (high - low) * (1 - part);
  });
}

/** NaN is skipped. */
export function statistic(name: Statistic, values: Float64Array, ddof = 0): number {
  const { mean, sd, min, max, count } = summarize(values);
  const sumOf = (term: (value: number) => number) =>
    values.reduce((sum, value) => (Number.isNaN(value) ? sum : sum + term(value)), 0);
  if (name === 'sum') return sumOf((value) => value);
  if (count === 0) return NaN;
  if (name === 'median') return quantiles(values, [0.5])[0];
  // The adjusted Fisher–Pearson coefficient.
  if (name === 'skew')
    return (
      sd && ((sumOf((value) => ((value - mean) / sd) ** 3) / count) * Math.sqrt(count * (count - 1))) / (count - 2)
    );
  const variance = (sd ** 2 * count) / (count - ddof);
  return { mean, min, max, var: variance, std: Math.sqrt(variance) }[name];
}

/** 0 is down the rows and 1 across the columns. Undefined means that it is not given. */
export function axisOf(call: Call): 0 | 1 | undefined {
  const given = call.optional('axis');
  const axis = given && asCell(given);
  if (axis === undefined) return undefined;
  return axis === 0 || axis === 'index' || axis === 'rows'
    ? 0
    : axis === 1 || axis === -1 || axis === 'columns'
      ? 1
      : refuse('this axis is not understood');
}

export interface Reduction {
  /** What one column comes to. */
  down(column: Column, rows: Rows): Constant;
  /** What the columns come to on each row. */
  across?(frame: Frame, context: Context): Column;
  /** Along a row of truth values and numbers, pandas gives `object`. */
  mixesAsObjects?: boolean;
}

/** `whole` says that no axis means all cells, as in NumPy. */
export function reduce(frame: Frame, reduction: Reduction, call: Call, whole = frame.isArray): Value {
  const { rows } = frame;
  const axis = axisOf(call);
  if (frame.isFlat) return reduction.down(frame.only, rows);
  const columns = call.boolean('numeric_only') ? numericColumns(frame) : frame.columns;
  if (axis === 1) {
    const column =
      reduction.across?.(frame.with(columns), call.context) ?? refuse('this along each row is not understood');
    const isMixed =
      !frame.isArray &&
      column.dtype !== 'bool' &&
      reduction.mixesAsObjects &&
      new Set(columns.map(({ dtype }) => dtype === 'bool')).size > 1;
    return new Frame(frame.isArray ? 'vector' : 'series', rows, [isMixed ? boxed(column, rows) : column]);
  }
  if (axis === undefined && (whole || isNone(call.argument('axis')?.value))) {
    const all = vectorOf(columns.flatMap((column) => valuesOf(column, rows)));
    return reduction.down(all.only, all.rows);
  }
  const results = columns.map((column) => reduction.down(column, rows));
  const [cells, isFloat] = [results.map(asCell), results.some((result) => result.isFloat)];
  return frame.isArray
    ? vectorOf(cells, dtypeOf(cells, isFloat))
    : seriesOf(
        cells,
        columns.map(({ label }) => label),
        dtypeOf(cells, isFloat),
      );
}

function eachRow({ columns, rows }: Frame, rule: (cells: Cell[]) => Cell, dtype?: Dtype): Column {
  const all = columns.map((column) => valuesOf(column, rows));
  const results = Array.from(rows.positions, (_, index) => rule(all.map((cells) => cells[index])));
  return defined(
    fixedColumn(0, results, rows, columns, dtype),
    byRule(columns, (...cells) => rule(cells)),
  );
}

export function numericReduction(name: Statistic, skipsMissing: boolean, ddof: number): Reduction {
  return {
    mixesAsObjects: true,
    down(column, rows) {
      if (
        column.dtype !== 'int' &&
        column.dtype !== 'float' &&
        valuesOf(column, rows).some((cell) => typeof cell === 'string')
      )
        refuse(`the ${name} of the text in \`${column.label}\` is not understood`);
      const values = numbersOf(column, rows);
      const result = !skipsMissing && values.some(Number.isNaN) ? NaN : statistic(name, values, ddof);
      return new Constant(result, undefined, column.dtype === 'float' || !['min', 'max', 'sum'].includes(name));
    },
    across(frame) {
      const { columns, rows } = frame;
      if (!columns.some(isMovable)) {
        const isWhole = ['min', 'max', 'sum'].includes(name) && columns.every(({ dtype }) => dtype !== 'float');
        for (const column of columns) if (column.dtype !== 'bool') numeric(column, rows);
        const result = eachRow(
          frame,
          (cells) =>
            !skipsMissing && cells.includes(null)
              ? null
              : statistic(
                  name,
                  Float64Array.from(cells, (cell) => Number(cell ?? NaN)),
                  ddof,
                ),
          isWhole ? (name !== 'sum' && columns.every(({ dtype }) => dtype === 'bool') ? 'bool' : 'int') : 'float',
        );
        return { ...result, storage: inherited(...columns) };
      }
      if (name !== 'sum' && name !== 'mean') refuse(`the ${name} of each row is not understood`);
      const isGappy = (column: Column) => skipsMissing && valuesOf(column, rows).includes(null);
      const terms = columns.map((column): Column => {
        // Sums are taken in 64 bits.
        const wide = {
          label: column.label,
          expression: numeric(column, rows),
          dtype: column.dtype === 'bool' ? 'int' : column.dtype,
        };
        return isGappy(column) ? filled(wide, rows, 0) : wide;
      });
      const sum = terms.reduce((left, right) => combine('+', left, right, rows));
      const count = columns.some(isGappy)
        ? eachRow(frame, (cells) => cells.filter((cell) => cell !== null).length)
        : constantColumn(0, new Constant(columns.length), rows);
      const storage = inherited(...columns.filter((column) => isSingle(column) || isNullable(column.storage?.name)));
      return { ...(name === 'sum' ? sum : combine('/', sum, count, rows)), storage };
    },
  };
}

export function cellReduction(rule: (cells: Cell[]) => Cell): Reduction {
  return {
    down: (column, rows) => new Constant(rule(valuesOf(column, rows))),
    across: (frame) => eachRow(frame, rule),
  };
}

export function quantileOf(
  frame: Frame,
  q: Value,
  scale: number,
  call: Call,
  skipsMissing: boolean,
  whole?: boolean,
): Value {
  const at = (column: Column, rows: Rows, shares: number[]) => {
    const values = numbersOf(column, rows);
    return quantiles(
      values,
      shares.map((share) => share / scale),
    ).map((value) => (skipsMissing || !values.some(Number.isNaN) ? value : NaN));
  };
  if (q instanceof Constant)
    return reduce(frame, { down: (column, rows) => float(at(column, rows, [asNumber(q)])[0]) }, call, whole);
  const shares = cellsIn(q, call.context).map(Number);
  const values = frame.isFlat
    ? at(frame.only, frame.rows, shares)
    : refuse('several quantiles of several columns are not understood');
  return (whole ?? frame.isArray) ? vectorOf(values, 'float') : seriesOf(values, shares, 'float');
}
