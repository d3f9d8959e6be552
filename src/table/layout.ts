import { openQuote, quoted, TableError } from './fault';
import { foldName, pandasNames, tidyName } from './names';
import type { Width } from './piece';
import { type Dialect, eachRecord, isBlank, isEmpty, type Row } from './records';
import type { TableRequest } from './table';

/** What the first lines of a file say about the rest. */
export interface Layout {
  dialect: Dialect;
  header: string[];
  headerLine?: number;
  /** The line on which the first row of data starts. */
  bodyLine: number;
  /** How many cells of row labels, for which the header has no name, start each row. */
  labelCells: number;
  width: Width;
  /** The first rows of data. */
  sample: string[][];
}

/** The head of a file, as one delimiter divides it. */
interface Division {
  dialect: Dialect;
  rows: Row[];
  /** The row that would be the header, and how many of the requested names it holds. */
  headerAt: number;
  matches: number;
}

/** Where several divide the rows equally well, the earliest wins: a comma is the likeliest to be inside a cell. */
const DELIMITERS = ['\t', ';', '|', ','];
export const HEAD_ROWS = 500;

function checkCharacters({ delimiter, decimal, thousands }: TableRequest): void {
  if (delimiter !== undefined && delimiter !== 'whitespace' && !/^[^"\r\n\ufeff]$/.test(delimiter)) {
    throw new TableError(`cannot be split at ${quoted(delimiter)}. Set delimiter to one character, or to whitespace.`);
  }
  if (decimal !== undefined && !/^[^\d\s+eE-]$/.test(decimal)) {
    throw new TableError(`cannot have ${quoted(decimal)} as its decimal mark. Set decimal to "." or ",".`);
  }
  if (thousands !== undefined && thousands === decimal) {
    throw new TableError(`cannot have ${quoted(thousands)} as both marks. Change decimal or thousands.`);
  }
}

function divide(head: string, firstLine: number, delimiter: string, request: TableRequest): Division {
  const { conventions, skipsSpaces, skippedLines, comment = conventions === 'numpy' ? '#' : undefined } = request;
  const lenient = conventions === 'lenient';
  const dialect = {
    delimiter,
    quotes: conventions !== 'numpy',
    padded: lenient || skipsSpaces === true,
    skipsSpaces,
    comment,
    skippedLines: skippedLines && new Set(skippedLines),
  };
  const rows: Row[] = [];
  eachRecord(head, firstLine, dialect, (row) => {
    if (!isBlank(row, lenient)) rows.push(row);
    return rows.length < HEAD_ROWS;
  });
  const division = { dialect, rows: rows.slice(request.skipFilledRows), headerAt: 0, matches: 0 };
  const wanted = new Set(lenient && hasHeaderRow(request) ? request.columns?.map(foldName) : []);
  for (let at = 0; at < division.rows.length && division.matches < wanted.size; at++) {
    const matches = new Set(division.rows[at].cells.map(foldName).filter((name) => wanted.has(name))).size;
    if (matches > division.matches) Object.assign(division, { headerAt: at, matches });
  }
  return division;
}

function hasHeaderRow({ header, conventions }: TableRequest): boolean {
  return (header ?? conventions !== 'numpy') === true;
}

/** The commonest number of cells above one, and how many rows have it. */
function usualWidth(rows: Row[]): { cells: number; count: number } {
  const counts = new Map<number, number>();
  for (const { cells } of rows) if (cells.length > 1) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [cells, count] = [...counts].reduce((best, next) => (next[1] > best[1] ? next : best), [1, 0]);
  return { cells, count };
}

function filled({ cells }: Row): number {
  return cells.filter((cell) => !isEmpty(cell)).length;
}

/** The delimiter that gives the most rows of one width. Blanks count only if they divide every row alike. */
function mostRegular(divisions: Division[]): Division {
  const scores = divisions.map(({ dialect: { delimiter }, rows }) => {
    const { count } = usualWidth(rows);
    if (delimiter === 'whitespace') return count === rows.length ? 0.5 : 0;
    return count || (delimiter === ',' ? 0.25 : 0);
  });
  return divisions[scores.indexOf(Math.max(...scores))];
}

/** With no name to go by, the header is the first row that is about as full as most, and is no comment. */
function byShape(divisions: Division[]): Division {
  const division = mostRegular(divisions);
  const { rows } = division;
  const usual = rows.map(filled).sort((a, b) => a - b)[rows.length >> 1];
  // Above two columns, one cell is a title if it comes first, and a name beside an unnamed index if not.
  const isHeader = (row: Row): boolean =>
    filled(row) >= Math.max(usual - 1, isEmpty(row.cells[0]) ? 1 : Math.min(usual, 2)) &&
    !(row.cells[0].startsWith('#') && row.cells.length !== usual);
  return { ...division, headerAt: Math.max(rows.findIndex(isHeader), 0) };
}

function chooseDivision(head: string, firstLine: number, request: TableRequest): Division {
  const { conventions, columns = [] } = request;
  if (conventions !== 'lenient') {
    return divide(head, firstLine, request.delimiter ?? (conventions === 'numpy' ? 'whitespace' : ','), request);
  }
  // Excel reads and writes a first line that names the delimiter.
  const hint = /^"?sep=([^"\n])"?[,;\t]*(?=\n)/i.exec(head);
  const text = head.slice(hint?.[0].length);
  const given = request.delimiter ?? hint?.[1];
  const firstText = /[^\n]*/.exec(text)?.[0] ?? '';
  const present = DELIMITERS.filter((delimiter) => firstText.includes(delimiter));
  if (given === undefined && present.length === 1) {
    const usual = divide(text, firstLine, present[0], request);
    if (usual.headerAt === 0 && usual.matches > 0 && usual.matches === columns.length) return usual;
  }
  const candidates = given === undefined ? [...DELIMITERS, 'whitespace'] : [given];
  const divisions = candidates.map((delimiter) => divide(text, firstLine, delimiter, request));
  const most = Math.max(...divisions.map(({ matches }) => matches));
  if (most === 0) return byShape(divisions);
  const matching = divisions.filter(({ matches }) => matches === most);
  // A title may hold the names between spaces, and a table of one column fits any delimiter.
  const widthOf = ({ dialect, rows, headerAt }: Division): number =>
    dialect.delimiter === 'whitespace' ? 0 : rows[headerAt].cells.length;
  return matching.reduce((best, next) => (widthOf(next) > widthOf(best) ? next : best));
}

