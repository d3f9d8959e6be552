import {
  type Cell,
  CellValue,
  type Column,
  fixedLeaf,
  hasGaps,
  labelsOf,
  numbersOf,
  numeric,
  packCells,
  relabelled,
  valuesOf,
} from '../values/column';
import { checkSize, ordered, PyDict, PyList } from '../values/containers';
import type { Context } from '../values/context';
import { asScalar } from '../values/convert';
import { byRule, defined } from '../values/definition';
import { type Dtype, nodesOf } from '../values/expression';
import { allRows, type Rows, takeRows, unlabelled } from '../values/rows';
import { Constant, current, known, refuse, type Value } from '../values/value';
import { sideBySide } from './align';
import { Frame, Labels } from './frame';
import { holdsNA, inherited, isNoneOrNA, isNullable, lacksNaN, withoutNA } from './storage';

/** A computed column with more values than this is hardly an encoding, so the hover says that it does not move. */
const FEW_VALUES = 32;

export function asCell(value: Value): Cell {
  const scalar = asScalar(value);
  return Number.isNaN(scalar) ? null : scalar;
}

/** The type that pandas would infer. */
export function dtypeOf(cells: readonly Cell[], isFloat = false): Dtype {
  if (cells.length > 0 && cells.every((cell) => typeof cell === 'boolean')) return 'bool';
  if (cells.some((cell) => typeof cell === 'string' || typeof cell === 'boolean')) return 'object';
  return !isFloat && cells.every((cell) => Number.isInteger(cell)) ? 'int' : 'float';
}

/** An immutable column with these values, one for each of `rows`. */
export function fixedColumn(
  label: Column['label'],
  cells: readonly Cell[],
  rows: Rows,
  sources: readonly Column[],
  dtype = dtypeOf(cells),
): Column {
  return { label, dtype, expression: fixedLeaf(String(label), packCells(cells, dtype), rows, sources) };
}

/** An immutable column that `rule` makes of each cell. With `edges`, it is the same for all numbers between two of them. */
export function ruledColumn(
  column: Column,
  rows: Rows,
  rule: (cell: Cell) => Cell,
  { dtype, edges }: { dtype?: Dtype; edges?: readonly number[] } = {},
): Column {
  const cells = valuesOf(column, rows).map(rule);
  return defined(fixedColumn(column.label, cells, rows, [column], dtype), byRule([column], rule, edges));
}

/** The same for a column that is read as numbers, where a missing one is NaN. */
export function bandedColumn(
  column: Column,
  rows: Rows,
  edges: readonly number[] | undefined,
  rule: (value: number) => Cell,
  dtype?: Dtype,
): Column {
  const result = fixedColumn(column.label, Array.from(numbersOf(column, rows), rule), rows, [column], dtype);
  const numbers = { expression: numeric(column, rows), dtype: 'float' } as const;
  return defined(
    result,
    byRule([numbers], (cell) => rule(Number(cell ?? NaN)), edges),
  );
}

/** The column as `object`, in which truth values are no longer held as 1 and 0. */
export function boxed(column: Column, rows: Rows): Column {
  const { label, expression, dtype, vague } = column;
  if (dtype === 'datetime' || (dtype === 'object' && !isNullable(column.storage?.name))) return column;
  const storage = holdsNA(column, rows) ? { name: 'objects' } : undefined;
  if (dtype !== 'bool') return { label, expression, dtype: 'object', storage, vague };
  return { ...ruledColumn(column, rows, (cell) => cell, { dtype: 'object' }), storage };
}

/** As `fixedColumn`, for values that were worked out one by one, perhaps by a smooth function. */
export function computedColumn(...parts: Parameters<typeof fixedColumn>): Column {
  const [column, cells] = [fixedColumn(...parts), parts[1]];
  if (column.dtype === 'object' || new Set(cells).size <= FEW_VALUES) return column;
  return {
    ...column,
    expression: {
      kind: 'note',
      of: column.expression,
      remark: 'A column that the script computes value by value is taken to be immutable.',
    },
  };
}

export function constantColumn(label: Column['label'], value: Constant, rows: Rows): Column {
  const cell = asCell(value);
  const repeated = (own: Cell, dtype: Dtype) =>
    defined(
      fixedColumn(label, new Array<Cell>(rows.positions.length).fill(own), rows, [], dtype),
      byRule([], () => own),
    );
  if (isNoneOrNA(value)) return { ...repeated(null, 'object'), storage: { name: 'objects' } };
  if (cell === null || typeof cell === 'string') return repeated(cell, cell === null ? 'float' : 'object');
  return { label, dtype: dtypeOf([cell], value.isFloat), expression: { kind: 'constant', value: Number(cell) } };
}

