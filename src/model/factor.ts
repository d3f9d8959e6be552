import { whitenBordered } from '../linalg/bordered';
import { whiten, type Whitening } from '../linalg/cholesky';
import {
  diagonal,
  indices,
  type Matrix,
  picked,
  plusDiagonal,
  select,
  transpose,
  zeros,
  addTo,
} from '../linalg/matrix';
import { largeProduct } from '../linalg/product';
import type { Compute } from '../parallel/compute';

/** A term is aliased where its squared residual on the earlier terms is below this share of its squared norm. */
const ALIASED = 1e-12;

/** Beyond this growth of rounding, a Gram matrix no longer gives leverages to seven digits. */
export const SOUND_GROWTH = 1e8;

/** Measures the matrix again in the terms Wv, from the rows themselves, for those of its terms that are kept. */
export type Remeasure<Question, Answer> = (whitening: Whitening) => Generator<Question, Matrix, Answer>;

/**
 * Whitens a Gram matrix with its ridge, or without one drops its aliased terms. `kept` is in the order that `reorder`
 * gives, if it gives one and the matrix is conditioned well enough for the order to decide nothing.
 */
export async function* basisOf<Question, Answer>(
  gram: Matrix,
  ridge: Float64Array | undefined,
  reorder: (places: number[]) => number[] | undefined,
  remeasure: Remeasure<Question, Answer>,
  compute: Compute,
): AsyncGenerator<Question, Whitening | undefined, Answer> {
  const reordered = async (places: number[]): Promise<Whitening | undefined> => {
    const kept = reorder(places);
    if (!kept) return undefined;
    const chosen = select(gram, kept);
    const basis = await whitenBordered(ridge ? plusDiagonal(chosen, picked(ridge, kept)) : chosen, ALIASED, compute);
    return basis.kept.length === kept.length && basis.growth < SOUND_GROWTH ? { ...basis, kept } : undefined;
  };
  const whole = await reordered(indices(gram.rows));
  if (whole) return whole;
  if (ridge) return yield* whitenAll(gram, ridge, remeasure, compute);
  const basis = yield* dropAliased(gram, remeasure, compute);
  return (basis.kept.length < gram.rows ? await reordered(basis.kept) : undefined) ?? basis;
}

/**
 * Drops aliased terms and whitens the rest. Where the Gram matrix has lost too many digits, the whitened terms are
 * factored once more (CholeskyQR2), which also exposes any term whose pivot was mere rounding.
 */
async function* dropAliased<Question, Answer>(
  gram: Matrix,
  remeasure: Remeasure<Question, Answer>,
  compute: Compute,
): AsyncGenerator<Question, Whitening, Answer> {
  const squares = diagonal(gram);
  for (let candidates = indices(gram.rows); ;) {
    const rough = await whiten(select(gram, candidates), ALIASED, compute);
    rough.kept = rough.kept.map((k) => candidates[k]);
    if (rough.growth < SOUND_GROWTH) return rough;
    const second = await whiten(yield* remeasure(rough), 0, compute);
    const [first, again] = [diagonal(rough.matrix), diagonal(second.matrix)];
    // A pivot is 1/Wᵢᵢ², and the diagonals of triangular factors multiply.
    const isReal = (k: number, j: number): boolean => (first[k] * again[j]) ** 2 * squares[rough.kept[k]] < 1 / ALIASED;
    const real = new Set(second.kept.filter(isReal).map((k) => rough.kept[k]));
    if (real.size === rough.kept.length) return { ...rough, matrix: await compose(second, rough, compute) };
    const aliased = new Set(rough.kept.filter((term) => !real.has(term)));
    candidates = candidates.filter((term) => !aliased.has(term));
  }
}

/**
 * Whitens `curvature` + diag(`penalty`), which should be positive definite; undefined if it is not, to rounding.
 * A shift lets the first factorisation through, and later ones undo it (shifted CholeskyQR3).
 */
export async function* whitenAll<Question, Answer>(
  curvature: Matrix,
  penalty: Float64Array,
  remeasure: Remeasure<Question, Answer>,
  compute: Compute,
): AsyncGenerator<Question, Whitening | undefined, Answer> {
  let current = plusDiagonal(curvature, penalty);
  let total: Whitening | undefined;
  for (let round = 0; round < 4; round++) {
    let next = await whiten(current, ALIASED, compute);
    const isSound = next.kept.length === current.rows && next.growth < SOUND_GROWTH;
    if (next.kept.length < current.rows) {
      const shift = diagonal(current).map((entry) => entry * ALIASED);
      next = await whiten(plusDiagonal(current, shift), 0, compute);
    }
    if (next.kept.length < current.rows) return undefined;
    total = total ? { ...total, matrix: await compose(next, total, compute) } : next;
    if (isSound) return total;
    const { matrix } = total;
    const root = { ...matrix, data: matrix.data.map((entry, k) => entry * Math.sqrt(penalty[k % matrix.columns])) };
    current = yield* remeasure(total);
    addTo(current.data, (await largeProduct(root, root, compute)).data);
  }
  return undefined;
}

function compose(second: Whitening, first: Whitening, compute: Compute): Promise<Matrix> {
  return largeProduct(second.matrix, transpose(first.matrix), compute);
}

/** Over all `size` terms, with zeros for those left out: a generalised inverse's factor. */
export function withZeros({ kept, matrix }: Whitening, size: number): Matrix {
  if (kept.length === size) return matrix;
  const whole = zeros(size, size);
  kept.forEach((row, i) =>
    kept.forEach((column, j) => (whole.data[row * size + column] = matrix.data[i * kept.length + j])),
  );
  return whole;
}
