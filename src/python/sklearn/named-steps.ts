import { PyDict, PyList, tuple } from '../values/containers';
import type { Argument, Context } from '../values/context';
import { asString } from '../values/convert';
import type { Call } from '../values/entry';
import { Constant, current, PyObject, refuse, Unknown, type Value } from '../values/value';
import { Component, type Recipe } from './component';
import { Transformer } from './transformer';

/** An item of a pipeline's `steps`, or of a column transformer's `transformers`. */
export interface NamedStep {
  name: string;
  step: Value;
  /** What follows the step in its tuple. */
  rest: Value[];
}

export function namedSteps(list: Argument | undefined, context: Pick<Context, 'items'>): NamedStep[] {
  return context.items(list?.value ?? refuse('the list of steps is missing')).map((item) => {
    const members = context.items(item);
    if (members.length < 2) refuse('a step lacks its name');
    return { name: asString(members[0], 'the name of a step'), step: current(members[1]), rest: members.slice(2) };
  });
}

/** A dict whose keys are attributes too. */
export class Bunch extends PyDict {
  constructor(steps: readonly Pick<NamedStep, 'name' | 'step'>[]) {
    super(steps.map(({ name, step }) => [new Constant(name), step]));
  }

  override attribute(name: string): Value | undefined {
    return this.get(name);
  }
}

function stepList(steps: readonly NamedStep[]): PyList {
  return new PyList(steps.map(({ name, step, rest }) => tuple([new Constant(name), step, ...rest])));
}

/** The recipe that a `make_` function stands for: steps are named after their class, and numbered if that repeats. */
export function namedAfterClasses(
  call: Call,
  list: string,
  steps: readonly Omit<NamedStep, 'name'>[],
): Recipe['arguments'] {
  const names = steps.map(({ step }) =>
    (step instanceof PyObject
      ? step.typeName
      : step instanceof Constant
        ? String(step.value)
        : 'unknown'
    ).toLowerCase(),
  );
  const named = steps.map((step, index) => {
    const isAlike = (name: string) => name === names[index];
    const suffix = names.filter(isAlike).length > 1 ? `-${names.slice(0, index + 1).filter(isAlike).length}` : '';
    return { ...step, name: names[index] + suffix };
  });
  const { location } = call.context;
  return new Map([...call.restKeywords, [list, { value: stepList(named), location, whole: location }]]);
}

/** Sets `step` or `step__parameter`. False where the name is not that of a step. */
export function setStepParameter(
  recipe: Recipe,
  list: string,
  name: string,
  argument: Argument,
  context: Context,
): boolean {
  const given = recipe.arguments.get(list);
  const steps = namedSteps(given, context);
  const [head, ...tail] = name.split('__');
  const found = steps.find((step) => step.name === head);
  if (!given || !found) return false;
  if (tail.length === 0) {
    found.step = argument.value;
    recipe.arguments.set(list, { ...given, value: stepList(steps) });
  } else if (found.step instanceof Component) found.step.setParameter(tail.join('__'), argument, context);
  return true;
}

/** Undefined for a step that passes its input on. */
export function asTransformer(step: Value): Transformer | undefined {
  if (step instanceof Transformer) return step;
  if (step instanceof Constant && (step.value === null || step.value === 'passthrough')) return undefined;
  if (step instanceof Unknown) refuse(step);
  return refuse(
    `a step of the kind \`${step instanceof PyObject ? step.typeName : String(step.value)}\` is not understood`,
  );
}
