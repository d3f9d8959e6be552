import { capitalised, formatPercent } from '../protocol/format';
import type { GamingTotals } from '../protocol/gaming';
import { cleanErrorOf, errorsOf } from '../protocol/measure';
import { gravity } from '../protocol/rule';
import type { ExaminedModel } from './examine';
import type { Ruling } from './review';

/** The verdict on a whole model in one sentence, from what stands against it, gravest first. */
export function summarise(
  { spec, analysis: { figures, reach, gaming }, recording, outscored, unchecked }: ExaminedModel,
  rulings: readonly Ruling[],
): string {
  const age = recording === 'outdated' ? 'Out of date, from an earlier run. ' : '';
  const errors = (reach.some((move) => move > 0) ? errorsOf : cleanErrorOf)(spec.family, figures);
  const verdict = unchecked ? 'Not checked yet' : headline(rulings, gaming);
  return `${age}${outscored ? 'Not checked, since it lost its search' : verdict}: ${errors}.`;
}

function headline(rulings: readonly Ruling[], gaming: GamingTotals | undefined): string {
  const blamed = rulings.find(({ culprit, comparison }) => culprit && comparison?.stands);
  if (blamed?.culprit) {
    const verb = blamed.rule === 'feature-count' ? 'make' : 'makes';
    return `${capitalised(blamed.culprit)} ${verb} this model needlessly sensitive`;
  }
  const warning = rulings.find(({ severity }) => gravity(severity) >= gravity('warning'));
  if (warning?.rule === 'sensitivity-budget') return 'This model is over its sensitivity budget';
  if (warning?.rule === 'gameable' && gaming) {
    const share = `${gaming.exact ? '' : 'at least '}${formatPercent(gaming.share)}`;
    return `Misreporting could ${gaming.flipped === undefined ? `move the mean by ${share}` : `flip ${share} of the refusals`}`;
  }
  if (warning?.rule === 'dropped-rows') return 'Part of the table was left out';
  if (rulings.some(({ rule }) => rule === 'missing-basis')) return 'A quadratic model would be less sensitive';
  if (warning) return `This model fails the ${warning.rule} rule`;
  return rulings.some(({ rule }) => rule === 'missing-ridge') ? 'A stronger ridge would help' : 'No warnings';
}
