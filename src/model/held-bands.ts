import { type Address, BLOCK, type KernelMemory } from '../linalg/memory';
import { operandsOf, type StepId } from '../spec/step';
import { bandOf, type FrozenStep, ruleOf } from './calculus';
import type { RowData } from './rows';
import { stepsBehind } from './step-values';

/**
 * Gives a function that writes one block of each of these `bands` steps to its column. They are read off the rows as
 * given, so the attack leaves them alone, and by each step's definition, since the last digit decides a band.
 */
export function bandLoader(
  space: KernelMemory,
  steps: readonly FrozenStep[],
  columns: ReadonlyMap<StepId, Address>,
): (rows: RowData, from: number, count: number) => void {
  const needed = stepsBehind(steps, columns.keys());
  const values: Float64Array[] = [];
  const programs = steps.flatMap((step, id) => {
    if (!needed[id]) return [];
    const out = (values[id] = new Float64Array(BLOCK));
    const [rule, [left = out, right = left]] = [ruleOf(step), operandsOf(step).map((operand) => values[operand])];
    return (rows: RowData, from: number, count: number): void => {
      const a = 'input' in step ? rows.inputs[step.input].subarray(from) : left;
      if (step.kind === 'input') out.set(a.subarray(0, count));
      else if (step.kind === 'bands') for (let i = 0; i < count; i++) out[i] = step.values[bandOf(step, a[i])] ?? NaN;
      else for (let i = 0; i < count; i++) out[i] = rule(a[i], right[i])[0];
      out.fill(out[0], count);
    };
  });
  return (rows, from, count) => {
    for (const program of programs) program(rows, from, count);
    columns.forEach((at, id) => space.floats.set(values[id], at));
  };
}
