import type { LossKernel } from '../protocol/family';
import bytes from './kernels.wasm';

/** An index into `KernelMemory.floats`. */
export type Address = number;

/** A loss takes as many of these as it needs. */
type Loss = (out: Address, eta: Address, y: Address, parameter: number, damping: number) => void;

/** A block's lists of marks, and the room that each has. */
type Marks = [marks: Address, width: number];

/** See assembly/ for what each does. */
export interface Kernels extends Record<LossKernel, Loss> {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  reserved(): Address;
  affine(out: Address, a: Address, shift: number, factor: number): void;
  copy(out: Address, a: Address): void;
  fill(out: Address, value: number): void;
  multiply(out: Address, a: Address, b: Address): void;
  scaleRows(out: Address, a: Address, count: number, scale: Address): void;
  addProduct(out: Address, a: Address, b: Address): void;
  addScaled(out: Address, a: Address, factor: number): void;
  plusScaled(out: Address, a: Address, b: Address, factor: number): void;
  squareRoot(out: Address, a: Address): void;
  copyWhere(out: Address, a: Address, where: Address): void;
  signs(out: Address, a: Address, floor: number): void;
  reciprocals(out: Address, a: Address, floor: number): void;
  equals(out: Address, a: Address, value: number): void;
  piecewise(out: Address, slopes: Address, a: Address, table: Address, count: number, length: number): void;
  run(program: Address, count: number): void;
  softmaxLoss(value: Address, misses: Address, scores: Address, classes: number, y: Address): void;
  weighScored(
    scored: Address,
    left: Address,
    held: Address,
    unscored: Address,
    weight: Address,
    factor: number,
  ): number;
  cappedSum(parts: Address, a: Address, b: Address, scored: Address, copies: Address, cap: number): number;
  sumSavings(
    sums: Address,
    baseline: Address,
    parts: Address,
    weight: Address,
    unscored: Address,
    perCopy: Address,
  ): void;
  addMarked(out: Address, count: number, matrix: Address, stride: number, ...marks: Marks): void;
  addToMarks(matrix: Address, stride: number, a: Address, count: number, ...marks: Marks): void;
  addMarkGram(sums: Address, starts: Address, scaled: Address, count: number, ...marks: Marks): void;
  addMarkForm(out: Address, form: Address, starts: Address, dense: Address, count: number, ...marks: Marks): void;
  leaveOneOut(step: Address, h: Address, losses: Address, limit: number): void;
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
  radialKernel(k: Address, count: number, rowSquares: Address, centreSquares: Address, gamma: number): void;
  polynomialKernel(k: Address, alpha: Address, count: number, gamma: number, coef0: number, degree: number): void;
  tangentKernel(
    k: Address,
    alpha: Address,
    beta: Address,
    count: number,
    rowSquares: Address,
    centreSquares: Address,
  ): void;
  subtractTile(
    single: boolean,
    out: Address,
    a: Address,
    b: Address,
    rows: number,
    columns: number,
    upper: boolean,
  ): void;
  subtractSquare(single: boolean, out: Address, a: Address, rows: number): void;
  substituteTile(single: boolean, x: Address, l: Address, rows: number, columns: number, upper: boolean): void;
  forwardTile(single: boolean, out: Address, l: Address, x: Address, rows: number): void;
  backwardTile(single: boolean, out: Address, l: Address, x: Address, rows: number): void;
  addRowSquares(single: boolean, out: Address, tile: Address, rows: number): void;
  factorTile(single: boolean, a: Address, floors: Address, rows: number): void;
}

let compiled: object | undefined;

/** With a memory of their own. */
export function newKernels(): Kernels {
  compiled ??= new WebAssembly.Module(bytes);
  return new WebAssembly.Instance(compiled).exports as Kernels;
}
