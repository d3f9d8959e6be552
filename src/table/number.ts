import type { TableRequest } from './table';

/**
 * How a cell is written. A `Grouped` form, such as `1,234`, would be a whole number if its mark separated thousands.
 */
export const Form = {
  Integer: 0,
  Point: 1,
  GroupedPoint: 2,
  Comma: 3,
  GroupedComma: 4,
  Infinite: 5,
  Missing: 6,
  Text: 7,
} as const;
export type Form = (typeof Form)[keyof typeof Form];

/** What counts as a number, and as a missing value. Plain data, so that it can go to another thread. */
export interface Syntax {
  conventions: TableRequest['conventions'];
  /** The decimal marks that are allowed, as character codes. They differ while the file has yet to show its own. */
  mark: number;
  otherMark: number;
  /** Under the lenient conventions, in lower case. */
  missingWords: Set<string>;
  missingNumbers: number[];
}

const MISSING_WORDS = {
  lenient: ['', 'na', 'n/a', 'nan', 'null', '#n/a', '?'],
  pandas: ',#N/A,#N/A N/A,#NA,-1.#IND,-1.#QNAN,-NaN,-nan,1.#IND,1.#QNAN,<NA>,N/A,NA,NULL,NaN,None,n/a,nan,null'.split(
    ',',
  ),
  numpy: [],
};

const [PLUS, COMMA, MINUS, POINT, ZERO] = [43, 44, 45, 46, 48];
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
/** Whole numbers of this many digits are exact in a double. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

export function syntaxOf({ conventions, decimal, missingValues = [] }: TableRequest, delimiter: string): Syntax {
  const lenient = conventions === 'lenient';
  const mark = decimal ? decimal.charCodeAt(0) : POINT;
  const extra = missingValues.map((value) => (lenient ? String(value).trim().toLowerCase() : String(value)));
  const numerals = extra.map((word) => word.replace(decimal ?? '.', '.')).filter((word) => DECIMAL.test(word));
  return {
    conventions,
    mark,
    otherMark: lenient && !decimal && delimiter !== ',' ? COMMA : mark,
    missingWords: new Set([...MISSING_WORDS[conventions], ...extra]),
    missingNumbers: numerals.map(Number),
  };
}

function isMissingWord(cell: string, { conventions, missingWords }: Syntax): boolean {
  if (conventions === 'lenient') return missingWords.has(cell.trim().toLowerCase());
  return missingWords.has(cell) || (conventions === 'numpy' && /^[+-]?nan$/i.test(cell.trim()));
}

/** Everything but bare digits with a sign and a mark. */
function readUnusual(cell: string, syntax: Syntax, values: Float64Array, row: number): Form {
  values[row] = NaN;
  if (isMissingWord(cell, syntax)) return Form.Missing;
  const tidy = syntax.conventions === 'lenient' ? cell.trim().replaceAll('−', '-') : cell.trim();
  if (tidy !== cell && tidy !== '' && !isMissingWord(tidy, syntax)) return readNumber(tidy, syntax, values, row);
  const mark = String.fromCharCode(syntax.otherMark);
  const numeral = cell.replace(mark, '.');
  const valid = DECIMAL.test(numeral) && (syntax.mark === POINT || !cell.includes('.'));
  if (!valid && !/^[+-]?(inf|infinity|∞)$/i.test(cell)) return Form.Text;
  const value = valid ? Number(numeral) : cell.startsWith('-') ? -Infinity : Infinity;
  if (syntax.missingNumbers.includes(value)) return Form.Missing;
  values[row] = value;
  if (!Number.isFinite(value)) return Form.Infinite;
  if (numeral !== cell) return Form.Comma;
  // `1e5` is no integer to pandas, but says nothing about the decimal mark either.
  return cell.includes('.') || (syntax.mark === syntax.otherMark && /e/i.test(cell)) ? Form.Point : Form.Integer;
}

/**
 * Puts a cell's value, or NaN, in `values[row]`. Up to 15 digits, the digits and the power of ten are both exact, so
 * their quotient is correctly rounded (Clinger's fast path).
 */
export function readNumber(cell: string, syntax: Syntax, values: Float64Array, row: number): Form {
  const length = cell.length;
  if (length === 0) return readUnusual(cell, syntax, values, row);
  const sign = cell.charCodeAt(0);
  const start = sign === MINUS || sign === PLUS ? 1 : 0;
  let digits = 0;
  let markAt = -1;
  for (let at = start; at < length; at++) {
    const code = cell.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
    else if (markAt < 0 && (code === syntax.mark || code === syntax.otherMark)) markAt = at;
    else return readUnusual(cell, syntax, values, row);
  }
  const count = length - start - (markAt < 0 ? 0 : 1);
  if (count === 0 || count > EXACT_DIGITS) return readUnusual(cell, syntax, values, row);
  const decimals = markAt < 0 ? 0 : length - markAt - 1;
  const value = (sign === MINUS ? -digits : digits) / POWERS_OF_TEN[decimals];
  if (syntax.missingNumbers.length > 0 && syntax.missingNumbers.includes(value)) {
    values[row] = NaN;
    return Form.Missing;
  }
  values[row] = value;
  if (markAt < 0) return Form.Integer;
  if (syntax.mark === syntax.otherMark) return Form.Point;
  const grouped = decimals === 3 && count > 3 && count <= 6 && cell.charCodeAt(start) !== ZERO;
  if (cell.charCodeAt(markAt) === COMMA) return grouped ? Form.GroupedComma : Form.Comma;
  return grouped ? Form.GroupedPoint : Form.Point;
}

const UNUSED = new Float64Array(1);

export function formOf(cell: string, syntax: Syntax): Form {
  return readNumber(cell, syntax, UNUSED, 0);
}
