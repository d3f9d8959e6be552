// Symmetric matrices that begin with a large diagonal block, as the levels of one factor make it.
import type { Compute } from '../parallel/compute';
import { whiten, type Whitening } from './cholesky';
import type { Lower } from './lower';
import { addTo, diagonal, indices, type Matrix, rowOf, select, transpose, zeros } from './matrix';
import { largeProduct } from './product';

/** A smaller diagonal block saves nothing. */
export const LEAST_DIAGONAL = 32;

/** How many of the first rows hold nothing left of a positive diagonal entry; 0 where they are too few to matter. */
export function countDiagonalRows({ rows, data }: Matrix): number {
  for (let i = 0; i < rows; i++) {
    let isDiagonal = data[i * (rows + 1)] > 0;
    for (let at = i * rows, end = at + i; isDiagonal && at < end; at++) isDiagonal = data[at] === 0;
    if (!isDiagonal || i === rows - 1) return i < LEAST_DIAGONAL ? 0 : i;
  }
  return 0;
}

/**
 * As `whiten`, but only the Schur complement S = C − BD⁻¹Bᵀ of A = [D Bᵀ; B C] is factored. With Wₛ its whitening,
 * W = [D^−½ 0; −WₛBD⁻¹ Wₛ].
 */
export async function whitenBordered(matrix: Matrix, floor: number, compute: Compute): Promise<Whitening> {
  const [size, lead, squares] = [matrix.rows, countDiagonalRows(matrix), diagonal(matrix)];
  if (lead === 0) return whiten(matrix, floor, compute);
  const rest = indices(size).slice(lead);
  const [border, schur] = [select(matrix, rest, indices(lead)), select(matrix, rest)];
  const multiples = zeros(rest.length, lead);
  for (let at = 0; at < border.data.length;)
    for (let j = 0; j < lead; j++, at++) multiples.data[at] = -border.data[at] / squares[j];
  addTo(schur.data, (await largeProduct(multiples, border, compute)).data);
  const inner = await whiten(schur, 0, compute);
  if (inner.kept.length < rest.length) return whiten(matrix, floor, compute);

  const left = await largeProduct(inner.matrix, transpose(multiples), compute);
  const whole: Lower = { ...zeros(size, size), diagonalRows: lead };
  for (let i = 0; i < lead; i++) whole.data[i * (size + 1)] = 1 / Math.sqrt(squares[i]);
  rest.forEach((i, k) => {
    whole.data.set(rowOf(left, k), i * size);
    whole.data.set(rowOf(inner.matrix, k), i * size + lead);
  });
  const growth = Math.max(1, ...rest.map((i) => weightedSquares(rowOf(whole, i), squares)));
  // No pivot is below 1/growth of its diagonal entry.
  return growth * floor < 1 ? { kept: indices(size), matrix: whole, growth } : whiten(matrix, floor, compute);
}

function weightedSquares(row: Float64Array, weights: Float64Array): number {
  let sum = 0;
  for (let j = 0; j < row.length; j++) sum += row[j] * weights[j] * row[j];
  return sum;
}

/** A⁻¹ = WᵀW */
export async function inverseOf(whitening: Lower, compute: Compute): Promise<Matrix> {
  const { rows: size, diagonalRows: lead = 0 } = whitening;
  const flipped = transpose({ rows: size - lead, columns: size, data: whitening.data.subarray(lead * size) });
  const inverse = await largeProduct(flipped, flipped, compute);
  for (let at = 0; at < lead * size; at += size + 1) inverse.data[at] += whitening.data[at] ** 2;
  return inverse;
}
