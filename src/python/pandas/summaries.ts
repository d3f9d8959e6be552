import { fixedColumn, seriesOf, vectorOf } from '../frame/build';
import type { Frame } from '../frame/frame';
import { cellReduction, numericReduction, quantileOf, reduce, type Statistic, statistic } from '../frame/statistics';
import { type Cell, type Column, indexedBy, labelsOf, numbersOf, sortedLevels, valuesOf } from '../values/column';
import type { Entry, Methods } from '../values/entry';
import type { Rows } from '../values/rows';
import { Constant, float, refuse } from '../values/value';

function countsOf(cells: readonly Cell[]): Map<Cell, number> {
  const counts = new Map<Cell, number>();
  for (const cell of cells) if (cell !== null) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return counts;
}

function modes(column: Column, rows: Rows): Cell[] {
  const counts = [...countsOf(valuesOf(column, rows))];
  const most = counts.reduce((best, [, count]) => Math.max(best, count), 0);
  const commonest = counts.filter(([, count]) => count === most).map(([cell]) => cell);
  return column.categories?.filter((level) => commonest.includes(level)) ?? sortedLevels(commonest);
}

function numericMethod(name: Statistic): Entry<Frame> {
  return {
    parameters: 'axis, *, skipna, numeric_only, ddof',
    run: (call, frame) =>
      reduce(
        frame,
        numericReduction(name, call.boolean('skipna', !frame.isArray), call.integer('ddof', frame.isArray ? 0 : 1)),
        call,
      ),
  };
}

function cellMethod(rule: (cells: Cell[]) => Cell): Entry<Frame> {
  return { parameters: 'axis', run: (call, frame) => reduce(frame, cellReduction(rule), call) };
}

function extremeLabel(name: 'min' | 'max'): Entry<Frame> {
  return {
    parameters: '',
    run(_, { only, rows }) {
      const values = numbersOf(only, rows);
      return new Constant(
        labelsOf(rows)[values.indexOf(statistic(name, values))] ?? refuse('there are no values', 'ValueError'),
      );
    },
  };
}

export const STATISTICS: Methods<Frame> = {
  ...Object.fromEntries(
    (['mean', 'median', 'min', 'max', 'sum', 'std', 'var', 'skew'] as const).map((name) => [name, numericMethod(name)]),
  ),
  any: {
    parameters: 'axis',
    // pandas skips NaN, which to NumPy is true.
    run: (call, frame) =>
      reduce(
        frame,
        cellReduction((cells) => cells.some((cell) => cell ?? frame.isArray)),
        call,
      ),
  },
  all: cellMethod((cells) => cells.every((cell) => cell === null || Boolean(cell))),
  count: cellMethod((cells) => cells.filter((cell) => cell !== null).length),
  nunique: cellMethod((cells) => countsOf(cells).size),
  idxmax: extremeLabel('max'),
  idxmin: extremeLabel('min'),
  quantile: {
    parameters: 'q, axis, numeric_only',
    run: (call, frame) => quantileOf(frame, call.optional('q') ?? float(0.5), 1, call, true),
  },
  unique: {
    parameters: '',
    run: (_, { only, rows }) =>
      rows.disorder
        ? refuse(rows.disorder)
        : vectorOf([...new Set(valuesOf(only, rows))], only.categories ? undefined : only.dtype),
  },
  mode: {
    parameters: '',
    run(_, frame) {
      const lists = frame.columns.map((column) => modes(column, frame.rows));
      const { rows } = vectorOf(lists.reduce((longest, list) => (list.length > longest.length ? list : longest), []));
      return frame.with(
        lists.map((list, index) =>
          fixedColumn(
            frame.columns[index].label,
            Array.from(rows.positions, (place) => list.at(place) ?? null),
            rows,
            [],
          ),
        ),
        rows,
      );
    },
  },
  value_counts: {
    parameters: 'normalize',
    run(call, { only, rows }) {
      const present = countsOf(valuesOf(only, rows));
      const all = only.categories?.map((level) => [level, present.get(level) ?? 0] as const) ?? [...present];
      const counts = all.toSorted(([, a], [, b]) => b - a);
      const total = call.boolean('normalize') ? counts.reduce((sum, [, count]) => sum + count, 0) : 1;
      const labels = counts.map(([cell]) => cell);
      const series = seriesOf(
        counts.map(([, count]) => count / total),
        labels,
      );
      const { labelType } = indexedBy(only, rows);
      return only.categories ? series.with(series.columns, { ...series.rows, labelType }) : series;
    },
  },
};
