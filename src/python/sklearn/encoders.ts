import { counted } from '../../protocol/format';
import { quantile, summarize } from '../../spec/statistics';
import { nameOf } from '../fit/names';
import { checkTermCount } from '../fit/terms';
import { filled } from '../frame/fill';
import { Index } from '../frame/labels';
import { lacksNaN } from '../frame/storage';
import {
  type Cell,
  cellsOf,
  type Column,
  fixedLeaf,
  hasGaps,
  numbersOf,
  oneHot,
  sortedLevels,
  valuesOf,
} from '../values/column';
import { PyList } from '../values/containers';
import { asScalar } from '../values/convert';
import { byLookup } from '../values/definition';
import type { Call, Library } from '../values/entry';
import type { Expression, Level } from '../values/expression';
import { allRows, type Rows } from '../values/rows';
import { Constant, refuse, type Value } from '../values/value';
import { refuseArgument } from './component';
import { type Learn, type Table, transformerClass, withLearned } from './transformer';

// Encoders work out the cells of every row of the file, so that a model's test rows can go through them too.

export const ONE_HOT_REMARK = 'One-hot encoded columns cannot be attacked.';

export function noted(label: Column['label'], of: Expression, remark: string): Column {
  return { label, dtype: 'float', expression: { kind: 'note', of, remark } };
}

/** Sorted, with missing cells as a last level of their own. */
function levelsOf(column: Column, rows: Rows): Cell[] {
  const cells = valuesOf(column, rows);
  return [...sortedLevels(cells), ...(cells.includes(null) ? [null] : [])];
}

/** Gives each column's levels: those of the `categories` argument, else those that it holds. */
function categories(settings: Call): (table: Table) => Cell[][] {
  const given = settings.optional('categories');
  if (!given || (given instanceof Constant && given.value === 'auto')) {
    return ({ columns, rows }) => columns.map((column) => levelsOf(column, rows));
  }
  const { context } = settings;
  const lists = context.items(given).map((list) => context.items(list).map((item) => asScalar(item)));
  return ({ columns }) => (lists.length === columns.length ? lists : refuseArgument(settings, 'categories'));
}

function levelIndex(levels: readonly Cell[]): Index {
  return new Index(levels.map((level) => new Constant(level ?? NaN)));
}

function checkSeen(column: Column, rows: Rows, levels: readonly Cell[]): void {
  const seen = new Set(levels);
  const stray = valuesOf(column, rows).find((cell) => !seen.has(cell));
  if (stray !== undefined) refuse(`the encoder was not fitted to the value "${String(stray)}"`, 'ValueError');
}

function levelLabel(level: Cell, { dtype }: Column): string {
  if (typeof level === 'boolean') return level ? 'True' : 'False';
  return Number.isInteger(level) && dtype === 'float' ? `${String(level)}.0` : String(level ?? 'nan');
}

function mayBeTrue(value: Value | undefined): boolean {
  return !(value instanceof Constant) || Boolean(value.value);
}

function oneHotEncoder(settings: Call): Learn {
  const levelsIn = categories(settings);
  const isSparse = ['sparse_output', 'sparse'].every((name) => mayBeTrue(settings.argument(name)?.value));
  const drop = settings.optional('drop') && settings.choice('drop', ['first', 'if_binary']);
  const strict = settings.choice('handle_unknown', ['error', 'ignore', 'infrequent_if_exist', 'warn']) === 'error';
  return (fitted) => {
    const levels = levelsIn(fitted);
    checkTermCount(levels.flat().length);
    const apply = withLearned('categories_', new PyList(levels.map(levelIndex)), ({ columns, rows }) =>
      columns.flatMap((column, index) => {
        const own = levels[index];
        if (strict) checkSeen(column, rows, own);
        const labelOf = (level: number) => `${column.label}_${levelLabel(own[level], fitted.columns[index])}`;
        return oneHot({ ...column, label: nameOf(column.expression) }, allRows(rows.base), own, strict)
          .map((indicator, level) => noted(labelOf(level), indicator, ONE_HOT_REMARK))
          .slice(drop === 'first' || (drop === 'if_binary' && own.length === 2) ? 1 : 0);
      }),
    );
    return Object.assign(apply, { gives: isSparse ? 'sparse' : 'dense' } as const);
  };
}

