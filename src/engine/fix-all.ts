import { figuresBeside } from '../analysis/explore';
import type { Compute } from '../parallel/compute';
import { listed } from '../protocol/format';
import { gamingChange, isEasierToGame } from '../protocol/gaming';
import type { Change } from '../protocol/model';
import type { FixAll } from '../protocol/report';
import { rowChange } from '../protocol/row-change';
import { gravity } from '../protocol/rule';
import { applyChange } from '../spec/change';
import { sameModel } from '../spec/same-model';
import type { Obstacle } from '../spec/reading';
import { type ModelSpec, rowCountsOf } from '../spec/spec';
import type { Location } from '../text/location';
import { acceptedFeatureIn } from './accepted';
import type { Analyst } from './analyst';
import { examine, type Examination } from './examine';
import { faithfulRewrite, specsOf } from './fixes';
import { harmToGaming } from './offers';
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
  /** How it would make gaming worse. */
  harm?: string;
}

/** What Fix All must leave as it is. */
export interface Spared {
  /** The values that these files use. */
  otherModelFiles: readonly string[];
  /** The ids of the warnings that a baseline holds. */
  accepted: readonly string[];
}

/**
 * Applies the fixes of warnings in memory, one at a time and best first, and gives them as one fix. It ends because
 * none is tried twice.
 */
export async function fixAll(
  revision: Revision,
  { otherModelFiles, accepted }: Spared,
  analyst: Analyst,
  compute: Compute,
): Promise<FixAll> {
  const original = await examine(revision, analyst, compute);
  // A removed column can bring rows back and shrinks the radius, so the texts' own figures cannot be compared.
  const onOriginalRows = specsOf(original);
  const others = new OtherModels(otherModelFiles);
  const tried = new Map<string, Obstacle | undefined>();
  const applied: { title: string; touched: Location[] }[] = [];
  let current = original;

  async function attempt({ index, title, change, harm }: Candidate): Promise<Obstacle | undefined> {
    const kept = acceptedFeatureIn(change, current, index, accepted);
    if (kept) return kept;
    if (harm) return easierToGame(harm);
    const result = await faithfulRewrite(current, index, change);
    if ('reason' in result) return result;
    if (await others.areDisturbedBy(result.edits, current)) return { reason: 'another model uses the same value' };
    const changed = follow(onOriginalRows[index], change, specsOf(result.after)[index]);
    if (!changed || !(await isNoWorse(original, index, changed, compute)))
      return { reason: 'with the earlier fixes it would not leave the model better under attack' };
    const examination = await examine(result.after, analyst, compute);
    if (!examination.fits.some((fit) => fit.index === index)) return { reason: 'the edited model would have no fit' };
    // Small rises add up, and a removed column can bring rows back.
    const [before, after] = [original, examination].map(
      ({ fits }) => fits.find((fit) => fit.index === index)?.analysis.gaming,
    );
    if (before && after && isEasierToGame(before, after)) return easierToGame(gamingChange(before, after));

    const rows = rowChange(rowCountsOf(specsOf(current)[index]), rowCountsOf(specsOf(examination)[index]));
    current = examination;
    onOriginalRows[index] = changed;
    applied.push({
      title: rows ? `${title} (now ${rows})` : title,
      touched: result.edits.map(({ location }) => location),
    });
    return undefined;
  }

  const untried = () => candidates(current, accepted).find(({ key }) => !tried.has(key));
  for (let next = untried(); next; next = untried()) tried.set(next.key, await attempt(next));
  const passedOver = candidates(current, accepted).flatMap(({ key, title }) => {
    const obstacle = tried.get(key);
    return obstacle ? [`Did not ${title}, since ${obstacle.reason}.`] : [];
  });
  const touched = applied.flatMap((each) => each.touched);
  const documents = original.snapshot.documentEdits(original.snapshot.editsTo(current.snapshot, touched));
  const fix = { title: `Fix all: ${listed(applied.map(({ title }) => title))}`, kind: 'simplify' as const, documents };
  const steps = applied.map((step) => ({ title: step.title, uris: [...new Set(step.touched.map(({ uri }) => uri))] }));
  return { ...(documents.length > 0 && { fix, steps }), passedOver: [...new Set(passedOver)] };
}

function easierToGame(harm: string): Obstacle {
  return { reason: `it would make the model easier to game: ${harm}` };
}

function candidates(examination: Examination, accepted: readonly string[]): Candidate[] {
  return [...review(examination).reported]
    .flatMap(([id, ruling]) => (accepted.includes(id) ? [] : ruling))
    .filter(({ severity }) => gravity(severity) >= gravity('warning'))
    .sort(byGravity)
    .flatMap(({ fit, proposals = [] }) =>
      fit
        ? proposals.map(({ title, change }) => ({
            key: JSON.stringify([fit.index, title, change]),
            index: fit.index,
            title: title.charAt(0).toLowerCase() + title.slice(1),
            change,
            harm: harmToGaming(fit, change),
          }))
        : [],
    )
    .filter(({ change }) => change.kind !== 'mark-immutable');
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
  return 'figures' in result && result.figures.attackedLoss <= fit.analysis.figures.attackedLoss;
}
