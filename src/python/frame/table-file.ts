import type { Table, TableColumn, TableRequest, TableResult } from '../../table/table';
import type { Location } from '../../text/location';
import { OpenFile } from '../stdlib/files';
import type { Column } from '../values/column';
import type { Context } from '../values/context';
import { asPath } from '../values/convert';
import { defined } from '../values/definition';
import type { Call } from '../values/entry';
import type { Cells, Leaf } from '../values/expression';
import { allRows, type Rows, takeCells } from '../values/rows';
import { refuse, Unknown } from '../values/value';
import { DataSize } from './growth';
import { isUrl, standInFor, TablesRead } from './stand-in';
import { isNullable, isStorage } from './storage';

/** A table that is read twice has the same leaves, so its copies can be combined. */
const leaves = new WeakMap<TableColumn, Leaf>();

function clause(message: string): string {
  return message.replace(/\.$/, '');
}

function leafOf(source: TableColumn, cells: () => Cells): Leaf {
  const leaf = leaves.get(source) ?? { kind: 'leaf', name: source.name, cells: cells(), raw: true, sources: [] };
  leaves.set(source, leaf);
  return leaf;
}

function storedColumn(source: TableColumn): Column {
  const { name, label = name, dtype: stored = '' } = source;
  if (source.kind === 'text') {
    const { codes, levels, values = levels, categories } = source;
    if (!stored.startsWith('datetime')) {
      const expression = leafOf(source, () => ({ codes, levels: values }));
      return { label, expression, dtype: categories ? 'category' : 'object', categories };
    }
    const times = Float64Array.from(levels, (level) => Date.parse(level));
    const leaf = leafOf(source, () => takeCells(times, codes));
    const dates: Column = { label, expression: { ...leaf, raw: false }, dtype: 'datetime' };
    return defined(dates, { kind: 'opaque', of: [{ ...dates, expression: leaf }] });
  }
  const { values, spelling } = source;
  const hasGaps = spelling !== 'decimal' && !isNullable(stored) && values.some(Number.isNaN);
  if (spelling === 'boolean' && hasGaps) {
    const codes = () => Int32Array.from(values, (value) => (Number.isNaN(value) ? -1 : value));
    return { label, expression: leafOf(source, () => ({ codes: codes(), levels: [false, true] })), dtype: 'object' };
  }
  const dtype = spelling === 'boolean' ? 'bool' : spelling === 'decimal' || hasGaps ? 'float' : 'int';
  return { label, expression: leafOf(source, () => values), dtype: stored === 'objects' ? 'object' : dtype };
}

/** With `ignoresFaults`, a cell that is not a number is missing. */
export function columnFrom(source: TableColumn, context: Context, ignoresFaults = false): Column {
  if (source.fault && !ignoresFaults) {
    const cause = context.unknown(clause(source.fault.message));
    return { label: source.name, dtype: 'float', expression: { kind: 'unknown', cause } };
  }
  const column = storedColumn(source);
  const { dtype: stored = 'object' } = source;
  if (column.dtype === 'int' && source.kind === 'numeric' && source.values.some((value) => Math.abs(value) >= 2 ** 63))
    return { ...column, vague: 'holds whole numbers past 64 bits' };
  if (/^(object|category|datetime64\[us\]|int64)$/.test(stored)) return column;
  // Narrow whole numbers with gaps come back as plain floats.
  if (/^u?int\d+$/.test(stored) && column.dtype === 'float') return column;
  if (stored === 'bool') return column.dtype === 'bool' ? column : { ...column, storage: { name: 'objects' } };
  if (stored === 'date' || stored === 'objects') return { ...column, storage: { name: stored } };
  return isStorage(stored)
    ? { ...column, storage: { name: stored } }
    : { ...column, vague: 'is of a type that is not understood' };
}

/** A file that a call names, which can be read in several ways. */
export class TableFile {
  private constructor(
    private readonly location: Location,
    private readonly context: Context,
    /** As the first request read it. */
    readonly table: Table,
  ) {}

  /** Reads the file that the argument `name` names. */
  static async open(call: Call, name: string, request: TableRequest): Promise<TableFile> {
    const { context } = call;
    const given = call.value(name);
    const path = given instanceof OpenFile ? given.take() : asPath(given);
    const location = call.argument(name)?.location ?? context.location;
    let result: TableResult | undefined;
    for (const uri of isUrl(path) ? [] : context.candidates(path)) {
      result = await context.sources.table(uri, request);
      if ('table' in result || !result.absent) break;
      result = undefined;
    }
    const table = tableOf(
      result ?? (await context.sources.table(await standInFor(path, location, context), request)),
      location,
    );
    const { paths } = context.singleton(TablesRead);
    if (!paths.has(table.uri)) paths.set(table.uri, path);
    context.singleton(DataSize).add(table);
    context.spend(20_000);
    return new TableFile(location, context, table);
  }

  newRows(): Rows {
    const { uri, sha256, lines, rowCount, columns } = this.table;
    const names = columns.map(({ name }) => name);
    return allRows({ count: rowCount, file: { uri, sha256, lines, columns: names, path: this.location } });
  }

  /** The same rows, under another request. */
  async reread(request: TableRequest): Promise<Table> {
    this.context.spend(20_000);
    const table = tableOf(await this.context.sources.table(this.table.uri, request), this.location);
    return table.sha256 === this.table.sha256 ? table : refuse('the data file is still being written');
  }
}

function tableOf(result: TableResult, location: Location): Table {
  return 'table' in result ? result.table : refuse(new Unknown(clause(result.fault.message), location));
}
