import { summarize } from '../../spec/statistics';
import { nameOf } from '../fit/names';
import { checkTermCount } from '../fit/terms';
import { bandedColumn, vectorOf } from '../frame/build';
import { quantiles } from '../frame/statistics';
import { isSingle } from '../frame/storage';
import { linspace } from '../numpy/creation';
import { type Column, numbersOf, oneHot } from '../values/column';
import { PyList } from '../values/containers';
import { asInteger } from '../values/convert';
import { justBelow } from '../values/definition';
import type { Call, Library } from '../values/entry';
import { nodesOf } from '../values/expression';
import { allRows, type Rows } from '../values/rows';
import { Constant, refuse } from '../values/value';
import { refuseArgument } from './component';
import { noted } from './encoders';
import { type Learn, transformerClass, withLearned } from './transformer';

const REMARK = 'Binned columns cannot be attacked.';
const NARROWEST_BIN = 1e-8;

function completeValues(column: Column, rows: Rows): Float64Array {
  const values = numbersOf(column, rows);
  if (isSingle(column)) refuse('the rounding of `float32` decides these bins');
  return values.every(Number.isFinite)
    ? values
    : refuse(`\`KBinsDiscretizer\` cannot take the missing or infinite cells of \`${column.label}\``, 'ValueError');
}

/** NumPy's "averaged_inverted_cdf": the value at rank ⌈nq⌉, or where nq is whole, midway to the next. */
function averagedQuantiles(values: Float64Array, shares: readonly number[]): number[] {
  const sorted = values.toSorted();
  const at = (rank: number) => sorted[Math.min(Math.max(rank, 0), sorted.length - 1)];
  return shares.map((share) => {
    const rank = sorted.length * share - 1;
    const [low, high] = [at(Math.floor(rank)), at(Math.floor(rank) + 1)];
    return Number.isInteger(rank) ? high - (high - low) / 2 : high;
  });
}

function edgeFinder(settings: Call): (values: Float64Array, count: number) => number[] {
  const isUniform = settings.choice('strategy', ['quantile', 'uniform']) === 'uniform';
  const isLinear = settings.choice('quantile_method', ['averaged_inverted_cdf', 'linear']) === 'linear';
  return (values, count) => {
    const { min, max } = summarize(values);
    if (min === max) return [-Infinity, Infinity];
    if (isUniform) return linspace(min, max, count + 1);
    const shares = linspace(0, 100, count + 1).map((percent) => percent / 100);
    const edges = (isLinear ? quantiles : averagedQuantiles)(values, shares);
    return edges.filter((edge, place) => place === 0 || edge - edges[place - 1] > NARROWEST_BIN);
  };
}

/** An even edge that meets a computed value lies on the side of it that the library's own rounding gives. */
function checkClearOfEdges(column: Column, values: Float64Array, edges: readonly number[]): void {
  const isComputed = nodesOf(column.expression).some(({ kind }) => !['leaf', 'note', 'impute'].includes(kind));
  const room = 1e-12 * (edges[edges.length - 1] - edges[0]);
  if (isComputed && edges.slice(1, -1).some((edge) => values.some((value) => Math.abs(value - edge) < room)))
    refuse(`rounding decides the bins of \`${column.label}\`, so bin it before scaling it`);
}

function discretizer(settings: Call): Learn {
  const encode = settings.choice('encode', ['onehot', 'onehot-dense', 'ordinal']);
  const edgesOf = edgeFinder(settings);
  const given = settings.optional('n_bins') ?? new Constant(5);
  const counts = given instanceof Constant ? undefined : settings.context.items(given).map((count) => asInteger(count));
  const mostRows = settings.argument('subsample') ? settings.integer('subsample', Infinity) : 200_000;
  return ({ columns, rows }) => {
    if (rows.positions.length > mostRows) refuse('`KBinsDiscretizer` would draw a sample, so give it `subsample=None`');
    const edges = columns.map((column, index) => {
      const count = counts ? counts[index] : asInteger(given);
      if (!(count >= 2) || (counts && counts.length !== columns.length)) refuseArgument(settings, 'n_bins');
      checkTermCount(count);
      const values = completeValues(column, rows);
      const own = edgesOf(values, count);
      if (settings.string('strategy', '') === 'uniform') checkClearOfEdges(column, values, own);
      return own;
    });
    const learned = new PyList(edges.map((own) => vectorOf(own, 'float')));
    const apply = withLearned('bin_edges_', learned, (table) =>
      table.columns.flatMap((column, index) => {
        completeValues(column, table.rows);
        const [inner, all] = [edges[index].slice(1, -1), allRows(table.rows.base)];
        const binOf = (value: number) => (Number.isNaN(value) ? null : inner.filter((edge) => edge <= value).length);
        const bins = bandedColumn({ ...column, label: nameOf(column.expression) }, all, inner.map(justBelow), binOf);
        if (encode === 'ordinal') return noted(column.label, bins.expression, REMARK);
        const dummies = oneHot(bins, all, [...inner.keys(), inner.length], true);
        return dummies.map((dummy, bin) => noted(`${column.label}_${bin}.0`, dummy, REMARK));
      }),
    );
    return Object.assign(apply, { gives: encode === 'onehot' ? 'sparse' : 'dense' } as const);
  };
}

export const DISCRETIZERS: Library = {
  'sklearn.preprocessing.KBinsDiscretizer': transformerClass({
    parameters: 'n_bins, *, encode, strategy, quantile_method, subsample, ~random_state',
    configure: discretizer,
  }),
};
