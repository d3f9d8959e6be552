import {
  type Cell,
  cellList,
  type Column,
  fixedLeaf,
  labelCells,
  labelsOf,
  packCells,
  plainCell,
  spread,
  valuesOf,
} from '../values/column';
import { defined } from '../values/definition';
import { type Cells, type Expression, type Leaf, nodesOf, replacingLeaves } from '../values/expression';
import { allRows, type Rows, sameRows, sequence, takeCells } from '../values/rows';
import { refuse } from '../values/value';
import { isNullable } from './storage';

/** Columns with the rows that they lie on. */
export interface Block {
  rows: Rows;
  columns: readonly Column[];
}

function sameCells(a: Cells, b: Cells): boolean {
  if (a === b) return true;
  if (a instanceof Float64Array && b instanceof Float64Array)
    return a.length === b.length && a.every((value, index) => Object.is(value, b[index]));
  const [left, right] = [cellList(a), cellList(b)];
  return left.length === right.length && left.every((cell, index) => cell === right[index]);
}

const variants = new WeakMap<Leaf, Leaf[]>();

/** The leaf with other cells. The same cells give the same leaf, so that a column treated twice alike is one input. */
export function variantOf(leaf: Leaf, cells: Cells): Leaf {
  const made = variants.get(leaf) ?? [];
  const variant = made.find((other) => sameCells(other.cells, cells)) ?? { ...leaf, cells };
  variants.set(leaf, [variant, ...made.filter((other) => other !== variant).slice(0, 3)]);
  return variant;
}

export function sameLabels(a: Rows, b: Rows): boolean {
  if (a.positions.length !== b.positions.length) return false;
  if (a.labels === b.labels) return true;
  // On other rows, labels that are too long to compare may only seem the same. `labelsOf` refuses those.
  if (!sameRows(a, b)) for (const rows of [a, b]) if (rows.labelType) labelsOf(rows);
  return sameCells(labelCells(a), labelCells(b));
}

/** The expression, but missing on the rows where `isBlank` holds. */
export function blanked(
  column: Column,
  rows: Rows,
  isBlank: (index: number) => boolean,
  sources: readonly Column[] = [],
): Expression {
  const cells = new Float64Array(rows.positions.length).map((_, index) => (isBlank(index) ? NaN : 0));
  return {
    kind: 'sum',
    left: column.expression,
    right: fixedLeaf(String(column.label), cells, rows, [column, ...sources]),
  };
}

/** The columns on other rows: row i takes row `picks[i]` of the block, and is missing where that is −1. */
export function onto(
  { rows, columns }: Block,
  target: Rows,
  picks: ArrayLike<number> = sequence(rows.positions.length),
): Column[] {
  if (picks.length !== target.positions.length) refuse('the lengths differ', 'ValueError');
  const positions = new Int32Array(picks).map((pick) => (pick < 0 ? -1 : rows.positions[pick]));
  if (sameRows({ base: rows.base, positions }, target)) return [...columns];
  const move = replacingLeaves((leaf) => variantOf(leaf, spread(takeCells(leaf.cells, positions), target)));
  const hasGaps = positions.includes(-1);
  const placed = columns.map((column): Column => {
    const moved = { ...column, expression: move(column.expression) };
    if (!hasGaps) return moved;
    const fillsGaps = nodesOf(column.expression).some(
      ({ kind }) => kind === 'impute' || kind === 'constant' || kind === 'indicator',
    );
    const keepsType = isNullable(column.storage?.name) || (column.dtype !== 'int' && column.dtype !== 'bool');
    if (!keepsType && column.dtype === 'bool') {
      const own = valuesOf(column, rows);
      const cells = packCells(
        Array.from(picks, (pick) => (pick < 0 ? null : own[pick])),
        'object',
      );
      return {
        label: column.label,
        dtype: 'object',
        expression: fixedLeaf(String(column.label), cells, target, [column]),
      };
    }
    return {
      ...moved,
      ...(!keepsType && { dtype: 'float', storage: undefined }),
      expression: fillsGaps ? blanked(moved, target, (index) => picks[index] < 0) : moved.expression,
    };
  });
  // Some rows come back to their own places, and any column may have decided which.
  const isSubset =
    hasGaps && rows.base === target.base && positions.every((own, row) => own < 0 || own === target.positions[row]);
  return isSubset ? placed.map((column) => defined(column, { kind: 'opaque', of: [], fromAny: true })) : placed;
}

const lags = new WeakMap<Leaf, Map<number, Leaf>>();

