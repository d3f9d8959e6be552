import {
  type Cell,
  checkClear,
  type Column,
  fixedLeaf,
  hasGaps,
  numeric,
  packCells,
  parseNumber,
  spread,
  underNotes,
  valuesOf,
} from '../values/column';
import { byRule, defined } from '../values/definition';
import { type Expression, type Leaf, type Level, nodesOf, withoutNotes } from '../values/expression';
import type { Rows } from '../values/rows';
import { refuse } from '../values/value';
import { blanked, variantOf } from './align';
import { boxed, computedColumn, dtypeOf, fixedColumn, isMovable } from './build';
import { inherited, lacksNaN } from './storage';

const NODE_LIMIT = 1000;

export function withExpression(column: Column, expression: Expression, dtype = column.dtype): Column {
  if (nodesOf(expression).length > NODE_LIMIT) refuse('this column is computed in too many steps to follow');
  return { label: column.label, expression, dtype, storage: inherited(column) };
}

/** The column with `value` where it is missing. */
export function filled(column: Column, rows: Rows, value: Level): Column {
  const node = withoutNotes(column.expression);
  if (node.kind === 'unknown') return column;
  if (column.dtype === 'object' && lacksNaN(column) && hasGaps(column, rows))
    refuse(`the missing cells of \`${column.label}\` are None or \`pd.NA\`, which an imputer does not take for NaN`);
  const isText = node.kind === 'leaf' && !(node.cells instanceof Float64Array);
  if (column.dtype === 'datetime') return hasGaps(column, rows) ? refuse('filling in dates is not understood') : column;
  if (!isText && typeof value === 'number' && column.dtype !== 'category') {
    checkClear(column);
    // Rows that are held out may have gaps where these have none.
    return hasGaps(column, rows) || column.dtype === 'float'
      ? withExpression(column, { kind: 'impute', of: column.expression, value })
      : column;
  }
  const cells = valuesOf(column, rows).map((cell) => cell ?? value);
  const plain = { ...column, categories: undefined, dtype: column.categories ? dtypeOf(cells) : column.dtype };
  const result = recoded(plain, rows, (cell) => cell ?? value);
  return plain.dtype === 'object' ? boxed(result, rows) : result;
}

function cleanedVariant(leaf: Leaf, cells: readonly Cell[], rows: Rows): Leaf {
  return Object.assign(variantOf(leaf, spread(packCells(cells), rows)), { cleaned: true });
}

/** The column where `keeps` holds, and elsewhere these values, which do not move. */
export function patched(
  column: Column,
  rows: Rows,
  keeps: readonly boolean[],
  cells: readonly Cell[],
  sources: readonly Column[] = [],
): Column {
  const old = valuesOf(column, rows);
  const merged = cells.map((cell, index) => (keeps[index] ? old[index] : cell));
  const dtype = dtypeOf(merged, column.dtype === 'float');
  if (merged.every((cell, index) => cell === old[index])) return column;
  if (!isMovable(column) || dtype === 'object' || !keeps.includes(true))
    return rewrittenText(column, rows, old, merged, sources);
  const node = withoutNotes(column.expression);
  const patches = new Set(merged.filter((_, index) => !keeps[index]));
  const [value] = patches;
  if (patches.size === 1 && value === null && node.kind === 'leaf') {
    return withExpression(column, underNotes(column.expression, cleanedVariant(node, merged, rows)), dtype);
  }
  const onlyGaps = old.every((cell, index) => keeps[index] || cell === null);
  const of = onlyGaps ? column.expression : blanked(column, rows, (index) => !keeps[index], sources);
  if (patches.size === 1 && !merged.includes(null))
    return withExpression(column, { kind: 'impute', of, value: Number(value) }, dtype);
  const rest = Float64Array.from(merged, (cell, index) => (cell === null ? NaN : keeps[index] ? 0 : Number(cell)));
  const right = fixedLeaf(String(column.label), rest, rows, [column, ...sources]);
  // A cell that was filled in stays as it is, whatever else its row claims.
  if (onlyGaps) right.definition = { kind: 'opaque', of: [] };
  return withExpression(column, { kind: 'sum', left: { kind: 'impute', of, value: 0 }, right }, dtype);
}

/**
 * The column with these values. If they mostly are the old ones, it was cleaned or capped and can still move;
 * otherwise it was encoded or binned, and cannot.
 */
export function rewritten(
  column: Column,
  rows: Rows,
  cells: readonly Cell[],
  isFloat = column.dtype === 'float',
): Column {
  const old = valuesOf(column, rows);
  const keeps = cells.map((cell, index) => cell === old[index]);
  if (!keeps.includes(false)) return column;
  const [kept, changed] = [true, false].map(
    (side) => new Set(cells.filter((cell, index) => cell !== null && keeps[index] === side)).size,
  );
  if (isMovable(column) && (changed === 0 || kept > Math.max(2, changed))) return patched(column, rows, keeps, cells);
  return rewrittenText(column, rows, old, cells, [], isFloat);
}

