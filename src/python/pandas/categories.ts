import { asCell, asFrame, bandedColumn, cellsIn, constantColumn, fixedColumn, vectorOf } from '../frame/build';
import { cellText, converted, knownDtype, typeName } from '../frame/dtypes';
import { Frame } from '../frame/frame';
import { Index } from '../frame/labels';
import { selectColumns } from '../frame/select';
import { quantiles, statistic } from '../frame/statistics';
import { isNullable, isSingle, nearTieTest } from '../frame/storage';
import { linspace } from '../numpy/creation';
import { type Cell, type Column, INTERVAL_COMMA, numbersOf, oneHot, sortedLevels, valuesOf } from '../values/column';
import { PyDict, PyList, tuple } from '../values/containers';
import { asString, oneOrMany } from '../values/convert';
import { byLookup, defined, justAbove, justBelow } from '../values/definition';
import { Builtin, type Call, type Library } from '../values/entry';
import type { Dtype, Level } from '../values/expression';
import { type Rows, unlabelled } from '../values/rows';
import { floatText } from '../values/text';
import { Constant, Immutable, refuse, type Value } from '../values/value';

function coded(column: Column, rows: Rows, levels: readonly Cell[]): Column {
  const codes = new Map(levels.map((level, code) => [level, code]));
  return lookedUp(column, rows, levels, (cell) => codes.get(cell) ?? -1, 'int');
}

function lookedUp(column: Column, rows: Rows, keys: readonly Cell[], rule: (cell: Cell) => Cell, dtype: Dtype): Column {
  const result = fixedColumn(column.label, valuesOf(column, rows).map(rule), rows, [column], dtype);
  return defined(result, byLookup(column, keys, rule));
}

/** `series.cat`. */
export class Categories extends Immutable {
  readonly typeName = 'Series.cat';

  constructor(private readonly frame: Frame) {
    super();
  }

  override attribute(name: string): Value | undefined {
    const { only, rows } = this.frame;
    if (!only.categories) return undefined;
    const storage = { name: only.categories.length < 127 ? 'int8' : 'int16' };
    if (name === 'codes') return this.frame.with([{ ...coded(only, rows, only.categories), storage }]);
    if (name === 'add_categories') {
      const run = (call: Call) => {
        const added = oneOrMany(call.value('new_categories')).map(
          (level) => asCell(level) ?? refuse('a category is missing', 'ValueError'),
        );
        const categories = [...(only.categories ?? []), ...added];
        if (new Set(categories).size < categories.length) refuse('the category is already there', 'ValueError');
        return this.frame.with([{ ...only, categories }]);
      };
      return new Builtin(name, { parameters: 'new_categories', run }, undefined);
    }
    return name === 'categories' ? new Index(vectorOf(only.categories)) : undefined;
  }
}

function dummies(call: Call): Frame {
  const frame = asFrame(call.value('data'), call.context);
  const { rows } = frame;
  const named = frame.isFlat ? undefined : call.optional('columns');
  const isText = (column: Column) => ['object', 'category'].includes(knownDtype(column));
  const encoded = named
    ? selectColumns(frame, named, call.context, 'label')
    : frame.columns.filter((column) => frame.isFlat || isText(column));
  const [prefixes, type] = [call.optional('prefix'), call.optional('dtype')];
  const columns = encoded.flatMap((column, index) => {
    const given =
      prefixes instanceof PyList
        ? prefixes.items.at(index)
        : prefixes instanceof PyDict
          ? prefixes.get(new Constant(column.label))
          : prefixes;
    const prefix = given ? asString(given) : frame.isFlat ? undefined : String(column.label);
    const all: Cell[] = [
      ...(column.categories ?? sortedLevels(valuesOf(column, rows))),
      ...(call.boolean('dummy_na') ? [null] : []),
    ];
    call.context.spend(all.length * 20);
    const made = oneHot(column, rows, all).map((expression, code): Column => {
      const level = all[code];
      const text = cellText(level, call.boolean('dummy_na') && column.dtype === 'int' ? 'float' : column.dtype);
      return {
        label:
          prefix === undefined
            ? typeof level === 'number'
              ? level
              : text
            : prefix + call.string('prefix_sep', '_') + text,
        expression,
        dtype: 'bool',
        storage: !type && isNullable(column.storage?.name) ? { name: 'boolean', isInherited: true } : undefined,
      };
    });
    return made.slice(Number(call.boolean('drop_first')));
  });
  const { dtype, storage } = converted(
    constantColumn(0, new Constant(true), rows),
    rows,
    type ? typeName(type) : 'bool',
  );
  const kept = frame.columns.filter(({ label }) => !encoded.some((column) => column.label === label));
  return new Frame('frame', rows, [
    ...kept,
    ...columns.map((column) => ({ ...column, dtype, storage: storage ?? column.storage })),
  ]);
}

function binned(call: Call, frame: Frame, given: number[], includesLowest: boolean, isWhole = false): Value {
  const edges = call.string('duplicates', 'raise') === 'drop' ? [...new Set(given)] : given;
  const bins = binsOf(call, frame, edges, includesLowest, isWhole);
  return call.boolean('retbins') ? tuple([bins, vectorOf(edges, isWhole ? 'int' : 'float')]) : bins;
}

