// Encoding, binning, comparing and choosing give cells for the rows of the table. Gaming asks what other values would
// give, so such a column also says how it came about. `fit/follow.ts` turns that into steps.
import type { Cell, Column } from './column';
import { type Expression, withoutNotes } from './expression';

export type Operand = Pick<Column, 'expression' | 'dtype'>;

/** From the cells of one row. Undefined where the result is not known. */
export type Rule = (...cells: Cell[]) => Cell | undefined;

export type Definition = {
  of: readonly Operand[];
  /** Brings an operand to the rows that the column now lies on. */
  move?: (operand: Expression) => Expression;
} & (
  | {
      kind: 'rule';
      rule: Rule;
      /** For a number: the result depends only on how many of these it lies above. */
      edges?: readonly number[];
      /** It looks its operand up, so a number counts as a level. */
      isLookup?: boolean;
    }
  /** The second operand where the first holds or is missing, and else the third. */
  | { kind: 'choice' }
  /** It depends on its operands, or with `fromAny` on any column, in a way that cannot be told. */
  | { kind: 'opaque'; fromAny?: boolean }
);

/** The largest number below x, so that "at least x" can be written as "above" it. */
export function justBelow(x: number): number {
  if (x === 0) return -Number.MIN_VALUE;
  const bits = new BigInt64Array(Float64Array.of(x).buffer);
  bits[0] += x > 0 ? -1n : 1n;
  return new Float64Array(bits.buffer)[0];
}

export function justAbove(x: number): number {
  return 0 - justBelow(-x);
}

/** The edges that give each number among these cells a band of its own. */
export function edgesAround(cells: Iterable<Cell>): number[] {
  return [...cells].flatMap((cell) =>
    cell === null || typeof cell === 'string' ? [] : [justBelow(Number(cell)), Number(cell)],
  );
}

export function byRule(of: readonly Operand[], rule: Rule, edges?: readonly number[]): Definition {
  return { kind: 'rule', of, rule, edges: edges?.filter((edge) => Math.abs(edge) < Number.MAX_VALUE) };
}

/** `rule` gives one result for all that is not among `keys`. */
export function byLookup(of: Operand, keys: Iterable<Cell>, rule: Rule): Definition {
  return Object.assign(byRule([of], rule, edgesAround(keys)), { isLookup: true });
}

/** Known only for the cases that the rows have: `cells` lists each operand's, and then the result's. */
export function byExample(of: readonly Operand[], cells: readonly (readonly Cell[])[], otherwise?: Rule): Definition {
  const [keys, results] = [cells.slice(0, -1), cells[of.length]];
  let cases: Map<string, Cell> | undefined;
  return byRule(of, (...key) => {
    cases ??= new Map(results.map((result, row) => [JSON.stringify(keys.map((own) => own[row])), result]));
    const found = cases.get(JSON.stringify(key));
    return found === undefined ? otherwise?.(...key) : found;
  });
}

export function defined(column: Column, definition: Definition): Column {
  const { expression } = column;
  if (expression.kind === 'unknown') return column;
  const isFresh =
    expression.kind === 'leaf' &&
    !expression.raw &&
    !expression.definition &&
    definition.of.every((operand) => withoutNotes(operand.expression) !== expression);
  return {
    ...column,
    expression: isFresh ? { ...expression, definition } : { kind: 'note', of: expression, definition },
  };
}

export function definitionOf(node: Expression): Definition | undefined {
  return node.kind === 'leaf' || node.kind === 'note' ? node.definition : undefined;
}
