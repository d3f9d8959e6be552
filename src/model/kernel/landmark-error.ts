// What landmarks miss, measured on the fit itself. The error K − FFᵀ alone cannot tell, since it matters only as far as
// the residuals lie along it.
import { solve } from '../../linalg/cholesky';
import { indices, type Matrix } from '../../linalg/matrix';
import type { Compute } from '../../parallel/compute';
import { pickRows, type RowData, weightsOf } from '../rows';
import { uniforms } from '../seed';
import { kernelTimes, kernelTransposeTimes } from './passes';
import { type Basis, embedAll } from './values';

/** Each costs a kernel value for every row, so all of them add about a tenth to a fit. */
const PROBES = 2000;

export interface LandmarkFit {
  basis: Basis;
  /** Whitens K between the landmarks. */
  nystrom: Matrix;
  residuals: Float64Array;
  ridge: number;
}

/**
 * About the most that the exact kernel could save, as a share of the training loss. With g = KWr, and g̃ = FFᵀWr as the
 * landmarks see it, the saving to first order in K − FFᵀ is rᵀW(g − g̃)/λ for the rkhs penalty and (‖g‖² − ‖g̃‖²)/λ for the
 * other. Those sums over rows are taken on a sample.
 */
export async function landmarkError(fit: LandmarkFit, rows: RowData, compute: Compute): Promise<number> {
  const { basis, nystrom, residuals, ridge } = fit;
  const weighted = weightsOf(rows).map((w, i) => w * residuals[i]);
  const probed = onePerStretch(rows.count, Math.min(PROBES, rows.count));
  const probes = pickRows(rows, probed);
  const gAt = (centres: Matrix) => kernelTransposeTimes({ ...basis, centres }, rows, weighted, compute);
  const exact = await gAt(embedAll(basis, probes));
  const seen = await kernelTimes(basis, probes, solve(nystrom, await gAt(basis.centres)), compute);
  let [saved, loss] = [0, 0];
  probed.forEach((row, i) => {
    const along = basis.kernel.penalty === 'rkhs' ? weighted[row] : (rows.copies?.[row] ?? 1) * (exact[i] + seen[i]);
    saved += (along * (exact[i] - seen[i])) / ridge;
    loss += (weighted[row] * residuals[row]) / 2;
  });
  // The first order overshoots, and a loss cannot fall below 0.
  return Math.abs(saved) / (loss + Math.abs(saved)) || 0;
}

/** Not `sampleIndices`, whose rows are the landmarks' candidates and so have less error than the others. */
function onePerStretch(count: number, size: number): number[] {
  const [uniform, start] = [uniforms(1), (k: number) => Math.floor((k * count) / size)];
  return indices(size).map((k) => start(k) + Math.floor(uniform() * (start(k + 1) - start(k))));
}
