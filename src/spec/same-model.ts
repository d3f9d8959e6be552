import { activeTerms, inputsRead, isPenalised, type ModelSpec, type Penalty, type Rows } from './spec';
import type { Step } from './step';

/**
 * Whether two specs describe one model. Removing a feature can bring back the rows that lacked it, so this passes over
 * all that depends on the rows: means, knots, levels, and a ridge that a library divides by their number.
 */
export function sameModel(a: ModelSpec, b: ModelSpec): boolean {
  const near = (x: number, y: number): boolean => Math.abs(x - y) <= 1e-6 * Math.max(x, y);
  const samePenalty = (Object.keys(a.penalty) as (keyof Penalty)[]).every((kind) => {
    const [mine, theirs] = [a.penalty[kind], b.penalty[kind]];
    return near(mine, theirs) || near(mine * totalWeight(a), theirs * totalWeight(b));
  });
  return samePenalty && outline(a) === outline(b) && sameResponse(a.train, b.train);
}

/** Whether two models are fitted and scored on the same lines of their tables. */
export function sameRows(a: ModelSpec, b: ModelSpec): boolean {
  return sameLines(a.train, b.train) && (a.test && b.test ? sameLines(a.test, b.test) : a.test === b.test);
}

function sameLines(a: Rows, b: Rows): boolean {
  return a.count === b.count && a.lines.every((line, row) => line === b.lines[row]);
}

/**
 * Whether the rows that both have get the same target, weight and offset. What a script computes from statistics of its
 * rows, such as a scaled target or balanced weights, moves a little where the rows differ, so there they need only agree closely.
 */
function sameResponse(a: Rows, b: Rows): boolean {
  if (a === b) return true;
  const places = new Map<number, number>();
  // A row of trials is two rows of one line, which differ in their target.
  const keyOf = ({ lines, copies, target }: Rows, row: number) => lines[row] + (copies && target[row] === 0 ? 0.5 : 0);
  b.lines.forEach((_, row) => places.set(keyOf(b, row), row));
  const isAligned = sameLines(a, b);
  const pairs = Array.from(a.lines, (_, row) => [row, isAligned ? row : (places.get(keyOf(a, row)) ?? -1)]).filter(
    ([, row]) => row >= 0,
  );
  const tolerance = isAligned ? 1e-9 : 0.1;
  return (['target', 'copies', 'weight', 'offset'] as const).every((part) => {
    const [mine, theirs] = [a[part], b[part]];
    if (!mine || !theirs) return mine === theirs;
    const mean = pairs.reduce((sum, [row]) => sum + mine[row], 0) / pairs.length;
    let [difference, size] = [0, 0];
    for (const [row, other] of pairs) {
      difference += (mine[row] - theirs[other]) ** 2;
      size += (mine[row] - (part === 'target' || part === 'offset' ? mean : 0)) ** 2;
    }
    return difference <= tolerance ** 2 * size;
  });
}

function totalWeight({ train }: ModelSpec): number {
  return train.weight?.reduce((sum, weight) => sum + weight, 0) ?? train.count;
}

function outline(spec: ModelSpec): string {
  const { family, link, parameter, kernel, smoothing, attack, target } = spec;
  const shapes: string[][] = [];
  for (const step of spec.steps) shapes.push(factorsOf(step, shapes, spec));
  const terms = activeTerms(spec);
  const used = inputsRead(spec).map((input) => spec.inputs[input]);
  const mutable = used.filter((input) => input.mutable).map(({ name, scale }) => JSON.stringify([name, scale]));
  const distinct = new Set(terms.map(({ step }) => shapes[step].join('*')));
  const settings = [kernel, smoothing, attack].map((setting) =>
    Object.entries(setting ?? {})
      .sort()
      .filter(([, value]) => value !== undefined),
  );
  // Only a penalty tells an intercept from a constant term.
  const hasIntercept = isPenalised(spec) && terms.some(({ intercept }) => intercept);
  return JSON.stringify([
    family,
    link,
    parameter,
    target.name,
    hasIntercept,
    settings,
    mutable.sort(),
    [...distinct].sort(),
  ]);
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
      return isPenalised(spec) ? [`scaled(${shapes[step.of].join()})`] : shapes[step.of];
    case 'impute':
      // Whether a band or a level has to be filled in depends on the rows.
      return ['bands', 'indicator'].includes(spec.steps[step.of].kind) ? shapes[step.of] : call(shapes[step.of]);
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