/** Whether the attacker could move it. */
export function isMovable({ expression }: Column): boolean {
  return nodesOf(expression).some((node) => node.kind === 'leaf' && node.raw && node.cells instanceof Float64Array);
}

export function inlineRows(count: number): Rows {
  checkSize(count);
  return allRows({ count });
}

export function vectorOf(cells: readonly Cell[], dtype = dtypeOf(cells)): Frame {
  const rows = inlineRows(cells.length);
  return new Frame('vector', rows, [fixedColumn(0, cells, rows, [], dtype)]);
}

export function seriesOf(cells: readonly Cell[], labels: readonly Cell[], dtype = dtypeOf(cells)): Frame {
  const { rows, columns } = vectorOf(cells, dtype);
  return new Frame('series', relabelled(rows, labels), columns);
}

export function cellValues({ only: column, rows }: Frame): Constant[] {
  checkSize(rows.positions.length);
  if (column.dtype === 'datetime') refuse('single dates are not understood');
  if (lacksNaN(column) && hasGaps(column, rows)) refuse('`pd.NA` or None as a single value is not understood');
  return valuesOf(column, rows).map((cell, index) => new CellValue(cell, { column, rows, index }));
}

/** The values of a list, an Index, or a table of one column. */
export function cellsIn(value: Value, context: Context): Cell[] {
  const source = value instanceof Labels ? value.vector : known(value);
  return source instanceof Frame ? valuesOf(source.only, source.rows) : context.items(source).map(asCell);
}

function vectorFrom(items: Value[]): Frame {
  const first = items.at(0);
  const place = first instanceof CellValue ? first.place : undefined;
  const picks = items.flatMap((item) =>
    item instanceof CellValue && item.place.column === place?.column && item.place.rows === place.rows
      ? item.place.index
      : [],
  );
  if (place && picks.length === items.length) {
    const isWhole = picks.length === place.rows.positions.length && picks.every((pick, index) => pick === index);
    const { column, rows } = place;
    // A list has no type of its own, so it is inferred anew.
    const dtype = column.dtype === 'object' || column.dtype === 'category' ? dtypeOf(items.map(asCell)) : column.dtype;
    const expression = dtype === 'object' ? column.expression : numeric(column, rows);
    const { storage } = withoutNA({ ...column, storage: inherited(column) });
    return new Frame('vector', unlabelled(isWhole ? rows : takeRows(rows, picks)), [
      { label: column.label, expression, dtype, storage },
    ]);
  }
  const [cells, rows] = [items.map(asCell), inlineRows(items.length)];
  const dtype = dtypeOf(
    cells,
    items.some((item) => item instanceof Constant && item.isFloat),
  );
  if (items.length > 1 && first instanceof Constant && dtype !== 'object' && new Set(cells).size === 1)
    return new Frame('vector', rows, [constantColumn(0, first, rows)]);
  return new Frame('vector', rows, [computedColumn(0, cells, rows, [], dtype)]);
}

/** A table as it is, a list of values as a vector, or a list of rows as a matrix. */
export function asFrame(given: Value, context: Context): Frame {
  const value = known(given);
  if (value instanceof Frame) return value;
  if (value instanceof Labels) return value.vector;
  if (!(value instanceof PyList)) refuse('this is not a table or an array');
  const items = ordered(value).items.map(known);
  if (items.every((item) => item instanceof Constant)) return vectorFrom(items);
  const lines = items.map((item) =>
    item instanceof PyList ? item.items : refuse('this list is not understood as a table'),
  );
  if (lines.some((line) => line.length !== lines[0].length)) refuse('the rows of this table differ in length');
  checkSize(lines.length * lines[0].length);
  context.spend(lines.length * lines[0].length * 10);
  const { rows, columns } = sideBySide(lines[0].map((_, index) => vectorFrom(lines.map((line) => line[index]))));
  return new Frame('matrix', rows, columns);
}

export function cellConstant(cell: Cell, { dtype }: Column): Constant {
  return dtype === 'datetime'
    ? refuse('single dates are not understood')
    : new Constant(cell ?? NaN, undefined, dtype === 'float');
}

export function seriesDict({ only, rows }: Frame): PyDict {
  const labels = labelsOf(rows);
  return new PyDict(valuesOf(only, rows).map((cell, index) => [new Constant(labels[index]), cellConstant(cell, only)]));
}

/** A dict or a Series as a map between cells. */
export function mappingOf(value: Value): Map<Cell, Constant> | undefined {
  const source = current(value);
  const dict = source instanceof Frame && source.shape === 'series' ? seriesDict(source) : source;
  if (!(dict instanceof PyDict)) return undefined;
  return new Map(
    dict
      .pairs()
      .map(([key, item]) => [
        asCell(key),
        new Constant(asScalar(item), undefined, item instanceof Constant && item.isFloat),
      ]),
  );
}
