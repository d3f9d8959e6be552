import { picked } from '../../linalg/matrix';
import { operandsOf, type StepId } from '../../spec/step';
import type { FrozenStep } from '../calculus';
import { evaluateStep, stepsBehind } from '../step-values';

/** Some rows' raw inputs. The search writes its claims into them. */
export interface Block {
  count: number;
  input: (input: number) => Float64Array;
}

/** A copy of these rows of the columns, each made when it is first asked for. */
export function blockOf(columnOf: Block['input'], rows: Uint32Array): Block {
  const columns: (Float64Array | undefined)[] = [];
  return { count: rows.length, input: (k) => (columns[k] ??= picked(columnOf(k), rows)) };
}

/** The values of steps on a block, each worked out when it is first asked for. */
export class StepColumns {
  private readonly known = new Map<StepId, Float64Array>();

  constructor(
    private readonly steps: readonly FrozenStep[],
    private readonly block: Block,
  ) {}

  of(id: StepId): Float64Array {
    const step = this.steps[id];
    if (step.kind === 'input') return this.block.input(step.input);
    const remembered = this.known.get(id);
    if (remembered) return remembered;
    this.known.set(id, new Float64Array(this.block.count));
    return this.update(id);
  }

  /** Works a step out again from its operands as they stand. */
  update(id: StepId): Float64Array {
    const [step, out] = [this.steps[id], this.of(id)];
    if (step.kind === 'input') return out;
    const [a = out, b = a] =
      step.kind === 'indicator' ? [this.block.input(step.input)] : operandsOf(step).map((operand) => this.of(operand));
    evaluateStep(step, a, b, out);
    return out;
  }
}

/** A step that depends on a single input, as a function of it. */
export function asFunction(steps: readonly FrozenStep[], id: StepId): (x: number) => number {
  const cell = new Float64Array(1);
  const columns = new StepColumns(steps, { count: 1, input: () => cell });
  const needed = stepsBehind(steps, [id]);
  const order = [...needed.keys()].filter((each) => needed[each]);
  return (x) => {
    cell[0] = x;
    for (const each of order) columns.update(each);
    return columns.of(id)[0];
  };
}
