import { attackedLoss } from '../protocol/measure';
import { figuresBeside } from '../analysis/explore';
import type { Compute } from '../parallel/compute';
import { listed } from '../protocol/format';
import type { Change } from '../protocol/model';
import type { Fix } from '../protocol/report';
import { gravity } from '../protocol/rule';
import { applyChange } from '../spec/change';
import { sameModel } from '../spec/same-model';
import type { ModelSpec } from '../spec/spec';
import type { Location } from '../text/location';
import type { Analyst } from './analyst';
import { confirmed, examine, type Examination } from './examine';
import { faithfulRewrite, specsOf } from './fixes';
import { OtherModels } from './other-models';
import type { Revision } from './read';
import { byGravity } from './repeats';
import { review } from './review';

/** One fix that may be applied unasked. */
interface Candidate {
  key: string;
  index: number;
  title: string;
  change: Change;
}

/**
 * Applies the fixes of warnings in memory, one at a time and best first, and gives them as one fix. It ends because
 * none is tried twice.
 */
export async function fixAll(
  revision: Revision,
  otherModelFiles: readonly string[],
  analyst: Analyst,
  compute: Compute,
): Promise<Fix | undefined> {
  const original = await confirmed(await examine(revision, analyst, compute));
  // A removed column can bring rows back and shrinks the radius, so the texts' own figures cannot be compared.
  const onOriginalRows = specsOf(original);
  const others = new OtherModels(otherModelFiles);
  const tried = new Set<string>();
  const titles: string[] = [];
  const touched: Location[] = [];
  let current = original;

  for (let next = candidate(current, tried); next; next = candidate(current, tried)) {
    const { key, index, title, change } = next;
    tried.add(key);
    const result = await faithfulRewrite(current, index, change);
    if (!result || (await others.areDisturbedBy(result.edits, current))) continue;
    const changed = follow(onOriginalRows[index], change, specsOf(result.after)[index]);
    if (!changed || !(await isNoWorse(original, index, changed, compute))) continue;
    const examination = await examine(result.after, analyst, compute);
    if (!examination.fits.some((fit) => fit.index === index)) continue;

    current = await confirmed(examination);
    onOriginalRows[index] = changed;
    titles.push(title.charAt(0).toLowerCase() + title.slice(1));
    touched.push(...result.edits.map(({ location }) => location));
  }
  const documents = original.snapshot.documentEdits(original.snapshot.editsTo(current.snapshot, touched));
  return documents.length > 0 ? { title: `Fix all: ${listed(titles)}`, kind: 'simplify', documents } : undefined;
}

function candidate(examination: Examination, tried: ReadonlySet<string>): Candidate | undefined {
  return [...review(examination).reported.values()]
    .filter(({ severity }) => gravity(severity) >= gravity('warning'))
    .sort(byGravity)
    .flatMap(({ fit, proposals = [] }) =>
      fit
        ? proposals.map(({ title, change }) => ({
            key: JSON.stringify([fit.index, title, change]),
            index: fit.index,
            title,
            change,
          }))
        : [],
    )
    .find(({ key, change }) => change.kind !== 'mark-immutable' && !tried.has(key));
}

/** Makes a change of the text's model to its twin. Their entries may differ in number: a text loses emptied ones. */
function follow(twin: ModelSpec, change: Change, wanted: ModelSpec): ModelSpec | undefined {
  const changes = 'entry' in change ? twin.basis.map((_, entry) => ({ ...change, entry })) : [change];
  return changes.map((each) => applyChange(twin, each)).find((spec) => spec && sameModel(spec, wanted));
}

async function isNoWorse({ fits }: Examination, index: number, changed: ModelSpec, compute: Compute): Promise<boolean> {
  const fit = fits.find((each) => each.index === index);
  if (!fit) return false;
  const result = await figuresBeside(fit.spec, changed, compute);
  return 'attackedLoss' in result && result.attackedLoss <= attackedLoss(fit.analysis.figures);
}
