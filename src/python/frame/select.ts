import { placeIn } from '../stdlib/lists';
import { type Cell, type Column, labelsOf, valuesOf } from '../values/column';
import { PyList, Slice } from '../values/containers';
import type { Context } from '../values/context';
import { defined } from '../values/definition';
import { keepRows, type Rows, sameRows, sequence, takeRows, unlabelled } from '../values/rows';
import { reprOf } from '../values/text';
import { Constant, isNone, known, NONE, type Origin, PyObject, refuse, type Value } from '../values/value';
import { byLabel, byPosition } from './align';
import { asCell, asFrame, cellsIn, cellValues, seriesOf, vectorOf } from './build';
import { Frame, Labels } from './frame';
import { checkHeight, checkWidth } from './growth';
import { where } from './masking';

export type By = 'label' | 'position';

/** What a key picks along one axis. */
export interface Picks {
  places: number[];
  /** The key is one label or position, so the axis goes. */
  isSingle?: boolean;
  /** The same rows would be picked in any order. */
  byContent?: boolean;
  /** For each place, the literal that named it. */
  origins?: (Origin | undefined)[];
  /** The mask that picked them. */
  mask?: Column;
}

export function wholeSlice(): Slice {
  return new Slice(NONE, NONE, NONE);
}

export function selectedAt(column: Column, origin: Origin, literal: boolean, byDrop?: boolean): Column {
  const { expression } = column;
  const selected = { label: String(column.label), origin, literal, ...(byDrop ? { byDrop } : {}) };
  const earlier = expression.kind === 'note' && expression.selected?.label === selected.label ? expression : undefined;
  // A slice of what a list has named is still best shown on the name.
  if (earlier?.selected?.literal && !literal) return column;
  return { ...column, expression: earlier ? { ...earlier, selected } : { kind: 'note', of: expression, selected } };
}

export function columnIndex({ columns }: Frame, key: Value): number {
  const label = asCell(key);
  const index = columns.findIndex((column) => column.label === label);
  if (index < 0) refuse(`the table has no column ${reprOf(key)}`, 'KeyError');
  return index === columns.findLastIndex((column) => column.label === label)
    ? index
    : refuse(`the table has two columns ${reprOf(key)}`);
}

function truePlaces(cells: readonly Cell[]): number[] {
  const places: number[] = [];
  cells.forEach((cell, index) => cell === true && places.push(index));
  return places;
}

interface Axis {
  holds: 'column' | 'row';
  length: number;
  labels: () => Cell[];
  /** Refuses too many picks. */
  check: (count: number) => void;
}

function picksAmong({ holds, length, labels, check }: Axis, given: Value, by: By, context: Context): Picks {
  const key = known(given);
  if (key instanceof Slice) {
    if (key.isWhole) return { places: [...sequence(length)], byContent: true };
    if (by === 'position') return { places: key.indices(length) };
    const all = labels();
    const isRising = all.every(
      (label, index) => typeof label === 'number' && (index === 0 || label > Number(all[index - 1])),
    );
    const bound = (value: Value, after: number) => {
      if (isNone(value)) return NONE;
      const label = asCell(value);
      if (isRising && typeof label === 'number')
        return new Constant(all.filter((other) => (after ? Number(other) <= label : Number(other) < label)).length);
      const place = all.indexOf(label);
      return place >= 0 && place === all.lastIndexOf(label)
        ? new Constant(place + after)
        : refuse(`there is no one label ${reprOf(value)}`);
    };
    if (!isNone(key.step)) refuse('a slice of labels with a step is not understood');
    return { places: new Slice(bound(key.start, 0), bound(key.stop, 1), NONE).indices(length) };
  }
  const disorder = (key instanceof Labels ? key.vector : key instanceof Frame ? key : undefined)?.rows.disorder;
  if (disorder && holds === 'row') refuse(disorder);
  const isSingle = key instanceof Constant;
  const cells = isSingle ? [asCell(key)] : cellsIn(key, context);
  check(cells.length);
  if (!isSingle && cells.length > 0 && cells.every((cell) => typeof cell === 'boolean')) {
    return cells.length === length
      ? { places: truePlaces(cells) }
      : refuse('this mask has another length than the table', 'IndexError');
  }
  const items = isSingle ? [key] : key instanceof PyList ? key.items : [];
  const origins = items.map((item) => (item instanceof Constant ? item.origin : undefined));
  if (by === 'position') return { isSingle, places: cells.map((cell) => placeIn(length, new Constant(cell))), origins };
  const holders = new Map<Cell, number[]>();
  labels().forEach((label, place) => holders.get(label)?.push(place) ?? holders.set(label, [place]));
  const found = cells.map(
    (cell) => holders.get(cell) ?? refuse(`the table has no ${holds} ${reprOf(new Constant(cell))}`, 'KeyError'),
  );
  check(found.reduce((count, places) => count + places.length, 0));
  return {
    isSingle: isSingle && found[0].length === 1,
    places: found.flat(),
    origins: found.flatMap((places, index) => places.map(() => origins.at(index))),
  };
}

export function columnPicks({ columns }: Frame, key: Value, by: By, context: Context): Picks {
  const labels = columns.map(({ label }) => label);
  const isMisaligned =
    key instanceof Frame &&
    key.shape === 'series' &&
    key.only.dtype === 'bool' &&
    String(labelsOf(key.rows)) !== String(labels);
  const check = (count: number) => checkWidth([labels.length], count, context);
  return isMisaligned
    ? refuse('this mask is not labelled by the columns')
    : picksAmong({ holds: 'column', length: labels.length, labels: () => labels, check }, key, by, context);
}

export function isMask(key: Value): key is Frame {
  return key instanceof Frame && key.isFlat && key.only.dtype === 'bool';
}

