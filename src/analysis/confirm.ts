import { fittedRows, radii } from '../model/attack';
import { Fitter } from '../model/fitter';
import { measuredSensitivity, retrain } from '../model/retrain';
import { rowData, sampleRows } from '../model/rows';
import type { Compute } from '../parallel/compute';
import { type BudgetPoint, type Comparison, type Figures, LEAST_RATIO } from '../protocol/model';
import { applyChange } from '../spec/change';
import type { ModelSpec } from '../spec/spec';
import type { Analysis } from './analysis';
import { kindOf } from './candidates';
import { decisive, ratioOf } from './verdict';

/** Above this many training rows, retraining uses a fixed sample of this size. */
const SAMPLE_ROWS = 20_000;

export function isRetrainable({ family, attack }: ModelSpec): boolean {
  return family !== 'multinomial' && family !== 'kernel' && attack.wasserstein === Infinity;
}

function needsConfirmation({ id, verdict }: Comparison): boolean {
  return id !== 'quadratic' && (verdict === 'warning' || verdict === 'information');
}

/** Marks the verdicts that retraining could overturn. */
export function awaitingConfirmation(spec: ModelSpec, analysis: Analysis): Analysis {
  const confirmation = isRetrainable(spec) ? 'pending' : 'unavailable';
  const comparisons = analysis.comparisons.map((comparison): Comparison =>
    needsConfirmation(comparison) && comparison.confirmation === 'skipped'
      ? { ...comparison, confirmation }
      : comparison,
  );
  return { ...analysis, comparisons };
}

/** Trains the user's model and others against the attack for real, and turns the verdicts that fail into hints. */
export async function confirm(
  spec: ModelSpec,
  analysis: Analysis,
  scope: { comparisons: 'none' | 'warnings' | 'all'; self: boolean },
  compute: Compute,
): Promise<Analysis> {
  if (!isRetrainable(spec)) return scope.comparisons === 'none' ? analysis : awaitingConfirmation(spec, analysis);
  const isOpen = ({ confirmation }: Comparison): boolean => confirmation === 'skipped' || confirmation === 'pending';
  const isDue = (comparison: Comparison, all: Comparison[]): boolean => {
    if (!isOpen(comparison) || comparison.id === 'quadratic' || scope.comparisons === 'none') return false;
    return scope.comparisons === 'all' || (needsConfirmation(comparison) && speaksForItsPlace(comparison, all));
  };
  const comparisons = [...analysis.comparisons];
  const nextDue = (): number => comparisons.findIndex((comparison) => isDue(comparison, comparisons));
  if (!scope.self && scope.comparisons !== 'all' && nextDue() < 0) return analysis;

  const trainer = new Trainer(spec, compute);
  const { epsilon } = spec.attack;
  compute.progress('Retraining the model against the attack');
  const verified = analysis.figures.verified ?? (await trainer.measure(spec, epsilon * analysis.figures.radius));
  const figures = { ...analysis.figures, ...(verified && { verified }) };
  for (let due; (due = nextDue()) >= 0;) {
    const comparison = comparisons[due];
    compute.progress(`Retraining to confirm ${comparison.id}`);
    const other = verified && applyChange(spec, comparison.change);
    comparisons[due] = judged(
      figures,
      comparison,
      other && (await trainer.measure(other, epsilon * comparison.radius)),
    );
  }
  const settled = comparisons.map((comparison): Comparison =>
    comparison.confirmation === 'pending' && scope.comparisons !== 'none'
      ? { ...comparison, confirmation: 'skipped' }
      : comparison,
  );
  return { ...analysis, figures, comparisons: settled };
}

/** A basis entry gives one finding, so its other degrees are retrained only when the best is overturned. */
function speaksForItsPlace(comparison: Comparison, all: readonly Comparison[]): boolean {
  if (kindOf(comparison.id) !== 'basis') return true;
  const entryOf = ({ change }: Comparison): number | undefined => ('entry' in change ? change.entry : undefined);
  return decisive(all.filter((other) => entryOf(other) === entryOf(comparison))) === comparison;
}

function judged(own: Figures, comparison: Comparison, verified: Figures['verified']): Comparison {
  if (!own.verified || !verified) return { ...comparison, confirmation: 'not-converged' };
  const verifiedRatio = ratioOf(own, own.verified.sensitivity, verified.sensitivity);
  const isOverturned = needsConfirmation(comparison) && own.verified.sensitivity < LEAST_RATIO * verified.sensitivity;
  const milder = comparison.id === 'subset' ? 'none' : 'hint';
  return {
    ...comparison,
    verified,
    verifiedRatio,
    confirmation: 'retrained',
    verdict: isOverturned ? milder : comparison.verdict,
  };
}

/** The measured sensitivity of the user's model at each ε. */
export async function measureBudget(
  spec: ModelSpec,
  epsilons: readonly number[],
  compute: Compute,
): Promise<BudgetPoint[]> {
  if (!isRetrainable(spec)) return [];
  const [trainer, [radius]] = [new Trainer(spec, compute), await radii(spec, [spec], compute)];
  const points: BudgetPoint[] = [];
  for (const [k, epsilon] of epsilons.entries()) {
    compute.progress(`Retraining ${k + 1} of ${epsilons.length}`);
    points.push({ epsilon, sensitivity: (await trainer.measure(spec, epsilon * radius))?.sensitivity });
  }
  return points;
}

/** Retrains the user's model and simpler ones, all on the same sample. */
class Trainer {
  private readonly fitters = new Map<boolean, Fitter>();

  constructor(
    private readonly spec: ModelSpec,
    private readonly compute: Compute,
  ) {}

  async measure(spec: ModelSpec, reach: number): Promise<Figures['verified']> {
    const { compute } = this;
    const isSmoothed = spec.smoothing !== undefined;
    const fitter =
      this.fitters.get(isSmoothed) ??
      new Fitter(this.spec, sampleRows(fittedRows({ ...this.spec, smoothing: spec.smoothing }), SAMPLE_ROWS), compute);
    this.fitters.set(isSmoothed, fitter);
    const [fit] = await fitter.fit([spec]);
    if ('failure' in fit) return undefined;
    const theta = await retrain(fitter.objective, fit, reach, compute);
    if (!theta) return undefined;
    const rows = spec.test ? rowData(spec.test) : isSmoothed ? rowData(spec.train) : fitter.rows;
    const sensitivity = await measuredSensitivity(fitter.objective, rows, fit, theta, compute);
    const isSampled = spec.train.count * (spec.smoothing?.draws ?? 1) > SAMPLE_ROWS;
    return Number.isFinite(sensitivity) ? { sensitivity, ...(isSampled && { sampleRows: SAMPLE_ROWS }) } : undefined;
  }
}
