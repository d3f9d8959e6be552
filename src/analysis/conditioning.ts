import { amplificationOf } from '../model/amplification';
import { conditionNumber } from '../model/condition';
import type { Fit, Fitter } from '../model/fitter';
import { type RowData, sampleRows } from '../model/rows';
import type { Study } from '../model/study';
import { activeTerms } from '../spec/spec';
import { AMPLIFICATION_LIMIT, type Analysis } from './analysis';

const SAMPLE_ROWS = 10_000;
const TERMS_NAMED = 12;
const MOST_TERMS_FOR_CONDITION = 200;

/** 1, 2 and 5 times each power of ten from 1e-9. */
const RIDGES = Array.from({ length: 60 }, (_, k) => Number(`${[1, 2, 5][k % 3]}e${Math.floor(k / 3) - 9}`));

export async function conditioning(
  study: Study,
  fit: Fit,
): Promise<Pick<Analysis, 'amplification' | 'conditionNumber'>> {
  const { spec, compute } = study;
  const fitter = study.fitterFor(spec);
  const rows = sampleRows(fitter.rows, SAMPLE_ROWS);
  const condition = fit.terms.length > MOST_TERMS_FOR_CONDITION ? undefined : await conditionNumber(fit, rows, compute);
  if (spec.family === 'multinomial') return { conditionNumber: condition };
  const { value, weights } = await amplificationOf({ ...fitter.objective, rows }, fit, compute);
  if (!Number.isFinite(value)) return { conditionNumber: condition };

  const active = activeTerms(spec);
  const ranked = fit.kept
    .map((place, j) => ({ place, weight: weights[j] }))
    .filter(({ place }) => !active[place].intercept)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
    .slice(0, TERMS_NAMED);
  const amplification = {
    value,
    direction: ranked.map(({ place, weight }) => ({
      term: active[place].name,
      weight: weight / ranked[0].weight || 0,
    })),
    terms: ranked.map(({ place }) => place),
    curingRidge: value < AMPLIFICATION_LIMIT ? undefined : await curingRidge(study, fitter, rows),
  };
  return { amplification, conditionNumber: condition };
}

/** By bisection, since the amplification falls as the ridge grows. */
async function curingRidge({ spec, compute }: Study, fitter: Fitter, rows: RowData): Promise<number | undefined> {
  const ridges = RIDGES.filter((ridge) => ridge > spec.ridge);
  let [low, high] = [0, ridges.length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const [fit] = await fitter.fit([{ ...spec, ridge: ridges[middle] }]);
    const { value } =
      'failure' in fit ? { value: NaN } : await amplificationOf({ ...fitter.objective, rows }, fit, compute);
    if (value < AMPLIFICATION_LIMIT) high = middle;
    else low = middle + 1;
  }
  return ridges.at(low);
}
