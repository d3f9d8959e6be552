import { formatCount } from './format';

export interface RowCounts {
  rows: number;
  testRows?: number;
}

/** Such as "398 rows instead of 280". Undefined where there are as many as before. */
export function rowChange(before: RowCounts, after: RowCounts): string | undefined {
  const change = (noun: string, from = 0, to = 0) =>
    from === to ? [] : [`${formatCount(to)} ${noun} instead of ${formatCount(from)}`];
  const changes = [...change('rows', before.rows, after.rows), ...change('test rows', before.testRows, after.testRows)];
  return changes.length > 0 ? changes.join(' and ') : undefined;
}