/** `shift`. A cell of another row is an input of its own, so it gets a name of its own. */
export function shifted(column: Column, rows: Rows, periods: number): Column {
  if (rows.disorder) refuse(rows.disorder);
  if (periods === 0) return column;
  const rename = replacingLeaves((leaf) => {
    const made = lags.get(leaf) ?? new Map<number, Leaf>();
    const lag = made.get(periods) ?? { ...leaf, name: `${leaf.name} shifted by ${periods}` };
    lags.set(leaf, made.set(periods, lag));
    return lag;
  });
  const count = rows.positions.length;
  const picks = sequence(count).map((index) =>
    index - periods >= 0 && index - periods < count ? index - periods : -1,
  );
  return onto({ rows, columns: [{ ...column, expression: rename(column.expression) }] }, rows, picks)[0];
}

/** As `onto`, by position. That needs both orders to be known, unless the rows are the same. */
export function byPosition(block: Block, target: Rows): Column[] {
  if (sameRows(block.rows, target)) return [...block.columns];
  const disorder = block.rows.disorder ?? target.disorder;
  const hasLeaves = block.columns.some(({ expression }) => nodesOf(expression).some(({ kind }) => kind === 'leaf'));
  return disorder && hasLeaves ? refuse(disorder) : onto(block, target);
}

/** For each label, the place of the row that has it, or −1. */
export function placesOf(labels: readonly Cell[], rows: Rows): number[] {
  const places = new Map(labelsOf(rows).map((label, index) => [plainCell(label), index]));
  if (places.size < rows.positions.length)
    refuse('the index has repeated labels, so the rows cannot be matched', 'ValueError');
  return labels.map((label) => places.get(plainCell(label)) ?? -1);
}

/** As `onto`, matching the index labels as pandas does. */
export function byLabel(block: Block, target: Rows): Column[] {
  if (sameLabels(block.rows, target)) return byPosition(block, target);
  const disorder = [block.rows, target].find((rows) => !rows.labels)?.disorder;
  return disorder ? refuse(disorder) : onto(block, target, placesOf(labelsOf(target), block.rows));
}

/** The rows that the result of a join lies on: those of a file, if any is. */
function leading(blocks: readonly Block[]): Rows {
  return (blocks.find(({ rows }) => rows.base.file) ?? blocks.at(0) ?? refuse('there is nothing to join', 'ValueError'))
    .rows;
}

/** Joins by position, as `np.hstack` does. */
export function sideBySide(blocks: readonly Block[]): Block {
  const rows = leading(blocks);
  return { rows, columns: blocks.flatMap((block) => byPosition(block, rows)) };
}

/** New rows with a base of their own, which take their lines from these rows. */
export function freshRows({ base, positions, disorder }: Rows, picks: ArrayLike<number>): Rows {
  const lines = base.file?.lines;
  const file = base.file &&
    lines && { ...base.file, lines: Uint32Array.from(picks, (pick) => (pick < 0 ? 1 : lines[positions[pick]])) };
  return { ...allRows({ count: picks.length, file }), disorder };
}

/** Joins on the index labels, as `pd.concat` does along the columns. Each block's columns come back apart. */
export function joinOnLabels(
  blocks: readonly Block[],
  how: 'outer' | 'inner' | 'sorted',
): { rows: Rows; parts: Column[][] } {
  let rows = leading(blocks);
  if (!blocks.every((block) => sameLabels(block.rows, rows))) {
    const sets = blocks.map((block) => new Set(labelsOf(block.rows)));
    const labels = [...new Set(sets.flatMap((set) => [...set]))].filter(
      (label) => how !== 'inner' || sets.every((set) => set.has(label)),
    );
    const { labelType, labelName } = rows;
    if (how === 'outer' && labelType?.dtype === 'datetime') how = 'sorted';
    if (how === 'sorted' && labelType?.categories) {
      const ranks = new Map<Cell, number>(labelType.categories.map((level, rank) => [level, rank]));
      if (
        labels.includes(null) ||
        blocks.some((block) => String(block.rows.labelType?.categories) !== String(labelType.categories))
      )
        refuse('the order of an index of categories is not understood');
      labels.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
    } else if (how === 'sorted') labels.sort((a, b) => (b === null || (a !== null && a < b) ? -1 : 1));
    const picks = placesOf(labels, rows);
    const { base, positions, disorder } = rows;
    // Two ranges meet in rising order, though one of them falls.
    const isFalling =
      how !== 'sorted' &&
      labels.length > 1 &&
      labels.every((label, row) => row === 0 || Number(label) < Number(labels[row - 1]));
    if (isFalling) refuse('the order of these joined rows is not known');
    const kept = picks.includes(-1)
      ? freshRows(rows, picks)
      : { base, disorder, positions: Int32Array.from(picks, (pick) => positions[pick]) };
    rows = {
      ...kept,
      labels: packCells(labels),
      labelType,
      labelName: blocks.every((block) => block.rows.labelName === labelName) ? labelName : undefined,
    };
  }
  return { rows, parts: blocks.map((block) => byLabel(block, rows)) };
}
