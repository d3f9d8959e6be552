import { indices, type Matrix, transpose, zeros } from '../linalg/matrix';
import { type Address, BLOCK, type KernelMemory, type Stored } from '../linalg/memory';
import { type Program, record } from '../linalg/program';
import type { Responses } from './rows';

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

/** ℓ = logsumexp(Bη) − (Bη)_y and its derivatives, on a block of rows. Runs have a column for each output. */
export class SoftmaxLosses {
  readonly value: Address;
  /** 1 − p_y */
  readonly doubt: Address;
  /** p, with a column for each class. */
  readonly probabilities: Address;
  /** p − e_y, likewise. */
  readonly misses: Address;
  private readonly basis: Stored;
  private readonly transposed: Stored;

  constructor(
    private readonly space: KernelMemory,
    private readonly outputs: number,
    private readonly responses: Responses,
  ) {
    this.value = space.columns(2);
    this.doubt = this.value + BLOCK;
    [this.probabilities, this.misses] = [space.columns(outputs + 1), space.columns(outputs + 1)];
    [this.basis, this.transposed] = [space.store(contrasts(outputs)), space.store(transpose(contrasts(outputs)))];
  }

  at(eta: Address): void {
    const { space, probabilities } = this;
    space.combine(probabilities, this.basis, eta);
    space.kernels.softmaxLoss(this.value, this.misses, probabilities, this.outputs + 1, this.responses.target);
  }

  /** out = ℓ′ = Bᵀ(p − e_y), at the last point. */
  findSlopes(out: Address): void {
    this.space.combine(out, this.transposed, this.misses);
  }

  /** out = ℓ″ = Σₖ pₖ(Bₖ − b̄)(Bₖ − b̄)ᵀ with b̄ = Bᵀp, at the last point: a column for each of `lowerPairs`. */
  curvatures(out: Address): Program {
    const { space, outputs, probabilities } = this;
    const [classes, basis, centre] = [outputs + 1, contrasts(outputs), space.columns(outputs)];
    const [centred, weighted] = [space.columns(outputs * classes), space.columns(outputs * classes)];
    const spread = record(space, ({ affine, multiply }) => {
      for (let a = 0, at = 0; a < outputs; a++) {
        for (let k = 0; k < classes; k++, at += BLOCK) {
          affine(centred + at, centre + a * BLOCK, basis.data[k * outputs + a], -1);
          multiply(weighted + at, centred + at, probabilities + k * BLOCK);
        }
      }
    });
    const [pairs, run] = [lowerPairs(outputs), classes * BLOCK];
    return () => {
      space.combine(centre, this.transposed, probabilities);
      spread();
      pairs.forEach(({ a, b }, k) =>
        space.kernels.rowDots(out + k * BLOCK, weighted + a * run, centred + b * run, classes),
      );
    };
  }
}

/** The entries of a symmetric matrix's lower triangle, row by row. */
export function lowerPairs(size: number): { a: number; b: number }[] {
  return indices(size).flatMap((a) => indices(a + 1).map((b) => ({ a, b })));
}
