import type { Assessment } from '../model/study';
import { breakEven } from '../protocol/break-even';
import {
  type Comparison,
  type ComparisonId,
  type ComparisonKind,
  LEAST_RATIO,
  type Saving,
  type Verdict,
} from '../protocol/comparison';
import type { Figures } from '../protocol/model';
import type { Candidate } from './candidates';

const LEAST_GAIN = 0.01;
const STANDARD_ERRORS = 2;

/** What a ridge must gain to be worth a finding of its own. */
const NOTABLE_RIDGE_GAIN = 0.05;

/** How far a ratio's logarithm and a gain may be off, for each share of the training loss that landmarks miss. */
const PER_LANDMARK_ERROR = { ratio: 2.5, gain: 0.5 };

/** A wild basis does its harm on a few rows, so its gain is real even where it is within its standard error. */
const HARMS_FEW_ROWS: ComparisonKind[] = ['basis', 'kernel', 'smoothing'];

export function helps({ kind }: ComparisonId, { gain, gainError }: Saving): boolean {
  return gain > LEAST_GAIN && (HARMS_FEW_ROWS.includes(kind) || gain > STANDARD_ERRORS * gainError);
}

export function isNotableRidge(saving: Saving): boolean {
  return helps({ kind: 'ridge' }, saving) && saving.gain > NOTABLE_RIDGE_GAIN;
}

export function compare(
  own: Assessment,
  other: Assessment,
  { id, change }: Omit<Candidate, 'spec'>,
  epsilon: number,
): Comparison {
  const { figures, attackCurve, gain, gainError } = other;
  const ratio = ratioOf(own.figures, own.figures.sensitivity, figures.sensitivity);
  const crossing = breakEven(own.attackCurve, attackCurve);
  return {
    id,
    change,
    ...figures,
    attackCurve,
    ratio,
    gain,
    gainError,
    breakEven: crossing && crossing * epsilon,
    verdict: verdictOf(id, ratio, other),
    confirmation: 'skipped',
  };
}

/** Undefined where either sensitivity is only rounding. */
export function ratioOf({ loss }: Figures, own: number, other: number): number | undefined {
  return Math.min(own, other) > 1e-12 * loss ? own / other : undefined;
}

function verdictOf(id: ComparisonId, ratio: number | undefined, saving: Saving): Verdict {
  if (ratio === undefined || ratio < LEAST_RATIO || id.kind === 'ridge') return 'none';
  if (id.kind === 'quadratic') return helps(id, saving) ? 'information' : 'none';
  return helps(id, saving) ? 'warning' : 'hint';
}

/** Whether the verdict differs between the ends of what a kernel's `landmarkError` allows. */
export function hangsOn({ id, ratio, gain, gainError }: Comparison, landmarkError: number): boolean {
  const [least, most] = [-landmarkError, landmarkError].map((error) => {
    const saving = { gain: gain + PER_LANDMARK_ERROR.gain * error * (1 - gain), gainError };
    if (id.kind === 'ridge') return isNotableRidge(saving);
    return verdictOf(id, ratio && ratio * Math.exp(PER_LANDMARK_ERROR.ratio * error), saving);
  });
  return least !== most;
}

const VERDICTS: Verdict[] = ['none', 'hint', 'information', 'warning'];

/** The one that speaks for a basis entry: the most severe verdict, and among those the lowest attacked loss. */
export function decisive(comparisons: readonly Comparison[], entry: number): Comparison | undefined {
  const rank = ({ verdict }: Comparison): number => VERDICTS.indexOf(verdict);
  return comparisons
    .filter(({ id }) => id.kind === 'basis' && id.entry === entry)
    .sort((a, b) => rank(b) - rank(a) || a.attackedLoss - b.attackedLoss)
    .at(0);
}