export function rowPicks(frame: Frame, key: Value, by: By, context: Context): Picks {
  const { rows } = frame;
  if (key instanceof Frame && !key.isFlat) refuse('a key of two dimensions is not understood');
  const check = (count: number) => checkHeight([frame.count], count, frame.columns.length, context);
  if (!isMask(key))
    return picksAmong({ holds: 'row', length: frame.count, labels: () => labelsOf(rows), check }, key, by, context);
  const [mask] = key.isArray || frame.isArray ? byPosition(key, rows) : byLabel(key, rows);
  if (mask.dtype !== 'bool' || (mask.storage && key.count < frame.count))
    refuse('this mask lacks some rows of the table', 'IndexingError');
  return { places: truePlaces(valuesOf(mask, rows)), byContent: true, mask };
}

export function pickedRows(frame: Frame, { places, byContent }: Picks): Rows {
  if (byContent && places.length === frame.count) return frame.rows;
  const rows = (byContent ? keepRows : takeRows)(frame.rows, places);
  return frame.isArray ? unlabelled(rows) : rows;
}

function pickedColumns(frame: Frame, { places, origins }: Picks, context: Context): Column[] {
  return places.map((place, index) => {
    const origin = origins?.[index];
    return selectedAt(frame.columns[place], origin ?? { location: context.location }, origin !== undefined);
  });
}

export function selectColumns(frame: Frame, key: Value, context: Context, by: By): Column[] {
  return pickedColumns(frame, columnPicks(frame, key, by, context), context);
}

/** `frame[rowKey, columnKey]`. */
export function selectCells(frame: Frame, rowKey: Value, columnKey: Value, by: By, context: Context): Value {
  const down = rowKey instanceof Slice && rowKey.isWhole ? undefined : rowPicks(frame, rowKey, by, context);
  const across = frame.isFlat ? { places: [0], isSingle: true } : columnPicks(frame, columnKey, by, context);
  const keepsAll = frame.isFlat || (columnKey instanceof Slice && columnKey.isWhole);
  const [rows, columns] = [
    down ? pickedRows(frame, down) : frame.rows,
    keepsAll ? frame.columns : pickedColumns(frame, across, context),
  ];
  const isFancy = (key: Value) => !(key instanceof Slice || key instanceof Constant);
  if (frame.shape === 'matrix' && isFancy(rowKey) && isFancy(columnKey))
    refuse('two lists as a key are not understood');
  if (down?.isSingle) {
    const values = columns.flatMap((column) => cellValues(new Frame('vector', rows, [column])));
    if (across.isSingle) return values[0];
    if (frame.isArray) return Object.assign(vectorOf(values.map(asCell)), { rowOf: frame });
    return seriesOf(
      values.map(asCell),
      columns.map(({ label }) => label),
    );
  }
  // Rows that are looked up by a column of the file depend on it.
  const keys = rowKey instanceof Frame && !down?.mask && rowKey.rows.base.file ? rowKey.columns : undefined;
  const found = keys ? columns.map((column) => defined(column, { kind: 'opaque', of: keys })) : columns;
  const result = new Frame(across.isSingle ? (frame.isArray ? 'vector' : 'series') : frame.shape, rows, found);
  if (frame.shape === 'frame' && across.isSingle && rows === frame.rows)
    result.parent = { frame, column: frame.columns[across.places[0]] };
  if (!frame.isArray) return isFancy(rowKey) ? result : frame.holding(result);
  return !isFancy(rowKey) && !isFancy(columnKey) ? frame.sharedWith(result) : result;
}

/** The keys for rows and columns, and whether they are labels, that `frame[key]` means. */
export function plainKeys(frame: Frame, key: Value): [Value, Value, By] {
  if (frame.isArray) return [...pairOf(key), 'position'];
  if (key instanceof Slice) return [key, wholeSlice(), 'position'];
  const isRowMask =
    isMask(key) ||
    (key instanceof PyList &&
      key.items.length > 0 &&
      key.items.every((item) => item instanceof Constant && typeof item.value === 'boolean'));
  return frame.isFlat || isRowMask ? [key, wholeSlice(), 'label'] : [wholeSlice(), key, 'label'];
}

export function pairOf(key: Value): [Value, Value] {
  if (!(key instanceof PyList) || key.typeName !== 'tuple') return [key, wholeSlice()];
  return key.items.length === 1 || key.items.length === 2
    ? [key.items[0], key.items.at(1) ?? wholeSlice()]
    : refuse('this key is not understood');
}

export async function resolved(key: Value, frame: Frame, context: Context): Promise<Value> {
  return key instanceof PyObject && key.typeName === 'function' ? context.invoke(key, [frame]) : key;
}

export async function getItem(frame: Frame, given: Value, context: Context): Promise<Value> {
  const [rowKey, columnKey, by] = plainKeys(frame, await resolved(given, frame, context));
  if (given instanceof Frame && !given.isFlat && frame.shape === 'frame') {
    if (given.columns.some(({ dtype }) => dtype !== 'bool') || !sameRows(given.rows, frame.rows))
      refuse('this table as a mask is not understood');
    return where(given, frame, new Constant(NaN), context, 'yes');
  }
  const result = selectCells(frame, rowKey, columnKey, by, context);
  if (!frame.isFlat || !(columnKey instanceof Constant)) return result;
  const vector = isNone(columnKey) ? asFrame(result, context) : refuse('this array has one dimension', 'IndexError');
  return vector.sharedWith(new Frame('matrix', vector.rows, vector.columns));
}

/** A column as the Series that stays tied to its table. */
export function columnOf(frame: Frame, column: Column, shown = column): Frame {
  const series = new Frame('series', frame.rows, [shown]);
  series.parent = { frame, column };
  return frame.holding(series);
}