/** R writes row numbers without a cell for them in the header. */
function hasRowNumbers(header: string[], sample: string[][]): boolean {
  const numbered = sample.every((cells, row) => cells.length === header.length + 1 && cells[0] === String(row + 1));
  const namesThem = /^(#|n|nr|no\.?|num(ber)?|row|obs|index|rank|(.*[\s_.])?id)$/i.test(header[0]);
  return numbered && !namesThem && sample.some((cells) => !isEmpty(cells[header.length]));
}

/** `head` is the file's first whole lines, from `firstLine` on. */
export function findLayout(head: string, firstLine: number, request: TableRequest): Layout {
  checkCharacters(request);
  const { conventions, header: given } = request;
  const { dialect, rows, headerAt } = chooseDivision(head, firstLine, request);
  if (rows.length === 0) {
    throw new TableError(
      request.skipRows ? 'has nothing after the skipped lines. Skip fewer.' : 'is empty. Add its rows.',
    );
  }
  const headerRow = hasHeaderRow(request) ? rows[headerAt] : undefined;
  const body = rows.slice(headerRow ? headerAt + 1 : 0);
  if (headerRow?.broken) throw openQuote(headerRow.line);
  if (body.length === 0) throw new TableError('has a header but no rows. Add its rows.');
  const sample = body.map(({ cells }) => cells);

  let header = Array.isArray(given) ? given : sample[0].map((_, place) => String(place + 1));
  if (headerRow) header = conventions === 'pandas' ? pandasNames(headerRow.cells) : headerRow.cells.map(tidyName);
  let labelCells = 0;
  if (conventions === 'pandas') labelCells = Math.max(sample[0].length - header.length, 0);
  else if (conventions === 'lenient' && headerRow && hasRowNumbers(header, sample)) labelCells = 1;
  const most = labelCells + header.length;
  const named = labelCells + header.findLastIndex((name) => name !== '') + 1;
  const width = { least: conventions === 'pandas' ? 0 : named, most, skipsLonger: request.skipsLongRows };
  const kept = width.skipsLonger ? sample.filter((cells) => cells.length <= most) : sample;
  return { dialect, header, headerLine: headerRow?.line, bodyLine: body[0].line, labelCells, width, sample: kept };
}
