import { solve, whiten, whitenTiles, type Whitening } from '../../linalg/cholesky';
import {
  addTo,
  diagonal,
  dot,
  type Matrix,
  plusDiagonal,
  times,
  transpose,
  transposeTimes,
  zeros,
} from '../../linalg/matrix';
import { largeProduct } from '../../linalg/product';
import type { Compute } from '../../parallel/compute';
import { whitenAll } from '../factor';
import { lockstep } from '../lockstep';
import type { RowData } from '../rows';
import { NEGLIGIBLE, shiftedKernel } from './centre-kernel';
import { landmarkError } from './landmark-error';
import { kernelMoments, kernelTimes } from './passes';
import type { ScoredKernel } from './score';
import type { Basis } from './values';

/** Kernel least squares, solved. */
export interface Solution {
  theta: Float64Array;
  /** Kθ − y */
  residuals: Float64Array;
  leverage: ScoredKernel['leverage'];
  /** −H⁻¹Φ */
  aif(phi: Float64Array): Promise<Float64Array>;
  /** Σ wᵢ (kᵢᵀAIF)² on the training rows */
  shift(phi: Float64Array): number;
  /** Where the centres are landmarks: see `landmarkError`. */
  measureError?(): Promise<number>;
  /** Hands on the memory that `aif` and `shift` need. */
  release?(): void;
}

/** Ridge regression on features φ = Mk, with M chosen so that ‖coefficients‖² is the kernel's penalty. */
export async function solveByFeatures(
  basis: Basis,
  rows: RowData,
  ridge: number,
  compute: Compute,
): Promise<Solution | undefined> {
  const measure = (map?: Matrix, on = rows) => kernelMoments(basis, on, map, compute);
  const after = async (second: Matrix, first?: Matrix): Promise<Matrix> =>
    first ? largeProduct(second, transpose(first), compute) : second;

  const hasLandmarks = basis.centres.rows < rows.count;
  const centres = hasLandmarks ? 'landmarks' : 'rows';
  const needsFeatures = basis.kernel.penalty === 'rkhs' || hasLandmarks;
  const nystrom = needsFeatures
    ? await whitenTiles(await shiftedKernel(basis, centres, compute), 0, compute)
    : undefined;
  if (nystrom && nystrom.kept.length < basis.centres.rows) return undefined;
  let map = nystrom?.matrix;
  if (basis.kernel.penalty === 'coefficients' && hasLandmarks) {
    // With K ≈ FFᵀ, the least ‖θ‖² that gives Fβ is βᵀ(FᵀF)⁻¹β, so the features are Lᵀφ for FᵀF = LLᵀ, and Lᵀ = L⁻¹FᵀF.
    const { gram } = await measure(map, { ...rows, weight: rows.copies, totalWeight: 1 });
    const shifts = diagonal(gram).map((entry) => NEGLIGIBLE * entry);
    const inverse = await whiten(plusDiagonal(gram, shifts), 0, compute);
    map = await after(await largeProduct(inverse.matrix, gram, compute), map);
  }
  // The c copies of a centre share its coefficient equally, which makes its penalty θ²/c.
  if (!map && rows.copies) map = plusDiagonal(zeros(rows.count, rows.count), rows.copies.map(Math.sqrt));

  const { gram, moments } = await measure(map);
  const factoring = whitenAll<Matrix, Matrix>(gram, new Float64Array(gram.rows).fill(ridge), remeasure, compute);
  const [whitening] = await lockstep([factoring], async ([asked]) => [(await measure(await after(asked, map))).gram]);
  if (!whitening) return undefined;
  const whole = await after(whitening.matrix, map);
  const theta = transposeTimes(whole, times(whitening.matrix, moments));
  const residuals = addTo(await kernelTimes(basis, rows, theta, compute), rows.target, -1);
  const measureError =
    hasLandmarks && nystrom
      ? () => landmarkError({ basis, nystrom: nystrom.matrix, residuals, ridge }, rows, compute)
      : undefined;
  return {
    theta,
    residuals,
    measureError,
    leverage: { map: whole },
    aif: (phi) => Promise.resolve(solve(whole, phi).map((entry) => -entry)),
    shift(phi) {
      const whitened = times(whole, phi);
      const change = transposeTimes(whitening.matrix, whitened);
      return Math.max(0, dot(whitened, whitened) - ridge * dot(change, change));
    },
  };
}

function* remeasure({ matrix }: Whitening): Generator<Matrix, Matrix, Matrix> {
  return yield matrix;
}
