import type { Allowance, Claimable, Interval } from '../../spec/gaming';
import type { Shape } from './shape';

/** A listed column as the search sees it. */
export interface Field {
  name: string;
  input: number;
  claims: Claimable['claims'];
  /** Set for one with an interval. */
  shape?: Shape;
}

/** What each row of a block may claim for a field. A missing value has NaN for its bounds, and so stays missing. */
export interface Room {
  field: Field;
  truth: Float64Array;
  /** What is claimed now: the block's own column. */
  claimed: Float64Array;
  low: Float64Array;
  high: Float64Array;
}

function distance({ amount, isPercent }: Allowance, value: number): number {
  return isPercent ? (Math.abs(value) * amount) / 100 : amount;
}

/** The ends of each value's interval, or with `sizes` of that fraction of it on either side of the value. */
export function boundsOf(
  { up, down, min, max }: Interval,
  truth: Float64Array,
  sizes?: Float64Array,
): Pick<Room, 'low' | 'high'> {
  const [low, high] = [new Float64Array(truth.length), new Float64Array(truth.length)];
  for (let i = 0; i < truth.length; i++) {
    const value = truth[i];
    low[i] = Math.min(value, Math.max(value - distance(down, value), min));
    high[i] = Math.max(value, Math.min(value + distance(up, value), max));
    if (!sizes || sizes[i] === 1) continue;
    low[i] = value + sizes[i] * (low[i] - value);
    high[i] = value + sizes[i] * (high[i] - value);
  }
  return { low, high };
}

/** Claims this value wherever the cell is not missing. */
export function claimValue({ truth, claimed }: Room, value: number): void {
  for (let i = 0; i < truth.length; i++) claimed[i] = Number.isNaN(truth[i]) ? NaN : value;
}
