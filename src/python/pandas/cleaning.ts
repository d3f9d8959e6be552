import { sameLabels, shifted } from '../frame/align';
import { absolute, combine, missingTest, operate, orUnknown, rounded, tested, toDecimals } from '../frame/arithmetic';
import { asColumns } from '../frame/assign';
import { asCell, boxed, cellsIn, dtypeOf, isMovable, mappingOf, ruledColumn } from '../frame/build';
import { converted, isText, keepingType, typeName } from '../frame/dtypes';
import { filled, isCleaned, patched, recoded, rewritten } from '../frame/fill';
import { Frame } from '../frame/frame';
import { clipped, where } from '../frame/masking';
import { axisOf } from '../frame/statistics';
import { holdsNA, inherited, isNoneOrNA, isNullable, isSingle, lacksNaN } from '../frame/storage';
import { withOut } from '../numpy/arrays';
import {
  type Cell,
  cellList,
  cellsOf,
  type Column,
  exactCells,
  hasGaps,
  numbersOf,
  plainCell,
  valuesOf,
} from '../values/column';
import { PyDict, PyList } from '../values/containers';
import { byRule, defined, edgesAround } from '../values/definition';
import type { Call, Entry, Methods } from '../values/entry';
import { type Level, withoutNotes } from '../values/expression';
import type { Rows } from '../values/rows';
import { Constant, known, NONE, refuse, Unknown, type Value } from '../values/value';
import { delivered } from './in-place';
import { patternOf, replacementOf } from './patterns';

/** Changes each column, and loses only those for which the change is refused. */
function columnwise(
  parameters: string,
  change: (call: Call, frame: Frame) => (column: Column, rows: Rows) => Column,
): Entry<Frame> {
  return {
    parameters,
    run(call, frame) {
      const each = change(call, frame);
      return delivered(
        call,
        frame,
        frame.map((column) =>
          frame.isFlat ? each(column, frame.rows) : orUnknown(column, call.context, () => each(column, frame.rows)),
        ),
      );
    },
  };
}

/** As `columnwise`, for a change of some cells, which leaves each column its type. */
function cellwise(...[parameters, change]: Parameters<typeof columnwise>): Entry<Frame> {
  return columnwise(parameters, (call, frame) => {
    const each = change(call, frame);
    return (column, rows) => keepingType(column, each(column, rows), rows);
  });
}

function carried(column: Column, rows: Rows, backwards: boolean): Column {
  if (!hasGaps(column, rows)) return column;
  const old = valuesOf(column, rows);
  if (rows.disorder) refuse(rows.disorder);
  let last: Cell = null;
  const cells = (backwards ? old.toReversed() : old).map((cell) => (last = cell ?? last));
  return patched(
    column,
    rows,
    old.map((cell) => cell !== null),
    backwards ? cells.reverse() : cells,
  );
}

function interpolated(column: Column, rows: Rows): Column {
  if (!hasGaps(column, rows)) return column;
  if (column.dtype !== 'float') refuse(`interpolating \`${column.label}\` is not understood`);
  const values = numbersOf(column, rows);
  const cells = valuesOf(carried(column, rows, false), rows);
  let last = -1;
  values.forEach((value, index) => {
    if (Number.isNaN(value)) return;
    for (let gap = last + 1; last >= 0 && gap < index; gap++)
      cells[gap] = values[last] + ((value - values[last]) / (index - last)) * (gap - last);
    last = index;
  });
  return patched(
    column,
    rows,
    Array.from(values, (value) => !Number.isNaN(value)),
    cells,
  );
}

/** A band has no gaps until a value lies beyond its outer edges. */
function unfilled(column: Column, value: Level): Column {
  const node = withoutNotes(column.expression);
  const isBand =
    node.kind === 'leaf' && !node.raw && !column.storage && (column.dtype === 'int' || column.dtype === 'object');
  return isBand
    ? defined(
        column,
        byRule([column], (cell) => cell ?? value),
      )
    : column;
}

