// A sheet is spelt out as delimited text, so that its header, missing values and flaws are found as a text file's are.
import type { Compute } from '../parallel/compute';
import { listed } from '../protocol/format';
import { type ByteSource, Pass, sourceOf } from './bytes';
import { DelimitedFile } from './delimited';
import { quoted, TableError } from './fault';
import { HEAD_ROWS } from './layout';
import { foldName } from './names';
import { decimalOf } from './number';
import { spell } from './parquet-column';
import type { Table, TableColumn, TableRequest } from './table';
import { checkUnpackedSize, type Sheet, type SheetCell, sheetsOf } from './workbook-sheets';

/** The first that holds the most of the columns; with none to go by, the fullest. */
function likeliestSheet(sheets: Sheet[], { columns, header = true }: TableRequest): Sheet | undefined {
  const wanted = new Set(header === true ? columns?.map(foldName) : []);
  const held = (row: SheetCell[]) =>
    new Set(row.map((cell) => foldName(spell(cell))).filter((name) => wanted.has(name)));
  const scores = sheets.map(({ rows }) =>
    wanted.size > 0
      ? Math.max(0, ...rows.slice(0, HEAD_ROWS).map((row) => held(row).size))
      : rows.reduce((count, row) => count + row.filter((cell) => cell !== null).length, 0),
  );
  return sheets.at(scores.indexOf(Math.max(...scores)));
}

function chooseSheet(sheets: Sheet[], request: TableRequest): Sheet {
  const { sheet: wanted, conventions } = request;
  const fold = conventions === 'lenient' ? foldName : String;
  let sheet;
  if (typeof wanted === 'string') sheet = sheets.find(({ name }) => fold(name) === fold(wanted));
  else sheet = wanted === undefined ? likeliestSheet(sheets, request) : sheets.at(wanted);
  if (sheet) return sheet;
  const names = listed(sheets.map(({ name }) => quoted(name)));
  throw new TableError(`has no sheet ${quoted(String(wanted ?? ''))}. Name one that it has: ${names}.`);
}

/** Each row takes one line, whose number is then the row's. This stands for a line break within a cell meanwhile. */
const BREAK = '\u2028';

function textOf({ rows }: Sheet, request: TableRequest): Buffer {
  const [{ conventions }, decimal] = [request, decimalOf(request) ?? '.'];
  const field = (cell: SheetCell): string => {
    if (typeof cell === 'number') return decimal === '.' ? String(cell) : `"${String(cell).replace('.', decimal)}"`;
    if (typeof cell === 'boolean') return cell ? 'True' : 'False';
    const text = spell(cell ?? '').replace(/\r?\n|\r/g, conventions === 'pandas' ? BREAK : ' ');
    return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return Buffer.from(rows.map((row) => `${row.map(field).join()}\n`).join(''));
}

/** pandas takes each cell's type from the sheet. Where text does not show that type, the column says so. */
function asPandasTypes(
  column: TableColumn,
  cells: SheetCell[],
  { asText = [], missingValues = [] }: TableRequest,
): TableColumn {
  const isText = asText.includes(column.name);
  if (column.kind === 'numeric') {
    const hasGaps = column.values.some(Number.isNaN);
    const isTruthMissing = column.spelling === 'boolean' && missingValues.some((value) => value === 0 || value === 1);
    if (isTruthMissing || (hasGaps && cells.every(Number.isInteger)))
      return {
        ...column,
        fault: {
          message: `what \`na_values\` does to the column ${quoted(column.name)} depends on the version of pandas.`,
        },
      };
    return hasGaps ? { ...column, spelling: 'decimal' } : column;
  }
  const present = cells.filter((_, row) => column.codes[row] >= 0);
  if (cells.some((cell) => cell instanceof Date)) {
    // A time of day comes as a date in 1899.
    const areDates = !isText && present.every((cell) => cell instanceof Date && cell.getUTCFullYear() > 1904);
    return { ...column, dtype: areDates ? 'datetime64[us]' : 'mixed' };
  }
  const levels = column.levels.map((level) => level.replaceAll(BREAK, '\n'));
  if (isText || present.every((cell) => typeof cell === 'string')) return { ...column, levels };
  const values: (string | number)[] = [...levels];
  cells.forEach(
    (cell, row) => typeof cell === 'number' && column.codes[row] >= 0 && (values[column.codes[row]] = cell),
  );
  const isClear = cells.every((cell, row) => column.codes[row] < 0 || values[column.codes[row]] === cell);
  return { ...column, levels, ...(isClear ? { values } : { dtype: 'mixed' }) };
}

function withPandasTypes(table: Table, { rows }: Sheet, request: TableRequest): Table {
  const top = rows[table.lines[0] - 2] as SheetCell[] | undefined;
  const typed = (column: TableColumn, place: number): TableColumn => {
    const cells = Array.from(table.lines, (line) => rows[line - 1][place]);
    const title = request.header === true ? top?.[place] : undefined;
    return {
      ...asPandasTypes(column, cells, request),
      label: typeof title === 'number' && String(title) === column.name ? title : column.name.replaceAll(BREAK, '\n'),
    };
  };
  const offset = table.index?.length ?? 0;
  return {
    ...table,
    index: table.index?.map(typed),
    columns: table.columns.map((column) => typed(column, offset + table.header.indexOf(column.name))),
  };
}

export async function readWorkbook(
  uri: string,
  source: ByteSource,
  request: TableRequest,
  compute: Compute,
): Promise<Table> {
  checkUnpackedSize(source.size);
  const archive = new Uint8Array(source.size);
  await source.read(archive, 0);
  const sheets = await sheetsOf(archive);
  await compute.checkpoint();
  const sheet = chooseSheet(sheets, request);
  const isPandas = request.conventions === 'pandas';
  if (isPandas && sheet.rows.some((row) => row.length === 1 && row[0] === null))
    throw new TableError('has empty rows in a sheet of one column. Delete them.');
  const asCsv = { ...request, delimiter: ',', encoding: undefined };
  const table = await new DelimitedFile(uri, sourceOf(textOf(sheet, request)), asCsv, compute).read();
  return {
    ...(isPandas ? withPandasTypes(table, sheet, request) : table),
    sha256: await new Pass(sourceOf(archive)).sha256(() => compute.checkpoint()),
    ...(sheets.length > 1 && { sheet: sheet.name }),
  };
}
