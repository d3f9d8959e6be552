import type { Matrix } from '../../linalg/matrix';
import { type Address, BLOCK, type KernelMemory, type Stored } from '../../linalg/memory';
import { type Program, record } from '../../linalg/program';
import { allocateFlows, Jacobian } from '../jacobian';
import { type Design, Tape } from '../tape';
import { type Layout, layoutOf } from './layout';
import { keptBlocks, type TermPass } from './marks';
import { Packing } from './packing';

/** Coefficients on some of a design's terms, output by output. */
export interface Coefficients {
  terms: readonly number[];
  theta: Float64Array;
}

/** `add` adds the current block's part, and `take` reads the sums and starts them again. */
export interface Sums<Result> {
  add: Program;
  take: () => Result;
}

const outputsOf = ({ terms, theta }: Coefficients): number => theta.length / terms.length;

export function countOutputs(models: readonly Coefficients[]): number {
  return models.reduce((count, model) => count + outputsOf(model), 0);
}

/** V on one block of rows, and the products with it that passes need. Its dummies are never written out. */
export class TermBlock {
  readonly design: Design;
  private readonly layout: Layout;
  /** The run of dense columns. */
  private readonly dense: Address;
  /** Each row's marks, in `width` whole numbers. */
  private readonly marks: Address;
  private readonly width: number;
  private readonly scratch: Address[] = [];
  private ownTape?: Tape;
  /** Set once there is a Jacobian, which needs all of the tape on every block. */
  private flows?: Address;

  constructor(
    readonly space: KernelMemory,
    private readonly pass: TermPass,
  ) {
    this.design = pass.design;
    this.layout = layoutOf(pass.design);
    this.dense = space.columns(this.layout.dense.length);
    this.width = this.layout.blocks.length + 1;
    this.marks = space.allocate((BLOCK * this.width) / 2);
  }

  get tape(): Tape {
    const { space, design, layout, dense } = this;
    const withOnes = (): Design => ({ ...design, steps: [...design.steps, { kind: 'constant', value: 1 }] });
    return (this.ownTape ??= new Tape(space, withOnes(), layout.dense, dense));
  }

  jacobian(terms: readonly number[], onlyColumn?: number): Jacobian {
    return new Jacobian(this.tape, (this.flows ??= allocateFlows(this.tape)), terms, onlyColumn);
  }

  load(from: number, count: number): void {
    const { space, pass, width, dense, layout } = this;
    const kept = this.flows === undefined ? keptBlocks(pass) : undefined;
    const known = kept?.[from / BLOCK];
    if (known) space.floats.set(known, dense);
    else this.tape.load(pass.rows, from, count);
    if (kept) kept[from / BLOCK] ??= space.floats.slice(dense, dense + layout.dense.length * BLOCK);
    space.floats.set(pass.marks.subarray((from * width) / 2, ((from + BLOCK) * width) / 2), this.marks);
  }

  /** out = Vθ: a column for each output of each model. */
  times(out: Address, models: readonly Coefficients[]): Program {
    const { space, marks, width, layout } = this;
    const [dense, marked] = this.byColumn(countOutputs(models));
    const { floats } = space;
    let row = 0;
    for (const { terms, theta } of models) {
      for (let at = 0; at < theta.length; row++) {
        const [first, firstMark] = [dense.at + row * dense.stride, marked.at + row * marked.stride - dense.columns];
        for (let j = 0; j < terms.length; j++, at++) {
          const { column, base, height } = layout.terms[terms[j]];
          floats[(column < dense.columns ? first : firstMark) + column] += height * theta[at];
          if (base !== 0) floats[first + dense.columns - 1] += base * theta[at];
        }
      }
    }
    return () => {
      space.combine(out, dense, this.dense);
      if (width > 1) space.kernels.addMarked(out, marked.rows, marked.at, marked.stride, marks, width);
    };
  }

