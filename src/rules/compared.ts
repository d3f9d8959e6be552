import { helps } from '../analysis/verdict';
import { ROUNDING } from '../protocol/break-even';
import {
  type Comparison,
  type ComparisonId,
  type Confirmation,
  findComparison,
  LEAST_RATIO,
} from '../protocol/comparison';
import { capitalised, formatCount, formatNumber, formatPercent, formatRatio, listed } from '../protocol/format';
import { measureOf } from '../protocol/measure';
import type { BasisEntry, ModelSpec } from '../spec/spec';
import type { Proposal, Remark, AnalysedModel } from './rule';
import { bothLosses, ownLosses, quoted, ridgeName, ridgeProposal } from './wording';

/** How a rule speaks of one comparison. */
export interface Phrases {
  /** What the user's model has and the other lacks, such as "degree 4". */
  culprit: string;
  /** A clause that follows the culprit, between commas. */
  aside?: string;
  plural?: boolean;
  /** The other model, such as "degree 2". Absent means this model without the culprit. */
  rival?: string;
  /** The comparison's change as an order, such as "use degree 2", and as the title of its fix. */
  wayOut: string;
  title: string;
}

const WHY_UNMEASURED: Record<Confirmation, string> = {
  retrained: 'Retraining left a sensitivity too small to compare.',
  pending: 'Both models are being retrained against the attack to measure it.',
  'not-converged': 'Retraining against the attack did not converge, so it was not measured.',
  unavailable: 'Retraining does not cover this kind of model or attack.',
  skipped: 'The models were not retrained to measure it.',
};

/** The part of a remark that every comparison with a simpler model shares; nothing where there is no verdict. */
export function compared(
  subject: AnalysedModel,
  comparison: Comparison | undefined,
  phrases: Phrases,
): Omit<Remark, 'topic' | 'location'> | undefined {
  if (!comparison || comparison.verdict === 'none') return undefined;
  const common = { comparison, culprit: phrases.culprit, details: comparisonDetails(subject, comparison) };
  if (!comparison.stands) return { ...common, severity: 'hint', message: hint(subject, comparison, phrases) };
  const { rival } = phrases;
  const ratio = ratioClause(subject, comparison, rival);
  const effect = ratio ? `${ratio}, and worse under attack` : `worse under attack${rival ? ` than ${rival}` : ''}`;
  const message = `${opening(phrases)} ${effect}: ${measureOf(subject.spec).name} is ${losses(subject, comparison, phrases)}.`;
  return { ...common, severity: 'warning', message, ...cures(subject, comparison, phrases) };
}

function opening({ culprit, aside, plural }: Phrases): string {
  return `${capitalised(culprit)}${aside ? `, ${aside},` : ''} ${plural ? 'make' : 'makes'} this model`;
}

function losses({ spec, analysis }: AnalysedModel, comparison: Comparison, { rival, plural }: Phrases): string {
  return bothLosses(spec, analysis.figures, comparison, rival ? '' : plural ? ' without them' : ' without it');
}

/**
 * "3.5× as sensitive as degree 2". The predicted ratio can be far off, so it is given only where no measured one is to
 * be had, and a measured one only if it bears the prediction out.
 */
export function ratioClause({ analysis }: AnalysedModel, comparison: Comparison, rival?: string): string | undefined {
  const { confirmation, verified, verifiedRatio } = comparison;
  const isMeasured = confirmation === 'retrained';
  const ratio = isMeasured ? verifiedRatio : comparison.ratio;
  if (confirmation === 'pending' || ratio === undefined || ratio < LEAST_RATIO) return undefined;
  const sample = verified?.sampleRows ? ` (measured on a sample of ${formatCount(verified.sampleRows)} rows)` : '';
  const predicted = analysis.landmarks
    ? ` (predicted from ${formatCount(analysis.landmarks)} landmarks)`
    : ' (predicted)';
  return `${formatRatio(ratio)} as sensitive${rival ? ` as ${rival}` : ''}${isMeasured ? sample : predicted}`;
}

