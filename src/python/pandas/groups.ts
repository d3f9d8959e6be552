import { byLabel } from '../frame/align';
import { asCell, dtypeOf, fixedColumn, inlineRows } from '../frame/build';
import { patched } from '../frame/fill';
import { Frame } from '../frame/frame';
import { labelsIn } from '../frame/labels';
import { rowKeys } from '../frame/row-keys';
import { columnIndex } from '../frame/select';
import { statistic } from '../frame/statistics';
import { inherited } from '../frame/storage';
import { type Cell, type Column, indexedBy, numbersOf, relabelled, sortedLevels, valuesOf } from '../values/column';
import { ordered, PyDict, tuple } from '../values/containers';
import type { Context } from '../values/context';
import { asString } from '../values/convert';
import { byExample, defined } from '../values/definition';
import { Builtin, type Call, type Methods } from '../values/entry';
import type { Level } from '../values/expression';
import { keepRows, type Rows, unlabelled } from '../values/rows';
import { type Awaitable, Constant, Immutable, known, refuse, type Traits, type Value } from '../values/value';

const NAMES = ['mean', 'median', 'min', 'max', 'sum', 'std', 'count', 'size'] as const;
const GROUP_LIMIT = 500;

/** The distinct values among a column's cells, as pandas sorts them. */
export function inOrder({ categories }: Column, cells: readonly Cell[]): Level[] {
  const present = new Set(cells);
  return categories?.filter((level) => present.has(level)) ?? sortedLevels(cells);
}

/** The rows of a summary, labelled by these values of `key`. */
export function rowsFor(labels: readonly Cell[], key: Column, rows: Rows): Rows {
  const { labelType } = indexedBy(key, rows);
  return { ...relabelled(inlineRows(labels.length), labels), labelName: key.label, labelType };
}

interface Options {
  /** With `observed=False`, a category that no row has is a group too. */
  keepsEmpty: boolean;
  /** With `as_index=False`, the key of a summary is its first column. */
  isKeyColumn: boolean;
}

/** A column of a summary: the statistic `name` of `column`. */
interface Wanted {
  label: Column['label'];
  column: Column;
  name: Cell;
}

/** `frame.groupby(keys)[column]`. Its statistics are constants, which do not move with the cells that they came from. */
class Groups extends Immutable {
  readonly typeName = 'GroupBy';

  constructor(
    private readonly frame: Frame,
    private readonly keys: Column[],
    private readonly options: Options,
    private readonly column?: Column,
  ) {
    super();
  }

  override itemTraits(): Traits {
    return { harmless: true };
  }

  override item(key: Value): Value {
    return new Groups(this.frame, this.keys, this.options, this.frame.columns[columnIndex(this.frame, key)]);
  }

  override iterate(): Value[] {
    const { frame, keys, column } = this;
    if (keys.length > 1 || keys[0].categories || column) refuse('a loop over these groups is not understood');
    const cells = valuesOf(keys[0], frame.rows);
    const places = new Map(this.groups().map((group) => [cells[group[0]], group]));
    return sortedLevels(cells).map((key) =>
      tuple([new Constant(key), frame.with(frame.columns, keepRows(frame.rows, places.get(key) ?? []))]),
    );
  }

  override attribute(name: string): Value | undefined {
    const { column, keys, frame } = this;
    const method = (parameters: string, run: (call: Call) => Awaitable<Value>) =>
      new Builtin(name, { parameters, run }, undefined);
    if (name === 'size' && keys.length === 1)
      return method('', () =>
        this.summaries('series', [
          { label: this.options.isKeyColumn ? name : (column?.label ?? 0), column: keys[0], name },
        ]),
      );
    if (!column && keys.length === 1 && (name === 'agg' || name === 'aggregate'))
      return method('func, **named', (call) => this.summaries('frame', this.wantedIn(call)));
    if (!column) return frame.columns.some(({ label }) => label === name) ? this.item(new Constant(name)) : undefined;
    if (name === 'transform') return method('func', (call) => this.transform(column, call));
    if (keys.length > 1) return undefined;
    if (name === 'agg' || name === 'aggregate') return method('func, **named', (call) => this.aggregate(column, call));
    const isKnown = NAMES.some((known) => known === name);
    return isKnown ? method('', () => this.summaries('series', [{ label: column.label, column, name }])) : undefined;
  }

  private aggregate(column: Column, call: Call): Frame {
    const func = call.optional('func');
    if (func instanceof Constant) return this.summaries('series', [{ label: column.label, column, name: func.value }]);
    const named = func
      ? call.context.items(ordered(func)).map((item) => [asString(item), item] as const)
      : Array.from(call.restKeywords, ([label, { value }]) => [label, value] as const);
    return this.summaries(
      'frame',
      named.map(([label, name]) => ({ label, column, name: asString(name) })),
    );
  }

  /** `agg({column: statistic})`, or `agg(label=(column, statistic))`. */
  private wantedIn(call: Call): Wanted[] {
    const wanted = (label: Column['label'] | undefined, [key, name]: readonly Value[]): Wanted => {
      const column = this.frame.columns[columnIndex(this.frame, key)];
      return { label: label ?? column.label, column, name: asString(name) };
    };
    const func = call.optional('func');
    if (func instanceof PyDict) return func.pairs().map((pair) => wanted(undefined, pair));
    if (func) refuse('this argument of `agg` is not understood');
    return Array.from(call.restKeywords, ([label, { value }]) => {
      const pair = call.context.items(ordered(value));
      return pair.length === 2 ? wanted(label, pair) : refuse('this argument of `agg` is not understood');
    });
  }

