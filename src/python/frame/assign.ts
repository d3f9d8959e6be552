import { type Cell, type Column, indexedBy, relabelled, valuesOf } from '../values/column';
import { ordered, PyList, Slice } from '../values/containers';
import type { Context } from '../values/context';
import { defined } from '../values/definition';
import { type Expression, nodesOf, replacingLeaves } from '../values/expression';
import { keepRows, type Rows, sameRows } from '../values/rows';
import { Constant, known, refuse, type Value } from '../values/value';
import { byLabel, byPosition, sameLabels } from './align';
import { broadcast, orUnknown } from './arithmetic';
import { asCell, asFrame, boxed, cellsIn, constantColumn } from './build';
import { converted, keepingType } from './dtypes';
import { chosen } from './fill';
import { Frame, Labels } from './frame';
import { type By, columnPicks, plainKeys, rowPicks } from './select';
import { holdsNA, inherited, isNullable, isSingle } from './storage';

export function asLabel(cell: Cell): Column['label'] {
  return typeof cell === 'string' || typeof cell === 'number' ? cell : refuse('this label is not understood');
}

/** The column under this label, which also names it in reports if it was computed without a name. */
function named(column: Column, label: Column['label']): Column {
  const isNameless = (node: Expression) => node.kind === 'leaf' && !node.raw && node.name === '0';
  if (!nodesOf(column.expression).some(isNameless)) return { ...column, label };
  const rename = replacingLeaves((leaf) => (isNameless(leaf) ? { ...leaf, name: String(label) } : leaf));
  return { ...column, label, expression: rename(column.expression) };
}

/** A value as columns with these labels on these rows. One that is not understood gives unknown columns. */
export function asColumns(
  given: Value,
  labels: Column['label'][],
  rows: Rows,
  context: Context,
  by: By = 'label',
): Column[] {
  let placed: Column[] | undefined;
  return labels.map((label, index) =>
    orUnknown({ label }, context, () => {
      const value = known(given);
      if (value instanceof Constant) return constantColumn(label, value, rows);
      const frame = asFrame(value, context);
      if (frame.columns.length !== labels.length)
        refuse(`this gives ${frame.columns.length} columns for ${labels.length}`);
      placed ??= frame.isArray || by === 'position' ? byPosition(frame, rows) : byLabel(frame, rows);
      return named(placed[index], label);
    }),
  );
}

/** `frame[labels] = value`, on a copy. */
export function withColumns(frame: Frame, labels: Column['label'][], value: Value, context: Context): Frame {
  let { rows, columns } = frame;
  const isEmpty = columns.length === 0 && frame.count === 0;
  if (isEmpty) rows = asFrame(value, context).rows;
  else if (
    !rows.base.file &&
    value instanceof Frame &&
    value.rows.base.file &&
    (value.isArray ? value.count === frame.count : sameLabels(rows, value.rows))
  ) {
    // A table that was begun in the script takes on the rows of the file.
    rows = { ...rows, base: value.rows.base, positions: value.rows.positions, disorder: value.rows.disorder };
    columns = byPosition(frame, rows);
  }
  for (const column of asColumns(value, labels, rows, context)) {
    const exists = columns.some(({ label }) => label === column.label);
    columns = exists ? columns.map((old) => (old.label === column.label ? column : old)) : [...columns, column];
  }
  return frame.with(columns, rows);
}

/** What a column becomes when `fresh` is written over it. An array casts what it is given to its own type. */
function storedIn({ isArray, columns, rows }: Frame, old: Column, fresh: Column): Column {
  const isCast = isArray && columns.every(({ dtype }) => dtype === old.dtype) && /int|float|bool/.test(old.dtype);
  if (!isCast) return keepingType(old, fresh, rows);
  const name = old.dtype === 'float' && !isSingle(old) ? old.dtype : (old.storage?.name ?? old.dtype);
  return { ...converted(fresh, rows, name), storage: old.storage };
}

export function setItem(frame: Frame, given: Value, value: Value, context: Context): void {
  const key = known(given);
  if (key instanceof Frame && !key.isFlat) {
    const { rows, sides } = broadcast([frame, key, value], context);
    const masks = sides[1].map((mask) =>
      mask.dtype === 'bool' && !holdsNA(mask, rows)
        ? valuesOf(mask, rows).map(Boolean)
        : refuse('this key is not understood'),
    );
    if (!(value instanceof Constant) || !sameRows(rows, frame.rows)) refuse('this assignment is not understood');
    frame.become(
      frame.with(
        sides[0].map((column, index) =>
          defined(storedIn(frame, column, chosen(masks[index], sides[2][index], column, rows, [])), {
            kind: 'choice',
            of: [sides[1][index], sides[2][index], column],
          }),
        ),
      ),
      context,
    );
    return;
  }
  const [rowKey, columnKey, by] = plainKeys(frame, key);
  if (frame.shape !== 'frame' || columnKey instanceof Slice) {
    setCells(frame, rowKey, columnKey, by, value, context);
    return;
  }
  const labels = (key instanceof Constant ? [asCell(key)] : cellsIn(ordered(key), context)).map(asLabel);
  if (key instanceof PyList && key.typeName === 'tuple') refuse('a tuple as a label is not understood');
  frame.become(withColumns(frame, labels, value, context), context, false);
}

