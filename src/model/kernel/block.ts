import { indices, type Matrix, zeros } from '../../linalg/matrix';
import { type Address, BLOCK, KernelMemory, type Stored } from '../../linalg/memory';
import { type Basis, rowSquares } from './values';

/** A run of columns, one for each centre, times a factor. */
interface Scaled {
  at: Address;
  factor: number;
}

/**
 * kᵢⱼ = k(zᵢ, cⱼ) between one block of rows and all the centres, with the gradients ∇kᵢⱼ = αᵢⱼcⱼ + βᵢⱼzᵢ in zᵢ, and the
 * sums that passes need of them. It takes the scratch.
 */
export class KernelBlock {
  readonly space = KernelMemory.scratch();
  /** A column for each centre. */
  readonly k: Address;
  private readonly alpha: Scaled;
  private readonly beta: Scaled;
  private readonly centres: Stored;
  private readonly centreSquares: Address;
  private readonly z: Address;
  private readonly squares: Address;
  /** Room for one column, and one row over the centres, for each entry of z. */
  private readonly columns: Address;
  private readonly sums: Stored;
  private count = 0;

  constructor(private readonly basis: Pick<Basis, 'kernel' | 'centres'>) {
    const { space } = this;
    const { kernel, centres } = basis;
    const k = (this.k = space.columns(centres.rows));
    const own = (factor: number): Scaled => ({ at: factor === 0 ? k : space.columns(centres.rows), factor });
    this.alpha = kernel.type === 'rbf' ? { at: k, factor: 2 * kernel.gamma } : own(1);
    this.beta = kernel.type === 'rbf' ? { at: k, factor: -2 * kernel.gamma } : own(Number(kernel.type === 'ntk'));
    this.centres = space.store(centres);
    this.centreSquares = space.store({ rows: 1, columns: centres.rows, data: rowSquares(centres) }).at;
    [this.z, this.columns] = [space.columns(centres.columns), space.columns(centres.columns)];
    this.squares = space.column();
    this.sums = space.matrix(centres.columns, centres.rows);
  }

  /** Takes up to BLOCK rows of z. */
  load({ rows, columns, data }: Matrix, from: number): void {
    const { space, centres, z, squares } = this;
    const { kernels, floats } = space;
    const { type, gamma, coef0, degree } = this.basis.kernel;
    const count = (this.count = Math.min(BLOCK, rows - from));
    for (let j = 0; j < columns; j++) {
      for (let i = 0; i < BLOCK; i++) floats[z + j * BLOCK + i] = i < count ? data[(from + i) * columns + j] : 0;
    }
    kernels.rowDots(squares, z, z, columns);
    // A stretch of centres at a time, so that the products are still in the cache.
    for (let first = 0; first < centres.rows; first += BLOCK) {
      const [k, alpha, beta] = [this.k, this.alpha.at, this.beta.at].map((at) => at + first * BLOCK);
      const some = Math.min(BLOCK, centres.rows - first);
      space.combine(k, { ...centres, at: centres.at + first * centres.stride, rows: some }, z);
      if (type === 'rbf') kernels.radialKernel(k, some, squares, this.centreSquares + first, gamma);
      else if (type === 'polynomial') kernels.polynomialKernel(k, alpha, some, gamma, coef0, degree);
      else kernels.tangentKernel(k, alpha, beta, some, squares, this.centreSquares + first);
    }
  }

  /** The block's rows of a column, as a copy. */
  read(column: Address): Float64Array {
    return this.space.floats.slice(column, column + this.count);
  }

  /** Copies a value for each of the block's rows to a column, and 0 to the rest of it. */
  write(column: Address, values: Float64Array): void {
    this.space.view(column).fill(0).set(values);
  }

  /** Σⱼ kᵢⱼθⱼ */
  times(theta: Float64Array): Float64Array {
    return this.overCentres(this.k, theta);
  }

  /** Σᵢ vᵢkᵢⱼ */
  transposeTimes(v: Float64Array): Float64Array {
    return this.overRows(this.k, v);
  }

  /** Σⱼ θⱼ∇kᵢⱼ, a row for each i */
  gradients(theta: Float64Array): Matrix {
    const { space, alpha, beta, sums, columns, z, count } = this;
    const { floats } = space;
    const { columns: width, data: centres } = this.basis.centres;
    const onItself = this.overCentres(beta.at, theta);
    for (let c = 0; c < width; c++) {
      for (let j = 0, row = sums.at + c * sums.stride; j < theta.length; j++) {
        floats[row + j] = theta[j] * centres[j * width + c];
      }
    }
    space.combine(columns, sums, alpha.at);
    const gradients = zeros(count, width);
    for (let i = 0; i < count; i++) {
      for (let c = 0, at = i; c < width; c++, at += BLOCK) {
        gradients.data[i * width + c] =
          alpha.factor * floats[columns + at] + beta.factor * onItself[i] * floats[z + at];
      }
    }
    return gradients;
  }

  /** Σᵢ vᵢ·movesᵢᵀ∇kᵢⱼ */
  slopesAlong(moves: Matrix, v: Float64Array): Float64Array {
    const { space, alpha, beta, sums, columns, z } = this;
    const { floats } = space;
    const { columns: width, data: centres } = this.basis.centres;
    const alongItself = new Float64Array(v.length);
    for (const c of indices(width)) {
      const weighed = v.map((entry, i) => entry * moves.data[i * width + c]);
      weighed.forEach((entry, i) => (alongItself[i] += beta.factor * entry * floats[z + c * BLOCK + i]));
      this.write(columns + c * BLOCK, weighed);
    }
    floats.fill(0, sums.at, sums.at + width * sums.stride);
    space.addDots(sums, columns, alpha.at);
    const slopes = new Float64Array(sums.columns);
    for (let c = 0; c < width; c++) {
      for (let j = 0, row = sums.at + c * sums.stride; j < slopes.length; j++) {
        slopes[j] += floats[row + j] * centres[j * width + c];
      }
    }
    return this.overRows(beta.at, alongItself).map((entry, j) => entry + alpha.factor * slopes[j]);
  }

  private overCentres(values: Address, theta: Float64Array): Float64Array {
    const { space, sums, columns } = this;
    space.floats.set(theta, sums.at);
    space.combine(columns, { ...sums, rows: 1 }, values);
    return this.read(columns);
  }

  private overRows(values: Address, v: Float64Array): Float64Array {
    const { space, sums, columns } = this;
    this.write(columns, v);
    space.floats.fill(0, sums.at, sums.at + sums.stride);
    space.addDots({ ...sums, rows: 1 }, columns, values);
    return space.floats.slice(sums.at, sums.at + sums.columns);
  }
}