  /** One row for each value of the one key. */
  private summaries(shape: 'series' | 'frame', wanted: Wanted[]): Frame {
    const [{ rows }, [key]] = [this.frame, this.keys];
    const cells = valuesOf(key, rows);
    const groups = new Map(this.groups().map((places) => [cells[places[0]], places]));
    const labels = (this.options.keepsEmpty ? key.categories : undefined) ?? inOrder(key, cells);
    const result = rowsFor(labels, key, rows);
    const columns = wanted.map(({ label, column, name }) => {
      const values = labels.map((level) => this.summary(column, groups.get(level) ?? [], name));
      const made = fixedColumn(label, values, result, [], dtypeOf(values, givesFloats(column, name)));
      return { ...made, storage: name === 'size' ? undefined : inherited(column) };
    });
    if (!this.options.isKeyColumn) return new Frame(shape, result, columns);
    if (columns.some(({ label }) => label === key.label))
      refuse('a statistic under the name of its key is not understood');
    const first = { ...fixedColumn(key.label, labels, result, []), ...result.labelType };
    return new Frame('frame', unlabelled(result), [first, ...columns]);
  }

  private groups(): number[][] {
    const { rows } = this.frame;
    const [groups, cells] = [new Map<string, number[]>(), this.keys.map((key) => valuesOf(key, rows))];
    rowKeys(this.keys, rows).forEach((key, place) => {
      if (cells.some((values) => values[place] === null)) return;
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push(place);
    });
    return [...groups.values()];
  }

  private summary(column: Column, places: number[], given: Cell): Cell {
    const name =
      NAMES.find((candidate) => candidate === given) ?? refuse('this statistic of a group is not understood');
    if (name === 'size') return places.length;
    const rows = keepRows(this.frame.rows, places);
    const result =
      name === 'count'
        ? valuesOf(column, rows).filter((cell) => cell !== null).length
        : statistic(name, numbersOf(column, rows), 1);
    return Number.isNaN(result) ? null : result;
  }

  private async transform(column: Column, call: Call): Promise<Frame> {
    const [{ rows, count }, func, groups] = [this.frame, call.value('func'), this.groups()];
    const [old, cells] = [valuesOf(column, rows), new Array<Cell>(count).fill(null)];
    let [isSummary, isFloat] = [true, false];
    if (!(func instanceof Constant) && groups.length > GROUP_LIMIT) refuse('there are too many groups to follow');
    for (const places of groups) {
      const series = new Frame('series', keepRows(rows, places), [column]);
      const result =
        func instanceof Constant
          ? new Constant(this.summary(column, places, func.value), undefined, givesFloats(column, func.value))
          : known(await invoked(func, series, call.context));
      const values =
        result instanceof Frame && result.rows === series.rows
          ? valuesOf(result.only, result.rows)
          : places.map(() => asCell(result));
      isSummary &&= result instanceof Constant;
      isFloat ||= result instanceof Constant && result.isFloat;
      places.forEach((place, index) => (cells[place] = values[index]));
    }
    if (isSummary) {
      const { keys } = this;
      const result = fixedColumn(column.label, cells, rows, keys, dtypeOf(cells, isFloat));
      // A group that has no rows has no statistic.
      const definition = byExample(keys, [...keys.map((key) => valuesOf(key, rows)), cells], () => null);
      return new Frame('series', rows, [{ ...defined(result, definition), storage: inherited(column) }]);
    }
    if (old.some((cell, index) => cell !== null && cells[index] !== null && cell !== cells[index]))
      refuse('only filling gaps within groups is understood');
    return new Frame('series', rows, [
      patched(
        column,
        rows,
        old.map((cell, index) => cell === cells[index]),
        cells,
      ),
    ]);
  }
}

function givesFloats({ dtype }: Column, name: Cell): boolean {
  return name !== 'count' && name !== 'size' && (dtype === 'float' || !/^(min|max|sum)$/.test(String(name)));
}

function invoked(func: Value, series: Frame, context: Context): Promise<Value> {
  return context.purely(() => context.invoke(func, [series]));
}

export const GROUPING: Methods<Frame> = {
  groupby: {
    parameters: 'by, *, as_index, observed',
    run(call, frame) {
      const by = call.value('by');
      const keys =
        by instanceof Frame
          ? by.shape === 'series'
            ? byLabel(by, frame.rows)
            : []
          : labelsIn(by, call.context).map((label) => frame.columns[columnIndex(frame, new Constant(label))]);
      if (keys.length === 0) refuse('this grouping is not understood');
      const column = frame.shape === 'series' && by instanceof Frame ? frame.only : undefined;
      const options = { keepsEmpty: !call.boolean('observed', true), isKeyColumn: !call.boolean('as_index', true) };
      if (options.isKeyColumn && by instanceof Frame)
        refuse('`as_index=False` is understood only with names of columns');
      return new Groups(frame.with(frame.columns), keys, options, column);
    },
  },
};
