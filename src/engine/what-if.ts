import { figuresAlone, figuresBeside } from '../analysis/explore';
import { gamingTotals } from '../analysis/gaming/measure';
import type { Compute } from '../parallel/compute';
import type { Change } from '../protocol/model';
import type { Fix, WhatIf } from '../protocol/report';
import { applyChange } from '../spec/change';
import { sameModel, sameRows } from '../spec/same-model';
import { type ModelSpec, rowCountsOf } from '../spec/spec';
import type { Location } from '../text/location';
import { rewrite, specsOf } from './fixes';
import type { Revision } from './read';

/** The model after several changes, made in order, beside the current one. */
export async function whatIf(revision: Revision, index: number, changes: Change[], compute: Compute): Promise<WhatIf> {
  const spec = specsOf(revision).at(index);
  if (!spec) return { changes, error: 'This model can no longer be read from its file.' };
  // Features go last, since a text loses the entries that they leave empty, and the later entries' numbers change.
  const ordered = changes.toSorted((a, b) => Number(a.kind === 'drop-features') - Number(b.kind === 'drop-features'));
  const applied = ordered.reduce<ModelSpec | undefined>((model, change) => model && applyChange(model, change), spec);
  const written = await write(revision, index, ordered);
  // The figures must be those of what Apply would leave in the file, where rows may have come back.
  const other = written?.spec ?? applied;
  if (!other) return { changes, error: 'These changes cannot be made to this model.' };
  const alone = await figuresAlone(other, compute);
  if ('illPosed' in alone) return { changes, error: alone.illPosed.message };
  const twin = [applied, other].find((each) => each && sameRows(spec, each) && sameModel(each, other));
  const beside = twin && (await figuresBeside(spec, twin, compute));
  return {
    changes,
    figures: alone.figures,
    ...rowCountsOf(other),
    gaming: await gamingTotals(other, compute),
    ...(beside && 'figures' in beside && { likeForLike: beside.figures }),
    ...(written && { fix: written.fix }),
  };
}

async function write(
  original: Revision,
  index: number,
  changes: Change[],
): Promise<{ spec: ModelSpec; fix: Fix } | undefined> {
  const touched: Location[] = [];
  let current = original;
  for (const change of changes) {
    const result = await rewrite(current, index, change);
    if ('reason' in result) return undefined;
    current = result.after;
    touched.push(...result.edits.map(({ location }) => location));
  }
  const documents = original.snapshot.documentEdits(original.snapshot.editsTo(current.snapshot, touched));
  if (documents.length === 0) return undefined;
  return { spec: specsOf(current)[index], fix: { title: 'Apply the changes', kind: 'simplify', documents } };
}
