import { type Address, BLOCK, type Workspace } from '../linalg/workspace';
import { operandsOf, type StepId } from '../spec/step';
import { type FrozenStep, ruleOf } from './calculus';
import { loadColumn, type RowData } from './rows';
import { stepsBehind } from './step-values';

/** The terms of some models that are fitted together, and the columns that the attacker moves, each with its D. */
export interface Design {
  steps: FrozenStep[];
  terms: StepId[];
  mutable: { input: number; unit: number }[];
}

/** The value of every step, and its partial derivatives, on one block of rows. */
export class Tape {
  readonly values: Address[] = [];
  /** For each step, a column for each operand. */
  readonly partials: Address[][] = [];
  readonly inputs = new Map<number, Address>();
  private readonly program: (() => void)[] = [];

  constructor(
    readonly space: Workspace,
    readonly design: Design,
  ) {
    const { steps } = design;
    const needed = stepsBehind(steps, design.terms);
    const imputed = steps.flatMap((step, id) => (needed[id] && step.kind === 'impute' ? [step.of] : []));
    const hasGaps = stepsBehind(steps, imputed);
    steps.forEach((step, id) => {
      if (needed[id]) this.compile(step, id, hasGaps[id] === 1);
    });
  }

  load(rows: RowData, from: number, count: number): void {
    for (const [input, at] of this.inputs) loadColumn(this.space, at, rows.inputs[input], from, count);
    this.evaluate();
  }

  /** Brings every step up to date with the inputs. */
  evaluate(): void {
    for (const instruction of this.program) instruction();
  }

  /** Copies some of the design's terms into a run of columns, each row times `scale` if there is one. */
  gather(out: Address, terms: readonly number[], scale?: Address): void {
    const { kernels } = this.space;
    for (let j = 0; j < terms.length; j++) {
      const values = this.values[this.design.terms[terms[j]]];
      if (scale === undefined) kernels.affine(out + j * BLOCK, values, 0, 1);
      else kernels.multiply(out + j * BLOCK, values, scale);
    }
  }

  private compile(step: FrozenStep, id: StepId, hasGaps: boolean): void {
    const { space } = this;
    const { kernels } = space;
    const operands = 'input' in step ? [this.input(step.input)] : operandsOf(step).map((of) => this.values[of]);
    const [a, b = a] = operands;
    const out = (this.values[id] = step.kind === 'input' ? a : space.column());
    if (step.kind === 'input') return;
    if (step.kind === 'constant') kernels.fill(out, step.value);
    else if (step.kind === 'affine') {
      const [shift, factor, partial] = [step.shift, 1 / step.unit, space.column()];
      kernels.fill(partial, factor);
      this.partials[id] = [partial];
      this.program.push(() => kernels.affine(out, a, shift, factor));
    } else if (step.kind === 'product' && !hasGaps) {
      this.partials[id] = [b, a];
      this.program.push(() => kernels.multiply(out, a, b));
    } else {
      const [rule, byA, byB] = [ruleOf(step), space.column(), space.column()];
      this.partials[id] = [byA, byB];
      this.program.push(() => {
        const { floats } = space;
        for (let i = 0; i < BLOCK; i++) {
          const result = rule(floats[a + i], floats[b + i]);
          floats[out + i] = result[0];
          // A missing cell has no slope.
          floats[byA + i] = result[1] || 0;
          floats[byB + i] = result[2] || 0;
        }
      });
    }
  }

  private input(input: number): Address {
    const at = this.inputs.get(input) ?? this.space.column();
    this.inputs.set(input, at);
    return at;
  }
}