  /** Vᵀa for a run of columns a, one for each output of each model. Each model's result has the shape of its θ. */
  transposedTimes(a: Address, models: readonly Coefficients[]): Sums<Float64Array[]> {
    const { space, marks, width, layout } = this;
    const [dense, marked] = this.byColumn(countOutputs(models));
    const add = (): void => {
      space.addDots(dense, a, this.dense);
      if (width > 1) space.kernels.addToMarks(marked.at, marked.stride, a, marked.rows, marks, width);
    };
    const take = (): Float64Array[] => {
      const [ofDense, ofMarks] = [space.take(dense).data, space.take(marked).data];
      let row = 0;
      return models.map(({ terms, theta }) => {
        const sums = new Float64Array(theta.length);
        for (let at = 0; at < sums.length; row++) {
          const [first, firstMark] = [row * dense.columns, row * marked.columns - dense.columns];
          for (let j = 0; j < terms.length; j++, at++) {
            const { column, base, height } = layout.terms[terms[j]];
            sums[at] = height * (column < dense.columns ? ofDense[first + column] : ofMarks[firstMark + column]);
            if (base !== 0) sums[at] += base * ofDense[first + dense.columns - 1];
          }
        }
        return sums;
      });
    };
    return { add, take };
  }

  /** Σ wᵢvᵢvᵢᵀ on some terms, as their `Packing` has it, for each of a run of `count` columns of weights. */
  grams(terms: readonly number[], weights: Address, count = 1): Sums<Float64Array[]> {
    const { space, marks, width } = this;
    const { packing, size, starts, plain, gather } = this.packed(terms);
    const scaled = this.spare(1);
    const parts = Array.from({ length: count }, () => ({
      dense: space.matrix(size, size),
      marked: space.matrix(1, packing.size - size * size),
    }));
    const add = (): void => {
      gather();
      for (let k = 0; k < count; k++) {
        space.kernels.scaleRows(scaled, plain, size, weights + k * BLOCK);
        space.addGram(parts[k].dense, scaled, plain);
        if (width > 1) space.kernels.addMarkGram(parts[k].marked.at, starts, scaled, size, marks, width);
      }
    };
    const take = (): Float64Array[] =>
      parts.map(({ dense, marked }) => {
        const sums = new Float64Array(packing.size);
        sums.set(space.take(dense).data);
        sums.set(space.take(marked).data, size * size);
        return sums;
      });
    return { add, take };
  }

  /** out = vᵢᵀAvᵢ: a column for each A, which the `Packing` of these terms has packed. */
  quadraticForms(out: Address, terms: readonly number[], forms: readonly Float64Array[]): Program {
    const { space, marks, width } = this;
    const { size, starts, plain, gather } = this.packed(terms);
    const product = this.spare(1);
    const parts = forms.map((form) => ({
      dense: space.store({ rows: size, columns: size, data: form }),
      marked: space.store({ rows: 1, columns: form.length - size * size, data: form.subarray(size * size) }),
    }));
    return () => {
      gather();
      for (let k = 0; k < parts.length; k++) {
        space.combine(product, parts[k].dense, plain, 'lower');
        space.kernels.rowDots(out + k * BLOCK, product, plain, size);
        if (width > 1)
          space.kernels.addMarkForm(out + k * BLOCK, parts[k].marked.at, starts, plain, size, marks, width);
      }
    };
  }

  /** Wvᵢ for a lower triangular W, as a run of columns that lasts until the next product. Only without dummies. */
  whitened(terms: readonly number[], whitening: Matrix): { at: Address; find: Program } {
    const { space } = this;
    const [plain, at, factor] = [this.spare(0), this.spare(1), space.store(whitening)];
    const gather = this.gatherer(plain, terms);
    const find = (): void => {
      gather();
      space.combine(at, factor, plain, 'lower');
    };
    return { at, find };
  }

  /** Copies some dense columns into another run. */
  private gatherer(out: Address, columns: readonly number[]): Program {
    return record(this.space, ({ copy }) => {
      columns.forEach((column, j) => copy(out + j * BLOCK, this.dense + column * BLOCK));
    });
  }

  private byColumn(rows: number): [dense: Stored, marked: Stored] {
    return [this.space.matrix(rows, this.layout.dense.length), this.space.matrix(rows, this.layout.earlier.length)];
  }

  private packed(terms: readonly number[]) {
    const packing = new Packing(this.design, terms);
    const size = packing.dense.length;
    const starts = this.space.storeIntegers(packing.starts.slice(size).map((start) => start - size * size));
    const isAll = size === this.layout.dense.length;
    const plain = isAll ? this.dense : this.spare(0);
    return { packing, size, starts, plain, gather: this.gatherer(plain, isAll ? [] : packing.dense) };
  }

  /** A run as wide as the dense columns, which all products share. */
  private spare(index: number): Address {
    return (this.scratch[index] ??= this.space.columns(this.layout.dense.length));
  }
}
