// A `multiple` is an ε over the configured one. Attacked losses are known only at the multiples of the models' curves.
import { type Lead, leadsOf } from '../../src/protocol/break-even';
import { formatNumber } from '../../src/protocol/format';
import type { AttackPoint, Figures } from '../../src/protocol/model';
import type { ModelReport } from '../../src/protocol/report';
import { isFlagged, type Effect } from './effects';

const USUAL_RANGE = 4;

export function attackedAt({ attackCurve }: { attackCurve: AttackPoint[] }, multiple: number): number {
  return attackCurve.find((point) => point.multiple === multiple)?.loss ?? NaN;
}

/** The loss on clean rows after training against the attack, as predicted: sensitivity grows with ε². */
export function hardenedLoss({ heldOutLoss, sensitivity }: Figures, multiple = 1): number {
  return heldOutLoss + sensitivity * multiple ** 2;
}

/** Another model, and the stretches of ε in which it is better under attack than the user's. */
export interface Challenger {
  effect: Effect;
  leads: Lead[];
}

function flaggedFirst(a: Challenger, b: Challenger): number {
  return Number(isFlagged(b.effect)) - Number(isFlagged(a.effect));
}

/** Every model that leads somewhere: those that a finding advises, then those that trade places nearest to its ε. */
export function challengers(model: ModelReport, effects: readonly Effect[]): Challenger[] {
  const distance = (challenger: Challenger) =>
    Math.min(Number.MAX_VALUE, ...crossingsOf(challenger).map((multiple) => Math.abs(Math.log(multiple))));
  return effects
    .map((effect) => ({ effect, leads: leadsOf(model.attackCurve, effect.comparison.attackCurve) }))
    .filter(({ leads }) => leads.length > 0)
    .sort((a, b) => flaggedFirst(a, b) || distance(a) - distance(b));
}

/** The multiples at which it trades places with the user's model. */
export function crossingsOf({ leads }: Challenger): number[] {
  return leads.flatMap(({ from, to = 0 }) => [from, to]).filter((multiple) => multiple > 0);
}

/** Such as "past 0.012", of ε. */
export function leadText({ attack }: ModelReport, { leads }: Challenger): string {
  const epsilon = (multiple: number) => formatNumber(multiple * attack.epsilon, 2);
  const stretch = ({ from, to }: Lead) => {
    if (to === undefined) return from > 0 ? `past ${epsilon(from)}` : 'throughout';
    return from > 0 ? `${epsilon(from)} to ${epsilon(to)}` : `up to ${epsilon(to)}`;
  };
  return leads.map(stretch).join(', ');
}

/** The slider's stops. Where no other model leads in the usual range, they go on to the last that is known. */
export function sliderStops(model: ModelReport, others: readonly Challenger[]): number[] {
  const all = model.attackCurve.map(({ multiple }) => multiple);
  const usual = all.filter((multiple) => multiple <= USUAL_RANGE);
  return others.length === 0 || rivals(model, others, usual).length > 0 ? usual : all;
}

/** The models worth a line beside the user's: those that beat it at one of the stops, the flagged ones first. */
export function rivals(model: ModelReport, others: readonly Challenger[], stops: readonly number[]): Challenger[] {
  const bestLead = ({ effect }: Challenger) =>
    Math.max(...stops.map((multiple) => attackedAt(model, multiple) - attackedAt(effect.comparison, multiple)));
  return others
    .filter(({ leads }) => leads[0].from < Math.max(...stops))
    .sort((a, b) => flaggedFirst(a, b) || bestLead(b) - bestLead(a));
}
