import type { Whitening } from '../linalg/cholesky';
import { addTo, dot, type Matrix, times, zeros } from '../linalg/matrix';
import type { Optimum } from './newton';

/** Least squares straight from its Gram matrix, where that leaves ten digits: loss = loss(0) − θᵀb + ½θᵀGθ. */
export function withoutPass(
  lossAtZero: number,
  moments: Float64Array,
  gram: Matrix,
  theta: Float64Array,
  { matrix, growth }: Whitening,
): Optimum | undefined {
  const gradient = addTo(times(gram, theta), moments, -1);
  const loss = lossAtZero + (dot(theta, gradient) - dot(theta, moments)) / 2;
  if (!(growth * lossAtZero < 1e5 * loss)) return undefined;
  const typicalSlope = typicalResidual(loss);
  return {
    theta,
    whitening: matrix,
    answer: { loss, typicalSlope, meanCurvature: 1, curvedRows: 0, gradient, hessian: zeros(0, 0) },
  };
}

/** The mean absolute residual only sets the scale of thresholds, so that of normal errors will do. */
export function typicalResidual(loss: number): number {
  return Math.sqrt((4 * loss) / Math.PI);
}
