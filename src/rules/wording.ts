import { formatCount, formatNumber } from '../protocol/format';
import { MEASURES } from '../protocol/measure';
import type { Figures } from '../protocol/model';
import type { ModelSpec } from '../spec/spec';

export function quoted(name: string): string {
  return `"${name}"`;
}

/** Both numbers, with as many digits as tell them apart; undefined if `most` digits do not. */
export function toldApart(a: number, b: number, most = 4, least = 3): [string, string] | undefined {
  for (let digits = least; digits <= most; digits++) {
    const [first, second] = [formatNumber(a, digits), formatNumber(b, digits)];
    if (first !== second) return [first, second];
  }
  return undefined;
}

/** Two losses in the user's measure: "3.58 against 3.29", or "about 3.58 either way". */
export function versus(spec: ModelSpec, own: number, other: number, suffix = ''): string {
  const { of } = MEASURES[spec.family];
  const pair = toldApart(of(own), of(other));
  return pair ? `${pair[0]} against ${pair[1]}${suffix}` : `about ${formatNumber(of(own))} either way`;
}

export function confirmedBy({ verified }: Figures): string {
  const sample = verified?.sampleRows ? ` on a sample of ${formatCount(verified.sampleRows)} rows` : '';
  return `confirmed by retraining${sample}`;
}

export const AWAITED = 'predicted; retraining is under way to confirm it';
export const UNCONFIRMED = 'predicted, not confirmed';
