import { dot } from '../linalg/matrix';
import type { Compute } from '../parallel/compute';
import type { ModelSpec } from '../spec/spec';
import type { Fit, Fitter } from './fitter';
import { planLeverages } from './leverage';
import { conjugate } from './norm';
import { type RowData, rowData } from './rows';
import { type Score, scoreAll, type Scoring } from './score';
import type { ScoredModel, WorstMove } from './scorer';
import { type Origin, type Solved, solveEach } from './solved';
import {
  type Tallying,
  emptyReference,
  influenceScale,
  settle,
  type TallySetup,
  type Totals,
  withoutLosses,
} from './tally';

/** A model's figures for ε·ρ = 1. */
export interface Influence {
  loss: number;
  terms: number;
  /** Of the evaluation rows, with `shift` filled in. */
  totals: Totals;
  /** −H⁻¹Φ/ρ */
  aif: Float64Array;
}

/** The rows on which a model is judged. */
export function evaluationRows({ test, train }: ModelSpec): RowData {
  return rowData(test ?? train);
}

/** Models from one fitter, each with how it is to be tallied. */
export interface Judging {
  fitter: Fitter;
  models: Solved[];
  tallies: Tallying[];
  /** What any reductions among them are from. It was judged before, or is the first of them. */
  origin?: Origin;
  /** For each that later models are to follow from, where to keep its leverages. */
  leverages: (Float64Array | undefined)[];
}

/** One pass over the evaluation rows, by leave-one-out unless they are test rows. */
export async function judge(
  { fitter, models, tallies, origin, leverages }: Judging,
  asked: { sumsInfluence?: boolean; aifs?: Float64Array[] },
  compute: Compute,
): Promise<Score[]> {
  const { spec } = models[0].member;
  const scoring = scoringOf(fitter, spec, evaluationRows(spec));
  const { plans, ...planned } = spec.test
    ? { plans: [] }
    : await planLeverages(scoring.design, models, origin?.leverages, compute);
  return settle(tallies, (setups) => {
    const scored = models.map((model, m) => ({
      ...scoredModel(model, setups[m]),
      leverage: plans.at(m),
      leverages: leverages[m],
      aif: asked.aifs?.[m],
    }));
    return scoreAll({ ...scoring, ...planned, models: scored, sumsInfluence: asked.sumsInfluence }, compute);
  });
}

/** The AIF and the figures of each model. */
export async function influenceOf(judging: Judging, compute: Compute): Promise<Influence[]> {
  const { fitter, models, tallies } = judging;
  const [{ spec }, { t }] = [models[0].member, tallies[0]];
  const isOnePass = !spec.test && !spec.smoothing;
  const onFittedRows = (setups: TallySetup[]): Promise<Score[]> => {
    const scored = models.map((model, m) => scoredModel(model, setups[m]));
    return scoreAll({ ...scoringOf(fitter, spec, fitter.rows), models: scored, sumsInfluence: true }, compute);
  };
  const unrecorded = tallies.map(() => withoutLosses(t));
  const fitted = await (isOnePass
    ? judge(judging, { sumsInfluence: true }, compute)
    : settle(unrecorded, onFittedRows));
  const phis = fitted.map(({ influence, totals }) => {
    const scale = influenceScale(totals, t);
    return influence.map((entry) => entry * scale);
  });
  const aifs = solveEach(models, phis).map((solved) => solved.map((entry) => -entry));
  const judged = isOnePass ? fitted : await judge(judging, { aifs }, compute);

  return models.map(({ answer, terms, zeroed, penalty }, m) => {
    const [aif, { totals }] = [aifs[m], judged[m]];
    if (isOnePass) {
      // Σ wᵢℓ″ᵢ(vᵢᵀAIF)² = AIFᵀ(H − λ)AIF, and H·AIF = −Φ.
      const penalised = aif.reduce((sum, entry, j) => sum + penalty[j] * entry * entry, 0);
      totals.shift = Math.max(0, -dot(aif, phis[m]) - penalised);
    }
    return { loss: answer.loss, terms: terms.length + zeroed.length, totals, aif };
  });
}

/** sᵢ of each of some rows, and if asked their worst moves. */
export interface RowSizes {
  sizes: Float64Array;
  moves: WorstMove[];
}

/** A tally that only writes down each sᵢ. */
export function sizeRecorder(count: number): TallySetup & Required<Pick<TallySetup, 'reference'>> {
  const reference = { ...emptyReference(count), role: 'write' as const };
  return { ...withoutLosses(1), top: 1, concentration: 1, reference };
}

export async function sizesOf(
  fitter: Fitter,
  fit: Fit,
  rows: RowData,
  listMoves: boolean,
  compute: Compute,
): Promise<RowSizes> {
  const tally = sizeRecorder(rows.count);
  const scoring = { ...scoringOf(fitter, fit.member.spec, rows), models: [scoredModel(fit, tally)], listMoves };
  const [{ moves }] = await scoreAll(scoring, compute);
  return { sizes: tally.reference.size, moves };
}

/** The clean and the attacked loss on these rows of a fit's terms under each θ, for moves of size `reach` = ε·ρ. */
export async function lossesOn(
  fitter: Fitter,
  fit: Fit,
  thetas: readonly Float64Array[],
  { rows, reach, cap }: { rows: RowData; reach: number; cap: number },
  compute: Compute,
): Promise<Totals[]> {
  const tally = { ...withoutLosses(1), reaches: [reach], cap, top: 1, concentration: 1 };
  const models = thetas.map((theta) => ({ ...scoredModel(fit, tally), theta }));
  const scores = await scoreAll({ ...scoringOf(fitter, fit.member.spec, rows), models }, compute);
  return scores.map(({ totals }) => totals);
}

function scoringOf(fitter: Fitter, { attack }: ModelSpec, rows: RowData): Omit<Scoring, 'models'> {
  return { ...fitter.objective, rows, q: conjugate(attack.norm) };
}

function scoredModel({ terms, theta, answer }: Solved, tally: TallySetup): ScoredModel {
  return { terms, theta, typicalSlope: answer.typicalSlope, tally };
}
