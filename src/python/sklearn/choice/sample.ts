import { gather, summarize } from '../../../spec/statistics';
import type { Data, Trained } from '../../fit/fit';
import { ResponseCoder } from '../../fit/response';
import { computed, numeric } from '../../values/column';
import { refuse, Unknown } from '../../values/value';

/** The numbers that an estimator is fitted to. */
export interface Sample {
  columns: Float64Array[];
  /** For a classifier, places among `classes`. */
  target: Float64Array;
  classes?: string[];
  /** Class weights included. */
  weight?: Float64Array;
}

function finite(values: Float64Array, what: string, { location }: Data): Float64Array {
  const { count, min, max } = summarize(values);
  if (count === values.length && min > -Infinity && max < Infinity) return values;
  return refuse(new Unknown(`${what} has a missing or infinite value, which the library cannot fit`, location));
}

export function columnsOf(X: Data): Float64Array[] {
  const expressions = X.columns.map((column) => numeric(column, X.rows));
  return computed(expressions, X.rows).map((values, k) => finite(values, `\`${X.columns[k].label}\``, X));
}

export function sampleOf(trained: Trained): Sample {
  const { X, y, weights } = trained;
  for (const { rows, location } of [y, ...weights])
    if (rows.positions.length !== X.rows.positions.length)
      refuse(new Unknown('this has not as many rows as the features', location));
  const coder = new ResponseCoder(trained);
  const { target, weight } = coder.code(trained);
  if (weight?.some((value) => !(value >= 0))) refuse('a weight is missing or negative');
  return { columns: columnsOf(X), target: finite(target, 'the target', y), classes: coder.target.classes, weight };
}

export function pick({ columns, target, classes, weight }: Sample, rows: Int32Array): Sample {
  return {
    columns: columns.map((values) => gather(values, rows)),
    target: gather(target, rows),
    classes,
    weight: weight && gather(weight, rows),
  };
}

export type Weighted = Pick<Sample, 'target' | 'weight'>;

export function totalWeight({ target, weight }: Weighted): number {
  return weight?.reduce((sum, value) => sum + value, 0) ?? target.length;
}

/** The weighted mean of something about each row. */
export function average(rows: Weighted, of: (row: number) => number): number {
  const { target, weight } = rows;
  let sum = 0;
  for (let row = 0; row < target.length; row++) sum += (weight ? weight[row] : 1) * of(row);
  return sum / totalWeight(rows);
}
