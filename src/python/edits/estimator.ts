import type { TextEdit } from '../../text/edit';
import type { Site, Trained } from '../fit/fit';
import type { Texts } from '../fit/texts';
import { importOf, setNumber, together } from './literals';

/** Enough to give the same ridge back, and no noise from rounding. */
function tidy(value: number): number {
  return Number(value.toPrecision(8));
}

/** Another class of `sklearn.linear_model` in the estimator's place. */
function replaceEstimator({ location }: Site, name: string, written: string[], texts: Texts): TextEdit[] | undefined {
  const prefix = /^([\w.]*linear_model\.)\w+\(/.exec(texts.at(location))?.[1];
  const edit = { location, text: `${prefix ?? ''}${name}(${written.join(', ')})` };
  return prefix ? [edit] : together([importOf('sklearn.linear_model', name, location.uri, texts), [edit]]);
}

function interceptOf({ objective }: Trained): string[] {
  return objective.intercept ? [] : ['fit_intercept=False'];
}

export function dropKernel(site: Site, trained: Trained, texts: Texts): TextEdit[] | undefined {
  return replaceEstimator(site, 'LinearRegression', interceptOf(trained), texts);
}

/** `totalWeight` is what the library's summed loss is larger by. */
export function setRidge(
  site: Site,
  trained: Trained,
  ridge: number,
  totalWeight: number,
  texts: Texts,
): TextEdit[] | undefined {
  const { penalty, family } = trained.objective;
  const strength = ridge * (penalty?.summed === false ? 1 : totalWeight);
  if (site.name === 'LinearRegression')
    return replaceEstimator(site, 'Ridge', [`alpha=${tidy(strength)}`, ...interceptOf(trained)], texts);
  if (!penalty || (family === 'logistic' && strength === 0)) return undefined;
  const [name, value] = family === 'logistic' ? ['C', 1 / strength] : ['alpha', strength];
  return setNumber(site.location, name, site.arguments.get(name), tidy(value), texts);
}

/** A step before the estimator, where that is written as the last step of a pipeline. */
export function addQuadratic({ location }: Site, texts: Texts): TextEdit[] | undefined {
  const text = texts.around(location);
  const before = text.slice(Math.max(0, location.start - 200), location.start);
  const step = 'PolynomialFeatures(2, include_bias=False)';
  const named = /\(\s*(['"])\w+\1\s*,\s*$/.exec(before);
  const start = location.start - (named?.[0].length ?? 0);
  const [, gap] = /,(\s*)$/.exec(text.slice(Math.max(0, start - 200), start)) ?? [];
  if (!gap || !/Pipeline\(|make_pipeline\(/.test(text.slice(0, start))) return undefined;
  const added = named ? `(${named[1]}quadratic${named[1]}, ${step})` : step;
  const edit = { location: { ...location, start, end: start }, text: `${added},${gap}` };
  return together([importOf('sklearn.preprocessing', 'PolynomialFeatures', location.uri, texts), [edit]]);
}
