import { formatFigure, formatNumber, toldApart } from '../protocol/format';
import { measureOf } from '../protocol/measure';
import type { Losses } from '../protocol/model';
import type { ModelSpec } from '../spec/spec';
import type { Proposal } from './rule';

export function quoted(name: string): string {
  return `"${name}"`;
}

/** Two losses in the user's measure: "4.00 against 3.37", or "about 4.00 either way". */
function versus(spec: ModelSpec, own: number, other: number, suffix = ''): string {
  const { of } = measureOf(spec);
  const pair = toldApart(of(own), of(other));
  return pair ? `${pair[0]} against ${pair[1]}${suffix}` : `about ${formatFigure(of(own))} either way`;
}

/** A gain under attack never stands without its cost: "4.00 against 3.37 (3.13 against 2.86 on clean rows)". */
export function bothLosses(spec: ModelSpec, own: Losses, other: Losses, suffix = ''): string {
  const attacked = versus(spec, own.attackedLoss, other.attackedLoss, suffix);
  return `${attacked} (${versus(spec, own.heldOutLoss, other.heldOutLoss)} on clean rows)`;
}

/** One model's: "3.37 (2.86 on clean rows)". */
export function ownLosses(spec: ModelSpec, { attackedLoss, heldOutLoss }: Losses): string {
  const { of } = measureOf(spec);
  return `${formatFigure(of(attackedLoss))} (${formatFigure(of(heldOutLoss))} on clean rows)`;
}

/** As the user would write it: "a ridge of 0.2", or in a script "a ridge with alpha=200". */
export function ridgeName({ penalty, ridgeSetting }: ModelSpec, ridge: number): string {
  const noun = penalty.ridge > 0 ? 'a stronger ridge' : 'a ridge';
  return ridgeSetting ? `${noun} with ${ridgeArgument(ridgeSetting, ridge)}` : `${noun} of ${formatNumber(ridge)}`;
}

/** Such as "alpha=200". */
export function ridgeArgument(
  { name, perRidge, inverse }: NonNullable<ModelSpec['ridgeSetting']>,
  ridge: number,
): string {
  return `${name}=${Number(((perRidge * ridge) ** (inverse ? -1 : 1)).toPrecision(3))}`;
}

export function ridgeProposal(spec: ModelSpec, ridge: number): Proposal {
  return { title: `Use ${ridgeName(spec, ridge)}`, change: { kind: 'set-ridge', ridge } };
}
