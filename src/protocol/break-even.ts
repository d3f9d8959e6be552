import type { AttackPoint } from './model';

const BISECTIONS = 40;

/** Two losses that differ by no more than this share are one loss, computed in two ways. */
export const ROUNDING = 1e-9;

/** A stretch of multiples of ε. It has no `to` where it lasts for as far as the losses are known. */
export interface Lead {
  from: number;
  to?: number;
}

/** Where another model has the lower attacked loss. */
export function leadsOf(own: readonly AttackPoint[], other: readonly AttackPoint[]): Lead[] {
  const gaps = own.map(({ multiple, loss }, k) => ({ multiple, loss: loss - other[k].loss }));
  // A tie decides nothing, so whoever leads next has led since before it.
  const decided = [...gaps.keys()].filter((k) => Math.abs(gaps[k].loss) > ROUNDING * own[k].loss);
  const leads: Lead[] = [];
  decided.forEach((k, place) => {
    const [before, isAhead] = [place > 0 ? decided[place - 1] : undefined, gaps[k].loss > 0];
    if (before !== undefined && isAhead === gaps[before].loss > 0) return;
    const at = before === undefined ? 0 : crossing(gaps, before, k);
    if (isAhead) leads.push({ from: at });
    else if (leads.length > 0) leads[leads.length - 1].to = at;
  });
  return leads;
}

/** The multiple of ε at which another model overtakes one that is better on clean rows. */
export function breakEven(own: readonly AttackPoint[], other: readonly AttackPoint[]): number | undefined {
  const from = leadsOf(own, other).at(0)?.from;
  return from === 0 ? undefined : from;
}

/** Between two points, the gap is taken as the cubic through the four nearest, which is exact for least squares. */
function crossing(gaps: readonly AttackPoint[], before: number, past: number): number {
  const first = Math.min(Math.max(past - 2, 0), gaps.length - 4);
  const nearest = gaps.slice(first, first + 4);
  let [low, high] = [gaps[before].multiple, gaps[past].multiple];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (interpolated(nearest, middle) * gaps[before].loss > 0) low = middle;
    else high = middle;
  }
  return high;
}

/** Lagrange's formula. */
function interpolated(points: readonly AttackPoint[], at: number): number {
  const part = (point: AttackPoint): number =>
    points
      .filter((other) => other !== point)
      .reduce((product, { multiple }) => (product * (at - multiple)) / (point.multiple - multiple), point.loss);
  return points.reduce((sum, point) => sum + part(point), 0);
}
