import type { Aim } from '../protocol/gaming';
import type { Location } from '../text/location';

/** Who misreports what, as it applies to one model. */
export interface Gaming extends Aim {
  columns: Claimable[];
  /** Where the section is written. */
  location: Location;
}

/** A distance in a column's units, or in percent of the size of its value. */
export interface Allowance {
  amount: number;
  isPercent: boolean;
}

/** `min` and `max` cut the interval, which always keeps the true value. */
export interface Interval {
  up: Allowance;
  down: Allowance;
  min: number;
  max: number;
}

/** A column that may be misreported. With neither `input` nor `offset` nor `isUnfollowed`, the model does not use it. */
export interface Claimable {
  name: string;
  /** Values, or for a categorical input the codes of levels, that may be claimed in place of the true one. */
  claims: Interval | { to: number[] };
  input?: number;
  /** Set where the rows' offset is this column, or its logarithm. */
  offset?: OffsetColumn['form'];
  /** It reaches the model by a way that no step describes, so what a claim would do is not known. */
  isUnfollowed?: boolean;
}

export interface OffsetColumn {
  name: string;
  form: 'plain' | 'log';
}

export function isFollowed({ input, offset }: Claimable): boolean {
  return input !== undefined || offset !== undefined;
}

/** Whether every listed column that the model uses reaches it by a way that cannot be followed, so that there is no figure. */
export function isBlind({ columns }: Gaming): boolean {
  return columns.some(({ isUnfollowed }) => isUnfollowed) && !columns.some(isFollowed);
}
