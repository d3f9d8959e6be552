// What a table's columns look like, for a first guess at a model.
import { counted, formatPercent } from '../protocol/format';
import type { FamilyName } from '../protocol/family';
import { hasManyValues, isWhole, rowTooLarge, summarize } from '../spec/statistics';
import type { NumericColumn, TableColumn } from '../table/table';
import { labelKind } from './labels';
import { coded } from './levels';

/** Above this, a draft leaves text out: it is seldom a category. */
const MOST_LEVELS = 50;
const TARGET_NAME = /^(target|label|y|class|outcome|response|bad|default|churn|fraud)$/i;
const EXPOSURE_NAME = /^exposures?$/i;
/** Whole numbers beyond these are more likely money than counts. */
const SMALL_COUNT = { mean: 20, max: 500 };
const CLASS_NAME = /class|label|species|category|cultivar|type/i;

export function isMissing(column: TableColumn, row: number): boolean {
  return column.kind === 'text' ? column.codes[row] < 0 : Number.isNaN(column.values[row]);
}

export function filledCount(column: TableColumn): number {
  if (column.kind === 'numeric') return summarize(column.values).count;
  return column.codes.reduce((count, code) => count + Number(code >= 0), 0);
}

/** Why a column serves neither as a feature nor as a target, as a clause; undefined if it does. */
export function flawOf(column: TableColumn): string | undefined {
  if (column.fault) return `cannot be read. ${column.fault.message}`;
  const filled = filledCount(column);
  if (filled === 0) return 'is empty.';
  const { min, max } = column.kind === 'numeric' ? summarize(column.values) : { min: 1, max: column.levels.length };
  if (min === max) return 'is the same in every row.';
  if (column.kind === 'numeric')
    return rowTooLarge(column.values) === undefined ? undefined : 'holds a value that is too large to compute with.';
  const many = column.levels.length > Math.min(MOST_LEVELS, Math.max(filled / 2, 2));
  return many ? `is text with ${counted(column.levels.length, 'different value')}.` : undefined;
}

/** Why a column should not be a feature. */
export function objectionTo(column: TableColumn, rowCount: number): string | undefined {
  const filled = filledCount(column);
  const [flaw, kind] = [flawOf(column), labelKind(column, filled)];
  if (kind) return `looks like ${kind}.`;
  if (flaw) return flaw;
  return filled < rowCount / 2 ? `is missing in ${formatPercent(1 - filled / rowCount)} of the rows.` : undefined;
}

/** Likeliest first: a telling name, then from the last column back, and the unlikely ones at the end. */
export function byTargetOdds(columns: readonly TableColumn[], rowCount: number): TableColumn[] {
  const rank = (column: TableColumn) =>
    objectionTo(column, rowCount) || EXPOSURE_NAME.test(column.name) ? 2 : Number(!TARGET_NAME.test(column.name));
  const ranked = columns.toReversed().map((column) => ({ column, rank: rank(column) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ column }) => column);
}

/** The column of time or amount at risk, going by its name. It must have a logarithm. */
export function exposureAmong(columns: readonly TableColumn[]): NumericColumn | undefined {
  return columns
    .filter((column) => column.kind === 'numeric')
    .find(({ name, fault, values }) => !fault && EXPOSURE_NAME.test(name) && summarize(values).min > 0);
}

/** With `hasExposure` the target is an outcome per unit at risk, and so wants a log link. */
export function familyFor(
  target: TableColumn,
  hasExposure: boolean,
): { family: FamilyName; reason: string; keys?: string[] } {
  const classes = () => ({ family: 'multinomial' as const, reason: `has ${coded(target).levels.length} classes` });
  const two = { family: 'logistic', reason: 'has two values' } as const;
  if (target.kind === 'text') return target.levels.length === 2 ? two : classes();
  const { min, max, mean, sd } = summarize(target.values);
  const whole = isWhole(target.values);
  const isSmallCount = whole && min >= 0 && mean <= SMALL_COUNT.mean && max <= SMALL_COUNT.max;
  const poisson = { family: 'poisson', reason: 'looks like a count' } as const;
  if (hasExposure && min >= 0) {
    if (isSmallCount) return poisson;
    if (min > 0) return { family: 'gamma', reason: 'is an amount above 0' };
    return { family: 'tweedie', reason: 'is an amount that can be 0', keys: ['power: 1.5 # A guess between 1 and 2.'] };
  }
  if (!hasManyValues(target.values)) return two;
  if (whole && max - min < 20 && CLASS_NAME.test(target.name)) return classes();
  // Counts start at 0, lean to the right, and vary at least about as much as their mean.
  const counts = isSmallCount && min === 0 && max - mean > 2 * mean && sd ** 2 > 0.7 * mean;
  return counts ? poisson : { family: 'linear', reason: 'is a number' };
}
