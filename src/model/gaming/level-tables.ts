import { addTo, indices } from '../../linalg/matrix';
import type { Input } from '../../spec/spec';
import { inputsOfSteps, type StepGraph, type StepId } from '../../spec/step';
import type { FrozenStep } from '../calculus';
import { StepColumns } from './block';

/** Stands for a missing cell in a table. */
const MISSING = -2;

/**
 * The same weighted sum of frozen steps, in which all that hold only one categorical input have become a single look-up.
 * A factor then costs as much as one column, however many levels it has.
 */
export function withLevelTables(
  graph: StepGraph,
  theta: ReadonlyMap<StepId, number>,
  inputs: readonly Input[],
): Map<StepId, number> {
  const inputsOf = inputsOfSteps(graph.steps);
  const folded = new Map(theta);
  inputs.forEach(({ levels }, input) => {
    const own = levels ? [...theta].filter(([id]) => inputsOf[id].size === 1 && inputsOf[id].has(input)) : [];
    if (!levels || own.length < 2) return;
    // The code on either side of the levels stands for one that training never saw.
    const codes = indices(levels.length + 2).map((k) => k - 1);
    const column = Float64Array.of(NaN, ...codes);
    const [block, sums] = [{ count: column.length, input: () => column }, new Float64Array(column.length)];
    for (const [id, coefficient] of own) {
      addTo(sums, new StepColumns(graph.steps as FrozenStep[], block).of(id), coefficient);
      folded.delete(id);
    }
    const of = graph.add({ kind: 'impute', of: graph.add({ kind: 'input', input }), value: MISSING });
    folded.set(graph.add({ kind: 'bands', of, edges: codes, closed: 'left', values: [...sums] }), 1);
  });
  return folded;
}
