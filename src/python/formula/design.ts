import type { Data, WrittenFormula } from '../fit/fit';
import { Expansion, standingFor } from '../fit/lineage';
import { nameOf } from '../fit/names';
import { checkTermCount } from '../fit/terms';
import { asFrame } from '../pandas/build';
import type { Frame } from '../pandas/frame';
import { type Column, oneHot, sortedLevels, valuesOf } from '../values/column';
import type { Argument, Context } from '../values/context';
import { type Expression, withoutNotes } from '../values/expression';
import { allRows, sameRows } from '../values/rows';
import { Constant, known, refuse, type Scalar, Unknown } from '../values/value';
import { codeProducts } from './contrasts';
import { Categorical, formulaNames, SplineBasis } from './functions';
import { locate } from './locate';
import { type Factor, factorKey, type Formula, FormulaError, parseFormula, type Product } from './parse';

/** Tables on all the rows of the data, missing cells included. */
export interface Design {
  X: Data;
  y: Data;
  /** Whether patsy makes one column of the target for each of its levels. */
  isTargetCategorical: boolean;
  /** A row that lacks any of these is left out. */
  required: Column[];
  formula: WrittenFormula;
}

interface Evaluated {
  /** What it is made of. */
  columns: readonly Column[];
  /** Its terms. For a categorical factor, one for each level. */
  terms: Expression[];
  /** For a categorical factor, the level that a reduced coding leaves out. */
  reference?: number;
}

const FORMULA_LIMIT = 100_000;
/** Each categorical factor of a product doubles the work of coding it. */
const MOST_CATEGORICAL = 8;
/** A call's first argument, with at most one level of brackets. */
const CALL = /^([\w.]+)\s*\(\s*((?:[^,()]|\([^()]*\))+?)\s*[,)]/;

export async function designOf(argument: Argument, data: Frame, context: Context): Promise<Design> {
  const text = known(argument.value);
  if (!(text instanceof Constant) || typeof text.value !== 'string') refuse('the formula is not text');
  const { location } = argument;
  const parsed = parse(text.value, argument);
  const factors = new Map([parsed.target, ...parsed.products.flat()].map((factor) => [factorKey(factor), factor]));
  const evaluated = new Map<string, Evaluated>();
  for (const [key, factor] of factors) {
    const place = (start: number, end: number) =>
      locate(text, { start: factor.start + start, end: factor.start + end }) ?? location;
    const value = known(await context.evaluate(factor.code, formulaNames(data, factor.code), place));
    const series =
      value instanceof Categorical || value instanceof SplineBasis ? value.series : asFrame(value, context);
    if (!sameRows(series.rows, data.rows)) refuse(`\`${factor.code}\` is not on the rows of \`data\``);
    const [, callee = '', plain = ''] = CALL.exec(factor.code) ?? [];
    // Where the plain column is a term already, the expansion adds to it and does not stand in for it.
    const isBeside = factors.has(factorKey({ ...factor, code: plain }));
    const expand = (type: 'log' | 'spline', of: Expression, terms: Expression[]): Evaluated => {
      const entry = new Expansion(type, { location, factor, plain: isBeside ? undefined : plain }, key);
      const noted = terms.map((term): Expression =>
        isBeside ? { kind: 'note', of: term, basis: { entry } } : standingFor(of, entry, term),
      );
      return { columns: series.columns, terms: noted };
    };
    const [column] = series.columns;
    const node = withoutNotes(column.expression);
    if (value instanceof SplineBasis) evaluated.set(key, expand('spline', column.expression, value.functions));
    else if (value instanceof Categorical) evaluated.set(key, categorical(series, value.reference));
    else if (series.columns.length === 1 && !['int', 'float'].includes(column.dtype))
      evaluated.set(key, categorical(series));
    else if (
      /^(\w+\.)?log$/.test(callee) &&
      node.kind === 'log' &&
      /^(\w+|Q\(.*\))$/.test(plain) &&
      factor !== parsed.target
    ) {
      evaluated.set(key, expand('log', node.of, [column.expression]));
    } else evaluated.set(key, { columns: series.columns, terms: series.columns.map(({ expression }) => expression) });
  }

  const valueOf = (factor: Factor) =>
    evaluated.get(factorKey(factor)) ?? refuse(`\`${factor.code}\` is not understood`);
  const { columns, products } = designColumns(parsed, valueOf);
  const target = valueOf(parsed.target);
  if (target.columns.length !== 1) refuse('the target of the formula is not one column');
  return {
    X: { rows: data.rows, columns, location },
    y: { rows: data.rows, columns: target.columns, location: locate(text, parsed.target) ?? location },
    isTargetCategorical: target.reference !== undefined,
    required: [...evaluated.values()].flatMap((factor) => factor.columns),
    formula: { parsed, text, location, products },
  };
}

function parse(text: string, { location }: Argument): Formula {
  try {
    if (text.length > FORMULA_LIMIT) throw new FormulaError('is too long');
    return parseFormula(text);
  } catch (error) {
    if (!(error instanceof FormulaError)) throw error;
    return refuse(new Unknown(`the formula ${error.message}`, location));
  }
}

/** A reference that is no level is a position among them, as in patsy. */
function categorical({ columns, rows }: Frame, reference?: Scalar): Evaluated {
  const [column] = columns;
  const levels = column.categories ?? (column.dtype === 'bool' ? [false, true] : sortedLevels(valuesOf(column, rows)));
  checkTermCount(levels.length);
  const named = reference === undefined ? 0 : levels.findIndex((level) => level === reference);
  const index = named < 0 && typeof reference === 'number' ? (reference + levels.length) % levels.length : named;
  if (index < 0) refuse(`\`${column.label}\` has no level "${String(reference)}"`);
  const terms = oneHot({ ...column, label: nameOf(column.expression) }, allRows(rows.base), levels);
  return { columns, terms, reference: index };
}

function designColumns(
  parsed: Formula,
  valueOf: (factor: Factor) => Evaluated,
): { columns: Column[]; products: Product[] } {
  const isCategorical = (factor: Factor) => valueOf(factor).reference !== undefined;
  if (parsed.products.some((product) => product.filter(isCategorical).length > MOST_CATEGORICAL)) {
    refuse(`the formula multiplies more than ${MOST_CATEGORICAL} categorical factors`);
  }
  const columns: Column[] = [];
  const products: Product[] = [];
  for (const { product, codings } of codeProducts(
    parsed.intercept ? [[], ...parsed.products] : parsed.products,
    isCategorical,
  )) {
    for (const coding of codings) {
      const choices = product.flatMap((factor) => {
        const { terms, reference } = valueOf(factor);
        if (reference === undefined || coding.get(factorKey(factor))) return [terms];
        return coding.has(factorKey(factor)) ? [terms.toSpliced(reference, 1)] : [];
      });
      checkTermCount(columns.length + choices.reduce((count, terms) => count * terms.length, 1));
      for (const expression of multiplied(choices)) {
        columns.push({ label: product.map(({ code }) => code).join(':'), dtype: 'float', expression });
        products.push(product);
      }
    }
  }
  return { columns, products };
}

/** Every product that takes one term from each list. */
function multiplied(choices: Expression[][]): Expression[] {
  if (choices.length === 0) return [{ kind: 'constant', value: 1 }];
  return choices.reduce((lefts, rights) =>
    rights.flatMap((right) => lefts.map((left): Expression => ({ kind: 'product', left, right }))),
  );
}
