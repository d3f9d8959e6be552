import { addTo } from '../../linalg/matrix';
import { inputsOfSteps, type StepId } from '../../spec/step';
import type { FrozenStep } from '../calculus';
import { stepsBehind } from '../step-values';
import { type Block, StepColumns } from './block';
import type { Predictor } from './predictor';
import { type Shape, shapeOf } from './shape';

/** A step that is linear in an operand hands its weight down to it, times `scale` and the step `factor`. */
interface Handover {
  to: StepId;
  scale: number;
  factor?: StepId;
}

/** η = Σ weight·atom + what does not move. The weights differ by row, but stay as they are while the claims change. */
interface Plan {
  terms: [StepId, number][];
  /** Later steps first. */
  handovers: [StepId, Handover[]][];
  atoms: StepId[];
  /** The atoms and the moving steps behind them, in order. */
  moving: StepId[];
}

/** η = θᵀv. A claim costs only the steps that it changes. */
export class TermPredictor implements Predictor {
  private readonly inputsOf: readonly ReadonlySet<number>[];
  private readonly plans = new Map<string, Plan>();

  /** `theta` holds the coefficient of each step that has one. */
  constructor(
    private readonly steps: readonly FrozenStep[],
    private readonly theta: ReadonlyMap<StepId, number>,
  ) {
    this.inputsOf = inputsOfSteps(steps);
  }

  predict(block: Block): Promise<Float64Array> {
    const [columns, eta] = [new StepColumns(this.steps, block), new Float64Array(block.count)];
    for (const [id, coefficient] of this.theta) addTo(eta, columns.of(id), coefficient);
    return Promise.resolve(eta);
  }

  along(inputs: readonly number[], block: Block): () => Promise<Float64Array> {
    const { terms, handovers, atoms, moving } = this.plan(inputs);
    const [columns, eta] = [new StepColumns(this.steps, block), new Float64Array(block.count)];
    const weights = new Map(terms.map(([id, coefficient]) => [id, new Float64Array(block.count).fill(coefficient)]));
    const weightOf = (id: StepId): Float64Array => {
      const weight = weights.get(id) ?? new Float64Array(block.count);
      weights.set(id, weight);
      return weight;
    };
    for (const [from, parts] of handovers) {
      for (const { to, scale, factor } of parts) {
        if (factor === undefined) addTo(weightOf(to), weightOf(from), scale);
        else addProducts(weightOf(to), weightOf(from), columns.of(factor));
      }
    }
    return () => {
      for (const id of moving) columns.update(id);
      eta.fill(0);
      for (const id of atoms) addProducts(eta, weightOf(id), columns.of(id));
      return Promise.resolve(eta);
    };
  }

  groups(inputs: readonly number[]): number[][] {
    return this.plan(inputs).atoms.reduce(
      (groups, atom) => {
        const isHeld = (group: number[]) => group.some((input) => this.inputsOf[atom].has(input));
        return [...groups.filter((group) => !isHeld(group)), groups.filter(isHeld).flat()];
      },
      inputs.map((input) => [input]),
    );
  }

  shape(input: number, low: number, high: number): Shape {
    const { moving, atoms } = this.plan([input]);
    return shapeOf({ steps: this.steps, inputsOf: this.inputsOf, moving, atoms }, low, high);
  }

  private plan(inputs: readonly number[]): Plan {
    const plan = this.plans.get(inputs.join()) ?? this.makePlan(inputs);
    this.plans.set(inputs.join(), plan);
    return plan;
  }

  private makePlan(inputs: readonly number[]): Plan {
    const moves = (id: StepId) => inputs.some((input) => this.inputsOf[id].has(input));
    const terms = [...this.theta].filter(([id]) => moves(id));
    const weighted = new Set(terms.map(([id]) => id));
    const [handovers, atoms]: [Plan['handovers'], StepId[]] = [[], []];
    for (let id = this.steps.length - 1; id >= 0; id--) {
      if (!weighted.has(id)) continue;
      const parts = linearParts(this.steps[id], moves)?.filter(({ to }) => moves(to));
      if (parts) handovers.push([id, parts]);
      else atoms.push(id);
      for (const { to } of parts ?? []) weighted.add(to);
    }
    const needed = stepsBehind(this.steps, atoms);
    return { terms, handovers, atoms, moving: [...needed.keys()].filter((id) => needed[id] && moves(id)) };
  }
}

/** Undefined unless the step is linear in all that moves. */
function linearParts(step: FrozenStep, moves: (id: StepId) => boolean): Handover[] | undefined {
  if (step.kind === 'affine') return [{ to: step.of, scale: 1 / step.unit }];
  if (step.kind === 'sum' || step.kind === 'difference') {
    return [
      { to: step.left, scale: 1 },
      { to: step.right, scale: step.kind === 'sum' ? 1 : -1 },
    ];
  }
  if (step.kind !== 'product' || moves(step.left) === moves(step.right)) return undefined;
  const [to, factor] = moves(step.left) ? [step.left, step.right] : [step.right, step.left];
  return [{ to, scale: 1, factor }];
}

function addProducts(sums: Float64Array, a: Float64Array, b: Float64Array): void {
  for (let i = 0; i < sums.length; i++) sums[i] += a[i] * b[i];
}
