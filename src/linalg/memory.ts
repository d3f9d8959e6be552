import { type Address, newKernels } from './kernels';
import { type Matrix, zeros } from './matrix';

export type { Address };

/** The rows that the kernels take at a time. */
export const BLOCK = 120;

/** A matrix in the kernels' memory, padded with zeros to the kernels' tiles. */
export interface Stored {
  at: Address;
  rows: number;
  columns: number;
  stride: number;
}

const FLOATS_PER_PAGE = 8192;
const LARGEST_KEPT_SCRATCH = 8_000_000;

let shared: KernelMemory | undefined;
let prepared = new WeakMap<object, unknown>();

const padded = (count: number): number => Math.ceil(count / 4) * 4;

/** The kernels with their memory, which is handed out from the bottom up and freed all at once. */
export class KernelMemory {
  readonly kernels = newKernels();
  /** Allocating may replace this view. */
  floats = new Float64Array(this.kernels.memory.buffer);
  private top = this.kernels.reserved();

  /** This thread's own, emptied. It must not be held across an await, nor across a call that takes it too. */
  static scratch(): KernelMemory {
    if (!shared || shared.floats.length > LARGEST_KEPT_SCRATCH) shared = new KernelMemory();
    prepared = new WeakMap();
    shared.top = shared.kernels.reserved();
    return shared;
  }

  /** What `prepare` laid out in the scratch for this owner, made anew if the scratch has been taken since. */
  static scratchFor<Layout>(owner: object, prepare: (space: KernelMemory) => Layout): Layout {
    if (!prepared.has(owner)) {
      const layout = prepare(KernelMemory.scratch());
      prepared.set(owner, layout);
    }
    return prepared.get(owner) as Layout;
  }

  /** Zeros, on a cache line. */
  allocate(count: number): Address {
    const at = this.top;
    this.top += Math.ceil(count / 8) * 8;
    if (this.top > this.floats.length) {
      const spare = Math.min(this.floats.length, LARGEST_KEPT_SCRATCH / 8);
      this.kernels.memory.grow(Math.ceil((this.top - this.floats.length + spare) / FLOATS_PER_PAGE));
      this.floats = new Float64Array(this.kernels.memory.buffer);
    }
    this.floats.fill(0, at, this.top);
    return at;
  }

  column(): Address {
    return this.allocate(BLOCK);
  }

  filled(value: number): Address {
    const at = this.column();
    this.kernels.fill(at, value);
    return at;
  }

  /** Valid until the next allocation. */
  view(column: Address): Float64Array {
    return this.floats.subarray(column, column + BLOCK);
  }

  /** Copies the first `count` rows of a column to `values`, at `from`. */
  read(column: Address, values: Float64Array, from: number, count: number): void {
    values.set(this.floats.subarray(column, column + count), from);
  }

  /** A run of columns, with room for the kernels to round the count up. */
  columns(count: number): Address {
    return this.allocate(padded(count) * BLOCK);
  }

  matrix(rows: number, columns: number): Stored {
    return { at: this.allocate(padded(rows) * padded(columns)), rows, columns, stride: padded(columns) };
  }

  store({ rows, columns, data }: Matrix): Stored {
    const stored = this.matrix(rows, columns);
    for (let i = 0; i < rows; i++) {
      this.floats.set(data.subarray(i * columns, (i + 1) * columns), stored.at + i * stored.stride);
    }
    return stored;
  }

  /** As 32-bit whole numbers, two to a float. */
  storeIntegers(values: ArrayLike<number>): Address {
    const at = this.allocate(values.length / 2);
    new Int32Array(this.floats.buffer, at * Float64Array.BYTES_PER_ELEMENT, values.length).set(values);
    return at;
  }

  /** Reads a matrix of sums, and starts them again from 0. */
  take({ at, rows, columns, stride }: Stored): Matrix {
    const matrix = zeros(rows, columns);
    for (let i = 0; i < rows; i++) {
      matrix.data.set(this.floats.subarray(at + i * stride, at + i * stride + columns), i * columns);
    }
    this.floats.fill(0, at, at + rows * stride);
    return matrix;
  }

  /** outⱼ = Σₖ matrixⱼₖ aₖ, for runs of columns. */
  combine(out: Address, matrix: Stored, a: Address, shape?: 'lower'): void {
    this.kernels.combine(out, matrix.rows, matrix.at, matrix.stride, a, matrix.columns, shape === 'lower');
  }

  /** outᵢⱼ += aᵢᵀbⱼ, for runs of columns. */
  addDots(out: Stored, a: Address, b: Address): void {
    this.kernels.addDots(out.at, out.stride, a, out.rows, b, out.columns, false);
  }

  /** The same in the lower triangle only, for a product that is symmetric. */
  addGram(out: Stored, a: Address, b = a): void {
    this.kernels.addDots(out.at, out.stride, a, out.rows, b, out.rows, true);
  }
}
