import { dot, indices } from '../linalg/matrix';
import { type Address, BLOCK, type KernelMemory } from '../linalg/memory';
import { type Program, record } from '../linalg/program';
import { smallProduct, solveSmall } from '../linalg/small';
import { lowerPairs } from './softmax';
import { LEVERAGE_LIMIT } from './tally';

/** A symmetric matrix for each row of a block, as a run of columns, row by row. */
export class RowMatrices {
  /** Where its `lowerPairs` are written, before `mirror`. */
  readonly lower: Address;
  readonly whole: Address;
  readonly mirror: Program;

  constructor(
    private readonly space: KernelMemory,
    private readonly size: number,
  ) {
    const pairs = lowerPairs(size);
    const [lower, whole] = [space.columns(pairs.length), space.columns(size * size)];
    [this.lower, this.whole] = [lower, whole];
    this.mirror = record(space, ({ copy }) =>
      pairs.forEach(({ a, b }, k) => {
        for (const at of new Set([a * size + b, b * size + a])) copy(whole + at * BLOCK, lower + k * BLOCK);
      }),
    );
  }

  /** out = Aᵢxᵢ, for runs of columns. */
  times(out: Address, x: Address): void {
    const { space, size, whole } = this;
    for (let a = 0; a < size; a++) space.kernels.rowDots(out + a * BLOCK, whole + a * size * BLOCK, x, size);
  }
}

/** Up to this trace of hℓ″, which bounds its eigenvalues, a row's step is summed as a series. */
const SERIES_LIMIT = 0.5;
const SERIES_ERROR = 1e-13;

/** The leave-one-out steps of a multinomial model: η̃ − η = h(I − ℓ″h)⁻¹ℓ′. */
export class SoftmaxSteps {
  readonly leverage: RowMatrices;
  /** After `find`: the steps, and 1 where a row cannot be left out. */
  readonly steps: Address;
  readonly unscored: Address;
  private readonly pull: Address;
  private readonly trace: Address;

  constructor(
    private readonly space: KernelMemory,
    private readonly outputs: number,
  ) {
    this.leverage = new RowMatrices(space, outputs);
    [this.steps, this.pull] = [space.columns(outputs), space.columns(outputs)];
    [this.unscored, this.trace] = [space.column(), space.column()];
  }

  /** The step solves d = h(ℓ′ + ℓ″d), and each round of that shrinks its error by the trace at least. */
  find(slopes: Address, curvature: RowMatrices): void {
    const { space, outputs, leverage, steps, pull, trace } = this;
    const { kernels, floats } = space;
    kernels.rowDots(trace, leverage.whole, curvature.whole, outputs * outputs);
    let rate = 0;
    for (let at = trace; at < trace + BLOCK; at++) if (floats[at] <= SERIES_LIMIT) rate = Math.max(rate, floats[at]);
    leverage.times(steps, slopes);
    for (let error = rate; error > SERIES_ERROR; error *= rate) {
      curvature.times(pull, steps);
      for (let at = 0; at < outputs * BLOCK; at += BLOCK) kernels.addScaled(pull + at, slopes + at, 1);
      leverage.times(steps, pull);
    }
    kernels.fill(this.unscored, 0);
    for (let row = 0; row < BLOCK; row++) if (floats[trace + row] > SERIES_LIMIT) this.solve(row, slopes, curvature);
  }

  /** h(I − ℓ″h)⁻¹ℓ′ = h(h − hℓ″h)⁻¹hℓ′, and c·h − hℓ″h is positive definite just when hℓ″ has no eigenvalue above c. */
  private solve(row: number, slopes: Address, curvature: RowMatrices): void {
    const [{ floats }, { outputs }] = [this.space, this];
    const read = (run: Address, count: number) =>
      Float64Array.from(indices(count), (k) => floats[run + k * BLOCK + row]);
    const h = read(this.leverage.whole, outputs * outputs);
    const inner = smallProduct(h, smallProduct(read(curvature.whole, outputs * outputs), h, outputs), outputs);
    const solveWith = (c: number): Float64Array | undefined =>
      solveSmall(
        h.map((entry, k) => c * entry - inner[k]),
        smallProduct(h, read(slopes, outputs), outputs),
      );
    const solved = solveWith(LEVERAGE_LIMIT) && solveWith(1);
    floats[this.unscored + row] = Number(!solved);
    for (let a = 0; a < outputs; a++)
      floats[this.steps + a * BLOCK + row] = solved ? dot(h.subarray(a * outputs, (a + 1) * outputs), solved) : 0;
  }
}
