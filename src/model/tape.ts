import { type Instructions, type Program, record } from '../linalg/program';
import { type Address, BLOCK, type KernelMemory } from '../linalg/memory';
import { slopedOperandsOf, type StepId } from '../spec/step';
import { type Piece, splinePieces } from './bspline';
import { type FrozenStep, ruleOf } from './calculus';
import { bandLoader } from './held-bands';
import { loadColumn, type RowData } from './rows';
import { stepsBehind } from './step-values';
import type { Dummy } from './terms/dummies';

/** The terms of some models that are fitted together, and the columns that the attacker moves, each with its D. */
export interface Design {
  steps: FrozenStep[];
  terms: StepId[];
  mutable: { input: number; unit: number }[];
  /** The terms that passes keep as one-hot blocks. */
  dummies?: ReadonlyMap<StepId, Dummy>;
}

/** The value of every step, and its partial derivatives, on one block of rows. */
export class Tape {
  /** For each step that those need, its operands and the column of its partial derivative in each. */
  readonly edges: ({ operand: StepId; partial: Address }[] | undefined)[] = [];
  readonly inputs = new Map<number, Address>();
  private readonly values: Address[] = [];
  private readonly programs: Program[] = [];
  private readonly bands = new Map<StepId, Address>();
  private readonly loadBands: ReturnType<typeof bandLoader>;
  private unrecorded: ((instructions: Instructions) => void)[] = [];

  constructor(
    readonly space: KernelMemory,
    readonly design: Design,
    held = design.terms,
    /** A run of columns, one for each of the steps that it is asked to hold. */
    readonly terms: Address = space.columns(held.length),
  ) {
    const { steps } = design;
    const homes = new Map(held.map((id, j) => [id, this.terms + j * BLOCK]));
    const needed = stepsBehind(steps, held, slopedOperandsOf);
    const imputed = steps.flatMap((step, id) => (needed[id] && ['impute', 'gate'].includes(step.kind) ? [id] : []));
    const hasGaps = stepsBehind(steps, imputed);
    steps.forEach((step, id) => {
      if (!needed[id]) return;
      this.values[id] = step.kind === 'input' ? this.input(step.input) : (homes.get(id) ?? space.column());
      this.compile(step, id, hasGaps[id] === 1);
    });
    held.forEach((id, j) => {
      const home = this.terms + j * BLOCK;
      if (this.values[id] !== home) this.unrecorded.push(({ copy }) => copy(home, this.values[id]));
    });
    this.flush();
    this.loadBands = bandLoader(space, steps, this.bands);
  }

  load(rows: RowData, from: number, count: number): void {
    this.inputs.forEach((at, input) => loadColumn(this.space, at, rows.inputs[input], from, count));
    this.loadBands(rows, from, count);
    this.evaluate();
  }

  /** Brings every step up to date with the inputs, except `bands`, which stay as they were loaded. */
  evaluate(): void {
    for (const program of this.programs) program();
  }

  private compile(step: FrozenStep, id: StepId, hasGaps: boolean): void {
    const [out, operands] = [this.values[id], slopedOperandsOf(step)];
    const [a, b = a] = 'input' in step ? [this.input(step.input)] : operands.map((operand) => this.values[operand]);
    let partials: Address[] = [];
    if (step.kind === 'constant') this.space.kernels.fill(out, step.value);
    else if (step.kind === 'bands') this.bands.set(id, out);
    else if (step.kind === 'affine') {
      partials = [this.space.filled(1 / step.unit)];
      this.unrecorded.push(({ affine }) => affine(out, a, step.shift, 1 / step.unit));
    } else if (step.kind === 'product' && !hasGaps) {
      partials = [b, a];
      this.unrecorded.push(({ multiply }) => multiply(out, a, b));
    } else if (step.kind === 'indicator' && !hasGaps) this.append(() => this.space.kernels.equals(out, a, step.level));
    else if (step.kind === 'spline' && !hasGaps) partials = [this.compileSpline(splinePieces(step), out, a)];
    else if (step.kind !== 'input') partials = this.compileRule(step, out, a, b);
    this.edges[id] = operands.map((operand, k) => ({ operand, partial: partials[k] }));
  }

  private compileSpline(pieces: Piece[], out: Address, a: Address): Address {
    const { space } = this;
    const rows = pieces.flatMap(({ start, origin, coefficients }) => [start, origin, ...coefficients]);
    const [slopes, table, { length }] = [space.column(), space.allocate(rows.length), pieces[0].coefficients];
    space.floats.set(rows, table);
    this.append(() => space.kernels.piecewise(out, slopes, a, table, pieces.length, length));
    return slopes;
  }

  /** The rarer steps go row by row through their definition. */
  private compileRule(step: FrozenStep, out: Address, a: Address, b: Address): Address[] {
    const { space } = this;
    const [rule, byA, byB] = [ruleOf(step), space.column(), space.column()];
    this.append(() => {
      const { floats } = space;
      for (let i = 0; i < BLOCK; i++) {
        const result = rule(floats[a + i], floats[b + i]);
        floats[out + i] = result[0];
        // A missing cell has no slope.
        floats[byA + i] = result[1] || 0;
        floats[byB + i] = result[2] || 0;
      }
    });
    return [byA, byB];
  }

  private append(program: Program): void {
    this.flush();
    this.programs.push(program);
  }

  private flush(): void {
    const { unrecorded } = this;
    if (unrecorded.length === 0) return;
    this.programs.push(record(this.space, (instructions) => unrecorded.forEach((write) => write(instructions))));
    this.unrecorded = [];
  }

  private input(input: number): Address {
    const at = this.inputs.get(input) ?? this.space.column();
    this.inputs.set(input, at);
    return at;
  }
}