/** Each cell's place among the levels, and `other` for a cell that is none of them. */
function coded(column: Column, { base }: Rows, levels: readonly Cell[], other: (cell: Cell) => number): Column {
  const codes = new Map(levels.map((level, code) => [level, code]));
  const rows = allRows(base);
  const codeOf = (cell: Cell) => codes.get(cell) ?? other(cell);
  const leaf = fixedLeaf(nameOf(column.expression), Float64Array.from(valuesOf(column, rows), codeOf), rows, [column]);
  return noted(
    column.label,
    { ...leaf, definition: byLookup(column, levels, codeOf) },
    'Label-encoded columns cannot be attacked.',
  );
}

function ordinalEncoder(settings: Call): Learn {
  const levelsIn = categories(settings);
  const strict = settings.choice('handle_unknown', ['error', 'use_encoded_value']) === 'error';
  const [unknown, missing] = [settings.number('unknown_value', NaN), settings.number('encoded_missing_value', NaN)];
  return (fitted) => {
    const levels = levelsIn(fitted).map((own) => own.filter((level) => level !== null));
    return ({ columns, rows }) =>
      columns.map((column, index) => {
        if (lacksNaN(column) && hasGaps(column, rows))
          refuse(`\`${column.label}\` has gaps that are not NaN, which the encoder may take for a level`);
        if (strict) checkSeen(column, rows, [...levels[index], null]);
        return coded(column, rows, levels[index], (cell) => (cell === null ? missing : unknown));
      });
  };
}

const labelEncoder: Learn = (fitted) => {
  const levels = levelsOf(fitted.columns[0], fitted.rows);
  return withLearned('classes_', levelIndex(levels), ({ columns: [column], rows }) => {
    checkSeen(column, rows, levels);
    return [{ ...coded(column, rows, levels, () => NaN), dtype: 'int' }];
  });
};

/** The smallest of the commonest values. */
function mode(cells: Cell[]): Level {
  const counts = new Map<Cell, number>();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return sortedLevels(cells).reduce((best, level) =>
    (counts.get(level) ?? 0) > (counts.get(best) ?? 0) ? level : best,
  );
}

function simpleImputer(settings: Call): Learn {
  const strategy = settings.choice('strategy', ['mean', 'median', 'most_frequent', 'constant']);
  const marker = settings.argument('missing_values')?.value;
  if (marker && !Number.isNaN(asScalar(marker))) refuseArgument(settings, 'missing_values');
  if (settings.boolean('add_indicator')) refuseArgument(settings, 'add_indicator');
  const given = settings.optional('fill_value');
  const constant = given && asScalar(given);
  return ({ columns, rows }) => {
    const hasText = columns.some(({ dtype }) => dtype === 'object');
    const values = columns.map((column): Level => {
      const cells = cellsOf(column, rows);
      if ('codes' in cells ? cells.codes.every((code) => code < 0) : cells.every(Number.isNaN))
        refuse(`the column \`${column.label}\` is empty`);
      if (strategy === 'constant') return constant ?? (hasText ? 'missing_value' : 0);
      if (strategy === 'most_frequent') return mode(valuesOf(column, rows));
      return strategy === 'mean' ? summarize(numbersOf(column, rows)).mean : quantile(numbersOf(column, rows), 0.5);
    });
    const source =
      strategy === 'constant'
        ? 'a constant'
        : `the ${strategy.replace('most_frequent', 'mode')} of ${counted(rows.positions.length, 'row')}`;
    // The library gives one array, of one type.
    const isFloat =
      strategy === 'mean' || strategy === 'median' || (!hasText && columns.some(({ dtype }) => dtype === 'float'));
    const remark = `SimpleImputer fills missing cells with ${source}.`;
    return (table) =>
      table.columns.map((column, index) => {
        const { expression, dtype } = filled(column, allRows(table.rows.base), values[index]);
        return { ...noted(column.label, expression, remark), dtype: isFloat ? 'float' : dtype };
      });
  };
}

export const ENCODERS: Library = {
  'sklearn.preprocessing.OneHotEncoder': transformerClass({
    parameters: '*, categories, drop, ~sparse_output, ~sparse, ~dtype, handle_unknown',
    configure: oneHotEncoder,
  }),
  'sklearn.preprocessing.OrdinalEncoder': transformerClass({
    parameters: '*, categories, ~dtype, handle_unknown, unknown_value, encoded_missing_value',
    configure: ordinalEncoder,
  }),
  'sklearn.preprocessing.LabelEncoder': transformerClass({ parameters: '', flat: true, configure: () => labelEncoder }),
  'sklearn.impute.SimpleImputer': transformerClass({
    parameters: '*, missing_values, strategy, fill_value, copy, add_indicator, ~keep_empty_features, ~verbose',
    configure: simpleImputer,
  }),
};
