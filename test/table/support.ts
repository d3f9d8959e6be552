import { serialCompute } from '../../src/parallel/compute';
import { sourceOf } from '../../src/table/bytes';
import { readTable } from '../../src/table/read';
import type { Table, TableColumn, TableRequest } from '../../src/table/table';

type Content = string | Uint8Array;

export function read(content: Content, request: Partial<TableRequest> = {}, name = 't.csv') {
  const source = sourceOf(Buffer.from(content));
  return readTable(`file:///${name}`, source, { conventions: 'lenient', ...request }, serialCompute());
}

export function cellsOf(column: TableColumn) {
  if (column.kind === 'text') return Array.from(column.codes, (code) => column.levels[code] ?? null);
  return Array.from(column.values, (value) => (Number.isNaN(value) ? null : value));
}

/** Each column's cells, with null where missing, or else its fault. */
export function contentOf(table: Table) {
  return Object.fromEntries(table.columns.map((column) => [column.name, column.fault?.message ?? cellsOf(column)]));
}

export async function tableOf(...parameters: Parameters<typeof read>) {
  const result = await read(...parameters);
  if ('fault' in result) throw new Error(result.fault.message);
  return result.table;
}

export async function columnsOf(...parameters: Parameters<typeof read>) {
  return contentOf(await tableOf(...parameters));
}

/** The fault of the table, or of its first column that has one. */
export async function faultOf(...parameters: Parameters<typeof read>) {
  const result = await read(...parameters);
  return ('fault' in result ? result.fault : result.table.columns.find(({ fault }) => fault)?.fault)?.message;
}
