/** Row by row. */
export interface Matrix {
  rows: number;
  columns: number;
  data: Float64Array;
}

export function zeros(rows: number, columns: number): Matrix {
  return { rows, columns, data: new Float64Array(rows * columns) };
}

export function fromRows(rows: readonly ArrayLike<number>[], columns: number): Matrix {
  const matrix = zeros(rows.length, columns);
  rows.forEach((row, i) => matrix.data.set(row, i * columns));
  return matrix;
}

/** A view, not a copy. */
export function rowOf({ columns, data }: Matrix, i: number): Float64Array {
  return data.subarray(i * columns, (i + 1) * columns);
}

export function indices(count: number): number[] {
  const all = [];
  for (let i = 0; i < count; i++) all.push(i);
  return all;
}

/** From this length on, neighbouring columns are copied in one call. */
const LONG_RUN = 48;

export function select({ columns: stride, data }: Matrix, rows: readonly number[], columns = rows): Matrix {
  const chosen = zeros(rows.length, columns.length);
  for (let start = 0, end = 1; start < columns.length; start = end++) {
    while (columns[end] === columns[end - 1] + 1) end++;
    for (let i = 0; i < rows.length; i++) {
      const from = rows[i] * stride + columns[start];
      const to = i * columns.length + start;
      if (end - start >= LONG_RUN) chosen.data.set(data.subarray(from, from + end - start), to);
      else for (let j = 0; j < end - start; j++) chosen.data[to + j] = data[from + j];
    }
  }
  return chosen;
}

export function picked(values: Float64Array, places: ArrayLike<number>): Float64Array {
  const chosen = new Float64Array(places.length);
  for (let j = 0; j < places.length; j++) chosen[j] = values[places[j]];
  return chosen;
}

export function transpose({ rows, columns, data }: Matrix): Matrix {
  const flipped = zeros(columns, rows);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) flipped.data[j * rows + i] = data[i * columns + j];
  return flipped;
}

/** Copies the lower triangle over the upper, in place. */
export function mirrorLower(matrix: Matrix): Matrix {
  const { rows, data } = matrix;
  for (let i = 0; i < rows; i++) for (let j = 0; j < i; j++) data[j * rows + i] = data[i * rows + j];
  return matrix;
}

export function diagonal({ rows, data }: Matrix): Float64Array {
  return new Float64Array(rows).map((_, i) => data[i * (rows + 1)]);
}

export function plusDiagonal(matrix: Matrix, added: ArrayLike<number>): Matrix {
  const data = matrix.data.slice();
  for (let i = 0; i < matrix.rows; i++) data[i * (matrix.rows + 1)] += added[i];
  return { ...matrix, data };
}

export function dot(a: Float64Array, b: Float64Array): number {
  return dotFrom(a, 0, b, a.length);
}

/** Σ a[at + j]·b[j] over j < count, in four sums that do not wait for each other. */
export function dotFrom(a: Float64Array, at: number, b: Float64Array, count: number): number {
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let j = 0;
  for (; j + 3 < count; j += 4) {
    s0 += a[at + j] * b[j];
    s1 += a[at + j + 1] * b[j + 1];
    s2 += a[at + j + 2] * b[j + 2];
    s3 += a[at + j + 3] * b[j + 3];
  }
  for (; j < count; j++) s0 += a[at + j] * b[j];
  return s0 + s1 + (s2 + s3);
}

/** target += factor · source */
export function addTo(target: Float64Array, source: Float64Array, factor = 1): Float64Array {
  addFrom(target, source, 0, target.length, factor);
  return target;
}

/** target[j] += factor·source[at + j] over j < count, four at a time. */
export function addFrom(target: Float64Array, source: Float64Array, at: number, count: number, factor: number): void {
  let j = 0;
  for (; j + 3 < count; j += 4) {
    target[j] += factor * source[at + j];
    target[j + 1] += factor * source[at + j + 1];
    target[j + 2] += factor * source[at + j + 2];
    target[j + 3] += factor * source[at + j + 3];
  }
  for (; j < count; j++) target[j] += factor * source[at + j];
}

/** Ax */
export function times({ rows, columns, data }: Matrix, x: Float64Array): Float64Array {
  const result = new Float64Array(rows);
  for (let i = 0; i < rows; i++) result[i] = dotFrom(data, i * columns, x, columns);
  return result;
}

/** Aᵀx */
export function transposeTimes({ rows, columns, data }: Matrix, x: Float64Array): Float64Array {
  const result = new Float64Array(columns);
  for (let i = 0; i < rows; i++) addFrom(result, data, i * columns, columns, x[i]);
  return result;
}
