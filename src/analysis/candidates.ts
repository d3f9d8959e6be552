import { mutableColumns } from '../model/attack';
import type { Change } from '../protocol/model';
import { applyChange } from '../spec/change';
import { countProducts } from '../spec/polynomial';
import { activeTerms, type ModelSpec } from '../spec/spec';
import type { ComparisonKind } from './analysis';

/** A model to compare the user's with. */
export interface Candidate {
  id: string;
  change: Change;
  spec: ModelSpec;
}

const MOST_QUADRATIC_TERMS = 100;

export function kindOf(id: string): ComparisonKind {
  return id.split('/')[0] as ComparisonKind;
}

/** The changed model, if it still has something to attack. */
export function changed(spec: ModelSpec, change: Change): ModelSpec | undefined {
  const other = applyChange(spec, change);
  return other && mutableColumns(other).length > 0 ? other : undefined;
}

/** Every comparison of these kinds but `subset`, which only fitting can tell. */
export function candidates(spec: ModelSpec, kinds: readonly ComparisonKind[]): Candidate[] {
  const changes: [string, Change][] = spec.features.map(({ name }) => [
    `features/${name}`,
    { kind: 'drop-features', names: [name] },
  ]);
  spec.basis.forEach(({ type, degree: own = 0 }, entry) => {
    changes.push([`basis/${entry}`, { kind: 'drop-entry', entry }]);
    // Products of distinct columns run out, however high the degree that is written.
    for (let degree = 2; type === 'polynomial' && degree < Math.min(own, spec.terms.length + 2); degree++) {
      changes.push([`basis/${entry}/degree=${degree}`, { kind: 'set-degree', entry, degree }]);
    }
  });
  if (spec.kernel) changes.push(['kernel', { kind: 'drop-kernel' }]);
  if (spec.smoothing) changes.push(['smoothing', { kind: 'set-smoothing', sigma: 0 }]);
  if (mayGrow(spec)) changes.push(['quadratic', { kind: 'add-quadratic' }]);
  return changes.flatMap(([id, change]) => {
    const other = kinds.includes(kindOf(id)) ? changed(spec, change) : undefined;
    return other ? [{ id, change, spec: other }] : [];
  });
}

function mayGrow(spec: ModelSpec): boolean {
  const terms = activeTerms(spec).length + countProducts(spec.expandable?.length ?? 0, 2, false);
  return spec.basis.length === 0 && !spec.kernel && spec.family !== 'multinomial' && terms <= MOST_QUADRATIC_TERMS;
}
