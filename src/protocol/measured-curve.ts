import type { BudgetPoint } from './model';
import type { ModelReport } from './report';

/** The curves that retraining measured, each under its model's `curveKey`. */
export type MeasuredCurves = Partial<Record<string, BudgetPoint[]>>;

/** The same for two models only if their tables, attack and figures are, wherever they are written. */
export function curveKey({
  family,
  attack,
  tables,
  terms,
  loss,
  heldOutLoss,
  attackedLoss,
  sensitivity,
}: ModelReport): string {
  const hashes = tables.map(({ sha256 }) => sha256);
  return JSON.stringify([family, attack, hashes, terms, loss, heldOutLoss, attackedLoss, sensitivity]);
}
