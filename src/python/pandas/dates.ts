import { type Column, valuesOf } from '../values/column';
import type { Rows } from '../values/rows';
import { Immutable, refuse, type Value } from '../values/value';
import { fixedColumn } from './build';
import type { Frame } from './frame';

const DAY = 86_400_000;
const ISO = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?)?$/;

/** Milliseconds since 1970, for a date that starts with its year. */
export function parseDate(text: string): number {
  const match = ISO.exec(text.trim()) ?? refuse(`the date "${text}" is not written as year-month-day`);
  const [year, month, day, hour, minute, second] = [1, 2, 3, 4, 5, 6].map((group) => Number(match.at(group) ?? 0));
  const date = new Date(Date.UTC(year, month - 1, day, hour, minute));
  return date.getUTCMonth() === month - 1 ? date.getTime() + second * 1000 : refuse(`"${text}" is not a date`);
}

export function asDates(column: Column, rows: Rows): Column {
  if (column.dtype === 'datetime') return column;
  const cells = valuesOf(column, rows).map((cell) => (cell === null ? null : parseDate(String(cell))));
  return fixedColumn(column.label, cells, rows, [column], 'datetime');
}

const weekday = (date: Date) => (date.getUTCDay() + 6) % 7;

const PARTS = new Map<string, (date: Date) => number>([
  ['year', (date) => date.getUTCFullYear()],
  ['quarter', (date) => Math.floor(date.getUTCMonth() / 3) + 1],
  ['month', (date) => date.getUTCMonth() + 1],
  ['day', (date) => date.getUTCDate()],
  ['hour', (date) => date.getUTCHours()],
  ['minute', (date) => date.getUTCMinutes()],
  ['weekday', weekday],
  ['dayofweek', weekday],
  ['day_of_week', weekday],
  ['dayofyear', (date) => Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / DAY) + 1],
]);

/** `series.dt`. */
export class DateParts extends Immutable {
  readonly typeName = 'Series.dt';

  constructor(private readonly frame: Frame) {
    super();
  }

  override attribute(name: string): Value | undefined {
    const [{ only, rows }, part] = [this.frame, PARTS.get(name)];
    if (!part || only.dtype !== 'datetime') return undefined;
    const cells = valuesOf(only, rows).map((cell) => (cell === null ? null : part(new Date(Number(cell)))));
    return this.frame.with([fixedColumn(only.label, cells, rows, [only])]);
  }
}
