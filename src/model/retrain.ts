import { lowerTimes, lowerTransposeTimes } from '../linalg/lower';
import { addTo, dot, indices } from '../linalg/matrix';
import type { Compute } from '../parallel/compute';
import { mutableColumns } from './attack';
import { narrowed } from './design';
import type { Fit } from './fitter';
import { lbfgs, type Point } from './lbfgs';
import { conjugate } from './norm';
import { type Objective, probeAll } from './probe';
import { robustLoss } from './robust-loss';
import type { RowData } from './rows';

/** The kinks are rounded off less at each stage, and each ends on steps that gain less than a share of the exposure. */
const EUCLIDEAN = { softness: [0.1, 0.01], tolerance: 1e-5 };
const EUCLIDEAN_FEW_ROWS = { softness: [0.1, 0.01, 0.001], tolerance: 1e-5 };
const OTHER_NORMS = { softness: [0.1, 0.01, 0.001, 0.0001], tolerance: 1e-7 };

/** Among so few rows, the kink of a single one shows in the result. */
const FEW_ROWS = 2000;

/**
 * Real adversarial training: minimises Σ wᵢ max ℓ(xᵢ + δᵢ) + the penalty over moves of size `reach` = ε·ρ. A
 * lasso's zeros stay. Undefined if the optimiser does not converge.
 */
export async function retrain(
  objective: Objective,
  fit: Fit,
  reach: number,
  compute: Compute,
): Promise<Float64Array | undefined> {
  const { theta: start, whitening, penalty, member, answer } = fit;
  const lasso = fit.kept.map((place) => member.lasso[place]);
  const design = { ...narrowed(objective.design, fit.terms), mutable: mutableColumns(member.spec) };
  const task = { ...objective, design, reach, q: conjugate(member.spec.attack.norm) };
  const exposure =
    (await robustLoss({ ...task, theta: start, softness: { loss: 0, norm: 0 } }, compute)).value - answer.loss;
  if (!(exposure > 0)) return exposure <= 0 ? start : undefined;
  const typicalNorm = exposure / (reach * answer.typicalSlope);

  // In coordinates whitened by H, the first step is the AIF's.
  const thetaAt = (x: Float64Array): Float64Array => addTo(lowerTransposeTimes(whitening, x), start);
  const { softness, tolerance } =
    task.q !== 2 ? OTHER_NORMS : task.rows.count < FEW_ROWS ? EUCLIDEAN_FEW_ROWS : EUCLIDEAN;
  let position: Float64Array | undefined = new Float64Array(start.length);
  for (const share of softness) {
    const evaluate = async (x: Float64Array): Promise<Point> => {
      const theta = thetaAt(x);
      const soft = { loss: share * exposure, norm: share * typicalNorm };
      const { value, gradient } = await robustLoss({ ...task, theta, softness: soft }, compute);
      let penalised = value;
      theta.forEach((entry, j) => {
        // The lasso's kink is rounded off too, as in Huber's loss, over a width that adds at most `soft.loss` in all.
        const width = soft.loss / (lasso[j] * theta.length);
        const slope = Math.max(-1, Math.min(1, entry / width));
        const size = lasso[j] && lasso[j] * slope * (entry - (slope * width) / 2);
        penalised += (penalty[j] * entry * entry) / 2 + size;
        gradient[j] += penalty[j] * entry + lasso[j] * slope;
      });
      return { x, value: penalised, gradient: lowerTimes(whitening, gradient) };
    };
    position = await lbfgs(evaluate, position, tolerance * exposure);
    if (!position) return undefined;
  }
  return thetaAt(position);
}

/** Σ wᵢ [ℓ(ηᵢ + Δᵢ) − ℓ(ηᵢ) − ℓ′ᵢΔᵢ] on these rows, for the move from the fit to `theta`. */
export async function measuredSensitivity(
  objective: Objective,
  rows: RowData,
  fit: Fit,
  theta: Float64Array,
  compute: Compute,
): Promise<number> {
  const probes = [fit.theta, theta].map((at) => ({ terms: indices(at.length), theta: at }));
  const [before, after] = await probeAll(
    { ...objective, design: narrowed(objective.design, fit.terms), rows },
    probes,
    compute,
  );
  return Math.max(0, after.loss - before.loss - dot(before.gradient, addTo(theta.slice(), fit.theta, -1)));
}