/** As `rewritten`, with the values that `rule` makes of each cell. */
export function recoded(column: Column, rows: Rows, rule: (cell: Cell) => Cell, isFloat?: boolean): Column {
  const result = rewritten(column, rows, valuesOf(column, rows).map(rule), isFloat);
  return result === column || isCleaned(result) ? result : defined(result, byRule([column], rule));
}

/** Whether it is still a column of the file, perhaps with some cells filled in. */
export function isCleaned({ expression }: Column): boolean {
  return nodesOf(expression).some((node) => node.kind === 'leaf' && node.raw && node.cleaned);
}

function rewrittenText(
  column: Column,
  rows: Rows,
  old: Cell[],
  cells: readonly Cell[],
  sources: readonly Column[],
  isFloat = column.dtype === 'float',
): Column {
  const node = withoutNotes(column.expression);
  const dtype = column.dtype === 'datetime' ? 'datetime' : dtypeOf(cells, isFloat);
  if (column.categories && cells.every((cell) => cell === null || column.categories?.includes(cell))) {
    return {
      ...column,
      expression: fixedColumn(column.label, cells, rows, [column, ...sources], 'category').expression,
    };
  }
  if (node.kind !== 'leaf' || !node.raw || node.cells instanceof Float64Array || !spellsTheSameNumbers(old, cells)) {
    return computedColumn(column.label, cells, rows, [column, ...sources], dtype);
  }
  // A number that stands in for text such as "?" is imputed, so it must not move.
  const standsIn = (index: number) => toNumber(cells[index]) !== undefined && !/\d/.test(String(old[index]));
  const isNumeric =
    cells.some((_, index) => standsIn(index)) && cells.every((cell) => cell === null || toNumber(cell) !== undefined);
  const own = isNumeric ? cells.map((cell, index) => (standsIn(index) ? null : (toNumber(cell) ?? null))) : cells;
  const cleaned = withExpression(column, underNotes(column.expression, cleanedVariant(node, own, rows)), dtype);
  if (!isNumeric) return cleaned;
  const numbers = { ...cleaned, expression: numeric(cleaned, rows) };
  return {
    ...patched(
      numbers,
      rows,
      cells.map((_, index) => !standsIn(index)),
      cells.map((cell) => toNumber(cell) ?? null),
    ),
    dtype,
    storage: dtype === 'object' ? { name: 'numerals' } : undefined,
  };
}

function toNumber(cell: Cell): number | undefined {
  return typeof cell === 'string' ? parseNumber(cell) : typeof cell === 'number' ? cell : undefined;
}

/** Whether the new values are mostly the numbers that the old text spelt, as when "$1,200" becomes 1200. */
function spellsTheSameNumbers(old: readonly Cell[], cells: readonly Cell[]): boolean {
  const digits = (cell: Cell) =>
    String(cell)
      .replace(/\D/g, '')
      .replace(/^0+|(?<!0)0+$/g, '');
  const pairs = [...new Map(old.map((cell, index) => [cell, cells[index]]))].filter(([, cell]) => cell !== null);
  const same = pairs.filter(
    ([before, after]) =>
      /\d/.test(String(before)) && /\d/.test(String(after)) && digits(before).includes(digits(after)),
  );
  return same.length > 2 && same.length > pairs.length / 2;
}

/** `yes` where the mask holds, and `no` elsewhere. */
export function chosen(
  mask: readonly boolean[],
  yes: Column,
  no: Column,
  rows: Rows,
  sources: readonly Column[],
): Column {
  const others = mask.map((holds) => !holds);
  const [yesCells, noCells] = [valuesOf(yes, rows), valuesOf(no, rows)];
  if (!mask.includes(true)) return no;
  if (!others.includes(true)) return { ...yes, label: no.label };
  if (!isMovable(yes) || [...yesCells, ...noCells].some((cell) => typeof cell === 'string'))
    return patched(no, rows, others, yesCells, [yes, ...sources]);
  if (!isMovable(no)) return { ...patched(yes, rows, mask, noCells, [no, ...sources]), label: no.label };
  const side = (column: Column, keeps: readonly boolean[]): Expression => {
    return { kind: 'impute', of: blanked(column, rows, (index) => !keeps[index], sources), value: 0 };
  };
  const sum = withExpression(
    no,
    { kind: 'sum', left: side(yes, mask), right: side(no, others) },
    yes.dtype === no.dtype ? no.dtype : 'float',
  );
  const isGap = (index: number) => (mask[index] ? yesCells : noCells)[index] === null;
  return mask.some((_, index) => isGap(index)) ? withExpression(sum, blanked(sum, rows, isGap), 'float') : sum;
}
