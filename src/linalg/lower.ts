// Products that read only a matrix's lower triangle.
import { addFrom, dotFrom, type Matrix } from './matrix';

export interface Lower extends Matrix {
  /** So many of the first rows hold nothing left of the diagonal, and products pass over that. */
  diagonalRows?: number;
}

/** Lx */
export function lowerTimes({ rows, data, diagonalRows = 0 }: Lower, x: Float64Array): Float64Array {
  const result = new Float64Array(rows);
  for (let i = 0; i < rows; i++)
    result[i] = i < diagonalRows ? data[i * (rows + 1)] * x[i] : dotFrom(data, i * rows, x, i + 1);
  return result;
}

/** Lᵀx */
export function lowerTransposeTimes({ rows, data, diagonalRows = 0 }: Lower, x: Float64Array): Float64Array {
  const result = new Float64Array(rows);
  for (let i = 0; i < rows; i++) {
    if (i < diagonalRows) result[i] = data[i * (rows + 1)] * x[i];
    else addFrom(result, data, i * rows, i + 1, x[i]);
  }
  return result;
}

/** xᵀAx for a symmetric A. */
export function quadraticForm(matrix: Lower, x: Float64Array): number {
  const lower = lowerTimes(matrix, x);
  return x.reduce((sum, entry, i) => sum + entry * (2 * lower[i] - matrix.data[i * (matrix.rows + 1)] * entry), 0);
}
