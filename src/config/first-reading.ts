// Reads a table that has no config yet, and finds the settings that it needs.
import type { Sources } from '../spec/reading';
import { Form, formOf, syntaxOf } from '../table/number';
import type { Table, TableColumn, TableFault, TableRequest } from '../table/table';
import { labelKind } from './labels';
import { filledCount } from './survey';

export type TableSettings = Pick<TableRequest, 'encoding' | 'thousands' | 'units'> & { header?: false };

export interface FirstReading {
  table: Table;
  settings: TableSettings;
}

/** A `target` that the first row names shows that row to be a header. */
export async function readUnknownTable(
  uri: string,
  { target, encoding }: { target?: string; encoding?: string },
  sources: Sources,
): Promise<FirstReading | { fault: TableFault }> {
  const read = async (settings: TableSettings) => {
    const result = await sources.table(uri, { conventions: 'lenient', ...settings });
    return 'fault' in result ? result : { table: result.table, settings };
  };
  let reading = await read({ encoding });
  if ('fault' in reading) return reading;
  const namesTarget = reading.table.header.some((name) => name === target && !/^\d+$/.test(name));
  if (!namesTarget && startsWithData(reading.table)) {
    const bare = await read({ encoding, header: false });
    if ('table' in bare) reading = bare;
  }
  const dress = dressSettings(reading.table);
  const undressed = dress && (await read({ ...reading.settings, ...dress }));
  return undressed && 'table' in undressed && readsMore(undressed.table, reading.table) ? undressed : reading;
}

/** Either decimal mark is allowed. */
const ANY_NUMBER = syntaxOf({ conventions: 'lenient' }, ';');

/** Whether what was taken for the header is like the rows below it. */
function startsWithData({ columns }: Table): boolean {
  const filled = columns.filter(({ name }) => formOf(name, ANY_NUMBER) !== Form.Missing);
  const tops = filled.filter((column) => column.kind === 'numeric' && !isLevel(column)).map(({ name }) => name);
  if (tops.some((top) => formOf(top, ANY_NUMBER) === Form.Text)) return false;
  const text = filled.filter(({ kind }) => kind === 'text');
  if (tops.length > 0 && filled.length < columns.length) return true;
  if (text.length > 0 && text.every(isLevel)) return true;
  // A rising run of whole numbers, such as years, may well be names.
  return !tops.map(Number).every((top, k, all) => Number.isInteger(top) && (k === 0 || top > all[k - 1]));
}

/** Whether a column's name is also one of its values. */
function isLevel(column: TableColumn): boolean {
  if (column.kind === 'text') return column.levels.includes(column.name);
  return column.spelling === 'boolean' && /^(true|false|yes|no)$/i.test(column.name);
}

/** Letters are left to the user, since the k of 5k is no unit. */
function dressSettings({ columns }: Table): TableSettings | undefined {
  const dresses = columns
    .flatMap((column) => (column.fault?.dress && !labelKind(column, filledCount(column)) ? column.fault.dress : []))
    .filter(({ unit }) => unit === undefined || /[%\p{Sc}]$/u.test(unit));
  if (dresses.length === 0) return undefined;
  const units = [...new Set(dresses.flatMap(({ unit }) => unit ?? []))];
  return { thousands: dresses.find(({ thousands }) => thousands)?.thousands, ...(units.length > 0 && { units }) };
}

/** Whether some column has lost its fault, and every other is read as it was. */
function readsMore({ columns }: Table, { columns: before }: Table): boolean {
  const isSame = (a: TableColumn, b: TableColumn) =>
    !a.fault &&
    a.kind === b.kind &&
    (a.kind !== 'numeric' || b.kind !== 'numeric' || a.values.every((value, row) => Object.is(value, b.values[row])));
  return (
    columns.some(({ fault }, place) => !fault && before[place].fault) &&
    columns.every((column, place) => before[place].fault ?? isSame(column, before[place]))
  );
}
