// Columns that name a thing, a place or a day rather than measure one, though they may be written in digits.
import { hasManyValues, isWhole, summarize } from '../spec/statistics';
import type { NumericColumn, TableColumn, TextColumn } from '../table/table';

/** These see a name as words in lower case. */
const ID_NAME = /^(unnamed \d+|index|row ?(names?|no|num|number)?|#|no|nr|uuid|(.* )?id|id .*)$/;
const NUMBER_NAME = /(\b(no|nr|num|number|code|key|ref)|nummer|#)$/;
const THING =
  'customer|cust|client|kunden|account|acct|policy|member|patient|employee|user|order|invoice|serial|contract|loan|card';
const THING_NAME = new RegExp(`\\b(${THING}) ?(id|no|nr|num|number|nummer|code|key|ref|#)$`);
const PHONE_NAME = /phone|telefon|\b(tel|mobile|cell|fax|msisdn)\b/;
const POSTCODE_NAME = /\b(zip|zip ?code|post(al)? ?code|postal|plz|postleitzahl|pin ?code|fips)\d?$/;
const DATE_NAME = /date\b|\bdate|datum|timestamp|\b(dob|dt|day|month|period)$| (at|on)$/;
const DATE_TEXT = /^(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/. ])(\d\d?|\p{L}{3,9})\3(\d\d){1,2})([T ]\d\d?:\d\d.*)?$/u;
const DATE_DIGITS = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])?$/;
/** If so many pairs of rows would share a value by chance and none does, the values were handed out. */
const TELLING_PAIRS = 20;
const TELLING_ROWS = 20;
/** A table with one row for each age or year repeats none either. */
const LAST_YEAR = 2200;

function wordsOf(name: string): string {
  const spaced = name.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').replace(/[\s_.:-]+/g, ' ');
  return spaced.trim().toLowerCase();
}

/** What a column looks like, such as "an ID", if it is such a one. `filled` counts its values. */
export function labelKind(column: TableColumn, filled: number): string | undefined {
  if (column.kind === 'text') return textKind(column, filled);
  return isWhole(column.values) && hasManyValues(column.values) ? numberKind(column) : undefined;
}

function textKind({ name, levels }: TextColumn, filled: number): string | undefined {
  if (levels.length > 2 && levels.every((level) => DATE_TEXT.test(level))) return 'a date';
  if (levels.length <= filled / 2) return undefined;
  if (PHONE_NAME.test(wordsOf(name))) return 'a phone number';
  return [ID_NAME, NUMBER_NAME, THING_NAME].some((pattern) => pattern.test(wordsOf(name))) ? 'an ID' : undefined;
}

function numberKind({ name, values }: NumericColumn): string | undefined {
  const [words, { min, max, count }] = [wordsOf(name), summarize(values)];
  if (ID_NAME.test(words) || (values[0] <= 1 && values.every((value, row) => value === values[0] + row)))
    return 'an ID';
  if (POSTCODE_NAME.test(words)) return 'a postcode';
  if (PHONE_NAME.test(words) && min >= 1e6) return 'a phone number';
  const isSpeltAsDate = values.every((value) => Number.isNaN(value) || DATE_DIGITS.test(String(value)));
  // Spreadsheets count the days from 1900, and a count of days between two dates starts near 0.
  if (isSpeltAsDate || (DATE_NAME.test(words) && min >= 1e4)) return 'a date';
  if (min >= 1e8 && String(min).length === String(max).length) return 'an ID, a phone number or a time';
  if (THING_NAME.test(words) && max > 100) return 'an ID';
  const chancePairs = (count * (count - 1)) / 2 / (max - min + 1);
  const isTelling = NUMBER_NAME.test(words) ? count >= TELLING_ROWS : chancePairs >= TELLING_PAIRS && max > LAST_YEAR;
  return isTelling && neverRepeats(values) ? 'an ID' : undefined;
}

function neverRepeats(values: Float64Array): boolean {
  const seen = new Set<number>();
  return values.every((value) => Number.isNaN(value) || seen.size < seen.add(value).size);
}
