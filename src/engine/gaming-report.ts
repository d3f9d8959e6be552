import { formatNumber, listed } from '../protocol/format';
import type { GamingReport } from '../protocol/gaming';
import { gamingNotes, headlineOf } from '../rules/gameable';
import type { AnalysedModel } from '../rules/rule';
import { type Allowance, type Claimable, isFollowed } from '../spec/gaming';
import { type ModelSpec, valueAsWritten } from '../spec/spec';
import type { Snapshot } from './snapshot';

export function gamingReport({ spec, analysis }: AnalysedModel, snapshot: Snapshot): GamingReport | undefined {
  const [{ gaming }, figures] = [spec, analysis.gaming];
  if (!gaming) return undefined;
  return {
    wants: gaming.wants,
    threshold: gaming.threshold,
    place: snapshot.place(gaming.location),
    allowed: gaming.columns.map((column) => ({ name: column.name, text: allowedText(column, spec) })),
    unfollowed: gaming.columns.filter(({ isUnfollowed }) => isUnfollowed).map(({ name }) => name),
    figures,
    headline: headlineOf(spec, gaming, figures),
    notes: figures ? gamingNotes(spec, gaming, figures) : [],
  };
}

/** Such as "down by 20%, to no less than 35". */
function allowedText(column: Claimable, { inputs }: ModelSpec): string {
  const { claims, input, isUnfollowed } = column;
  if (!isFollowed(column)) return isUnfollowed ? 'cannot be followed' : 'not used by the model';
  const number = (value: number) => formatNumber(value, 6);
  if ('to' in claims) {
    const values = claims.to.map((value) => String(valueAsWritten(input === undefined ? {} : inputs[input], value)));
    return values.length > 0 ? `as ${listed(values).replace(/ and (?!.* and )/, ' or ')}` : 'no change';
  }
  const move = (way: string, { amount, isPercent }: Allowance, limit: string, bound: number) =>
    amount > 0
      ? [
          `${way} by ${number(amount)}${isPercent ? '%' : ''}${Number.isFinite(bound) ? `, to no ${limit} than ${number(bound)}` : ''}`,
        ]
      : [];
  const moves = [...move('up', claims.up, 'more', claims.max), ...move('down', claims.down, 'less', claims.min)];
  return moves.join(', or ') || 'no change';
}
