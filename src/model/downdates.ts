// Least squares with a constant J, as terms are dropped in a known order. Each is a rank-one change of H⁻¹, θ, the
// residuals and the leverages, and one pass over the rows serves a whole panel of them.
import { addTo, fromRows, rowOf } from '../linalg/matrix';
import type { Compute } from '../parallel/compute';
import { activeTerms, type ModelSpec } from '../spec/spec';
import { evaluationRows } from './influence';
import { conjugate, normAndGradient, TINY } from './norm';
import type { Inverted } from './reduction';
import { copyWeightsOf, type RowData, weightsOf } from './rows';
import type { Origin } from './solved';
import type { Tallying } from './tally';
import type { Design } from './tape';
import { wholeProducts } from './terms/products';
import { ConstantSlopes } from './terms/slopes';

interface DowndateTask {
  design: Design;
  /** It has no aliased terms. */
  fit: Inverted;
  /** The rows that it is judged on: test rows, or its own by leave-one-out. */
  rows: RowData;
  leavesOut: boolean;
  tally: Tallying;
  /** The conjugate of the attack's norm, and the size of a typical residual. */
  q: number;
  typicalSlope: number;
  /** In the order of the attempts, the places in `fit` of the terms that each drops. */
  groups: number[][];
}

/** A column c of H⁻¹, and Vc. */
interface Direction {
  inTerms: Float64Array;
  inRows: Float64Array;
}

interface State {
  theta: Float64Array;
  residuals: Float64Array;
  leverages: Float64Array;
  /** 1 at the place of each term that has gone. */
  gone: Uint8Array;
  /** What has been taken from H⁻¹ since the panel began, as ccᵀ for each. */
  recent: Direction[];
}

const PANEL = { terms: 32, floats: 4_000_000 };

function panelWidth({ count }: RowData): number {
  return Math.min(PANEL.terms, Math.ceil(PANEL.floats / count));
}

export class Downdates {
  /** What was taken from H⁻¹ before the panel began. */
  private readonly earlier: Float64Array[] = [];
  private panel = new Map<number, Direction>();
  private attempted?: State;
  private readonly scoredWeights: Float64Array;
  private readonly leftOut: Float64Array;

  private constructor(
    private readonly task: DowndateTask,
    private state: State,
    private readonly compute: Compute,
  ) {
    const { rows, tally, leavesOut } = task;
    this.scoredWeights = weightsOf(rows).map((w, i) =>
      tally.reference?.unscored[i] ? 0 : w / (1 - tally.unscoredWeight),
    );
    this.leftOut = leavesOut ? copyWeightsOf(rows) : new Float64Array(rows.count);
  }

  /** Each attempt drops the terms that one of the simpler models lacks. Undefined where downdates do not apply. */
  static async of(origin: Origin, simpler: readonly ModelSpec[], tally: Tallying, compute: Compute) {
    const [{ member, answer, terms }, { design }] = [origin.model, origin.fitter.objective];
    const { spec } = member;
    if (!origin.leverages || terms.length < member.terms.length || tally.t !== 1) return undefined;
    if (!ConstantSlopes.of(design).covers(terms)) return undefined;
    const [rows, active, placeOf] = [
      evaluationRows(spec),
      activeTerms(spec),
      new Map(terms.map((term, j) => [term, j])),
    ];
    const groups = simpler.map((other) => {
      const staying = new Set(other.terms);
      return member.terms.filter((_, k) => !staying.has(active[k])).flatMap((term) => placeOf.get(term) ?? []);
    });
    if (groups.some(({ length }) => length > panelWidth(rows))) return undefined;

    const [fit, q] = [await origin.inverted(compute), conjugate(spec.attack.norm)];
    const task = { design, fit, rows, leavesOut: !spec.test, tally, q, typicalSlope: answer.typicalSlope, groups };
    const [etas] = await wholeProducts(design, rows, fit, compute);
    const residuals = etas.map((eta, i) => eta + (rows.offset?.[i] ?? 0) - rows.target[i]);
    const leverages = spec.test ? new Float64Array(rows.count) : origin.leverages;
    return new Downdates(
      task,
      { theta: fit.theta, residuals, leverages, gone: new Uint8Array(fit.terms.length), recent: [] },
      compute,
    );
  }

