import type { Assessment } from '../model/study';
import { type Comparison, type Figures, LEAST_RATIO, type Verdict } from '../protocol/model';
import { type Candidate, kindOf } from './candidates';

const WARNING_GAIN = 0.01;
const LEAST_GAIN = 1e-9;

const VERDICTS: Verdict[] = ['none', 'hint', 'information', 'warning'];

export function compare(
  own: Assessment,
  other: Assessment,
  { id, change }: Omit<Candidate, 'spec'>,
  epsilon: number,
): Comparison {
  const kind = kindOf(id);
  // A single typo must not condemn a feature, so the row that saves most is left out.
  const excused = kind === 'features' || kind === 'subset' ? other.bestRow : { saving: 0, attackedLoss: 0 };
  const rest = own.attackedLoss - excused.attackedLoss;
  const gain =
    rest > LEAST_GAIN * own.attackedLoss ? (own.attackedLoss - other.attackedLoss - excused.saving) / rest : 0;
  const ratio = ratioOf(own.figures, own.figures.sensitivity, other.figures.sensitivity);
  let verdict = verdictOf(ratio, gain);
  if (kind === 'quadratic') verdict = verdict === 'warning' ? 'information' : 'none';
  if (kind === 'subset' && verdict === 'hint') verdict = 'none';
  const { figures, attackedLoss } = other;
  return {
    id,
    change,
    ...figures,
    ratio,
    attackedLoss,
    gain,
    breakEven: breakEven(own, other, epsilon),
    verdict,
    confirmation: 'skipped',
  };
}

/** Undefined where either sensitivity is only rounding. */
export function ratioOf({ loss }: Figures, own: number, other: number): number | undefined {
  return Math.min(own, other) > 1e-12 * loss ? own / other : undefined;
}

function verdictOf(ratio: number | undefined, gain: number): Verdict {
  if (ratio === undefined || ratio < LEAST_RATIO) return 'none';
  if (gain > WARNING_GAIN) return 'warning';
  return gain > LEAST_GAIN ? 'information' : 'hint';
}

/** Both attacked losses are lines in ε. */
function breakEven(own: Assessment, other: Assessment, epsilon: number): number | undefined {
  const lead = other.figures.heldOutLoss - own.figures.heldOutLoss;
  const extraExposure = own.figures.exposure - (other.attackedLoss - other.figures.heldOutLoss);
  return lead > 0 && extraExposure > 0 ? (epsilon * lead) / extraExposure : undefined;
}

/** The one that speaks for a basis entry: the most severe verdict, and among those the lowest attacked loss. */
export function decisive(comparisons: readonly Comparison[]): Comparison | undefined {
  const rank = ({ verdict }: Comparison): number => VERDICTS.indexOf(verdict);
  return comparisons.toSorted((a, b) => rank(b) - rank(a) || a.attackedLoss - b.attackedLoss).at(0);
}
