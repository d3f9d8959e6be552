import { fittedRows, mutableColumns, radii } from '../model/attack';
import { Fitter } from '../model/fitter';
import { measuredSensitivity, retrain } from '../model/retrain';
import { type RowData, rowData, sampleRows } from '../model/rows';
import type { Compute } from '../parallel/compute';
import { type Comparison, idText, isSimpler } from '../protocol/comparison';
import { hasOnePredictor } from '../protocol/family';
import type { BudgetPoint, Figures } from '../protocol/model';
import { applyChange } from '../spec/change';
import type { ModelSpec } from '../spec/spec';
import type { Analysis } from './analysis';
import { ratioOf } from './verdict';

/** Above this many training rows, retraining uses a fixed sample of this size, if the model has a fit on it. */
const SAMPLE_ROWS = 20_000;

/** As a clause; undefined where the model can be retrained. */
export function whyNotRetrainable(spec: ModelSpec): string | undefined {
  const { family, attack } = spec;
  if (mutableColumns(spec).length === 0) return 'the attack can move none of its columns';
  if (!hasOnePredictor(family)) return `training against the attack does not cover ${family} models`;
  if (attack.wasserstein === Infinity) return undefined;
  return 'training against the attack needs each row to have its own budget, which is "wasserstein: inf"';
}

export function isRetrainable(spec: ModelSpec): boolean {
  return whyNotRetrainable(spec) === undefined;
}

/** Marks the standing warnings, whose ratios retraining is to measure. */
export function awaitingConfirmation(spec: ModelSpec, analysis: Analysis): Analysis {
  const confirmation = isRetrainable(spec) ? 'pending' : 'unavailable';
  const comparisons = analysis.comparisons.map((comparison): Comparison =>
    comparison.stands ? { ...comparison, confirmation } : comparison,
  );
  return { ...analysis, comparisons };
}

/** Trains the user's model and others against the attack for real, to measure their ratios. No verdict changes. */
export async function confirm(
  spec: ModelSpec,
  analysis: Analysis,
  scope: 'warnings' | 'all',
  compute: Compute,
): Promise<Analysis> {
  const trainer = new Trainer(spec, compute);
  const { epsilon } = spec.attack;
  compute.progress('Retraining the model against the attack');
  const verified = await trainer.measure(spec, epsilon * analysis.figures.radius);
  const figures = { ...analysis.figures, ...(verified && { verified }) };
  const comparisons: Comparison[] = [];
  for (const comparison of analysis.comparisons) {
    const { id, change, radius, stands } = comparison;
    if (!stands && (scope === 'warnings' || !isSimpler(id))) {
      comparisons.push(comparison);
      continue;
    }
    compute.progress(`Retraining to measure ${idText(id)}`);
    const other = verified && applyChange(spec, change);
    comparisons.push(measured(figures, comparison, other && (await trainer.measure(other, epsilon * radius))));
  }
  return { ...analysis, figures, comparisons };
}

function measured(own: Figures, comparison: Comparison, verified: Figures['verified']): Comparison {
  if (!own.verified || !verified) return { ...comparison, confirmation: 'not-converged' };
  const verifiedRatio = ratioOf(own, own.verified.sensitivity, verified.sensitivity);
  return { ...comparison, verified, verifiedRatio, confirmation: 'retrained' };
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
  private sampleSize = SAMPLE_ROWS;

  constructor(
    private readonly spec: ModelSpec,
    private readonly compute: Compute,
  ) {}

  async measure(spec: ModelSpec, reach: number): Promise<Figures['verified']> {
    const { compute } = this;
    const isSmoothed = spec.smoothing !== undefined;
    const isSampled = spec.train.count * (spec.smoothing?.draws ?? 1) > this.sampleSize;
    const sample = (): RowData => sampleRows(fittedRows({ ...this.spec, smoothing: spec.smoothing }), this.sampleSize);
    const fitter = this.fitters.get(isSmoothed) ?? new Fitter(this.spec, sample(), compute);
    this.fitters.set(isSmoothed, fitter);
    const [fit] = await fitter.fit([spec]);
    if ('failure' in fit) {
      if (!isSampled || spec !== this.spec) return undefined;
      // A sample can leave a rare level without a claim, or with one class.
      this.sampleSize = Infinity;
      this.fitters.clear();
      return this.measure(spec, reach);
    }
    const theta = await retrain(fitter.objective, fit, reach, compute);
    if (!theta) return undefined;
    const rows = spec.test ? rowData(spec.test) : isSmoothed ? rowData(spec.train) : fitter.rows;
    const sensitivity = await measuredSensitivity(fitter.objective, rows, fit, theta, compute);
    return Number.isFinite(sensitivity) ? { sensitivity, ...(isSampled && { sampleRows: SAMPLE_ROWS }) } : undefined;
  }
}
