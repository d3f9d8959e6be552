// Reads the tables that data keys name, and says what keeps a column from being used.
import type { Problem, Sources } from '../spec/reading';
import { rowTooLarge } from '../spec/statistics';
import { faultIn, fileName } from '../table/fault';
import type { Table, TableColumn, TableFault, TableRequest } from '../table/table';
import { lineOf, type Location } from '../text/location';
import { misspelling } from './misspelling';
import { columnProblems, spellingFinder } from './outline';
import { keyAt, type Named, settingAt, valueAt } from './places';
import { configProblem, MOST_PROBLEMS, quoted, Refusal, refuseAny } from './refusal';
import { exposureAdvice, outOfRange, roleOf, ROLES } from './roles';
import type { ColumnSettings, DataKeys, TableKeys } from './schema';
import type { Checked } from './validate';

/** What a config asks of its tables. */
export interface Needs {
  data: Checked<DataKeys>;
  /** The columns of the features. */
  columns: Named[];
  /** A column's settings: the data config's over the project's. */
  settings: (name: string) => ColumnSettings;
}

export interface UsedTable {
  table: Table;
  /** Where its path is written. */
  location: Location;
  /** Every column that is needed, by the name that the config gives it. */
  columns: Map<string, TableColumn>;
}

export function columnOf({ columns }: UsedTable, name: string): TableColumn {
  const column = columns.get(name);
  if (!column) throw new Error(`The column ${name} was not read.`);
  return column;
}

/** Of a column whose role has been checked to hold numbers. */
export function numbersOf(used: UsedTable, name: string): Float64Array {
  const column = columnOf(used, name);
  if (column.kind !== 'numeric') throw new Error(`The column ${name} does not hold numbers.`);
  return column.values;
}

export function settingsFinder(
  data: DataKeys,
  defaults: Map<string, ColumnSettings>,
  columns: Named[],
): Needs['settings'] {
  const findColumn = spellingFinder(columns.map(({ name }) => name));
  const settings = new Map<string, ColumnSettings>();
  for (const layer of [defaults, data.columns ?? new Map<string, ColumnSettings>()]) {
    for (const [written, own] of layer) {
      const name = findColumn(written) ?? written;
      settings.set(name, { ...settings.get(name), ...own });
    }
  }
  return (name) => settings.get(name) ?? {};
}

/** The features' columns, then the target and those with another role. */
function usedColumns({ data, columns }: Needs): Named[] {
  const roles = (['target', ...ROLES] as const).flatMap((key) => {
    const name = data.keys[key];
    return name === undefined ? [] : { name, location: valueAt(data.node, [key]) };
  });
  return [...columns, ...roles];
}

export function dialectOf(keys: TableKeys): TableRequest {
  const { decimal, thousands, encoding, header, sheet, skipRows, missingValues } = keys;
  const delimiter = keys.delimiter === 'tab' || keys.delimiter === '\\t' ? '\t' : keys.delimiter;
  const units = keys.units === undefined ? undefined : [keys.units].flat().map((unit) => unit.trim());
  return {
    conventions: 'lenient',
    delimiter,
    decimal,
    thousands,
    units,
    encoding,
    header,
    sheet,
    skipRows,
    missingValues,
  };
}

export function tableProblem(uri: string, { message, line }: TableFault, location: Location): Problem {
  const related = line === undefined ? undefined : [{ place: lineOf(uri, line), message: 'The line in the table.' }];
  return { rule: 'data', message, location, related };
}

export async function readTable(
  key: 'path' | 'test',
  needs: Needs,
  sources: Sources,
  more: Pick<TableRequest, 'asText' | 'maxRows'> = {},
): Promise<UsedTable> {
  const { keys, node } = needs.data;
  const written = valueAt(node, [key]);
  const uri = sources.resolve(written.uri, keys[key] ?? keys.path);
  const columns = [...new Set(usedColumns(needs).map(({ name }) => name))];
  const result = await sources.table(uri, { ...dialectOf(keys), columns, ...more });
  if ('fault' in result) throw new Refusal([tableProblem(uri, result.fault, written)]);
  const { table } = result;
  const byName = new Map(table.columns.map((column) => [column.name, column]));
  return { table, location: settingAt(node, [key]) ?? written, columns: byName };
}

