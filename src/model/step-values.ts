import { sharedFloats } from '../parallel/compute';
import type { ModelSpec } from '../spec/spec';
import { summarize } from '../spec/statistics';
import { operandsOf, type Step, type StepId } from '../spec/step';
import { bandOf, type FrozenStep, ruleOf } from './calculus';

/** The affine step that standardises these values. A constant gives 0. */
export function standardizing(of: StepId, values: Float64Array): FrozenStep {
  const { mean, sd } = summarize(values);
  return { kind: 'affine', of, shift: mean, unit: sd || 1 };
}

/** A model's steps under the same ids, with the statistics of the training rows filled in. */
export function frozenSteps({ steps, train }: ModelSpec): FrozenStep[] {
  return steps.map((step) =>
    step.kind === 'standardize'
      ? standardizing(step.of, stepValues(steps, train.inputs, [step.of], train.count)[0])
      : step,
  );
}

/** Whole columns of some steps, the plain way. A missing value stays NaN. */
export function stepValues(
  steps: readonly Step[],
  inputs: readonly Float64Array[],
  ids: readonly StepId[],
  count: number,
): Float64Array[] {
  const known = new Map<StepId, Float64Array>();
  const valuesOf = (id: StepId): Float64Array => {
    const step = steps[id];
    if (step.kind === 'input') return inputs[step.input];
    const remembered = known.get(id);
    if (remembered) return remembered;
    const values = sharedFloats(count);
    const [a = values, b = a] = step.kind === 'indicator' ? [inputs[step.input]] : operandsOf(step).map(valuesOf);
    evaluateStep(step.kind === 'standardize' ? standardizing(step.of, a) : step, a, b, values);
    known.set(id, values);
    return values;
  };
  return ids.map(valuesOf);
}

/** A step on whole columns. The commonest kinds have loops of their own, since a rule allocates for every value. */
export function evaluateStep(step: FrozenStep, a: Float64Array, b: Float64Array, out: Float64Array): void {
  const { length } = out;
  if (step.kind === 'affine') for (let i = 0; i < length; i++) out[i] = (a[i] - step.shift) / step.unit;
  else if (step.kind === 'product') for (let i = 0; i < length; i++) out[i] = a[i] * b[i];
  else if (step.kind === 'bands') for (let i = 0; i < length; i++) out[i] = step.values[bandOf(step, a[i])] ?? NaN;
  else {
    const rule = ruleOf(step);
    for (let i = 0; i < length; i++) out[i] = rule(a[i], b[i])[0];
  }
}

/** Marks the steps that these need, themselves included. */
export function stepsBehind(steps: readonly Step[], ids: Iterable<StepId>, through = operandsOf): Uint8Array {
  const needed = new Uint8Array(steps.length);
  for (const id of ids) needed[id] = 1;
  for (let id = steps.length - 1; id >= 0; id--) {
    if (needed[id]) for (const operand of through(steps[id])) needed[operand] = 1;
  }
  return needed;
}
