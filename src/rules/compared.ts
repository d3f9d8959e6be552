import { capitalised, formatCount, formatNumber, formatRatio } from '../protocol/format';
import { attackedLoss, MEASURES } from '../protocol/measure';
import { LEAST_RATIO, type Comparison, type Confirmation } from '../protocol/model';
import type { Remark, Subject } from './rule';
import { AWAITED, confirmedBy, UNCONFIRMED, versus } from './wording';

/** How a rule speaks of one comparison. */
export interface Phrases {
  /** What the user's model has and the other lacks, such as "degree 4". */
  culprit: string;
  plural?: boolean;
  /** The other model, such as "degree 2". Absent means this model without the culprit. */
  rival?: string;
  /** A whole sentence, said where the other model is the better one. */
  wayOut: string;
}

const NOTABLE_SAVING = 0.01;

const WHY_UNCONFIRMED: Record<Confirmation, string> = {
  retrained: 'Retraining left a sensitivity too small to compare.',
  pending: 'Both models are being retrained against the attack; until that ends this is only information.',
  'not-converged': 'Retraining against the attack did not converge, so the prediction stands unconfirmed.',
  unavailable: 'Retraining does not cover this kind of model or attack.',
  skipped: 'The models were not retrained to check it.',
};

/** The part of a remark that every comparison with a simpler model shares; nothing where there is no verdict. */
export function compared(
  subject: Subject,
  comparison: Comparison,
  phrases: Phrases,
): Omit<Remark, 'topic' | 'location'> | undefined {
  const { verdict, ratio } = comparison;
  if (verdict === 'none' || ratio === undefined) return undefined;
  return {
    severity: verdict,
    message: message(subject, comparison, ratio, phrases),
    details: comparisonDetails(subject, comparison, phrases.rival ? `with ${phrases.rival}` : without(phrases)),
    comparison,
    culprit: phrases.culprit,
    pending: comparison.confirmation === 'pending',
  };
}

function without({ plural }: Phrases): string {
  return plural ? 'without them' : 'without it';
}

export function isOverturned({ analysis }: Subject, { verified }: Comparison): boolean {
  const own = analysis.figures.verified;
  return own !== undefined && verified !== undefined && own.sensitivity < LEAST_RATIO * verified.sensitivity;
}

/** How far the ratio can be trusted, for a parenthesis. */
export function evidence({ analysis }: Subject, comparison: Comparison): string {
  if (comparison.verifiedRatio !== undefined) return confirmedBy(comparison);
  if (comparison.confirmation === 'pending') return AWAITED;
  return analysis.landmarks ? `${UNCONFIRMED}; from ${formatCount(analysis.landmarks)} landmarks` : UNCONFIRMED;
}

function message(subject: Subject, comparison: Comparison, predicted: number, phrases: Phrases): string {
  const { culprit, plural, rival, wayOut } = phrases;
  const measured = comparison.verifiedRatio;
  const sensitive = (ratio: number) =>
    `this model ${formatRatio(ratio)} as sensitive${rival ? ` as ${rival}` : ' to small input changes'}`;
  if (isOverturned(subject, comparison)) {
    const sample = comparison.verified?.sampleRows ? ' on a sample' : '';
    // Either side of the threshold, the two ratios can round alike.
    const found =
      measured === undefined || formatRatio(measured) === formatRatio(predicted)
        ? 'less'
        : `only ${formatRatio(measured)}`;
    return (
      `${capitalised(culprit)} ${plural ? 'were' : 'was'} predicted to make ${sensitive(predicted)}, ` +
      `but retraining${sample} overturned that: it measured ${found}. No change is needed.`
    );
  }
  const claim =
    `${capitalised(culprit)} ${plural ? 'make' : 'makes'} ${sensitive(measured ?? predicted)} ` +
    `(${evidence(subject, comparison)})`;
  const own = attackedLoss(subject.analysis.figures);
  const losses =
    `${MEASURES[subject.spec.family].name} under attack is ` +
    versus(subject.spec, own, comparison.attackedLoss, rival ? '' : ` ${without(phrases)}`);
  if (comparison.verdict === 'warning') {
    return `${claim}, and ${plural ? 'they do' : 'it does'} not pay: ${losses}. ${wayOut}`;
  }
  if (comparison.verdict === 'information') return `${claim}, for no benefit: ${losses}. ${wayOut}`;
  // A feature's gain leaves out the row that saves most, so the totals can favour a change that the verdict does not.
  if (comparison.attackedLoss < own * (1 - NOTABLE_SAVING)) {
    return `${claim}, but the case against it rests on a single row: ${losses}. Check that row before you change the model.`;
  }
  if (comparison.attackedLoss < own) return `${claim}, but that costs next to nothing: ${losses}. No change is needed.`;
  return `${claim}, but its accuracy pays for that: ${losses}. No change is needed.`;
}

/** `other` names the compared model after a number, such as "without it". */
export function comparisonDetails({ spec, analysis }: Subject, comparison: Comparison, other: string): string[] {
  const { ratio, verifiedRatio, breakEven } = comparison;
  const details = [
    'Sensitivity is the accuracy on clean rows that a model gives up when it is trained to withstand small changes ' +
      `to its inputs, here of size ε = ${formatNumber(spec.attack.epsilon)}.`,
  ];
  if (ratio !== undefined) {
    const check =
      verifiedRatio === undefined
        ? WHY_UNCONFIRMED[comparison.confirmation]
        : `Retraining both models against the attack measured ${formatRatio(verifiedRatio)}.`;
    details.push(`The predicted ratio is ${formatRatio(ratio)}. ${check}`);
  }
  const clean = versus(spec, analysis.figures.heldOutLoss, comparison.heldOutLoss, ` ${other}`);
  const rows = spec.test ? 'the test rows' : 'rows left out one at a time';
  details.push(`With no attack, ${MEASURES[spec.family].name} on ${rows} is ${clean}.`);
  if (breakEven !== undefined && breakEven > 0 && Number.isFinite(breakEven)) {
    details.push(`They break even at ε = ${formatNumber(breakEven)}: this model is the better one below that.`);
  }
  return details;
}
