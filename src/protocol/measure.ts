import type { FamilyName, Figures } from './model';

/** The user's own measure of error, as a function of the mean loss. */
export interface Measure {
  name: string;
  of: (loss: number) => number;
}

const RMSE: Measure = { name: 'RMSE', of: (loss) => Math.sqrt(2 * loss) };
const LOG_LOSS: Measure = { name: 'log loss', of: (loss) => loss };
const DEVIANCE: Measure = { name: 'deviance', of: (loss) => 2 * loss };

export const MEASURES: Record<FamilyName, Measure> = {
  linear: RMSE,
  kernel: RMSE,
  huber: { name: 'Huber loss', of: (loss) => loss },
  logistic: LOG_LOSS,
  multinomial: LOG_LOSS,
  poisson: DEVIANCE,
  gamma: DEVIANCE,
};

export function attackedLoss({ heldOutLoss, exposure }: Figures): number {
  return heldOutLoss + exposure;
}