function binsOf(call: Call, frame: Frame, edges: number[], includesLowest: boolean, isWhole: boolean): Frame {
  const { only, rows } = frame;
  if (edges.length < 2) refuse('there are no bins');
  if (edges.some((edge, index) => index > 0 && !(edge > edges[index - 1])))
    refuse('the edges of the bins do not rise', 'ValueError');
  const isNearTie = nearTieTest([only]);
  if (isSingle(only) && numbersOf(only, rows).some((value) => edges.some((edge) => isNearTie(value, edge))))
    refuse('the rounding of `float32` decides these bins');
  const isRight = call.boolean('right', true);
  call.context.spend((edges.length * frame.count) / 100);
  const binOf = (value: number) => {
    const above =
      includesLowest && value === edges[0] ? 1 : edges.findIndex((edge) => (isRight ? edge >= value : edge > value));
    return above < 1 ? null : above - 1;
  };
  const above = edges.map((edge, index) => (!isRight || (includesLowest && index === 0) ? justBelow(edge) : edge));
  const byBand = (labelOf: (bin: number) => Cell) =>
    bandedColumn(only, rows, above, (value) => {
      const bin = binOf(value);
      return bin === null ? null : labelOf(bin);
    });
  const labels = call.optional('labels');
  if (labels instanceof Constant && labels.value === false) return frame.with([byBand((bin) => bin)]);
  const show = (edge: number) => (isWhole && !includesLowest ? String(edge) : floatText(Number(edge.toFixed(3))));
  const intervals = edges.slice(1).map((edge, bin) => {
    const low = show(edges[bin] - (bin === 0 && includesLowest && isRight ? 0.001 : 0));
    return isRight ? `(${low}${INTERVAL_COMMA}${show(edge)}]` : `[${low}${INTERVAL_COMMA}${show(edge)})`;
  });
  const categories: Level[] = labels ? cellsIn(labels, call.context).filter((cell) => cell !== null) : intervals;
  if (new Set(categories).size !== edges.length - 1) refuse('the bins do not each have a label of their own');
  const column = byBand((bin) => categories[bin]);
  return frame.with([{ ...column, dtype: 'category', categories }]);
}

function cut(call: Call): Value {
  const [frame, bins] = [asFrame(call.value('x'), call.context), call.value('bins')];
  if (!(bins instanceof Constant)) {
    const edges = asFrame(bins, call.context);
    return binned(
      call,
      frame,
      [...numbersOf(edges.only, edges.rows)],
      call.boolean('include_lowest'),
      edges.only.dtype === 'int',
    );
  }
  const values = numbersOf(frame.only, frame.rows);
  const [low, high] = [statistic('min', values), statistic('max', values)];
  const edges = linspace(low, high, call.integer('bins') + 1);
  // The open end moves out by a thousandth of the range.
  if (call.boolean('right', true)) edges[0] -= (high - low) * 0.001;
  else edges[edges.length - 1] += (high - low) * 0.001;
  return binned(call, frame, edges, call.boolean('include_lowest'));
}

function quantileCut(call: Call): Value {
  const [frame, q] = [asFrame(call.value('x'), call.context), call.value('q')];
  // pandas rounds a share up where it cannot be held exactly.
  const even = (count: number) =>
    linspace(0, 1, count + 1).map((share, index) => (share * count === index ? share : justAbove(share)));
  const shares = q instanceof Constant ? even(call.integer('q')) : cellsIn(q, call.context).map(Number);
  return binned(call, frame, quantiles(numbersOf(frame.only, frame.rows), shares), true);
}

export function factorized(frame: Frame, sorts: boolean): Value {
  const { only, rows } = frame;
  if (rows.disorder && !sorts) refuse(rows.disorder);
  const cells = valuesOf(only, rows);
  const levels = sorts
    ? (only.categories?.filter((level) => cells.includes(level)) ?? sortedLevels(cells))
    : [...new Set(cells)].filter((cell) => cell !== null);
  return tuple([new Frame('vector', unlabelled(rows), [coded(only, rows, levels)]), new Index(vectorOf(levels))]);
}

export const CATEGORIES: Library = {
  'pandas.get_dummies': {
    parameters: 'data, prefix, prefix_sep, dummy_na, columns, ~sparse, drop_first, dtype',
    run: dummies,
  },
  'pandas.cut': { parameters: 'x, bins, right, labels, *, retbins, ~precision, include_lowest, duplicates', run: cut },
  'pandas.qcut': { parameters: 'x, q, labels, *, retbins, ~precision, duplicates', run: quantileCut },
  'pandas.factorize': {
    parameters: 'values, sort',
    run: (call) => factorized(asFrame(call.value('values'), call.context), call.boolean('sort')),
  },
  'pandas.Categorical': {
    parameters: 'values, categories, ~ordered',
    run(call) {
      const { only, rows } = asFrame(call.value('values'), call.context);
      const given = call.optional('categories');
      if (!given) return new Frame('vector', unlabelled(rows), [converted(only, rows, 'category')]);
      const categories = cellsIn(given, call.context).filter((cell) => cell !== null);
      const kept = (cell: Cell) => (cell !== null && categories.includes(cell) ? cell : null);
      return new Frame('vector', unlabelled(rows), [
        { ...lookedUp(only, rows, categories, kept, 'category'), categories },
      ]);
    },
  },
};
