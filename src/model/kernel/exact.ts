import { addTo, indices } from '../../linalg/matrix';
import { factorShared } from '../../linalg/tile-factor';
import { inverseDiagonal, solveTiles } from '../../linalg/tile-solve';
import { isKept } from '../../linalg/tiles';
import type { Compute } from '../../parallel/compute';
import { returnShared } from '../../parallel/spare';
import { type RowData, weightsOf } from '../rows';
import { kernelTiles, NEGLIGIBLE, shiftedKernel } from './centre-kernel';
import { kernelTimes } from './passes';
import type { Solution } from './solve';
import { type Basis, ownValues } from './values';

/**
 * Single precision is twice as quick. Its rounding grows with B's diagonal, and up to this bound leaves six digits of
 * the figures. Few rows are quick anyway.
 */
const SINGLE = { mostDiagonal: 12, leastRows: 1000 };

/**
 * The rkhs penalty with every row a centre: θ = A⁻¹y with A = K + λW⁻¹. It factors B = SAS = SKS + I, where S² = W/λ.
 * Leverages double the work, so they are found only where rows are left out.
 */
export async function solveExactly(
  basis: Basis,
  rows: RowData,
  { ridge, leavesOut }: { ridge: number; leavesOut: boolean },
  compute: Compute,
): Promise<Solution | undefined> {
  const [weight, noFloors] = [weightsOf(rows), new Float64Array(rows.count)];
  const scales = weight.map((w) => Math.sqrt(w / ridge));
  const diagonal = ownValues(basis.kernel, basis.centres).map((own, i) => own * scales[i] ** 2 + 1);
  const isSingle =
    leavesOut && rows.count >= SINGLE.leastRows && diagonal.every((entry) => entry <= SINGLE.mostDiagonal);
  const tiles = await kernelTiles(basis, { scales, shift: 1, precision: isSingle ? 'single' : 'double' }, compute);
  // (B⁻¹)ᵢᵢ ≤ 1, so only a large diagonal can mean that rounding has grown too far.
  const isInverted = leavesOut || diagonal.some((entry) => entry >= 1 / NEGLIGIBLE);
  await factorShared(tiles, noFloors, isInverted ? 'L and U' : 'L', compute);
  // 1 − leverageᵢ = (B⁻¹)ᵢᵢ
  const rest = isInverted ? inverseDiagonal(tiles) : noFloors;
  if (!indices(rows.count).every((i) => isKept(tiles, i) && diagonal[i] * rest[i] < 1 / NEGLIGIBLE)) return undefined;

  const scaled = (x: Float64Array): Float64Array => x.map((entry, i) => entry * scales[i]);
  const solve = (b: Float64Array): Float64Array => scaled(solveTiles(tiles, scaled(b)));
  const residualsOf = (theta: Float64Array): Float64Array => theta.map((entry, i) => (-ridge * entry) / weight[i]);
  const theta = solve(rows.target);
  if (isSingle) {
    // One step of iterative refinement, since rounding must not decide the sign of a residual.
    const missed = addTo(addTo(residualsOf(theta), rows.target), await kernelTimes(basis, rows, theta, compute), -1);
    addTo(theta, solve(missed));
  }
  // The fitted values move by −(KW + λ)⁻¹Φ = −W⁻¹A⁻¹Φ.
  const moves = (phi: Float64Array): Float64Array => solve(phi).map((entry, i) => -entry / weight[i]);
  return {
    theta,
    residuals: residualsOf(theta),
    leverage: leavesOut ? { values: rest.map((entry, i) => (1 - entry) / (rows.copies?.[i] ?? 1)) } : undefined,
    async aif(phi) {
      const kernel = await shiftedKernel(basis, 'rows', compute);
      await factorShared(kernel, noFloors, 'L', compute);
      const aif = solveTiles(kernel, moves(phi));
      returnShared(kernel.floats);
      return aif;
    },
    shift: (phi) => moves(phi).reduce((sum, move, i) => sum + weight[i] * move * move, 0),
    release: () => returnShared(tiles.floats),
  };
}
