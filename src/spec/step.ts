import { digest } from './digest';

/** An index into `ModelSpec.steps`. A step refers only to earlier ones. */
export type StepId = number;

/**
 * A function that is constant between edges, and NaN at NaN. It has no slope, and the attack holds it at its value on the
 * clean row. Only gaming crosses an edge.
 */
export interface Bands {
  /** Finite and rising. A single value has a band of its own between two neighbouring numbers. */
  edges: number[];
  /** With `right`, an edge belongs to the band below it. */
  closed: 'left' | 'right';
  /**
   * One more than the edges. NaN, which JSON writes as null, is a band with no value, as beyond the outer edges of
   * `cut`. Unless a later step fills it in, there is then no prediction.
   */
  values: number[];
}

/** One number for each row, from the raw inputs or from earlier steps. Statistics are frozen in as constants. */
export type Step =
  | { kind: 'input'; input: number }
  | { kind: 'constant'; value: number }
  /** 1 where a categorical input holds this level's code, else 0. */
  | { kind: 'indicator'; input: number; level: number }
  /** (x − shift) / unit */
  | { kind: 'affine'; of: StepId; shift: number; unit: number }
  /** (x − mean) / sd over the training rows; the statistics are found when the model is fitted. */
  | { kind: 'standardize'; of: StepId }
  | { kind: 'sum' | 'difference' | 'product' | 'quotient'; left: StepId; right: StepId }
  | { kind: 'power'; of: StepId; exponent: number }
  | { kind: 'log' | 'exp' | 'abs'; of: StepId }
  /** (x^λ − 1)/λ, or log x where λ is 0. Yeo–Johnson is that of 1 + x, and below 0 its mirror image with 2 − λ. */
  | { kind: 'box-cox' | 'yeo-johnson'; of: StepId; lambda: number }
  /** `value` where x is missing. Such a cell does not move under attack. */
  | { kind: 'impute'; of: StepId; value: number }
  | ({ kind: 'bands'; of: StepId } & Bands)
  /**
   * `right` where `left` is not 0, and else 0, even if `right` has no value there. `left` has no slope, and jumps only
   * at the edges of the `bands` behind it, so a gate adds no kink of its own. A choice or a cap is the sum of two.
   */
  | { kind: 'gate'; left: StepId; right: StepId }
  /**
   * The B-spline of this degree that starts at `knots[index]`. `knots` is the whole rising vector, repeats allowed,
   * so the range is knots[degree] to knots[length − 1 − degree]; `outside` says how it continues beyond.
   */
  | { kind: 'spline'; of: StepId; knots: number[]; degree: number; index: number; outside: 'linear' | 'constant' };

export function operandsOf(step: Step): StepId[] {
  if ('of' in step) return [step.of];
  return 'left' in step ? [step.left, step.right] : [];
}

/** The operands through which a step has a slope. */
export function slopedOperandsOf(step: Step): StepId[] {
  return step.kind === 'bands' ? [] : operandsOf(step);
}

/** The same step on other operands. */
export function withOperands(step: Step, replace: (operand: StepId) => StepId): Step {
  if ('of' in step) return { ...step, of: replace(step.of) };
  return 'left' in step ? { ...step, left: replace(step.left), right: replace(step.right) } : step;
}

/** Collects steps, and gives equal steps one id, so that models that share work can be fitted together. */
export class StepGraph {
  readonly steps: Step[] = [];
  private readonly ids = new Map<string, StepId>();

  /** `steps` keep their ids. */
  constructor(steps: readonly Step[] = []) {
    for (const step of steps) this.ids.set(keyOf(step), this.steps.push(step) - 1);
  }

  add(step: Step): StepId {
    const key = keyOf(step);
    const id = this.ids.get(key) ?? this.steps.push(step) - 1;
    this.ids.set(key, id);
    return id;
  }

  product(factors: readonly StepId[]): StepId {
    return factors.reduce((left, right) => this.add({ kind: 'product', left, right }));
  }
}

function keyOf(step: Step): string {
  if ('left' in step) return `${step.kind} ${step.left} ${step.right}`;
  if (step.kind === 'affine') return `${step.kind} ${step.of} ${step.shift} ${step.unit}`;
  return JSON.stringify(
    step.kind === 'spline' ? { ...step, knots: digest(step.knots) } : step,
    Object.keys(step).sort(),
  );
}

const knownInputs = new WeakMap<readonly Step[], ReadonlySet<number>[]>();

/** For each step, the inputs that it depends on. Remembered, since a model's comparisons share its steps. */
export function inputsOfSteps(steps: readonly Step[]): readonly ReadonlySet<number>[] {
  const inputs = knownInputs.get(steps) ?? [];
  for (const step of steps.slice(inputs.length)) {
    inputs.push(new Set('input' in step ? [step.input] : operandsOf(step).flatMap((operand) => [...inputs[operand]])));
  }
  knownInputs.set(steps, inputs);
  return inputs;
}
