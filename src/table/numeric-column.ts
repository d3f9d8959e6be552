import type { Body, NumberCells } from './body';
import { quoted } from './fault';
import { type Flaw, flawAt, infinite, type Judged, strayText } from './flaw';
import type { Layout } from './layout';
import { Form, formOf, type Syntax } from './number';

/** The decimal mark that the first rows show, in any column; none if they show both or neither. */
function sampleMark({ sample, dialect }: Layout, syntax: Syntax): '.' | ',' | undefined {
  const forms = new Set(sample.flat().map((cell) => formOf(cell, syntax)));
  if (forms.has(Form.Point) !== forms.has(Form.Comma)) return forms.has(Form.Point) ? '.' : ',';
  // Semicolons come from places that write decimal commas, so only there is a bare `1.234` in doubt.
  return forms.has(Form.Comma) || dialect.delimiter === ';' ? undefined : '.';
}

/** While either decimal mark is allowed, a column must use only one, and one that cannot be separating thousands. */
function doubtfulMark({ column, examples }: NumberCells, layout: Layout, syntax: Syntax): Flaw | undefined {
  const point = examples[Form.Point] ?? examples[Form.GroupedPoint];
  const comma = examples[Form.Comma] ?? examples[Form.GroupedComma];
  if (point && comma) {
    const [first, second] = point.line < comma.line ? [point, comma] : [comma, point];
    const cure = 'Write one decimal mark, or set thousands to the mark that separates them.';
    return flawAt(second, column.name, `but line ${first.line} has ${quoted(first.cell.trim())}. ${cure}`);
  }
  const [example, mark] = [point ?? comma, point ? '.' : ','];
  if (!example || examples[Form.Point] || examples[Form.Comma] || sampleMark(layout, syntax) === mark) return undefined;
  const cure = `If it is a decimal mark, set decimal to "${mark}"; if not, set thousands to "${mark}".`;
  return flawAt(example, column.name, `where "${mark}" may separate thousands. ${cure}`);
}

const SUMMARY_LABEL = /^\s*(grand |sub)?(totals?|sum|summe|gesamt|totaal|totale|average|avg|mean)\b/i;
/** With this many positive values, the last is not the sum of the rest by chance. */
const TELLING_VALUES = 10;

/** A spreadsheet's last row often sums or averages the others, and would pass for a very influential observation. */
function summaryRow({ column, values }: NumberCells, lastRow: string[], line: number): Flaw | undefined {
  const last = values[values.length - 1];
  const labelled = lastRow.some((cell) => SUMMARY_LABEL.test(cell));
  let [sum, count, positive] = [0, 0, 0];
  for (let row = 0; row < values.length - 1; row++) {
    const value = values[row];
    if (!labelled && (value < 0 || value >= last)) return undefined;
    if (Number.isNaN(value)) continue;
    sum += value;
    count++;
    if (value > 0) positive++;
  }
  // Cells may have been rounded after the spreadsheet added them.
  const near = (figure: number): boolean => last !== 0 && Math.abs(last - figure) <= 1e-3 * Math.abs(figure);
  const isSum = near(sum) && (labelled ? count > 1 : positive >= TELLING_VALUES);
  if (!isSum && !(labelled && count > 1 && near(sum / count))) return undefined;
  const what = `is the ${isSum ? 'total' : 'mean'} of the rows above`;
  return { clause: `${last} in column ${quoted(column.name)} ${what}, not an observation. Delete this row.`, line };
}

function flawOf(cells: NumberCells, body: Body, layout: Layout, syntax: Syntax): Flaw | undefined {
  const { name } = cells.column;
  const [text, infinity] = [cells.examples[Form.Text], cells.examples[Form.Infinite]];
  if (text) return strayText(text, name, syntax);
  const respelt = cells.examples[Form.Respelt];
  if (respelt && !cells.examples[Form.Point]) return flawAt(respelt, name, 'which `na_values` spells another way.');
  // A script may go on to replace what is infinite, or to drop a last row.
  if (syntax.conventions !== 'lenient') return undefined;
  if (infinity) return infinite(infinity, name);
  return doubtfulMark(cells, layout, syntax) ?? summaryRow(cells, body.lastRow, body.lines[body.rowCount - 1]);
}

export function numericColumn(cells: NumberCells, body: Body, layout: Layout, syntax: Syntax): Judged {
  const { column, values, examples } = cells;
  const whole = examples[Form.Integer] && !examples.slice(Form.Point, Form.Missing).some(Boolean);
  return {
    column: { kind: 'numeric', name: column.name, values, spelling: whole ? 'integer' : 'decimal' },
    flaw: flawOf(cells, body, layout, syntax),
  };
}
