import type { Location } from '../../text/location';
import { Expansion, standingFor } from '../fit/lineage';
import { nameOf } from '../fit/names';
import { checkTermCount } from '../fit/terms';
import { asFrame } from '../frame/build';
import type { Frame } from '../frame/frame';
import { type Column, oneHot, sortedLevels, valuesOf } from '../values/column';
import type { Context } from '../values/context';
import { type Expression, withoutNotes } from '../values/expression';
import { allRows, sameRows } from '../values/rows';
import { type Constant, known, refuse, type Scalar } from '../values/value';
import { Categorical, formulaNames, SplineBasis } from './functions';
import { locate } from './locate';
import { type Factor, factorKey } from './parse';

export interface Evaluated {
  /** What it is made of. */
  columns: readonly Column[];
  /** Its terms. For a categorical factor, one for each level. */
  terms: Expression[];
  /** For a categorical factor, the level that a reduced coding leaves out. */
  reference?: number;
}

export interface Surroundings {
  text: Constant;
  location: Location;
  data: Frame;
  /** All the factors of the formula, by key. */
  factors: ReadonlyMap<string, Factor>;
}

/** A call's first argument, with at most one level of brackets. */
const CALL = /^([\w.]+)\s*\(((?:[^,()]|\([^()]*\))+)[,)]/;

export async function evaluateFactor(
  factor: Factor,
  { text, location, data, factors }: Surroundings,
  context: Context,
): Promise<Evaluated> {
  const place = (start: number, end: number) =>
    locate(text, { start: factor.start + start, end: factor.start + end }) ?? location;
  const value = known(await context.evaluate(factor.code, formulaNames(data), place));
  const series = value instanceof Categorical || value instanceof SplineBasis ? value.series : asFrame(value, context);
  const { columns } = series;
  if (!sameRows(series.rows, data.rows) || columns.length === 0)
    refuse(`\`${factor.code}\` is not on the rows of \`data\``);

  const [, callee = '', argument = ''] = CALL.exec(factor.code) ?? [];
  const plain = argument.trim();
  const expanded = (type: 'log' | 'spline', of: Expression, terms: Expression[]): Evaluated => {
    // Where the plain column is a term already, the expansion adds to it and does not stand in for it.
    const isBeside = factors.has(factorKey({ ...factor, code: plain }));
    const entry = new Expansion(type, { location, factor, plain: isBeside ? undefined : plain }, factorKey(factor));
    const note = (term: Expression): Expression =>
      isBeside ? { kind: 'note', of: term, basis: { entry } } : standingFor(of, entry, term);
    return { columns, terms: terms.map(note) };
  };
  const [{ expression, dtype }] = columns;
  if (value instanceof SplineBasis) return expanded('spline', expression, value.functions);
  if (value instanceof Categorical) return categorical(series, value.reference);
  if (columns.length === 1 && dtype !== 'int' && dtype !== 'float') return categorical(series);
  const node = withoutNotes(expression);
  const isLogOfColumn = /^(\w+\.)?log$/.test(callee) && /^(\w+|Q\(.*\))$/.test(plain);
  if (isLogOfColumn && node.kind === 'log') return expanded('log', node.of, [expression]);
  return { columns, terms: columns.map((column) => column.expression) };
}

/** A reference that is no level is a position among them, as in patsy. */
function categorical({ columns, rows }: Frame, reference?: Scalar): Evaluated {
  const [column] = columns;
  const levels = column.categories ?? (column.dtype === 'bool' ? [false, true] : sortedLevels(valuesOf(column, rows)));
  checkTermCount(levels.length);
  const named = reference === undefined ? 0 : levels.findIndex((level) => level === reference);
  const index = named < 0 && typeof reference === 'number' ? (reference + levels.length) % levels.length : named;
  if (index < 0) refuse(`\`${column.label}\` has no level "${String(reference)}"`);
  const terms = oneHot({ ...column, label: nameOf(column.expression) }, allRows(rows.base), levels, true);
  return { columns, terms, reference: index };
}
