import { byLabel } from '../frame/align';
import { AnyCell } from '../frame/any-cell';
import { asCell, boxed, cellConstant, computedColumn, dtypeOf, fixedColumn, mappingOf, seriesOf } from '../frame/build';
import { checkSignOfZero } from '../frame/dtypes';
import { isCleaned, rewritten } from '../frame/fill';
import { Frame } from '../frame/frame';
import { columnIndex } from '../frame/select';
import { axisOf } from '../frame/statistics';
import { inherited, isSingle, lacksNaN } from '../frame/storage';
import { type Cell, type Column, numbersOf, numeric, plainCell, valuesOf } from '../values/column';
import type { Context } from '../values/context';
import { byExample, byLookup, defined } from '../values/definition';
import { Builtin, type Call, type Entry, type Methods } from '../values/entry';
import { type Rows, rowsWhere } from '../values/rows';
import { Constant, known, PyObject, refuse, type Value } from '../values/value';
import { branchesOf } from './branches';

/** The most calls that one `apply` is followed through, value by value. */
const CALL_LIMIT = 12_000;
const BRANCH_ROWS = 400;

/** The row that `apply(…, axis=1)` hands to its function. */
class Row extends PyObject {
  readonly typeName = 'row';

  constructor(
    private readonly frame: Frame,
    private readonly cell: (column: Column) => Value,
  ) {
    super();
  }

  override item(key: Value): Value {
    const { columns } = this.frame;
    const place = key instanceof Constant && columns.every(({ label }) => typeof label === 'string') ? key.value : null;
    return this.cell(
      (typeof place === 'number' ? columns.at(place) : undefined) ?? columns[columnIndex(this.frame, key)],
    );
  }

  override attribute(name: string): Value | undefined {
    const column = /^(name|size|values|index)$/.test(name)
      ? undefined
      : this.frame.columns.find(({ label }) => label === name);
    return column && this.cell(column);
  }

  override iterate(): Value[] {
    return this.frame.columns.map(this.cell);
  }
}

function anyCell(column: Column, rows: Rows, decide?: AnyCell['decide']): Value {
  return ['int', 'float', 'bool'].includes(column.dtype)
    ? new AnyCell(new Frame('series', rows, [column]), decide)
    : refuse('this depends on the cell');
}

type Invoke = (argument: Value) => Promise<Value>;

/** Calls the function once for each distinct combination of the cells that it reads. */
async function eachValue(
  rows: Rows,
  invoke: Invoke,
  argument: (cell: (column: Column) => Value) => Value,
): Promise<{ cells: Cell[]; read: Column[]; isFloat: boolean }> {
  const read = new Map<Column, Cell[]>();
  const [results, cells] = [new Map<string, Constant>(), [] as Cell[]];
  const keyOf = (index: number) =>
    JSON.stringify([...read.values()].map((values) => [typeof values[index], String(values[index])]));
  for (let index = 0; index < rows.positions.length; index++) {
    let result = results.get(keyOf(index));
    if (!result) {
      if (results.size >= CALL_LIMIT) refuse('this function is applied to too many different values to follow');
      const value = known(
        await invoke(
          argument((column) => {
            const values = read.get(column) ?? valuesOf(column, rows);
            if (values[index] === null && lacksNaN(column)) refuse('a function of `pd.NA` or None is not understood');
            read.set(column, values);
            return cellConstant(values[index], column);
          }),
        ),
      );
      result = value instanceof Constant ? value : refuse('this function does not give a plain number or text');
      results.set(keyOf(index), result);
    }
    cells.push(asCell(result));
  }
  return { cells, read: [...read.keys()], isFloat: [...results.values()].some((result) => result.isFloat) };
}

async function applied(
  frame: Frame,
  invoke: Invoke,
  argument: (cell: (column: Column) => Value) => Value,
  context: Context,
): Promise<Column> {
  const { rows, columns } = frame;
  const label = columns.length === 1 ? columns[0].label : 0;
  const hasNumbers = columns.some(({ dtype }) => dtype === 'int' || dtype === 'float');
  if (hasNumbers) {
    const result = await context.purely(() => invoke(argument((column) => anyCell(column, rows))));
    if (result instanceof AnyCell) {
      const { only } = result.series;
      // `float` and `round` leave such a cell its type, so one real cell has to show theirs.
      const first = rowsWhere(rows, (row) => row === 0);
      const mayBeWhole =
        only.dtype !== 'object' && first.positions.length > 0 && numbersOf(only, rows).every(Number.isInteger);
      const probe = mayBeWhole ? await context.purely(() => eachValue(first, invoke, argument)) : undefined;
      return {
        ...only,
        label,
        dtype: probe ? dtypeOf(probe.cells, probe.isFloat) : only.dtype,
        storage: inherited(only),
      };
    }
  }
  const { cells, read, isFloat } = await context.purely(() => eachValue(rows, invoke, argument));
  if (cells.some((cell) => typeof cell === 'string' && /^-?0\.0$/.test(cell)))
    for (const column of read) checkSignOfZero(column, rows);
  // The result may be one of the columns with some cells mended, as when ages are filled in by class.
  const mended = read.find(
    (column) =>
      read.length === 1 ||
      valuesOf(column, rows).filter((cell, index) => cell === cells[index]).length > cells.length / 2,
  );
  const column = mended
    ? rewritten(mended, rows, cells, isFloat)
    : computedColumn(label, cells, rows, read, dtypeOf(cells, isFloat));
  const dtype = dtypeOf(cells, isFloat);
  const result: Column =
    dtype === 'bool' || (dtype === 'object' && column.dtype !== 'object')
      ? fixedColumn(label, cells, rows, read, dtype)
      : { label, dtype, expression: dtype === 'object' ? column.expression : numeric(column, rows) };
  if (mended?.dtype === 'object' && isCleaned(result)) return result;
  // Only the shape of the branches is wanted, which a fit then checks on all its rows.
  const stride = Math.ceil(rows.positions.length / BRANCH_ROWS);
  const sample = rowsWhere(rows, (row) => row % stride === 0);
  const run = (decide: AnyCell['decide']) => invoke(argument((own) => anyCell(own, sample, decide)));
  const branches = hasNumbers ? await branchesOf(run, sample, context) : undefined;
  if (branches) return defined(result, branches);
  // A function of categories is not called where they are missing.
  const skips =
    columns.length === 1 && columns[0].categories ? (cell: Cell) => (cell === null ? null : undefined) : undefined;
  return defined(result, byExample(read, [...read.map((own) => valuesOf(own, rows)), cells], skips));
}