export async function readTables(needs: Needs, sources: Sources): Promise<{ train: UsedTable; test?: UsedTable }> {
  const train = await readChecked('path', needs, sources, []);
  if (needs.data.keys.test === undefined) return { train };
  const asText = train.table.columns.filter(({ kind }) => kind === 'text').map(({ name }) => name);
  return { train, test: await readChecked('test', needs, sources, asText, train) };
}

async function readChecked(key: 'path' | 'test', needs: Needs, sources: Sources, asText: string[], train?: UsedTable) {
  const { keys } = needs.data;
  const holdsLevels = (name: string) => needs.settings(name).type === 'categorical';
  let used = await readTable(key, needs, sources, asText.length > 0 ? { asText } : {});
  refuseAny(nameProblems(used.table, needs, !train));
  // Levels are read as numbers where they can be, so that 4 and 4.0 are one level.
  const mixed = used.table.columns.filter(({ name, fault }) => fault && holdsLevels(name)).map(({ name }) => name);
  if (mixed.length > 0) used = await readTable(key, needs, sources, { asText: [...asText, ...mixed] });

  const numberRole = (name: string): string | undefined => {
    const role = roleOf(name, keys);
    if (role) return `is the ${role}`;
    if (holdsLevels(name)) return undefined;
    if (needs.settings(name).type === 'numeric') return 'has the type numeric';
    return train?.columns.get(name)?.kind === 'numeric' ? 'is numeric in the training table' : undefined;
  };
  refuseAny(
    usedColumns(needs).flatMap(({ name, location }) => {
      const column = columnOf(used, name);
      const fault =
        column.fault ??
        strayText(used.table, column, numberRole(name)) ??
        (holdsLevels(name) ? undefined : hugeValue(used.table, column)) ??
        rangeFault(used, column, keys);
      return fault ? tableProblem(used.table.uri, fault, location) : [];
    }),
  );
  return used;
}

function nameProblems({ uri, header, columns }: Table, needs: Needs, training: boolean): Problem[] {
  const { keys, node } = needs.data;
  const find = spellingFinder(header);
  const read = new Set(columns.map(({ name }) => name));
  const settled = [...(training ? (keys.columns?.keys() ?? []) : [])].map((name) => ({
    name,
    location: keyAt(node, ['columns', name]),
  }));
  const twice = columnProblems(needs.columns, keys.target, (name) => find(name) ?? name);
  if (twice.length > 0) return twice;
  const names = header.filter((name) => name !== '');
  return [...usedColumns(needs).filter(({ name }) => !read.has(name)), ...settled.filter(({ name }) => !find(name))]
    .slice(0, MOST_PROBLEMS)
    .map(({ name, location }): Problem => {
      const [absent, advice] = [`${fileName(uri)} has no column ${quoted(name)}.`, exposureAdvice(name, keys)];
      const problem = advice
        ? configProblem(`${absent} ${advice}`, location)
        : misspelling(absent, { name, location }, names, 'columns');
      // The training table has this name, so it is the test table that must change.
      return training ? problem : { rule: 'data', message: problem.message, location };
    });
}

export function cellFault(table: Table, row: number, complaint: string): TableFault {
  return faultIn(table.uri, complaint, table.lines[row]);
}

function strayText(table: Table, column: TableColumn, role: string | undefined): TableFault | undefined {
  if (column.kind !== 'text' || role === undefined) return undefined;
  const level = Math.max(
    column.levels.findIndex((text) => Number.isNaN(Number(text))),
    0,
  );
  const found = `the column ${quoted(column.name)} ${role}, but holds ${quoted(column.levels.at(level) ?? '')}.`;
  const cure = 'Mend the cell, or list its text under "missingValues".';
  return cellFault(table, Math.max(column.codes.indexOf(level), 0), `${found} ${cure}`);
}

export function hugeValue(table: Table, column: TableColumn): TableFault | undefined {
  const row = column.kind === 'numeric' ? rowTooLarge(column.values) : undefined;
  if (column.kind !== 'numeric' || row === undefined) return undefined;
  const found = `column ${quoted(column.name)} holds ${column.values[row]}, which is too large to compute with.`;
  return cellFault(table, row, `${found} Correct it, or add it to missingValues.`);
}

function rangeFault(used: UsedTable, column: TableColumn, keys: DataKeys): TableFault | undefined {
  const found = outOfRange(column, keys, (name) => columnOf(used, name));
  return (
    found &&
    cellFault(used.table, found.row, `${found.complaint} Mend the cell, or list its value under "missingValues".`)
  );
}
