import type { ModelSpec } from '../../spec/spec';
import { inputsOfSteps } from '../../spec/step';
import type { KernelFit } from '../kernel/fit';
import { rowData } from '../rows';
import { frozenSteps } from '../step-values';
import type { Block } from './block';
import type { Predictor } from './predictor';
import { shapeOf } from './shape';

/** Each point costs a pass over all the centres, and a kernel is smooth, so few are tried between breaks. */
const DEGREE = 4;

/** A kernel mixes all its inputs, and nothing is known of where it turns. */
export function kernelPredictor(spec: ModelSpec, fit: KernelFit): Predictor {
  const [steps, inputsOf] = [frozenSteps(spec), inputsOfSteps(spec.steps)];
  const predict = ({ count, input }: Block) =>
    fit.predict(rowData({ count, inputs: spec.inputs.map((_, k) => input(k)), target: new Float64Array(count) }));
  return {
    predict,
    along: (_, block) => () => predict(block),
    groups: (inputs) => [[...inputs]],
    shape(input, low, high) {
      const moving = [...steps.keys()].filter((id) => inputsOf[id].has(input));
      return { ...shapeOf({ steps, inputsOf, moving, atoms: moving }, low, high), degree: DEGREE, isExact: false };
    },
  };
}
