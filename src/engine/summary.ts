import { capitalised, counted, formatPercent, listed } from '../protocol/format';
import type { GamingTotals } from '../protocol/gaming';
import { cleanErrorOf, errorsOf } from '../protocol/measure';
import { isWarning } from '../protocol/rule';
import { RULES } from '../rules';
import type { ExaminedModel } from './examine';
import type { Review, Ruling } from './review';

/** Why a model's lack of warnings is no pass, if it is none. */
export function muting(fit: ExaminedModel, { silenced, rulesOff }: Review): string | undefined {
  const count = silenced.filter((ruling) => ruling.fit === fit && isWarning(ruling)).length;
  if (count > 0) return `${counted(count, 'warning is', 'warnings are')} silenced`;
  const off = rulesOff.filter((rule) => RULES[rule].check && RULES[rule].severity === 'warning');
  return off.length > 0 ? `Not checked for ${listed(off, 3)}` : undefined;
}

/** The verdict on a whole model in one sentence, from what stands against it, gravest first. */
export function summarise(
  { spec, analysis: { figures, reach, gaming }, recording, outscored, unchecked }: ExaminedModel,
  rulings: readonly Ruling[],
  muted: string | undefined,
): string {
  const age = recording === 'outdated' ? 'Out of date, from an earlier run. ' : '';
  const errors = (reach.some((move) => move > 0) ? errorsOf : cleanErrorOf)(spec.family, figures);
  const verdict = unchecked ? 'Not checked yet' : headline(rulings, gaming, muted);
  return `${age}${outscored ? 'Not checked, since it lost its search' : verdict}: ${errors}.`;
}

function headline(rulings: readonly Ruling[], gaming: GamingTotals | undefined, muted: string | undefined): string {
  const blamed = rulings.find(({ culprit, comparison }) => culprit && comparison?.stands);
  if (blamed?.culprit) {
    const verb = blamed.rule === 'feature-count' ? 'make' : 'makes';
    return `${capitalised(blamed.culprit)} ${verb} this model needlessly sensitive`;
  }
  const warning = rulings.find(isWarning);
  if (warning?.rule === 'sensitivity-budget') return 'This model is over its sensitivity budget';
  if (warning?.rule === 'gameable' && gaming) {
    const share = `${gaming.exact ? '' : 'at least '}${formatPercent(gaming.share)}`;
    return `Misreporting could ${gaming.flipped === undefined ? `move the mean by ${share}` : `flip ${share} of the refusals`}`;
  }
  if (warning?.rule === 'dropped-rows') return 'Part of the table was left out';
  if (muted !== undefined && !warning) return muted;
  if (rulings.some(({ rule }) => rule === 'missing-basis')) return 'A quadratic model would be less sensitive';
  if (warning) return `This model fails the ${warning.rule} rule`;
  return rulings.some(({ rule }) => rule === 'missing-ridge') ? 'A stronger ridge would help' : 'No warnings';
}
