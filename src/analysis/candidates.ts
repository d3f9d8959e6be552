import { mutableColumns } from '../model/attack';
import type { ComparisonId, ComparisonKind } from '../protocol/comparison';
import { hasOnePredictor } from '../protocol/family';
import type { Change } from '../protocol/model';
import { applyChanges } from '../spec/change';
import { countProducts } from '../spec/polynomial';
import { activeTerms, type ModelSpec } from '../spec/spec';

/** A model to compare the user's with. */
export interface Candidate {
  id: ComparisonId;
  change: Change;
  spec: ModelSpec;
}

const MOST_QUADRATIC_TERMS = 100;

/** The changed model, if it still has something to attack. */
export function changed(spec: ModelSpec, ...changes: Change[]): ModelSpec | undefined {
  const other = applyChanges(spec, changes);
  return other && mutableColumns(other).length > 0 ? other : undefined;
}

/** Every comparison of these kinds but `subset` and `ridge`, which only fitting can tell. */
export function candidates(spec: ModelSpec, kinds: readonly ComparisonKind[]): Candidate[] {
  const changes: [ComparisonId, Change][] = spec.features.map(({ name }) => [
    { kind: 'features', name },
    { kind: 'drop-features', names: [name] },
  ]);
  spec.basis.forEach(({ type, degree: own = 0 }, entry) => {
    // Without its bins a column would be attacked, so the two models would not face the same attack.
    if (type === 'bins') return;
    changes.push([
      { kind: 'basis', entry },
      { kind: 'drop-entry', entry },
    ]);
    // Products of distinct columns run out, however high the degree that is written.
    for (let degree = 2; type === 'polynomial' && degree < Math.min(own, spec.terms.length + 2); degree++) {
      changes.push([
        { kind: 'basis', entry, degree },
        { kind: 'set-degree', entry, degree },
      ]);
    }
  });
  if (spec.kernel) changes.push([{ kind: 'kernel' }, { kind: 'drop-kernel' }]);
  if (spec.smoothing) changes.push([{ kind: 'smoothing' }, { kind: 'set-smoothing', sigma: 0 }]);
  if (mayGrow(spec)) changes.push([{ kind: 'quadratic' }, { kind: 'add-quadratic' }]);
  return changes.flatMap(([id, change]) => {
    const other = kinds.includes(id.kind) ? changed(spec, change) : undefined;
    return other ? [{ id, change, spec: other }] : [];
  });
}

function mayGrow(spec: ModelSpec): boolean {
  const terms = activeTerms(spec).length + countProducts(spec.expandable?.length ?? 0, 2, false);
  return spec.basis.length === 0 && hasOnePredictor(spec.family) && terms <= MOST_QUADRATIC_TERMS;
}
