// Which term is at fault where a fit has no optimum.
import { diagonal, type Matrix } from '../linalg/matrix';
import type { Member } from './design';
import type { NoFit } from './fitter';
import type { Failure } from './newton';
import type { Objective } from './probe';

/**
 * The place of a dummy on whose rows the target stays at one end of its range, as a sample can leave a level without a
 * claim. Without a penalty its coefficient has no optimum, which Newton's method would take thirty steps to show.
 */
export function separatingDummy({ design, family, rows }: Objective, { terms }: Member): number | undefined {
  const ends = family.target === 'two-classes' ? [0, 1] : family.target === 'non-negative' ? [0] : [];
  const place = terms.findIndex((term) => {
    const dummy = design.dummies?.get(design.terms[term]);
    return dummy?.base === 0 && ends.some((end) => isAlways(end, rows.target, rows.inputs[dummy.input], dummy.value));
  });
  return place < 0 ? undefined : place;
}

/** Whether the target is `end` on all the rows that hold `value`, and there are some. */
function isAlways(end: number, target: Float64Array, values: Float64Array, value: number): boolean {
  const first = values.indexOf(value);
  for (let row = first; row >= 0; row = values.indexOf(value, row + 1)) if (target[row] !== end) return false;
  return first >= 0;
}

/** Names the term whose part of the last step varies most over the rows. The first term, a constant, never does. */
export function blame(failure: Failure, gram: Matrix, kept: number[]): NoFit {
  if (failure.failure === 'exact') return failure;
  const [sizes, first] = [diagonal(gram), kept.indexOf(Math.min(...kept))];
  const speeds = failure.step.map((change, j) => {
    const place = j % kept.length;
    return (
      Math.abs(change) * Math.sqrt(Math.abs(sizes[place] - gram.data[first * gram.rows + place] ** 2 / sizes[first]))
    );
  });
  return { failure: 'diverged', term: kept[Math.max(0, speeds.indexOf(Math.max(...speeds))) % kept.length] };
}