/** Features can be kept and tamed instead, so the ridge stands beside their removal wherever it helps. */
function cures(
  subject: AnalysedModel,
  comparison: Comparison,
  phrases: Phrases,
): { advice: string; proposals: Proposal[] } {
  const { spec, analysis, mayRidge } = subject;
  const own = { order: phrases.wayOut, proposal: { title: phrases.title, change: comparison.change } };
  const ways = [own];
  const ridge = findComparison(analysis, { kind: 'ridge' });
  if (
    mayRidge &&
    comparison.change.kind === 'drop-features' &&
    ridge?.change.kind === 'set-ridge' &&
    helps(ridge.id, ridge)
  ) {
    const order = `keep every feature and use ${ridgeName(spec, ridge.change.ridge)}, which gives ${ownLosses(spec, ridge)}`;
    const way = { order, proposal: ridgeProposal(spec, ridge.change.ridge) };
    ways.splice(ridge.attackedLoss < comparison.attackedLoss ? 0 : 1, 0, way);
  }
  return {
    advice: `${capitalised(ways.map(({ order }) => order).join(', or '))}.`,
    proposals: ways.map(({ proposal }) => proposal),
  };
}

function hint(subject: AnalysedModel, comparison: Comparison, phrases: Phrases): string {
  const { settledBy, gain } = comparison;
  const { plural, rival } = phrases;
  const claim = `${opening(phrases)} more sensitive${rival ? ` than ${rival}` : ''}`;
  const figures = `${measureOf(subject.spec).name} under attack is ${losses(subject, comparison, phrases)}`;
  if (settledBy) {
    const changes = listed(
      settledBy.map((id) => changeName(subject.spec, id)),
      3,
    );
    return `${claim}: ${figures}. ${capitalised(changes)} settles this too.`;
  }
  if (gain > 0) return `${claim}, but the harm is too small or too uncertain to act on: ${figures}.`;
  return `${claim}, but ${plural ? 'they earn their' : 'it earns its'} place: ${figures}.`;
}

/** Such as `the spline of "weight"`. */
export function entryName({ type, columns, degree }: BasisEntry): string {
  if (type === 'polynomial') return `the degree ${degree ?? 2} polynomial`;
  return columns.length === 0 ? `the ${type}` : `the ${type} of ${listed(columns.map(quoted), 3)}`;
}

/** A standing warning's change, as the subject of a sentence. */
function changeName({ basis }: ModelSpec, id: ComparisonId): string {
  if (id.kind === 'features') return `dropping ${quoted(id.name)}`;
  if (id.kind !== 'basis') return id.kind === 'kernel' ? 'using a linear model' : `dropping the ${id.kind}`;
  return id.degree === undefined ? `dropping ${entryName(basis[id.entry])}` : `using degree ${id.degree}`;
}

export function comparisonDetails(subject: AnalysedModel, comparison: Comparison): string[] {
  const { ratio, verifiedRatio, confirmation } = comparison;
  const details = gainDetails(subject, comparison);
  if (ratio === undefined) return details;
  const check =
    verifiedRatio === undefined
      ? WHY_UNMEASURED[confirmation]
      : `Retraining both models measured ${formatRatio(verifiedRatio)}.`;
  return [
    ...details,
    'Sensitivity is the accuracy on clean rows that a model gives up when it is trained against the attack.',
    `The predicted ratio is ${formatRatio(ratio)}. ${check}`,
  ];
}

/** What the figures were taken on, how sure the gain is, and from what size of attack it holds. */
export function gainDetails({ spec }: AnalysedModel, { gain, gainError, breakEven }: Comparison): string[] {
  const rows = spec.test ? 'the test rows' : 'rows left out one at a time';
  const error = gainError > ROUNDING ? `, give or take ${formatPercent(gainError)}` : '';
  const change =
    Math.abs(gain) > ROUNDING
      ? `${gain < 0 ? 'adds' : 'saves'} ${formatPercent(Math.abs(gain))} of the loss${error}`
      : 'makes no difference to the loss';
  return [
    `On ${rows}, under an attack of size ε = ${formatNumber(spec.attack.epsilon)}, the change ${change}.`,
    ...(breakEven
      ? [`The two break even at ε = ${formatNumber(breakEven, 2)}: this model is the better one below that.`]
      : []),
  ];
}
