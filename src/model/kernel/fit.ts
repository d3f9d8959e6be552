import { addTo, dot } from '../../linalg/matrix';
import { type Compute, sharedFloats } from '../../parallel/compute';
import { activeTerms, type Kernel, type ModelSpec } from '../../spec/spec';
import { DesignBuilder, narrowed } from '../design';
import { meanTarget } from '../family';
import type { NoFit } from '../fitter';
import { evaluationRows, type Influence, type RowSizes, sizeRecorder } from '../influence';
import { conjugate } from '../norm';
import { type RowData, weightsOf } from '../rows';
import { addScore } from '../score';
import { influenceScale, settle, type Tallying, type TallySetup, withoutLosses } from '../tally';
import { centreCounts, centresOf } from './centres';
import { solveExactly } from './exact';
import { kernelPass, kernelTimes } from './passes';
import { KERNEL_SCORE_JOB, type KernelScore, type ScoredKernel } from './score';
import { type Solution, solveByFeatures } from './solve';
import { type Basis, middleOf } from './values';

/** Landmarks that leave no more than this share of the loss are enough. */
const SMALL_ERROR = 0.01;

/** f(x) = ȳ + Σⱼ θⱼ k(z, zⱼ) by least squares (Corollary 6.1). */
export class KernelFit {
  private constructor(
    private readonly spec: ModelSpec,
    private readonly basis: Basis,
    /** The rows fitted, with ȳ and the offset taken from their target. */
    private readonly rows: RowData,
    private readonly mean: number,
    private readonly solution: Solution,
    private readonly compute: Compute,
    /** How many centres were asked for. */
    private readonly asked: number,
    /** Where landmarks stand in for the rows of the user's model: see `landmarkError`. */
    readonly landmarkError?: number,
  ) {}

  /** A model that is compared with `own` gets as many centres as that, so that neither is favoured. */
  static async of(
    spec: ModelSpec,
    kernel: Kernel,
    fitted: RowData,
    compute: Compute,
    own?: KernelFit,
  ): Promise<KernelFit | NoFit> {
    const [builder, active] = [new DesignBuilder(spec), activeTerms(spec)];
    const terms = builder.add(spec, 'as written').terms.filter((_, place) => !active[place].intercept);
    const design = narrowed(builder.design, terms);
    const mean = terms.length < active.length ? meanTarget(withoutBaseline(fitted, 0)) : 0;
    const rows = withoutBaseline(fitted, mean);
    const origin = kernel.type === 'rbf' ? middleOf(design, rows) : undefined;
    const settled = { design, origin, kernel: { ...kernel, gamma: kernel.gamma ?? 1 / terms.length } };
    const [{ ridge }, isDual] = [spec.penalty, kernel.penalty === 'rkhs' && !spec.smoothing];
    const isLikeOwn = own?.rows.count === rows.count;
    const counts = isLikeOwn ? [own.asked] : centreCounts(kernel, rows.count, isDual);
    for (let attempt = 0; ; attempt++) {
      const count = counts[attempt];
      const centres = await centresOf(settled, rows, count, compute);
      if (!centres) return { failure: 'not-finite' };
      const basis = { ...settled, centres };
      const solution = await (isDual && count === rows.count
        ? solveExactly(basis, rows, { ridge, leavesOut: !spec.test }, compute)
        : solveByFeatures(basis, rows, ridge, compute));
      if (!solution) return { failure: 'singular' };
      const error = isLikeOwn ? undefined : await solution.measureError?.();
      if ((error ?? 0) <= SMALL_ERROR || attempt === counts.length - 1) {
        return new KernelFit(spec, basis, rows, mean, solution, compute, count, error);
      }
    }
  }

  /** How many centres stand in for the rows, if any do. */
  get landmarks(): number | undefined {
    return this.basis.centres.rows < this.rows.count ? this.basis.centres.rows : undefined;
  }

  /** f on any rows, without their offset. */
  async predict(rows: RowData): Promise<Float64Array> {
    return (await kernelTimes(this.basis, rows, this.solution.theta, this.compute)).map((value) => value + this.mean);
  }

  /** The figures of another kernel model on these rows, if it has a fit. */
  async compared(spec: ModelSpec, kernel: Kernel, fitted: RowData, tally: Tallying): Promise<Influence | undefined> {
    const other = await KernelFit.of(spec, kernel, fitted, this.compute, this);
    if ('failure' in other) return undefined;
    const influence = await other.influence(tally);
    other.solution.release?.();
    return influence;
  }

  async influence(tally: Tallying): Promise<Influence> {
    const { spec, basis, rows, solution, compute } = this;
    const { residuals } = solution;
    const weight = weightsOf(rows);
    const weighted = residuals.map((r, i) => r * weight[i]);
    const weightedResiduals = basis.kernel.centers === 'moving' && !this.landmarks ? weighted : undefined;
    const score = async (on: RowData, setup: Tallying, extra: Partial<ScoredKernel>): Promise<KernelScore> =>
      (await settle([setup], async ([settled]) => [await this.score(on, settled, extra)]))[0];

    const leverage = spec.test ? undefined : solution.leverage;
    const isOnePass = !spec.test && !spec.smoothing;
    const fitted = await (isOnePass
      ? score(rows, tally, { weightedResiduals, leverage })
      : score(rows, withoutLosses(tally.t), { weightedResiduals }));
    const throughCentres = fitted.throughCentres.map((entry, l) => entry * weight[l]);
    if (weightedResiduals) addTo(fitted.influence, await kernelTimes(basis, rows, throughCentres, compute));
    const phi = fitted.influence.map((entry) => entry * influenceScale(fitted.totals, tally.t));
    const { totals } = isOnePass
      ? { totals: { ...fitted.totals, shift: solution.shift(phi) } }
      : await score(withoutBaseline(evaluationRows(spec), this.mean), tally, {
          leverage,
          aif: await solution.aif(phi),
        });
    return { loss: dot(weighted, residuals) / 2, terms: basis.centres.rows, totals, aif: new Float64Array(0) };
  }

  /** With the centres held still. */
  async sizes(rows: RowData, listMoves: boolean): Promise<RowSizes> {
    const tally = sizeRecorder(rows.count);
    const { moves } = await this.score(withoutBaseline(rows, this.mean), tally, { listMoves });
    moves.forEach((move, i) => (move.prediction += this.mean + (rows.offset?.[i] ?? 0)));
    return { sizes: tally.reference.size, moves };
  }

  private async score(rows: RowData, tally: TallySetup, extra: Partial<ScoredKernel>): Promise<KernelScore> {
    const { leverage } = extra;
    const pass = kernelPass(this.basis, rows, leverage && 'map' in leverage ? leverage.map : undefined);
    const typicalSlope = dot(weightsOf(this.rows), this.solution.residuals.map(Math.abs));
    const model = { theta: this.solution.theta, typicalSlope, q: conjugate(this.spec.attack.norm), tally, ...extra };
    const scores: KernelScore[] = [];
    await this.compute.each(KERNEL_SCORE_JOB, { ...pass, ...model }, pass.chunks, (part, chunk) => {
      if (chunk === 0) scores.push(part);
      else {
        addScore(scores[0], part);
        addTo(scores[0].throughCentres, part.throughCentres);
      }
    });
    return scores[0];
  }
}

/** The rows with `mean` and their offset taken from the target. */
function withoutBaseline(rows: RowData, mean: number): RowData {
  const target = sharedFloats(rows.count);
  for (let i = 0; i < rows.count; i++) target[i] = rows.target[i] - mean - (rows.offset?.[i] ?? 0);
  return { ...rows, target, offset: undefined };
}
