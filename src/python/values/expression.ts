import type { Bands, StepGraph, StepId } from '../../spec/step';
import type { Definition } from './definition';
import { type Origin, refuse, type Unknown } from './value';

export type Level = string | number | boolean;

export type Dtype = 'int' | 'float' | 'bool' | 'object' | 'category' | 'datetime';

export interface ColumnType {
  dtype: Dtype;
  /** For `category`: all of them, in order. */
  categories?: readonly Level[];
  /**
   * Set where the type is not the usual one of its kind, as int8, float32 and Int64 are not. What is computed from such
   * a column inherits the name, and its own type is then not certain. For `object` it says what the cells really are:
   * `date`, other Python `objects` with None among them, or `numerals`, which are text that is held as numbers.
   */
  storage?: { name: string; isInherited?: boolean };
  /** Why its cells tell only which of them are missing, as a clause that follows its name. */
  vague?: string;
}

/** Cells that are not all numbers. A code of −1 is missing. */
export interface Coded {
  codes: Int32Array;
  levels: readonly Level[];
}

/** NaN is missing. Nobody changes cells. */
export type Cells = Float64Array | Coded;

/** Cells for every row of a `Base`. Two leaves are the same input only if they are the same object. */
export interface Leaf {
  kind: 'leaf';
  /** For a raw leaf, the column's name in the file. */
  name: string;
  cells: Cells;
  /** A raw leaf is a column of the file, perhaps cleaned. Any other was encoded, binned or compared, and cannot move. */
  raw: boolean;
  /** For one that is not raw, what it was made from. Only their names and notes count: they may be on other rows. */
  sources: readonly Expression[];
  /** For one that is not raw, what it would be on other rows. That of a dummy's leaf gives the code. */
  definition?: Definition;
  /** Set for a raw leaf some of whose cells the script has changed. */
  cleaned?: true;
}

/** Changes no value, and says how the expression beneath came about. Later steps wrap it, so it is never lost. */
export interface Note {
  kind: 'note';
  of: Expression;
  /** The column was picked under this label by this literal; where a slice or a computed name picked it, `literal` is false.
   * With `byDrop`, it is what `drop` left, and `origin` is what that was given. */
  selected?: { label: string; origin: Origin; literal: boolean; byDrop?: boolean };
  /** A transformer added it. `entry` is the transformer's own token. */
  basis?: { entry: object; degree?: number };
  /** The dormant column that comes back when `basis.entry` goes. */
  standsFor?: Expression;
  /** It is one of the weighted sums that a transformer makes: a principal component, or a natural spline. */
  combination?: { type: 'component' | 'spline'; index: number };
  /** What it would be on other rows, where `of` holds only for those of the table, as under a cap that none reaches. */
  definition?: Definition;
  /** A sentence for the hover of any model that uses it. */
  remark?: string;
}

/** A column as a function of the leaves, on any rows of their base. The kinds are those of `Step`. */
export type Expression =
  | Leaf
  | Note
  /** It costs nothing until its values are needed. */
  | { kind: 'unknown'; cause: Unknown }
  | { kind: 'constant'; value: number }
  /** `of` has coded cells, none missing, and `level` is a code. */
  | { kind: 'indicator'; of: Leaf; level: number }
  | { kind: 'affine'; of: Expression; shift: number; unit: number }
  | { kind: 'sum' | 'difference' | 'product' | 'quotient'; left: Expression; right: Expression }
  | { kind: 'power'; of: Expression; exponent: number }
  | { kind: 'log' | 'exp' | 'abs'; of: Expression }
  | { kind: 'box-cox' | 'yeo-johnson'; of: Expression; lambda: number }
  | { kind: 'impute'; of: Expression; value: number }
  /** Only a model's own steps have these. */
  | ({ kind: 'bands'; of: Expression } & Bands)
  | { kind: 'gate'; left: Expression; right: Expression }
  | { kind: 'spline'; of: Expression; knots: number[]; degree: number; index: number; outside: 'linear' | 'constant' };

export function operands(expression: Expression): Expression[] {
  if ('of' in expression) return [expression.of];
  return 'left' in expression ? [expression.left, expression.right] : [];
}

export function withoutNotes(expression: Expression): Exclude<Expression, Note> {
  return expression.kind === 'note' ? withoutNotes(expression.of) : expression;
}

/** Every node once, outermost first. It does not enter `sources` or `standsFor`. */
export function nodesOf(expression: Expression): Expression[] {
  const nodes = new Set([expression]);
  for (const node of nodes) for (const operand of operands(node)) nodes.add(operand);
  return [...nodes];
}

/** Gives a function that adds an expression's steps to the graph. It refuses an unknown. */
export function lowering(graph: StepGraph, inputOf: (leaf: Leaf) => number): (expression: Expression) => StepId {
  const done = new Map<Expression, StepId>();
  const add = (node: Expression): StepId => {
    if (node.kind === 'unknown') return refuse(node.cause);
    if (node.kind === 'note') return lower(node.of);
    if (node.kind === 'leaf') return graph.add({ kind: 'input', input: inputOf(node) });
    if (node.kind === 'indicator') return graph.add({ kind: 'indicator', input: inputOf(node.of), level: node.level });
    if ('left' in node) return graph.add({ ...node, left: lower(node.left), right: lower(node.right) });
    return graph.add('of' in node ? { ...node, of: lower(node.of) } : node);
  };
  const lower = (node: Expression): StepId => {
    const id = done.get(node) ?? add(node);
    done.set(node, id);
    return id;
  };
  return lower;
}

/** Gives a function that rebuilds expressions on other leaves, and keeps what they share shared. */
export function replacingLeaves(replace: (leaf: Leaf) => Leaf): (expression: Expression) => Expression {
  const leaves = new Map<Leaf, Leaf>();
  const done = new Map<Expression, Expression>();
  const leafFor = (leaf: Leaf): Leaf => {
    const other = leaves.get(leaf) ?? replace(leaf);
    // A new leaf starts as a copy, whose definition still reads the old leaves.
    if (other !== leaf && leaf.definition && other.definition === leaf.definition)
      other.definition = moved(leaf.definition);
    leaves.set(leaf, other);
    return other;
  };
  const moved = ({ move, ...definition }: Definition): Definition => ({
    ...definition,
    move: (operand) => visit(move?.(operand) ?? operand),
  });
  const rebuild = (node: Expression): Expression => {
    if (node.kind === 'leaf') return leafFor(node);
    if (node.kind === 'indicator') return { ...node, of: leafFor(node.of) };
    if (node.kind === 'note' && node.standsFor)
      return { ...node, of: visit(node.of), standsFor: visit(node.standsFor) };
    if (node.kind === 'note' && node.definition)
      return { ...node, of: visit(node.of), definition: moved(node.definition) };
    if ('left' in node) return { ...node, left: visit(node.left), right: visit(node.right) };
    return 'of' in node ? { ...node, of: visit(node.of) } : node;
  };
  const visit = (node: Expression): Expression => {
    const other = done.get(node) ?? rebuild(node);
    done.set(node, other);
    return other;
  };
  return visit;
}
