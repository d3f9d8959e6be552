import { FAMILIES, type FamilyName, type Measure } from './family';
import { formatFigure, toldApart } from './format';
import type { Losses } from './model';

export function measureOf({ family }: { family: FamilyName }): Measure {
  return FAMILIES[family].measure;
}

/** For a model of which the attack can move nothing. */
export function cleanErrorOf(family: FamilyName, { heldOutLoss }: Losses): string {
  const { name, of } = FAMILIES[family].measure;
  return `${name} is ${formatFigure(of(heldOutLoss))} on clean rows, and the attack can move no column`;
}

/** "RMSE is 3.13 on clean rows and 4.00 under attack" */
export function errorsOf(family: FamilyName, { heldOutLoss, attackedLoss }: Losses): string {
  const { name, of } = FAMILIES[family].measure;
  const pair = toldApart(of(heldOutLoss), of(attackedLoss));
  return pair
    ? `${name} is ${pair[0]} on clean rows and ${pair[1]} under attack`
    : `${name} is about ${formatFigure(of(heldOutLoss))} both on clean rows and under attack`;
}
