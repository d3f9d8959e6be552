import { sharedFloats } from '../parallel/compute';
import type { TextCells } from './body';
import { type Flaw, type Judged, strayText } from './flaw';
import { Form, formOf, type Syntax } from './number';
import type { TableColumn, TextColumn } from './table';

const TRUTHS = {
  lenient: new Map([
    ['true', 1],
    ['false', 0],
    ['yes', 1],
    ['no', 0],
  ]),
  pandas: new Map([
    ['true', 1],
    ['false', 0],
  ]),
  numpy: new Map<string, number>(),
};

/** A number with separators, a currency or a percent sign, which nobody means as a category. */
const FORMATTED = /^\(?[-+−]?[$€£¥₹]?\s?[-+−]?\d[\d\s.,'’]*[%$€£]?\)?$/;
/** `12 kg`, but also `2nd` and `36 months`, so it is a measurement only if there are many. */
const WITH_UNIT = /^[-+−]?\d[\d.,]*\s?[\p{L}°][\p{L}°/²³]{0,5}$/u;
const MANY_LEVELS = 12;

/** Drops missing values from the levels and, under the lenient conventions, joins those that differ only in spelling. */
function levelled({ column, codes, dictionary }: TextCells, syntax: Syntax): TextColumn {
  const lenient = syntax.conventions === 'lenient';
  const levels: string[] = [];
  const known = new Map<string, number>();
  const recoded = Int32Array.from(dictionary.keys(), (cell) => {
    if (!lenient) return syntax.missingWords.has(cell) ? -1 : levels.push(cell) - 1;
    if (formOf(cell, syntax) === Form.Missing) return -1;
    const level = cell.trim().normalize();
    const key = level.replace(/^(-?\d+)[.,]00?$/, '$1');
    if (!known.has(key)) known.set(key, levels.push(level) - 1);
    return known.get(key) ?? -1;
  });
  for (let row = 0; row < codes.length; row++) codes[row] = recoded[codes[row]];
  return { kind: 'text', name: column.name, codes, levels };
}

function asBooleans({ name, codes, levels }: TextColumn, syntax: Syntax): TableColumn | undefined {
  const truths = TRUTHS[syntax.conventions];
  if (!levels.every((level) => truths.has(level.toLowerCase()))) return undefined;
  const ofLevel = levels.map((level) => truths.get(level.toLowerCase()) ?? NaN);
  const values = sharedFloats(codes.length);
  for (let row = 0; row < codes.length; row++) values[row] = codes[row] < 0 ? NaN : ofLevel[codes[row]];
  const isYesNo = levels.some((level) => /^(yes|no)$/i.test(level));
  return { kind: 'numeric', name, values, spelling: 'boolean', ...(isYesNo && { isYesNo }) };
}

/** Text that was meant as numbers: they fill most of the cells, or are most of many different values. */
function meantAsNumbers({ name, codes, levels }: TextColumn, syntax: Syntax, lines: Uint32Array): Flaw | undefined {
  const isText = levels.map((level) => formOf(level, syntax) === Form.Text);
  const measured = levels.filter((level) => WITH_UNIT.test(level)).length > MANY_LEVELS;
  const numberLike = levels.map(
    (level, code) => !isText[code] || FORMATTED.test(level) || (measured && WITH_UNIT.test(level)),
  );
  let lead = 0;
  for (const code of codes) if (code >= 0) lead += numberLike[code] ? 1 : -1;
  const distinct = numberLike.filter(Boolean).length;
  const stray = isText.indexOf(true);
  if (stray < 0 || (lead <= 0 && (distinct <= MANY_LEVELS || distinct < 0.75 * levels.length))) return undefined;
  return strayText({ cell: levels[stray], line: lines[codes.indexOf(stray)] }, name, syntax, levels);
}

/** Decides what a column that was read as text is. It takes over the codes. */
export function textColumn(cells: TextCells, syntax: Syntax, lines: Uint32Array): Judged {
  const column = levelled(cells, syntax);
  if (cells.column.asText) return { column };
  const booleans = asBooleans(column, syntax);
  if (booleans) return { column: booleans };
  return { column, flaw: syntax.conventions === 'lenient' ? meantAsNumbers(column, syntax, lines) : undefined };
}