function filling(call: Call, frame: Frame): (column: Column, rows: Rows) => Column {
  if (call.optional('method')) {
    const backwards = call.choice('method', ['ffill', 'pad', 'bfill', 'backfill']).startsWith('b');
    return (column, rows) => carried(column, rows, backwards);
  }
  const value = known(call.value('value'));
  const fill = (column: Column, rows: Rows, cell: Cell) =>
    cell === null
      ? column
      : column.dtype !== 'float' && !hasGaps(column, rows)
        ? unfilled(column, cell)
        : filled(
            { ...column, storage: column.dtype === 'object' && lacksNaN(column) ? undefined : column.storage },
            rows,
            cell,
          );
  if (value instanceof Constant) return (column, rows) => fill(column, rows, asCell(value));
  if (!frame.isFlat) {
    const values = value instanceof Frame && value.shape === 'series' ? value.asDict() : value;
    if (!(values instanceof PyDict)) refuse('this value to fill with is not understood');
    return (column, rows) => fill(column, rows, asCell(values.get(new Constant(column.label)) ?? NONE));
  }
  if (!(value instanceof Frame)) refuse('this value to fill with is not understood');
  return (column, rows) => {
    const [other] = asColumns(value, [column.label], rows, call.context);
    return patched(
      column,
      rows,
      valuesOf(column, rows).map((cell) => cell !== null),
      valuesOf(other, rows),
    );
  };
}

/** A number that is not among the keys stays, also one that the table lacks. */
function swapped(column: Column, rows: Rows, swaps: ReadonlyMap<Cell, Cell>, swap: (cell: Cell) => Cell): Column {
  if (!isMovable(column)) return recoded(column, rows, swap);
  const result = rewritten(column, rows, valuesOf(column, rows).map(swap));
  if (result === column || (isCleaned(result) && [...swaps.values()].every((cell) => cell === null))) return result;
  const edges = edgesAround(swaps.keys());
  const isKey = tested(column, rows, (cell) => swaps.has(plainCell(cell)), edges);
  const values = ruledColumn(column, rows, (cell) => swaps.get(plainCell(cell)) ?? null, { edges });
  return defined(result, { kind: 'choice', of: [isKey, values, column] });
}

function replacing(call: Call, frame: Frame): (column: Column, rows: Rows) => Column {
  const [old, fresh] = [known(call.value('to_replace')), call.argument('value')?.value];
  const isNested = old instanceof PyDict && (fresh !== undefined || old.parts().some((part) => part instanceof PyDict));
  const pairsOf = (from: Value): Map<Cell, Cell> => {
    const mapping = fresh ? undefined : mappingOf(from);
    if (mapping) return new Map([...mapping].map(([key, value]) => [key, asCell(value)]));
    const keys = from instanceof Constant ? [asCell(from)] : cellsIn(from, call.context);
    const values =
      known(fresh ?? refuse('`replace` lacks its value')) instanceof Constant
        ? undefined
        : cellsIn(call.value('value'), call.context);
    if (values && values.length !== keys.length) refuse('the two lists differ in length', 'ValueError');
    return new Map(keys.map((key, index) => [key, values ? values[index] : asCell(call.value('value'))]));
  };
  if ((isNested && frame.isFlat) || fresh instanceof PyDict || fresh instanceof Frame)
    refuse('this form of `replace` is not understood');
  return (column, rows) => {
    const from = isNested ? old.get(new Constant(column.label)) : old;
    if (!from) return column;
    const pairs = pairsOf(from);
    if (column.dtype === 'datetime' && [...pairs.keys()].some((key) => key === null || /^\d{4}\D/.test(String(key))))
      refuse('replacing dates is not understood');
    // True is 1 only among objects.
    const canHold = ([key]: [Cell, Cell]) =>
      key === null || column.dtype === 'object' || (typeof key === 'boolean') === (column.dtype === 'bool');
    const swaps = new Map([...pairs].filter(canHold).map(([key, value]) => [plainCell(key), value]));
    const swap = (cell: Cell): Cell => (swaps.has(plainCell(cell)) ? (swaps.get(plainCell(cell)) ?? null) : cell);
    // Long whole numbers cannot be read exactly, but can be seen to hold no text and no small number.
    const isAbsent = (key: Cell) => typeof key === 'string' || !cellList(cellsOf(column, rows)).includes(key);
    if (column.dtype === 'int' && !column.vague && [...swaps.keys()].every(isAbsent)) return column;
    if (!call.boolean('regex')) return swapped(column, rows, swaps, swap);
    if ([...pairs.keys()].some((key) => typeof key !== 'string'))
      refuse('a pattern that is not text is not understood');
    const patterns = [...pairs].map(([pattern, value]) => [patternOf(String(pattern), call), value] as const);
    const substitute = (cell: Cell) =>
      patterns.reduce((text, [pattern, value]) => {
        if (typeof text !== 'string' || text.search(pattern) < 0) return text;
        return typeof value === 'string' ? text.replace(pattern, replacementOf(value)) : value;
      }, cell);
    return recoded(column, rows, substitute);
  };
}

