// What misreporting can win; see docs/gaming.md for the definitions.
import type { Place } from '../text/location';
import { FAMILIES, type FamilyName } from './family';
import { capitalised, formatCount, formatFigure, formatPercent, toldApart } from './format';

/** Which way people want the predicted mean to go, and where a refusal turns into an acceptance. */
export interface Aim {
  wants: 'higher' | 'lower';
  threshold?: number;
}

/** What is left of the predictions once every row has made its best claim. Rows are counted, and means weighted. */
export interface Gamed {
  mean: number;
  /** Only with a threshold. */
  flipped?: number;
}

export interface GamingTotals extends Gamed {
  honestMean: number;
  refused?: number;
  /** Those of the flipped that are in the positive class. */
  flippedPositive?: number;
  /** flipped / refused, or without a threshold the move of the mean over the mean size of a prediction. */
  share: number;
  /** False where a better claim may exist, so that every figure is a lower bound. */
  exact: boolean;
}

export interface GamingFigures extends GamingTotals {
  /** `alone`: only this column is misreported. `checked`: all but this one are. */
  columns: { name: string; alone: Gamed; checked: Gamed }[];
  /** Whether the model has no prediction for some allowed claims, which were passed over. */
  hasGaps: boolean;
}

export interface GamingReport extends Aim {
  place: Place;
  /** Each listed column, with what may be claimed in words. */
  allowed: { name: string; text: string }[];
  /** The listed columns that reach the model by a way that cannot be followed. They stay honest in every figure. */
  unfollowed: string[];
  /** Absent where no column can be followed, and where they were not asked for. */
  figures?: GamingFigures;
  /** Absent in the second case. */
  headline?: string;
  notes: string[];
}

/** The claims of one row, which take its prediction from `honest` to `prediction`. */
export interface Lie {
  line: number;
  /** The least fraction of the allowed intervals that flips it: 0 if a claimed level is enough, and 1 without a threshold. */
  size: number;
  honest: number;
  prediction: number;
  /** Levels are text. Numbers are rounded to few digits wherever that does as well. */
  claims: { column: string; value: number | string; claim: number | string }[];
}

/** What only the Gaming view shows. */
export interface GamingDetail {
  /** The flipped rows, or without a threshold the mean, when only this fraction of each interval is allowed. */
  curve: { size: number; value: number }[];
  /** How many predictions lie in each range, before and after. The outermost ranges also hold all that lie beyond. */
  histogram: { from: number; to: number; honest: number; gamed: number }[];
  /** Smallest first, or without a threshold those that win most. */
  lies: Lie[];
}

/** A `gaming` section to write. */
export interface GamingDraft extends Aim {
  columns: { name: string; up?: number | string; down?: number | string; to?: (string | number)[] }[];
}

/** The aim that a draft supposes, until the user decides. */
export function guessedGaming(family: FamilyName, columns: GamingDraft['columns']): GamingDraft {
  return { wants: 'lower', ...(FAMILIES[family].target === 'two-classes' && { threshold: 0.5 }), columns };
}

/** A change that raises the share gamed by more than this part of itself makes gaming worse. */
const NOTABLE_RISE = 0.1;

export function isEasierToGame(before: GamingTotals, after: GamingTotals): boolean {
  return after.share > (1 + NOTABLE_RISE) * before.share + 1e-12;
}

/** "108 of 502 refused rows would flip, against 92 of 498 now" */
export function gamingChange(before: GamingTotals, after: GamingTotals): string {
  if (after.flipped === undefined)
    return `the mean prediction would move by ${formatPercent(after.share)}, against ${formatPercent(before.share)} now`;
  const counts = ({ flipped = 0, refused = 0 }: GamingTotals) => `${formatCount(flipped)} of ${formatCount(refused)}`;
  return `${counts(after)} refused rows would flip, against ${counts(before)} now`;
}

/** A logistic model's target, and its class that is coded 1. */
interface Outcome {
  target: string;
  positive?: string;
}

/** Such as `status = bad`. A target that is a comparison says it all. */
export function positiveCondition({ target, positive = '' }: Outcome): string {
  return /^(true|1)$/i.test(positive) && /[=<>]/.test(target) ? target : `${target} = ${positive}`;
}

/** Of a target that is coded as 0 and 1, the bare class would say nothing. */
function beingPositive(count: number, outcome: Outcome): string {
  const { positive = '' } = outcome;
  if (/^([\d.]+|true|false|yes|no)$/i.test(positive))
    return `${count === 1 ? 'has' : 'have'} ${positiveCondition(outcome)}`;
  return `${count === 1 ? 'is' : 'are'} "${positive}"`;
}

/** The main figure in one sentence. */
export function gamingHeadline({ wants }: Aim, totals: GamingTotals, outcome: Outcome): string {
  const { honestMean, mean, refused, flipped = 0, flippedPositive, share, exact } = totals;
  const bound = exact ? '' : 'at least ';
  if (refused === undefined) {
    if (share === 0) return exact ? 'No allowed claim helps any row.' : 'The search found no claim that helps any row.';
    const [from, to] = toldApart(honestMean, mean, 6) ?? [formatFigure(honestMean), formatFigure(mean)];
    const verb = wants === 'higher' ? 'raise' : 'lower';
    return `Misreporting could ${verb} the mean prediction by ${bound}${formatPercent(share)}, from ${from} to ${to}.`;
  }
  if (refused === 0) return 'No row is refused at this threshold, so none has a reason to misreport.';
  const rows = `${formatCount(refused)} refused ${refused === 1 ? 'row' : 'rows'}`;
  if (flipped === 0)
    return `${exact ? 'None' : 'The search found none'} of ${rows} ${exact ? '' : 'that '}could be accepted by misreporting.`;
  const letIn =
    flippedPositive === undefined
      ? ''
      : `, and ${formatCount(flippedPositive)} of those ${beingPositive(flippedPositive, outcome)}`;
  return capitalised(
    `${bound}${formatCount(flipped)} of ${rows} (${formatPercent(share)}) could be accepted by misreporting${letIn}.`,
  );
}

/** How much of the gaming these figures hold: the flips, or else how far the mean moves. */
export function amountGamed({ honestMean }: GamingTotals, { mean, flipped }: Gamed): number {
  return flipped ?? Math.abs(mean - honestMean);
}

/** The column whose verification leaves least, if that is any less. Among equals, the one that wins most alone. */
export function worthVerifying(figures: GamingFigures): GamingFigures['columns'][number] | undefined {
  const amount = (gamed: Gamed) => amountGamed(figures, gamed);
  return figures.columns
    .filter(({ checked }) => amount(checked) < amount(figures))
    .sort((a, b) => amount(a.checked) - amount(b.checked) || amount(b.alone) - amount(a.alone))
    .at(0);
}
