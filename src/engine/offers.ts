import { isRetrainable } from '../analysis/confirm';
import { gamingChange, isEasierToGame } from '../protocol/gaming';
import { measureOf } from '../protocol/measure';
import type { Change } from '../protocol/model';
import { ownLosses } from '../rules/wording';
import type { Obstacle, ReadModel } from '../spec/reading';
import type { ExaminedModel } from './examine';
import type { Revision } from './read';
import type { OnOtherRows } from './returning-rows';
import type { Ruling } from './review';

/** A ruling as the user reads it: with the fixes that can be written, and why the others cannot. */
export interface Offer {
  message: string;
  details: string[];
  related: NonNullable<Ruling['related']>;
  titles: string[];
}

const NOUNS: Partial<Record<Change['kind'], string>> = { 'set-ridge': 'the ridge', 'drop-features': 'the removal' };

export function offerOf({ reading }: Revision, ruling: Ruling): Offer {
  const { fit, message, advice, proposals = [] } = ruling;
  const offer: Offer = {
    message,
    details: [...(ruling.details ?? [])],
    related: [...(ruling.related ?? [])],
    titles: [],
  };
  if (advice) offer.message += ` ${advice}`;
  if (!fit) return offer;
  const hasRivals = proposals.filter(({ change }) => change.kind !== 'mark-immutable').length > 1;
  const blocked: (Obstacle & Pick<Change, 'kind'>)[] = [];
  let harms = 0;
  for (const { title, change } of proposals) {
    const obstacle = obstacleTo(reading.models[fit.index], change);
    const harm = harmToGaming(fit, change);
    const other = about(change, fit.onOtherRows);
    if (other) offer.message += ` ${rowsSentence(fit, other)}`;
    if (harm) {
      const cure = (hasRivals && NOUNS[change.kind]) || 'that';
      offer.message +=
        harms++ > 0 ? ` So would ${cure}: ${harm}.` : ` But ${cure} would make it easier to game: ${harm}.`;
    }
    if (!obstacle) offer.titles.push(title);
    // The message does not advise this one, so its absence is no news there.
    else if (change.kind === 'mark-immutable')
      offer.details.push(`It can also be marked immutable, but not by a quick fix, since ${obstacle.reason}.`);
    else blocked.push({ kind: change.kind, ...obstacle });
  }
  for (const reason of new Set(blocked.map((cure) => cure.reason))) {
    const cures = blocked.filter((cure) => cure.reason === reason);
    const nouns = hasRivals ? cures.flatMap(({ kind }) => NOUNS[kind] ?? []).join(' or ') : '';
    const hardens = cures.some(({ kind }) => kind === 'set-ridge') && isRetrainable(fit.spec);
    const instead = hardens ? '; "robustlint harden" writes a model that is trained against the attack' : '';
    offer.message += ` There is no quick fix${nouns && ` for ${nouns}`}, since ${reason}${instead}.`;
    const [{ location }] = cures;
    if (location) offer.related.push({ location, message: 'This stands in the way of a fix' });
  }
  return offer;
}

function about<Item extends { change: Change }>(change: Change, items: readonly Item[] = []): Item | undefined {
  return items.find((each) => JSON.stringify(each.change) === JSON.stringify(change));
}

function rowsSentence({ spec }: ExaminedModel, { rows, outcome }: OnOtherRows): string {
  const result =
    'illPosed' in outcome
      ? 'on those it has no fit'
      : `on those, ${measureOf(spec).name} under attack will be ${ownLosses(spec, outcome.analysis.figures)}`;
  return `After the removal the model has ${rows}, and ${result}.`;
}

/** How a change would make gaming worse, if it would, as a clause. */
export function harmToGaming({ analysis, onOtherRows }: ExaminedModel, change: Change): string | undefined {
  const { gaming, gamingAfter } = analysis;
  const outcome = about(change, onOtherRows)?.outcome;
  const after = outcome && 'analysis' in outcome ? outcome.analysis.gaming : about(change, gamingAfter)?.totals;
  return gaming && after && isEasierToGame(gaming, after) ? gamingChange(gaming, after) : undefined;
}

function obstacleTo(model: ReadModel, change: Change): Obstacle | undefined {
  try {
    const edits = model.edits(change);
    return 'reason' in edits ? edits : undefined;
  } catch {
    // A fault in making an edit must not cost the file its findings.
    return { reason: 'robustlint failed to write it' };
  }
}
