import { literal } from './records';
import type { TableRequest } from './table';

const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
/** Whole numbers of this many digits are exact in a double. */
const EXACT_DIGITS = 15;
/** Of a number with separators or a unit. It bounds what the patterns for those can cost. */
export const LONGEST_DRESSED = 40;

/**
 * How a cell is written. A `Grouped` form, such as `1,234`, would be a whole number if its mark separated thousands.
 */
export enum Form {
  Integer,
  Point,
  GroupedPoint,
  Comma,
  GroupedComma,
  Infinite,
  Missing,
  Text,
  /** A missing value's number in another spelling, which pandas takes for missing only among decimals. */
  Respelt,
}

/** What counts as a number, and as a missing value. Plain data, so that it can go to another thread. */
export interface Syntax {
  conventions: TableRequest['conventions'];
  /** The decimal marks that are allowed, as character codes. They differ while the file has yet to show its own. */
  mark: number;
  otherMark: number;
  /** Under the lenient conventions, in lower case. */
  missingWords: Set<string>;
  missingNumbers: number[];
  /** Matches the separators of thousands in a numeral. */
  thousands?: RegExp;
  /** Matches a numeral with a unit before or after it, and captures the sign and the rest. */
  withUnit?: RegExp;
}

const MISSING_WORDS = {
  lenient: ['', 'na', 'n/a', 'nan', 'null', '#n/a', '?'],
  pandas: ',#N/A,#N/A N/A,#NA,-1.#IND,-1.#QNAN,-NaN,-nan,1.#IND,1.#QNAN,<NA>,N/A,NA,NULL,NaN,None,n/a,nan,null'.split(
    ',',
  ),
  numpy: [],
};

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** Where one of the two marks separates thousands, the other is the decimal mark. */
export function decimalOf({ conventions, decimal, thousands }: TableRequest): string | undefined {
  if (decimal !== undefined || conventions !== 'lenient') return decimal;
  return thousands === '.' ? ',' : thousands === ',' ? '.' : undefined;
}

