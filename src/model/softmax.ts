import { type Matrix, zeros } from '../linalg/matrix';

/**
 * B, whose K − 1 orthonormal columns (Helmert's) each sum to zero. The class scores are Bη. That removes the shift of
 * all classes, along which H is singular, and keeps the penalty: the penalised optimum sums to zero, and ‖Bθ‖ = ‖θ‖.
 */
export function contrasts(outputs: number): Matrix {
  const basis = zeros(outputs + 1, outputs);
  for (let a = 0; a < outputs; a++) {
    const entry = 1 / Math.sqrt((a + 1) * (a + 2));
    for (let k = 0; k <= a + 1; k++) basis.data[k * outputs + a] = k <= a ? entry : -(a + 1) * entry;
  }
  return basis;
}

/** ℓ = logsumexp(Bη) − (Bη)_y. Like `Loss`, it leaves its derivatives behind. */
export class SoftmaxLoss {
  readonly probabilities: Float64Array;
  /** Bᵀ(p − e_y) */
  readonly slope: Float64Array;
  private readonly centre: Float64Array;
  private readonly basis: Float64Array;

  constructor(private readonly outputs: number) {
    this.basis = contrasts(outputs).data;
    this.probabilities = new Float64Array(outputs + 1);
    this.slope = new Float64Array(outputs);
    this.centre = new Float64Array(outputs);
  }

  at(eta: Float64Array, y: number): number {
    const { outputs, basis, probabilities: p, slope } = this;
    let top = -Infinity;
    for (let k = 0; k <= outputs; k++) {
      p[k] = 0;
      for (let a = 0; a < outputs; a++) p[k] += basis[k * outputs + a] * eta[a];
      top = Math.max(top, p[k]);
    }
    const own = p[y] - top;
    let total = 0;
    for (let k = 0; k <= outputs; k++) total += p[k] = Math.exp(p[k] - top);
    slope.fill(0);
    for (let k = 0; k <= outputs; k++) {
      p[k] /= total;
      // Σₖ pₖ(Bₖ − B_y) has no cancellation when p_y is nearly 1.
      for (let a = 0; a < outputs; a++) slope[a] += p[k] * (basis[k * outputs + a] - basis[y * outputs + a]);
    }
    return Math.log(total) - own;
  }

  /** ℓ″ = Σₖ pₖ(Bₖ − b̄)(Bₖ − b̄)ᵀ with b̄ = Bᵀp, at the last point. */
  curvature(out: Float64Array): void {
    const { outputs, basis, probabilities: p, centre } = this;
    centre.fill(0);
    for (let k = 0; k <= outputs; k++) for (let a = 0; a < outputs; a++) centre[a] += p[k] * basis[k * outputs + a];
    out.fill(0);
    for (let k = 0; k <= outputs; k++) {
      for (let a = 0; a < outputs; a++) {
        const weighted = p[k] * (basis[k * outputs + a] - centre[a]);
        for (let b = 0; b < outputs; b++) out[a * outputs + b] += weighted * (basis[k * outputs + b] - centre[b]);
      }
    }
  }
}
