import { formatNumber, formatRatio, listed } from '../protocol/format';
import { attackedLoss, MEASURES } from '../protocol/measure';
import type { ModelSpec } from '../spec/spec';
import { evidence, isOverturned } from './compared';
import type { Remark, Subject } from './rule';
import { toldApart } from './wording';

/** Fits of one line that differ in the degree of their polynomial. */
export interface DegreeSweep {
  degrees: number[];
  /** The fit with the lowest loss under attack. */
  best: Subject;
}

/** 1 for a model with no polynomial. */
export function degreeOf({ basis }: ModelSpec): number {
  return Math.max(1, ...basis.filter(({ type }) => type === 'polynomial').map(({ degree }) => degree ?? 2));
}

/** The sweep that the fits of one line make, if they make one. Only fits of the same data can be ranked. */
export function degreeSweep(fits: readonly Subject[]): DegreeSweep | undefined {
  const degrees = [...new Set(fits.map(({ spec }) => degreeOf(spec)))].sort((a, b) => a - b);
  const problems = new Set(
    fits.map(({ spec: { family, target, features, train } }) =>
      JSON.stringify([family, target.name, features.map(({ name }) => name), train.table.sha256, train.count]),
    ),
  );
  if (degrees.length < 2 || problems.size > 1) return undefined;
  const [best] = fits.toSorted((a, b) => attackedLoss(a.analysis.figures) - attackedLoss(b.analysis.figures));
  return { degrees, best };
}

/** Rewords the gravest remark on a sweep's polynomial, made of the fit `worst`, so that it names the best degree. */
export function sweepRemark<R extends Remark>({ degrees, best }: DegreeSweep, worst: Subject, remark: R): R {
  const { comparison } = remark;
  const { name, of } = MEASURES[best.spec.family];
  const [least, own] = [best, worst].map(({ analysis }) => of(attackedLoss(analysis.figures)));
  const pair = toldApart(least, own);
  const degree = degreeOf(worst.spec);
  const gapless = degrees.length > 2 && degrees.every((value, index) => value === degrees[0] + index);
  const tried = gapless ? `${degrees[0]} to ${degrees[degrees.length - 1]}` : listed(degrees.map(String), 8);
  const losses =
    pair && degree !== degreeOf(best.spec) ? `${pair[0]}, against ${pair[1]} at degree ${degree}` : formatNumber(least);
  let message = `Of degrees ${tried}, degree ${degreeOf(best.spec)} does best under attack (${name} ${losses}).`;
  const ratio = comparison?.verifiedRatio ?? comparison?.ratio;
  if (comparison && ratio !== undefined && !isOverturned(worst, comparison)) {
    const rival = comparison.change.kind === 'set-degree' ? comparison.change.degree : 1;
    message += ` Degree ${degree} makes the model ${formatRatio(ratio)} as sensitive as degree ${rival} (${evidence(worst, comparison)}).`;
  }
  // The degrees are the loop's, so there is no one literal to edit.
  return { ...remark, message, proposals: [] };
}
