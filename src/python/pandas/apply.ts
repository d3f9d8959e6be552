import { type Cell, type Column, valuesOf } from '../values/column';
import { PyDict } from '../values/containers';
import type { Context } from '../values/context';
import { asScalar } from '../values/convert';
import { Builtin, type Call, type Entry, type Methods } from '../values/entry';
import type { Rows } from '../values/rows';
import { Constant, current, Immutable, known, PyObject, refuse, type Value } from '../values/value';
import { byLabel } from './align';
import { operate } from './arithmetic';
import { asCell, computedColumn, dtypeOf, fixedColumn, labelsOf, seriesOf } from './build';
import { converted } from './dtypes';
import { rewritten } from './fill';
import { Frame } from './frame';
import { columnIndex } from './select';
import { axisOf } from './statistics';

/** The most calls that one `apply` is followed through, value by value. */
const CALL_LIMIT = 12_000;

/** Stands for every cell of a column at once, so that arithmetic on it gives an expression that the attack can move. */
export class AnyCell extends Immutable {
  readonly typeName = 'cell';

  constructor(readonly series: Frame) {
    super();
  }

  override truth(): boolean {
    return refuse('this depends on the cell');
  }

  override operate(operator: string, other: Value, reflected: boolean, context: Context): Value {
    const operand =
      other instanceof AnyCell ? other.series : other instanceof Constant ? other : refuse('this depends on the cell');
    // Truth values add up in Python, but not in NumPy.
    const own =
      this.series.only.dtype === 'bool' && '+*'.includes(operator)
        ? this.series.map((column) => converted(column, this.series.rows, 'int'))
        : this.series;
    return new AnyCell(operate(operator, reflected ? operand : own, reflected ? own : operand, context));
  }

  override unary(operator: string, context: Context): Value {
    return operator === '-' ? this.operate('*', new Constant(-1), false, context) : refuse('this depends on the cell');
  }

  override attribute(name: string, context: Context): Value | undefined {
    const method = name === 'abs' || name === 'round' ? this.series.attribute(name, context) : undefined;
    const run = async ({ rest }: Call) =>
      asAnyCell(
        await context.invoke(
          method ?? this,
          rest.map(({ value }) => value),
        ),
      );
    return method && new Builtin(name, { parameters: '*values', run }, undefined);
  }
}

function asAnyCell(value: Value): AnyCell {
  return value instanceof Frame ? new AnyCell(value) : refuse('this depends on the cell');
}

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

function constantOf(cell: Cell, { dtype }: Column): Constant {
  return dtype === 'datetime'
    ? refuse('single dates are not understood')
    : new Constant(cell ?? NaN, undefined, dtype === 'float');
}

function anyCell(column: Column, rows: Rows): Value {
  return ['int', 'float', 'bool'].includes(column.dtype)
    ? new AnyCell(new Frame('series', rows, [column]))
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
            read.set(column, values);
            return constantOf(values[index], column);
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
  if (columns.some(({ dtype }) => dtype === 'int' || dtype === 'float')) {
    const result = await context.purely(() => invoke(argument((column) => anyCell(column, rows))));
    if (result instanceof AnyCell) return { ...result.series.only, label };
  }
  const { cells, read, isFloat } = await context.purely(() => eachValue(rows, invoke, argument));
  // The result may be one of the columns with some cells mended, as when ages are filled in by class.
  const mended = read.find(
    (column) =>
      read.length === 1 ||
      valuesOf(column, rows).filter((cell, index) => cell === cells[index]).length > cells.length / 2,
  );
  const column = mended
    ? rewritten(mended, rows, cells, isFloat)
    : computedColumn(label, cells, rows, read, dtypeOf(cells, isFloat));
  return { ...column, label };
}

function invoker(call: Call): Invoke {
  const extra = call.optional('args');
  const keywords = new Map([...call.restKeywords].map(([name, { value }]) => [name, value]));
  return (argument) =>
    call.context.invoke(call.value('func'), [argument, ...(extra ? call.context.items(extra) : [])], keywords);
}

async function eachCell(call: Call, frame: Frame): Promise<Frame> {
  const columns: Column[] = [];
  for (const column of frame.columns)
    columns.push(await applied(frame.with([column]), invoker(call), (cell) => cell(column), call.context));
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

/** A dict or a Series as a map between cells, in which true is 1. */
export function mappingOf(value: Value): Map<Cell, Constant> | undefined {
  const source = current(value);
  const dict = source instanceof Frame && source.shape === 'series' ? seriesDict(source) : source;
  if (!(dict instanceof PyDict)) return undefined;
  return new Map(
    dict
      .pairs()
      .map(([key, item]) => [
        plainCell(asCell(key)),
        new Constant(asScalar(item), undefined, item instanceof Constant && item.isFloat),
      ]),
  );
}

export function plainCell(cell: Cell): Cell {
  return typeof cell === 'boolean' ? Number(cell) : cell;
}

export function seriesDict({ only, rows }: Frame): PyDict {
  const labels = labelsOf(rows);
  return new PyDict(valuesOf(only, rows).map((cell, index) => [new Constant(labels[index]), constantOf(cell, only)]));
}

const MAP: Entry<Frame> = {
  parameters: 'func, *, arg',
  run(call, frame) {
    const mapping = mappingOf(call.optional('arg') ?? call.value('func'));
    if (!mapping) return eachCell(call, frame);
    const { only, rows } = frame;
    const lookUp = (cell: Cell) => asCell(mapping.get(plainCell(cell)) ?? new Constant(null));
    const cells = valuesOf(only, rows).map(lookUp);
    const column = fixedColumn(
      only.label,
      cells,
      rows,
      [only],
      dtypeOf(
        cells,
        [...mapping.values()].some(({ isFloat }) => isFloat),
      ),
    );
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
