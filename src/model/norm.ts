import { type Address, BLOCK, type KernelMemory } from '../linalg/memory';

/** Rounding must not decide a sign or a tie: what is equal to nine digits is equal. */
export const TINY = 1e-9;

/** q with 1/p + 1/q = 1 */
export function conjugate(p: number): number {
  return p === Infinity ? 1 : p / (p - 1);
}

/** ‖g‖_q, and turns g into its gradient u. Entries up to `floor` count as 0; for q = ∞, ties share u equally. */
export function normAndGradient(g: Float64Array, q: number, floor: number): number {
  let top = 0;
  for (let j = 0; j < g.length; j++) {
    if (Math.abs(g[j]) <= floor) g[j] = 0;
    top = Math.max(top, Math.abs(g[j]));
  }
  if (top === 0) return 0;
  let sum = 0;
  for (let j = 0; j < g.length; j++) {
    const size = Math.abs(g[j]) / top;
    const share = q === 1 ? 1 : q === Infinity ? Number(size >= 1 - TINY) : size ** (q - 1);
    sum += share * size;
    g[j] = Math.sign(g[j]) * share;
  }
  const scale = sum ** (1 / q - 1);
  for (let j = 0; j < g.length; j++) g[j] *= scale;
  return top * sum * scale;
}

/** The same for a norm with its kinks rounded off over a width μ. */
export function smoothNormAndGradient(g: Float64Array, q: number, mu: number): number {
  if (mu === 0) return normAndGradient(g, q, 0);
  const top = g.reduce((largest, entry) => Math.max(largest, Math.abs(entry)), 0);
  let sum = 0;
  if (q === Infinity) {
    // μ·logsumexp(±g/μ)
    for (let j = 0; j < g.length; j++) {
      const [up, down] = [Math.exp((g[j] - top) / mu), Math.exp((-g[j] - top) / mu)];
      sum += up + down;
      g[j] = up - down;
    }
    for (let j = 0; j < g.length; j++) g[j] /= sum;
    return top + mu * Math.log(sum);
  }
  // ‖a‖_q with aⱼ = √(gⱼ² + μ²/m)
  const unit = top + mu;
  const floor = (mu * mu) / g.length;
  for (let j = 0; j < g.length; j++) {
    const size = Math.sqrt(g[j] * g[j] + floor);
    const share = q === 1 ? 1 : (size / unit) ** (q - 1);
    sum += (share * size) / unit;
    g[j] *= share / size;
  }
  const scale = sum ** (1 / q - 1);
  for (let j = 0; j < g.length; j++) g[j] *= scale;
  return unit * sum * scale;
}

/** Norms of the rows of a block of gradients. After either method, uᵢ = ∇‖gᵢ‖_q is `gradients` times `factor`. */
export class DualNorm {
  readonly gradients: Address;
  readonly norm: Address;
  readonly factor: Address;
  /** After `smooth`: the smoothed norm less gᵀu. */
  readonly excess: Address;
  private readonly row: Float64Array;

  constructor(
    private readonly space: KernelMemory,
    private readonly width: number,
    private readonly q: number,
  ) {
    this.gradients = space.columns(width);
    [this.norm, this.factor, this.excess] = [space.column(), space.column(), space.column()];
    this.row = new Float64Array(width);
  }

  exact(floor: number): void {
    if (this.q === 2) this.euclidean(floor, 0);
    else this.rowByRow((g) => normAndGradient(g, this.q, floor));
  }

  smooth(mu: number): void {
    if (this.q === 2) this.euclidean(0, mu);
    else this.rowByRow((g) => smoothNormAndGradient(g, this.q, mu));
  }

  private euclidean(floor: number, mu: number): void {
    const { kernels } = this.space;
    const { gradients, norm, factor, excess } = this;
    kernels.rowDots(excess, gradients, gradients, this.width);
    kernels.affine(excess, excess, -mu * mu, 1);
    kernels.squareRoot(norm, excess);
    kernels.reciprocals(factor, norm, floor);
    // ‖g‖²/‖g‖, which is 0 below the floor
    kernels.multiply(norm, excess, factor);
    kernels.affine(excess, factor, 0, mu * mu);
  }

  private rowByRow(measure: (g: Float64Array) => number): void {
    const { kernels, floats } = this.space;
    const { gradients, row, width } = this;
    for (let i = 0; i < BLOCK; i++) {
      for (let j = 0; j < width; j++) row[j] = floats[gradients + j * BLOCK + i];
      let excess = (floats[this.norm + i] = measure(row));
      for (let j = 0; j < width; j++) {
        excess -= row[j] * floats[gradients + j * BLOCK + i];
        floats[gradients + j * BLOCK + i] = row[j];
      }
      floats[this.excess + i] = excess;
    }
    kernels.fill(this.factor, 1);
  }
}