function masking(keeps: boolean): Entry<Frame> {
  return {
    parameters: 'cond, other, *, inplace',
    run(call, frame) {
      const other = call.optional('other') ?? new Constant(NaN);
      const result = where(
        call.value('cond'),
        keeps ? frame : other,
        keeps ? other : frame,
        call.context,
        keeps ? 'yes' : 'no',
      );
      if (!sameLabels(result.rows, frame.rows)) refuse('the condition has other rows than the table');
      return delivered(
        call,
        frame,
        result.with(result.columns.map((column, index) => ({ ...column, label: frame.columns[index].label }))),
      );
    },
  };
}

function operating(operator: string): Entry<Frame> {
  return {
    parameters: 'other, axis',
    run(call, frame) {
      const other = call.value('other');
      if (frame.isFlat || axisOf(call) !== 0) return operate(operator, frame, other, call.context);
      const [column] = asColumns(other, [0], frame.rows, call.context);
      return frame.map((own) => combine(operator, own, column, frame.rows));
    },
  };
}

const OPERATORS = {
  add: '+',
  sub: '-',
  subtract: '-',
  mul: '*',
  multiply: '*',
  div: '/',
  divide: '/',
  truediv: '/',
  pow: '**',
  eq: '==',
  ne: '!=',
  lt: '<',
  le: '<=',
  gt: '>',
  ge: '>=',
};
const IS_MISSING = columnwise('', () => (column, rows) => missingTest(column, rows, true));
const IS_PRESENT = columnwise('', () => (column, rows) => missingTest(column, rows, false));

const ASTYPE = columnwise('dtype, *, copy', (call) => {
  const types = call.value('dtype');
  return (column, rows) => {
    const type = types instanceof PyDict ? types.get(new Constant(column.label)) : types;
    return type ? converted(column, rows, typeName(type)) : column;
  };
});

function inferred(column: Column, rows: Rows): Column {
  if (column.dtype !== 'object') return column;
  if (column.storage) return column;
  const dtype = dtypeOf(valuesOf(column, rows));
  return dtype === 'object' ? column : converted(column, rows, dtype);
}

