import { operandsOf, type StepId } from '../../spec/step';
import { bandOf, type FrozenStep, ruleOf } from '../calculus';
import { stepsBehind } from '../step-values';

/** Some rows' raw inputs. The search writes its claims into them. */
export interface Block {
  count: number;
  input: (input: number) => Float64Array;
}

export function picked(values: Float64Array, rows: Uint32Array): Float64Array {
  const chosen = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) chosen[i] = values[rows[i]];
  return chosen;
}

/** A copy of these rows of the columns, each made when it is first asked for. */
export function blockOf(columnOf: Block['input'], rows: Uint32Array): Block {
  const columns: (Float64Array | undefined)[] = [];
  return { count: rows.length, input: (k) => (columns[k] ??= picked(columnOf(k), rows)) };
}

/** A step on whole columns. The commonest kinds have loops of their own, since a rule allocates for every value. */
function apply(step: FrozenStep, a: Float64Array, b: Float64Array, out: Float64Array): void {
  const { length } = out;
  if (step.kind === 'affine') for (let i = 0; i < length; i++) out[i] = (a[i] - step.shift) / step.unit;
  else if (step.kind === 'product') for (let i = 0; i < length; i++) out[i] = a[i] * b[i];
  else if (step.kind === 'bands') for (let i = 0; i < length; i++) out[i] = step.values[bandOf(step, a[i])] ?? NaN;
  else {
    const rule = ruleOf(step);
    for (let i = 0; i < length; i++) out[i] = rule(a[i], b[i])[0];
  }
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
    apply(step, a, b, out);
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