/** `frame.loc[rowKey, columnKey] = value` and its kin. */
export function setCells(frame: Frame, rowKey: Value, columnKey: Value, by: By, value: Value, context: Context): void {
  const { rows } = frame;
  const isNew =
    frame.shape === 'frame' &&
    by === 'label' &&
    columnKey instanceof Constant &&
    !frame.columns.some(({ label }) => label === columnKey.value);
  const columns = isNew
    ? [...frame.columns, constantColumn(asLabel(columnKey.value), new Constant(NaN), rows)]
    : [...frame.columns];
  const { places } = frame.isFlat ? { places: [0] } : columnPicks(frame.with(columns), columnKey, by, context);
  const labels = places.map((place) => columns[place].label);
  const picks = rowPicks(frame, rowKey, by, context);
  if (rows.disorder && !picks.byContent) refuse(rows.disorder);
  if (
    value instanceof Frame &&
    value.shape === 'frame' &&
    by === 'label' &&
    String(value.columns.map(({ label }) => label)) !== String(labels)
  ) {
    refuse('the columns of the two sides differ');
  }
  const isWhole = picks.byContent && picks.places.length === frame.count;
  const target = isWhole ? rows : keepRows(rows, picks.places);
  const given = asColumns(value, labels, target, context, frame.isArray ? 'position' : by);
  const mask = new Array<boolean>(frame.count).fill(false);
  for (const place of picks.places) mask[place] = true;
  places.forEach((place, index) => {
    const old = columns[place];
    const written = orUnknown(old, context, () => {
      // The given column lies on the same base, so it can be read on all rows, though only the picked ones count.
      const fresh = isWhole ? given[index] : chosen(mask, given[index], old, rows, picks.mask ? [picks.mask] : []);
      if (isNew && isWhole && !picks.mask) return fresh;
      // NaN turns whole numbers into floats, even if no row is picked.
      const widens =
        !frame.isArray &&
        !(columnKey instanceof Slice) &&
        old.dtype === 'int' &&
        !isNullable(old.storage?.name) &&
        value instanceof Constant &&
        asCell(value) === null;
      if (widens) return { ...fresh, dtype: 'float', storage: undefined };
      if (!isNew) return storedIn(frame, old, fresh);
      const [{ dtype }] = given;
      if (dtype === 'datetime' || dtype === 'category')
        refuse('a new column of this type on some rows is not understood');
      const storage = inherited(...given);
      return {
        ...keepingType(
          { ...(dtype === 'object' ? boxed(old, rows) : old), ...(isNullable(storage?.name) && { dtype, storage }) },
          fresh,
          rows,
        ),
        storage,
      };
    });
    // Labels or places that the script worked out may stand for a test of any column.
    const isComputed = !(rowKey instanceof Constant || rowKey instanceof Slice);
    if (picks.mask) columns[place] = defined(written, { kind: 'choice', of: [picks.mask, given[index], old] });
    else columns[place] = isComputed ? defined(written, { kind: 'opaque', of: [], fromAny: true }) : written;
  });
  frame.become({ rows, columns }, context);
}

/** The rows, labelled by a list, an array, a Series or an Index. */
export function withIndex(rows: Rows, value: Value, context: Context): Rows {
  const source = value instanceof Labels ? value.vector : known(value);
  if (!(source instanceof Frame)) return relabelled(rows, cellsIn(ordered(source), context));
  const disorder = sameRows(rows, source.rows) ? undefined : (rows.disorder ?? source.rows.disorder);
  const { labels, labelName, labelType } = indexedBy(source.only, source.rows);
  return disorder && source.rows.disorder !== rows.disorder
    ? refuse(disorder)
    : { ...rows, labels, labelType, labelName: labelName === 0 ? undefined : labelName };
}

export function setFrameAttribute(frame: Frame, name: string, value: Value, context: Context): void {
  if (frame.isArray) refuse(`setting \`${name}\` is not understood`);
  if (name === 'columns' || name === 'index') {
    const labels = cellsIn(ordered(value), context);
    if (labels.length !== (name === 'index' ? frame.count : frame.columns.length))
      refuse('the number of labels is wrong', 'ValueError');
    if (name === 'index') frame.rows = withIndex(frame.rows, value, context);
    else frame.columns = frame.columns.map((column, index) => ({ ...column, label: asLabel(labels[index]) }));
  } else if (frame.shape === 'series' && name === 'name')
    frame.columns = [{ ...frame.only, label: asLabel(asCell(value)) }];
  else if (frame.shape === 'frame' && frame.columns.some(({ label }) => label === name))
    setItem(frame, new Constant(name), value, context);
  else if (name !== 'name') refuse(`setting \`${name}\` is not understood`);
}
