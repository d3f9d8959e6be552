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
  return Array.from({ length: count }, (_, i) => i);
}

export function select({ columns: stride, data }: Matrix, rows: readonly number[], columns = rows): Matrix {
  const chosen = zeros(rows.length, columns.length);
  for (let i = 0, at = 0; i < rows.length; i++) {
    for (let j = 0; j < columns.length; j++) chosen.data[at++] = data[rows[i] * stride + columns[j]];
  }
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
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** target += factor · source */
export function addTo(target: Float64Array, source: Float64Array, factor = 1): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] += factor * source[i];
  return target;
}

/** Ax */
export function times(matrix: Matrix, x: Float64Array): Float64Array {
  return new Float64Array(matrix.rows).map((_, i) => dot(rowOf(matrix, i), x));
}

/** Aᵀx */
export function transposeTimes(matrix: Matrix, x: Float64Array): Float64Array {
  const result = new Float64Array(matrix.columns);
  for (let i = 0; i < matrix.rows; i++) addTo(result, rowOf(matrix, i), x[i]);
  return result;
}
