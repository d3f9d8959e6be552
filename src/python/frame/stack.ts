import { type Cell, cellList, type Column, labelsOf, packCells, valuesOf } from '../values/column';
import type { Context } from '../values/context';
import type { Definition } from '../values/definition';
import { causeOf } from '../values/entry';
import {
  type ColumnType,
  type Dtype,
  type Expression,
  type Leaf,
  type Level,
  type Note,
  operands,
  withoutNotes,
} from '../values/expression';
import { allRows, type Rows, takeCells } from '../values/rows';
import { refuse } from '../values/value';
import type { Block } from './align';
import { fixedColumn, isMovable } from './build';
import { checkHeight } from './growth';
import { inherited, isNullable } from './storage';

/** One block's part of a column, which is absent where the block lacks the column. */
type Part = Column | undefined;

function shapeOf(node: Expression): string {
  return node.kind === 'leaf' ? `leaf ${String(node.raw)}` : JSON.stringify({ ...node, of: 0, left: 0, right: 0 });
}

/** A definition reads the rows of one block, so only what it depends on carries over. */
function stackedDefinition({ definition }: Leaf | Note): Definition | undefined {
  if (!definition || definition.kind === 'opaque') return definition;
  // Blocks that each got a constant of their own may have been split by any column.
  return { kind: 'opaque', of: definition.of, fromAny: definition.of.length === 0 };
}

/** Several times as fast as `flatMap`. */
function endToEnd(lists: readonly Cell[][]): Cell[] {
  return new Array<Cell>().concat(...lists);
}

function stackedRows(blocks: readonly Block[], sharesBase: boolean): Rows {
  const all = blocks.map(({ rows }) => rows);
  const extras = {
    labels: packCells(endToEnd(all.map(labelsOf))),
    disorder: all.find((rows) => rows.disorder)?.disorder,
    labelType: all[0].labelType,
    labelName: all.every(({ labelName }) => labelName === all[0].labelName) ? all[0].labelName : undefined,
  };
  const positions = Int32Array.from(all.flatMap((rows) => [...rows.positions]));
  if (sharesBase) return { base: all[0].base, positions, ...extras };
  const first = all.find(({ base }) => base.file)?.base.file;
  const lines = Uint32Array.from(
    all.flatMap(({ base, positions: places }) => Array.from(places, (place) => base.file?.lines[place] ?? 1)),
  );
  return { ...allRows({ count: positions.length, file: first && { ...first, lines } }), ...extras };
}

function stackedType(parts: Part[]): ColumnType {
  const present = parts.filter((part) => part !== undefined);
  const [{ dtype, categories, storage }] = present;
  const hasGaps = present.length < parts.length && !isNullable(storage?.name);
  const setOf = (levels: readonly Level[] = []) => String(levels.map(String).sort());
  const agree = present.every((part) => part.dtype === dtype && setOf(part.categories) === setOf(categories));
  if (agree && !(hasGaps && (dtype === 'int' || dtype === 'bool'))) {
    const isExact = present.every((part) => part.storage?.name === storage?.name && !part.storage?.isInherited);
    return { dtype, categories, storage: isExact ? storage : inherited(...present) };
  }
  const has = (...kinds: Dtype[]) => present.some((part) => kinds.includes(part.dtype));
  const hasNumbers = has('int', 'float') || present.some((part) => typeof part.categories?.at(0) === 'number');
  // What truth values or categories become beside numbers depends on the version, and on whether it is a Series.
  if (has('datetime') || (has('bool', 'category') && hasNumbers))
    refuse('the tables that are joined here differ in the type of a column');
  return { dtype: has('object', 'category', 'bool') ? 'object' : 'float', storage: inherited(...present) };
}

/** Puts blocks one below another. `parts` lists, for each column of the result, its part in each block. */
export function stack(blocks: readonly Block[], parts: Part[][], context: Context): Block {
  const isShared = (column: Part[]) =>
    column.every(
      (part) =>
        part &&
        part.dtype === column[0]?.dtype &&
        JSON.stringify(part.storage) === JSON.stringify(column[0].storage) &&
        withoutNotes(part.expression) === withoutNotes(column[0].expression),
    );
  const sharesBase = blocks.every(({ rows }) => rows.base === blocks[0].rows.base) && parts.every(isShared);
  const heights = blocks.map(({ rows }) => rows.positions.length);
  const total = heights.reduce((sum, height) => sum + height, 0);
  checkHeight(heights, total, parts.length, context);
  if (total > 20_000_000) refuse('this table is too large to follow');
  const rows = stackedRows(blocks, sharesBase);
  const gaps = (index: number) => new Array<Cell>(blocks[index].rows.positions.length).fill(null);
  const joined: { from: (Leaf | undefined)[]; leaf: Leaf }[] = [];

  const joinLeaves = (from: (Leaf | undefined)[], first: Leaf): Leaf => {
    const done = joined.find((other) => other.from.every((leaf, index) => leaf === from[index]));
    if (done) return done.leaf;
    const cells = endToEnd(
      from.map((leaf, index) => (leaf ? cellList(takeCells(leaf.cells, blocks[index].rows.positions)) : gaps(index))),
    );
    const packed = packCells(cells, 'levels' in first.cells ? 'object' : undefined);
    joined.push({ from, leaf: { ...first, cells: packed, definition: stackedDefinition(first) } });
    return joined[joined.length - 1].leaf;
  };

  /** The one expression that all parts are instances of, if there is one. */
  const unify = (expressions: (Expression | undefined)[]): Expression | undefined => {
    const first = expressions.find((expression) => expression !== undefined);
    if (!first || first.kind === 'unknown') return first;
    context.spend(1000);
    if (first.kind === 'note') {
      const of = unify(expressions.map((expression) => (expression === first ? first.of : expression)));
      return of && !first.standsFor ? { ...first, of, definition: stackedDefinition(first) } : undefined;
    }
    const nodes = expressions.map((expression) => expression && withoutNotes(expression));
    const fills = first.kind === 'impute' || first.kind === 'constant';
    if (
      first.kind === 'indicator' ||
      nodes.some((node) => (node ? node.kind !== first.kind || shapeOf(node) !== shapeOf(first) : fills))
    )
      return undefined;
    if (first.kind === 'leaf')
      return joinLeaves(
        nodes.map((node) => (node?.kind === 'leaf' ? node : undefined)),
        first,
      );
    if (first.kind === 'constant') return first;
    const [of, right] = operands(first).map((_, side) => unify(nodes.map((node) => node && operands(node)[side])));
    return 'left' in first ? of && right && { ...first, left: of, right } : of && { ...first, of };
  };

  const joinColumn = (column: Part[]): Column => {
    const present = column.filter((part) => part !== undefined);
    const [first] = present;
    if (sharesBase) return first;
    try {
      const cells = endToEnd(column.map((part, index) => (part ? valuesOf(part, blocks[index].rows) : gaps(index))));
      const type = stackedType(column);
      const isBoxed = type.dtype === 'object' && present.some(({ dtype }) => dtype === 'bool');
      const expression = isBoxed ? undefined : unify(column.map((part) => part?.expression));
      if (!expression && present.some(isMovable))
        refuse(`the tables that are joined here compute \`${first.label}\` in different ways`);
      return {
        label: first.label,
        ...type,
        expression: expression ?? fixedColumn(first.label, cells, rows, present, type.dtype).expression,
      };
    } catch (error) {
      return { ...first, expression: { kind: 'unknown', cause: causeOf(error, context) } };
    }
  };
  return { rows, columns: parts.map(joinColumn) };
}
