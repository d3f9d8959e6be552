import bytes from './kernels.wasm';
import { type Matrix, zeros } from './matrix';

/** The rows that the kernels take at a time. */
export const BLOCK = 120;

/** An index into `Workspace.floats`. */
export type Address = number;

/** See assembly/kernels.ts. */
export interface Kernels {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  affine(out: Address, a: Address, shift: number, factor: number): void;
  fill(out: Address, value: number): void;
  multiply(out: Address, a: Address, b: Address): void;
  addProduct(out: Address, a: Address, b: Address): void;
  addScaled(out: Address, a: Address, factor: number): void;
  squareRoot(out: Address, a: Address): void;
  copyWhere(out: Address, a: Address, where: Address): void;
  dot(a: Address, b: Address): number;
  rowDots(out: Address, a: Address, b: Address, count: number): void;
  addDots(out: Address, stride: number, a: Address, aCount: number, b: Address, bCount: number, lower: boolean): void;
  combine(
    out: Address,
    count: number,
    matrix: Address,
    stride: number,
    a: Address,
    aCount: number,
    lower: boolean,
  ): void;
  substitute(x: Address, factor: Address, reciprocals: Address, stride: number, from: number, to: number): void;
  shortDot(a: Address, b: Address, count: number): number;
}

/** A matrix in a workspace, padded with zeros to the kernels' tiles. */
export interface Stored {
  at: Address;
  rows: number;
  columns: number;
  stride: number;
}

const FLOATS_PER_PAGE = 8192;
const LARGEST_KEPT_SCRATCH = 8_000_000;

let compiled: object | undefined;
let shared: Workspace | undefined;

const padded = (count: number): number => Math.ceil(count / 4) * 4;

/** The kernels with their memory, which is handed out from the bottom up and freed all at once. */
export class Workspace {
  readonly kernels: Kernels;
  /** Allocating may replace this view. */
  floats: Float64Array;
  private top = 0;

  constructor() {
    compiled ??= new WebAssembly.Module(bytes);
    this.kernels = new WebAssembly.Instance(compiled).exports as Kernels;
    this.floats = new Float64Array(this.kernels.memory.buffer);
  }

  /** This thread's own, emptied. It must not be held across an await, nor across a call that takes it too. */
  static scratch(): Workspace {
    if (!shared || shared.floats.length > LARGEST_KEPT_SCRATCH) shared = new Workspace();
    shared.top = 0;
    return shared;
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

  read({ at, rows, columns, stride }: Stored): Matrix {
    const matrix = zeros(rows, columns);
    for (let i = 0; i < rows; i++) {
      matrix.data.set(this.floats.subarray(at + i * stride, at + i * stride + columns), i * columns);
    }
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