/** The separator in each way that it is typeset, as the inside of a character class. */
function separatorOf(thousands: string): string {
  return /\s/.test(thousands) ? '\\s' : /['’]/.test(thousands) ? "'’" : literal(thousands);
}

/** pandas passes over a separator after any digit. Here the groups must be those of thousands, or lakhs: `1,5` is not 15. */
function thousandsPattern(thousands: string, lenient: boolean): RegExp {
  const mark = lenient ? `[${separatorOf(thousands)}]` : literal(thousands);
  if (!lenient) return new RegExp(`(?<=^\\s*[+-]?\\d[\\d${mark}]*)${mark}`, 'g');
  return new RegExp(`${mark}(?<=^[+-]?[1-9]\\d{0,2}(?:${mark}\\d{2,3})*.)(?=(?:\\d{2,3}${mark})*\\d{3}(?!\\d))`, 'g');
}

function unitPattern(units: string[], thousands = ','): RegExp {
  const unit = `(?:${units.map((text) => text.split('').map(literal).join('')).join('|')})`;
  return new RegExp(`^([+-]?)(?:${unit}\\s*)?([+-]?[\\d.,][\\d.,eE+\\-${separatorOf(thousands)}]*?)\\s*${unit}?$`);
}

export function syntaxOf(request: TableRequest, delimiter: string): Syntax {
  const { conventions, thousands, units = [], missingValues = [] } = request;
  const [lenient, decimal] = [conventions === 'lenient', decimalOf(request)];
  const mark = decimal ? decimal.charCodeAt(0) : POINT;
  const extra = missingValues.map((value) => (lenient ? String(value).trim().toLowerCase() : String(value)));
  const numerals = extra
    .map((word) => (lenient ? word.replace(decimal ?? '.', '.') : word))
    .filter((word) => DECIMAL.test(word));
  // In text, pandas also looks for the two usual spellings of a whole number.
  const wholes = numerals
    .map(Number)
    .filter(Number.isInteger)
    .flatMap((whole) => [`${whole}`, `${whole}.0`]);
  return {
    conventions,
    mark,
    otherMark: lenient && !decimal && delimiter !== ',' ? COMMA : mark,
    missingWords: new Set([...(request.onlyListedMissing ? [] : MISSING_WORDS[conventions]), ...extra, ...wholes]),
    missingNumbers: numerals.map(Number),
    thousands: thousands ? thousandsPattern(thousands, lenient) : undefined,
    withUnit: units.length > 0 ? unitPattern(units, thousands) : undefined,
  };
}

function isMissingWord(cell: string, { conventions, missingWords }: Syntax): boolean {
  if (conventions === 'lenient') return missingWords.has(cell.trim().toLowerCase());
  return missingWords.has(cell) || (conventions === 'numpy' && /^[+-]?nan$/i.test(cell.trim()));
}

/**
 * Puts a cell's value, or NaN, in `values[row]`. Up to 15 digits, they and the power of ten are both exact, so their
 * quotient is correctly rounded (Clinger's fast path).
 */
export function readNumber(cell: string, syntax: Syntax, values: Float64Array, row: number): Form {
  const end = cell.length;
  if (end === 0 || end > EXACT_DIGITS + 2) return readUnusual(cell, syntax, values, row);
  const sign = cell.charCodeAt(0);
  const start = sign === MINUS || sign === PLUS ? 1 : 0;
  let digits = 0;
  let markAt = -1;
  for (let at = start; at < end; at++) {
    const code = cell.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
    else if (markAt < 0 && (code === syntax.mark || code === syntax.otherMark)) markAt = at;
    else return readUnusual(cell, syntax, values, row);
  }
  const count = end - start - (markAt < 0 ? 0 : 1);
  if (count === 0 || count > EXACT_DIGITS) return readUnusual(cell, syntax, values, row);
  const decimals = markAt < 0 ? 0 : end - markAt - 1;
  const size = digits / POWERS_OF_TEN[decimals];
  const value = sign === MINUS ? -size : size;
  if (syntax.missingNumbers.length > 0 && syntax.missingNumbers.includes(value))
    return readUnusual(cell, syntax, values, row);
  values[row] = value;
  if (markAt < 0) return Form.Integer;
  if (syntax.mark === syntax.otherMark) return Form.Point;
  const grouped = decimals === 3 && count > 3 && count <= 6 && cell.charCodeAt(start) !== ZERO;
  if (cell.charCodeAt(markAt) === COMMA) return grouped ? Form.GroupedComma : Form.Comma;
  return grouped ? Form.GroupedPoint : Form.Point;
}

function readUnusual(cell: string, syntax: Syntax, values: Float64Array, row: number): Form {
  values[row] = NaN;
  const numeral = syntax.otherMark === POINT ? cell : cell.replace(String.fromCharCode(syntax.otherMark), '.');
  if (!DECIMAL.test(numeral) || (syntax.mark !== POINT && cell.includes('.')))
    return readWord(cell, syntax, values, row);
  const value = Number(numeral);
  if (syntax.missingNumbers.includes(value))
    return syntax.conventions === 'pandas' && /^[+-]?\d+$/.test(cell) && !syntax.missingWords.has(cell)
      ? Form.Respelt
      : Form.Missing;
  values[row] = value;
  if (!Number.isFinite(value)) return Form.Infinite;
  if (numeral !== cell) return Form.Comma;
  // `1e5` is no integer to pandas, but says nothing about the decimal mark either.
  return cell.includes('.') || (syntax.mark === syntax.otherMark && /e/i.test(cell)) ? Form.Point : Form.Integer;
}

function readWord(cell: string, syntax: Syntax, values: Float64Array, row: number): Form {
  if (isMissingWord(cell, syntax)) return Form.Missing;
  const tidy = syntax.conventions === 'lenient' ? cell.trim().replaceAll('−', '-') : cell.trim();
  if (tidy !== cell && (!isMissingWord(tidy, syntax) || DECIMAL.test(tidy))) {
    const form = readNumber(tidy, syntax, values, row);
    return form === Form.Missing && /^[+-]?\d+$/.test(tidy) && syntax.conventions === 'pandas' ? Form.Respelt : form;
  }
  const bare = cell.length < LONGEST_DRESSED ? undressed(cell, syntax) : cell;
  if (bare !== cell) return readNumber(bare, syntax, values, row);
  if (!/^[+-]?(inf|infinity)$/i.test(cell)) return Form.Text;
  values[row] = cell.startsWith('-') ? -Infinity : Infinity;
  return Form.Infinite;
}

function undressed(cell: string, { withUnit, thousands }: Syntax): string {
  const parts = withUnit?.exec(cell);
  const numeral = parts ? parts[1] + parts[2] : cell;
  return thousands ? numeral.replace(thousands, '') : numeral;
}

const UNUSED = new Float64Array(1);

export function formOf(cell: string, syntax: Syntax): Form {
  return readNumber(cell, syntax, UNUSED, 0);
}