  /** The attacked loss without this group too. Undefined if nothing would be left to attack. */
  async attempt(group: number): Promise<number | undefined> {
    const { design, fit, groups, q, typicalSlope } = this.task;
    const places = groups[group].filter((place) => !this.state.gone[place]);
    if (places.some((place) => !this.panel.has(place))) await this.openPanel(group);
    const state = (this.attempted = places.reduce((before, place) => this.without(before, place), this.state));
    const slopes = ConstantSlopes.of(design);
    if (!fit.terms.some((term, place) => !state.gone[place] && slopes.moves(term))) return undefined;
    const gradient = slopes.gradient({ terms: fit.terms, theta: state.theta });
    return this.attackedLoss(state, normAndGradient(gradient, q, TINY * typicalSlope));
  }

  /** Goes on from the last attempt. */
  keep(): void {
    this.state = this.attempted ?? this.state;
  }

  /** With c the term's column of H⁻¹ over the root of its pivot: θ′ = θ − cθⱼ/cⱼ, and H′⁻¹ = H⁻¹ − ccᵀ. */
  private without({ theta, residuals, leverages, gone, recent }: State, place: number): State {
    const known = this.panel.get(place);
    if (!known) throw new Error('The term is not in the panel.');
    const [inTerms, inRows] = [known.inTerms.slice(), known.inRows.slice()];
    for (const taken of recent) {
      addTo(inTerms, taken.inTerms, -taken.inTerms[place]);
      addTo(inRows, taken.inRows, -taken.inTerms[place]);
    }
    const [scale, share] = [1 / Math.sqrt(inTerms[place]), theta[place] / inTerms[place]];
    const next = {
      theta: addTo(theta.slice(), inTerms, -share),
      residuals: addTo(residuals.slice(), inRows, -share),
      leverages: leverages.slice(),
      gone: gone.with(place, 1),
      recent: [...recent, { inTerms, inRows }],
    };
    for (let j = 0; j < inTerms.length; j++) inTerms[j] *= scale;
    for (let i = 0; i < inRows.length; i++) {
      inRows[i] *= scale;
      next.leverages[i] -= inRows[i] * inRows[i];
    }
    return next;
  }

  /** Σ min(wᵢ·½(|rᵢ|/(1 − hᵢ) + ερ‖g‖)², cap) */
  private attackedLoss({ residuals, leverages }: State, norm: number): number {
    const [{ scoredWeights, leftOut }, { reaches, cap }, { copies }] = [this, this.task.tally, this.task.rows];
    const move = reaches[0] * norm;
    let sum = 0;
    for (let i = 0; i < residuals.length; i++) {
      if (scoredWeights[i] === 0) continue;
      const miss = Math.abs(residuals[i]) / (1 - leftOut[i] * leverages[i]) + move;
      sum += Math.min((scoredWeights[i] * miss * miss) / 2, copies ? cap * copies[i] : cap);
    }
    return sum;
  }

  private async openPanel(first: number): Promise<void> {
    const { design, fit, rows, groups } = this.task;
    this.earlier.push(...this.state.recent.map(({ inTerms }) => inTerms));
    this.state = { ...this.state, recent: [] };
    const coming = new Set(groups.slice(first).flat());
    const places = [...coming].filter((place) => !this.state.gone[place]).slice(0, panelWidth(rows));
    const columns = places.map((place) =>
      this.earlier.reduce((column, taken) => addTo(column, taken, -taken[place]), rowOf(fit.inverse, place).slice()),
    );
    const model = { terms: fit.terms, theta: fromRows(columns, fit.terms.length).data };
    const products = await wholeProducts(design, rows, model, this.compute);
    this.panel = new Map(places.map((place, k) => [place, { inTerms: columns[k], inRows: products[k] }]));
  }
}