export const CLEANING: Methods<Frame> = {
  ...Object.fromEntries(Object.entries(OPERATORS).map(([name, operator]) => [name, operating(operator)])),
  fillna: cellwise('value, *, method, inplace', filling),
  ffill: cellwise('*, inplace', () => (column, rows) => carried(column, rows, false)),
  bfill: cellwise('*, inplace', () => (column, rows) => carried(column, rows, true)),
  interpolate: cellwise('method, *, inplace', (call) => (call.choice('method', ['linear']), interpolated)),
  shift: columnwise('periods', (call) => (column, rows) => shifted(column, rows, call.integer('periods', 1))),
  diff: columnwise('periods', (call) => (column, rows) => {
    if (column.dtype === 'bool') refuse('the differences of truth values are not understood');
    const earlier = shifted(column, rows, call.integer('periods', 1));
    if (column.dtype === 'int') exactCells(column, cellsOf(column, rows));
    return { ...combine('-', column, earlier, rows), storage: inherited(column) };
  }),
  replace: columnwise('to_replace, value, *, inplace, regex', (call, frame) => {
    const replace = replacing(call, frame);
    const within = (value: Value): Value[] =>
      value instanceof PyList || value instanceof PyDict ? value.parts().flatMap(within) : [value];
    const boxes = within(call.argument('value')?.value ?? call.value('to_replace')).some(isNoneOrNA);
    return (column, rows) => {
      const result = keepingType(column, replace(column, rows), rows);
      const isPlain =
        !column.categories && !isNullable(column.storage?.name) && (column.dtype !== 'object' || !isText(column));
      return boxes && result !== column && isPlain && hasGaps(result, rows)
        ? { ...boxed(result, rows), storage: { name: 'objects' } }
        : result;
    };
  }),
  isna: IS_MISSING,
  isnull: IS_MISSING,
  notna: IS_PRESENT,
  notnull: IS_PRESENT,
  isin: columnwise('values', (call, frame) => {
    const given = call.value('values');
    if (given instanceof PyDict || (given instanceof Frame && !given.isArray && !(frame.isFlat && given.isFlat)))
      refuse('`isin` with labelled values is not understood');
    const values = new Set(cellsIn(given, call.context).map(plainCell));
    return (column, rows) => {
      const isInexact =
        isSingle(column) && [...values].some((value) => typeof value === 'number' && Math.fround(value) !== value);
      if (column.dtype === 'datetime' || isInexact || (values.has(null) && holdsNA(column, rows)))
        refuse(`\`isin\` on the type of \`${column.label}\` is not understood`);
      const result = tested(column, rows, (cell) => values.has(plainCell(cell)), edgesAround(values));
      return {
        ...result,
        storage: isNullable(column.storage?.name) && column.dtype !== 'object' ? { name: 'boolean' } : undefined,
      };
    };
  }),
  between: {
    parameters: 'left, right, inclusive',
    run(call, frame) {
      const ends = call.choice('inclusive', ['both', 'neither', 'left', 'right']);
      const side = (end: string, operator: string) =>
        operate(ends === 'both' || ends === end ? `${operator}=` : operator, frame, call.value(end), call.context);
      return operate('&', side('left', '>'), side('right', '<'), call.context);
    },
  },
  astype: {
    parameters: `?${ASTYPE.parameters}`,
    async run(call, frame) {
      const type = call.value('dtype');
      // The unknown result may be this very array.
      if (type instanceof Unknown && frame.isArray && !call.boolean('copy', true)) call.context.expose([frame], type);
      known(type);
      const result = await ASTYPE.run(call, frame);
      return result instanceof Frame && frame.isArray && !call.boolean('copy', true)
        ? frame.sharedWith(result)
        : result;
    },
  },
  infer_objects: columnwise('~copy', () => inferred),
  abs: columnwise('', () => absolute),
  round: withOut(
    columnwise('decimals', (call, frame) => {
      const round = toDecimals(call.integer('decimals', 0));
      return (column, rows) =>
        column.dtype === 'float' || column.dtype === 'int'
          ? { ...rounded(column, rows, round), storage: column.storage }
          : frame.isFlat && column.dtype === 'object'
            ? refuse('rounding objects is not understood')
            : column;
    }),
  ),
  where: masking(true),
  mask: masking(false),
  clip: withOut<Frame>({
    parameters: 'lower, upper, *, inplace',
    run: (call, frame) => delivered(call, frame, clipped(frame, call.optional('lower'), call.optional('upper'), call)),
  }),
};
