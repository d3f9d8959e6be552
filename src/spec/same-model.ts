import { activeTerms, type ModelSpec } from './spec';
import { inputsOfSteps, type Step } from './step';

/**
 * Whether two specs describe one model. Removing a feature can bring back the rows that lacked it, so this passes over
 * all that depends on the rows: means, knots, levels, and a ridge that a library divides by their number.
 */
export function sameModel(a: ModelSpec, b: ModelSpec): boolean {
  const near = (x: number, y: number): boolean => Math.abs(x - y) <= 1e-6 * Math.max(x, y);
  const sameRidge = near(a.ridge, b.ridge) || near(a.ridge * totalWeight(a), b.ridge * totalWeight(b));
  return sameRidge && outline(a) === outline(b);
}

function totalWeight({ train }: ModelSpec): number {
  return train.weight?.reduce((sum, weight) => sum + weight, 0) ?? train.count;
}

function outline(spec: ModelSpec): string {
  const { family, delta, kernel, smoothing, attack, target } = spec;
  const shapes: string[][] = [];
  for (const step of spec.steps) shapes.push(factorsOf(step, shapes, spec));
  const terms = activeTerms(spec);
  const inputsOf = inputsOfSteps(spec.steps);
  const used = [...new Set(terms.flatMap(({ step }) => [...inputsOf[step]]))].map((input) => spec.inputs[input]);
  const mutable = used.filter((input) => input.mutable).map(({ name, scale }) => JSON.stringify([name, scale]));
  const distinct = new Set(terms.map(({ step }) => shapes[step].join('*')));
  const settings = [kernel, smoothing, attack].map((setting) =>
    Object.entries(setting ?? {})
      .sort()
      .filter(([, value]) => value !== undefined),
  );
  return JSON.stringify([family, delta, target.name, settings, mutable.sort(), [...distinct].sort()]);
}

/** A step's formula, as its factors in sorted order. */
function factorsOf(step: Step, shapes: readonly string[][], spec: ModelSpec): string[] {
  const call = (...parts: (string | number | string[])[]): string[] => [`${step.kind}(${parts.join(';')})`];
  switch (step.kind) {
    case 'constant':
      return [];
    case 'input':
    case 'indicator':
      return call(spec.inputs[step.input].name);
    case 'affine':
    case 'standardize':
      // Scale matters only to a penalty.
      return spec.ridge > 0 ? [`scaled(${shapes[step.of].join()})`] : shapes[step.of];
    case 'product':
      return [...shapes[step.left], ...shapes[step.right]].sort();
    case 'power':
      return call(shapes[step.of], step.exponent);
    case 'spline':
      return call(shapes[step.of], step.degree, step.index, step.knots.length);
    default:
      return 'of' in step ? call(shapes[step.of]) : call(shapes[step.left], shapes[step.right]);
  }
}
