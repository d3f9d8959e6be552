// To first order, exposure grows with ε and sensitivity with ε², so no ε needs a refit.
// A `multiple` is an ε over the configured one.
import type { Figures } from '../../src/protocol/model';
import type { ModelReport } from '../../src/protocol/report';
import { isFlagged, type Effect } from './effects';

const USUAL_RANGE = 4;
const WIDEST_RANGE = 10;

type Attacked = Pick<Figures, 'heldOutLoss'> & ({ attackedLoss: number } | Pick<Figures, 'exposure'>);

/** A comparison's `attackedLoss` is at the user's model's radius, which its own `exposure` is not. */
export function attackedLoss(model: Attacked, multiple = 1): number {
  const exposure = 'attackedLoss' in model ? model.attackedLoss - model.heldOutLoss : model.exposure;
  return model.heldOutLoss + exposure * multiple;
}

/** The loss on clean rows after training against the attack, as predicted. */
export function hardenedLoss({ heldOutLoss, sensitivity }: Figures, multiple = 1): number {
  return heldOutLoss + sensitivity * multiple ** 2;
}

export interface BreakEven {
  effect: Effect;
  epsilon: number;
}

/** Where simpler models overtake the user's, nearest to its ε first, as far as a first-order prediction is worth showing. */
export function breakEvens({ attack }: ModelReport, effects: readonly Effect[]): BreakEven[] {
  const distance = ({ epsilon }: BreakEven) => Math.abs(Math.log(epsilon / attack.epsilon));
  return effects
    .flatMap((effect) => (effect.comparison.breakEven ? [{ effect, epsilon: effect.comparison.breakEven }] : []))
    .filter(({ epsilon }) => epsilon < WIDEST_RANGE * attack.epsilon)
    .sort((a, b) => distance(a) - distance(b));
}

/** The slider's last multiple. Where no other model leads in the usual range, it goes on to the nearest break-even. */
export function sliderRange(model: ModelReport, effects: readonly Effect[]): number {
  const nearest = breakEvens(model, effects).at(0);
  if (!nearest || rivals(model, effects, USUAL_RANGE).length > 0) return USUAL_RANGE;
  return Math.min(WIDEST_RANGE, Math.ceil((1.2 * nearest.epsilon) / model.attack.epsilon));
}

/** The models worth a line beside the user's: those that beat it at some ε in range, the flagged ones first. */
export function rivals(model: ModelReport, effects: readonly Effect[], range: number): Effect[] {
  const lead = ({ comparison }: Effect, multiple: number) =>
    attackedLoss(model, multiple) - attackedLoss(comparison, multiple);
  const bestLead = (effect: Effect) => Math.max(lead(effect, 0), lead(effect, range));
  return effects
    .filter((effect) => bestLead(effect) > 0)
    .sort((a, b) => Number(isFlagged(b)) - Number(isFlagged(a)) || bestLead(b) - bestLead(a));
}
