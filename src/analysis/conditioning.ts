import { dot } from '../linalg/matrix';
import { amplificationOf } from '../model/amplification';
import { conditionNumber } from '../model/condition';
import type { Fit, Fitter } from '../model/fitter';
import { type RowData, sampleRows } from '../model/rows';
import type { Study } from '../model/study';
import { hasOnePredictor } from '../protocol/family';
import { activeTerms } from '../spec/spec';
import { AMPLIFICATION_LIMIT, type Analysis } from './analysis';
import { changed } from './candidates';
import { RoundRidges } from './round-ridges';

const SAMPLE_ROWS = 10_000;
const TERMS_NAMED = 12;
const MOST_TERMS_FOR_CONDITION = 200;

/** Where the search for a cure begins and ends. */
const RIDGES = { least: 1e-9, most: 1e11 };

export async function conditioning(
  study: Study,
  fit: Fit,
): Promise<Pick<Analysis, 'amplification' | 'conditionNumber'>> {
  const { spec, compute } = study;
  const fitter = study.fitterFor(spec);
  const rows = sampleRows(fitter.rows, SAMPLE_ROWS);
  const condition = fit.terms.length > MOST_TERMS_FOR_CONDITION ? undefined : await conditionNumber(fit, rows, compute);
  if (!hasOnePredictor(spec.family) || spec.penalty.lasso > 0) return { conditionNumber: condition };
  const { value, steepest } = await amplificationOf({ ...fitter.objective, rows }, fit, compute);
  if (!Number.isFinite(value)) return { conditionNumber: condition };

  const active = activeTerms(spec);
  const ranked = fit.kept
    .map((place, j) => ({ place, weight: steepest[j] * fit.termSizes[j] }))
    .filter(({ place }) => !active[place].intercept)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
    .slice(0, TERMS_NAMED);
  // Along x with xᵀHx = 1, a further ridge λ leaves κ/(1 + λ‖x‖²).
  const guess = spec.penalty.ridge + (value / AMPLIFICATION_LIMIT - 1) / dot(steepest, steepest);
  const amplification = {
    value,
    direction: ranked.map(({ place, weight }) => ({
      term: active[place].name,
      weight: weight / ranked[0].weight || 0,
    })),
    terms: ranked.map(({ place }) => place),
    cure: value < AMPLIFICATION_LIMIT ? undefined : await cure(study, fitter, rows, guess),
  };
  return { amplification, conditionNumber: condition };
}

/** The amplification falls as the ridge grows, so it strides out from a guess and then bisects. */
async function cure(study: Study, fitter: Fitter, rows: RowData, guess: number) {
  const { spec, compute } = study;
  const ridges = new RoundRidges(spec);
  const modelAt = (rung: number) => changed(spec, { kind: 'set-ridge', ridge: ridges.at(rung) }) ?? spec;
  const beyond = ridges.rungNear(RIDGES.most);
  let [low, high] = [Math.max(ridges.rungNear(RIDGES.least), ridges.lowest), beyond];
  const start = ridges.rungNear(guess);
  for (let next = Number.isFinite(start) ? start : low, stride = 1; low < high; stride *= 2) {
    const middle = next >= low && next < high ? next : Math.floor((low + high) / 2);
    const [fit] = await fitter.fit([modelAt(middle)]);
    const { value } =
      'failure' in fit ? { value: NaN } : await amplificationOf({ ...fitter.objective, rows }, fit, compute);
    if (value < AMPLIFICATION_LIMIT) [high, next] = [middle, middle - stride];
    else [low, next] = [middle + 1, middle + stride];
  }
  const [cured] = low < beyond ? await study.assess([modelAt(low)]) : [];
  return cured && { ridge: ridges.at(low), figures: cured.figures };
}