function invoker(call: Call): Invoke {
  const extra = call.optional('args');
  const keywords = new Map([...call.restKeywords].map(([name, { value }]) => [name, value]));
  return (argument) =>
    call.context.invoke(call.value('func'), [argument, ...(extra ? call.context.items(extra) : [])], keywords);
}

/** A function that keeps the categories apart gives categories again. */
function recategorised(old: Column, fresh: Column, rows: Rows): Column {
  if (!old.categories) return fresh;
  const cells = valuesOf(fresh, rows);
  const images = new Map(valuesOf(old, rows).map((cell, row) => [cell, cells[row]]));
  if (images.has(null)) refuse('a function of categories with gaps is not understood');
  if (new Set(images.values()).size < images.size || cells.includes(null)) return fresh;
  const categories = old.categories.map(
    (level) => images.get(level) ?? refuse('a function of unused categories is not understood'),
  );
  return { ...boxed(fresh, rows), dtype: 'category', categories };
}

async function eachCell(call: Call, frame: Frame): Promise<Frame> {
  const columns: Column[] = [];
  for (const column of frame.columns)
    columns.push(
      recategorised(
        column,
        await applied(frame.with([column]), invoker(call), (cell) => cell(column), call.context),
        frame.rows,
      ),
    );
  return frame.with(columns);
}

async function eachColumn(call: Call, frame: Frame): Promise<Frame> {
  const results: Value[] = [];
  for (const column of frame.columns)
    results.push(known(await invoker(call)(new Frame('series', frame.rows, [column]))));
  if (results.every((result) => result instanceof Constant))
    return seriesOf(
      results.map(asCell),
      frame.columns.map(({ label }) => label),
    );
  const columns = results.map((result, index) => {
    if (!(result instanceof Frame && result.isFlat) || result.count !== frame.count)
      refuse('what this function gives is not understood');
    const [column] = byLabel(
      result.isArray ? result.with(result.columns, { ...result.rows, labels: frame.rows.labels }) : result,
      frame.rows,
    );
    return { ...column, label: frame.columns[index].label };
  });
  return frame.with(columns);
}

const MAP: Entry<Frame> = {
  parameters: 'func, *, arg',
  run(call, frame) {
    const given = mappingOf(call.optional('arg') ?? call.value('func'));
    if (!given) return eachCell(call, frame);
    const mapping = new Map([...given].map(([key, value]) => [plainCell(key), value]));
    const { only, rows } = frame;
    const cells = valuesOf(only, rows);
    const has = (list: Cell[], type: string) => list.some((cell) => typeof cell === type);
    const keys = [...given.keys()];
    // Whether True finds the key 1 depends on the types of both.
    const mixesTruths =
      (has(keys, 'number') && has(cells, 'boolean')) || (has(keys, 'boolean') && has(cells, 'number'));
    if (only.dtype === 'datetime' || isSingle(only) || mixesTruths)
      refuse(`these keys are not understood for the type of \`${only.label}\``);
    const lookUp = (cell: Cell) => asCell(mapping.get(plainCell(cell)) ?? new Constant(null));
    const mapped = cells.map(lookUp);
    const values = [...mapping.values()];
    const dtype = has(values.map(asCell), 'string')
      ? 'object'
      : dtypeOf(
          mapped,
          values.some(({ isFloat }) => isFloat),
        );
    const column = defined(fixedColumn(only.label, mapped, rows, [only], dtype), byLookup(only, keys, lookUp));
    const categories = only.categories?.map(lookUp).filter((cell) => cell !== null);
    const staysCategory = categories && new Set(categories).size === only.categories?.length;
    return frame.with([staysCategory ? { ...column, dtype: 'category', categories } : column]);
  },
};

const APPLY: Entry<Frame> = {
  parameters: 'func, axis, *, args, ?**keywords',
  async run(call, frame) {
    if (frame.isFlat) return eachCell(call, frame);
    if (axisOf(call) !== 1) return eachColumn(call, frame);
    const func = call.value('func');
    if (func instanceof Builtin && func.name === 'pandas.to_numeric') return eachColumn(call, frame);
    return new Frame('series', frame.rows, [
      await applied(frame, invoker(call), (cell) => new Row(frame, cell), call.context),
    ]);
  },
};

export const APPLYING: Methods<Frame> = {
  map: MAP,
  applymap: MAP,
  apply: APPLY,
  transform: {
    parameters: 'func',
    run: (call, frame) => (frame.isFlat ? eachCell(call, frame) : eachColumn(call, frame)),
  },
  pipe: {
    parameters: '?func, ?*values, ?**keywords',
    run(call, frame) {
      const keywords = new Map([...call.restKeywords].map(([name, { value }]) => [name, value]));
      return call.context.invoke(call.value('func'), [frame, ...call.rest.map(({ value }) => value)], keywords);
    },
  },
};
