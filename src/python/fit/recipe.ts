// An input that no steps stand for has cells but no formula. Many are a function of a few cases, such as a level or
// the side of a threshold, and are written down as a table of those, and checked on the training rows.
import { stepValues } from '../../model/step-values';
import type { ColumnSource, LookupSource, Recipe, Source } from '../../spec/recipe';
import { StepGraph } from '../../spec/step';
import { type Expression, type Leaf, lowering, nodesOf, withoutNotes } from '../values/expression';
import type { Rows } from '../values/rows';
import type { Trained } from './fit';
import { leafValues } from './inputs';

/** A column of numbers is a set of cases if its values come this often on average, or are this few. */
const ROWS_PER_CASE = 4;
const FEW_CASES = 20;

/** What decides a leaf: the value of an expression, or its band. */
interface Key {
  of: Expression;
  edges?: number[];
}

export function recipeOf({ X, y, offsets }: Trained, leaves: readonly Leaf[]): Recipe {
  const writer = new RecipeWriter(X.rows);
  const inputs = leaves.map((leaf) => writer.sourceOf(leaf));
  const parts = offsets.map(({ columns }) => columns[0].expression);
  const offset =
    parts.length > 0 ? writer.lower(parts.reduce((left, right) => ({ kind: 'sum', left, right }))) : undefined;
  const hasComputedTarget = withoutNotes(y.columns[0].expression).kind !== 'leaf';
  return { sources: writer.sources, steps: writer.graph.steps, inputs, offset, hasComputedTarget };
}

function leavesOf(expressions: readonly Expression[]): Leaf[] {
  return [...new Set(expressions.flatMap(nodesOf))].filter((node) => node.kind === 'leaf');
}

/** The raw columns behind these expressions. */
function rootsOf(expressions: readonly Expression[]): Leaf[] {
  return leavesOf(expressions).flatMap((leaf) => (leaf.raw ? [leaf] : rootsOf(leaf.sources)));
}

class RecipeWriter {
  readonly sources: Source[] = [];
  readonly graph = new StepGraph();
  readonly lower = lowering(this.graph, (leaf) => this.sourceOf(leaf));
  /** Each source on the training rows. */
  private readonly values: Float64Array[] = [];
  private readonly places = new Map<Leaf, number>();

  constructor(private readonly rows: Rows) {}

  sourceOf(leaf: Leaf): number {
    const known = this.places.get(leaf);
    if (known !== undefined) return known;
    const values = leafValues(leaf, this.rows.positions);
    const source = (leaf.raw ? undefined : this.lookup(leaf, values)) ?? columnOf(leaf);
    this.values.push(values);
    this.places.set(leaf, this.sources.push(source) - 1);
    return this.sources.length - 1;
  }

  private lookup(leaf: Leaf, values: Float64Array): LookupSource | undefined {
    const wanted = this.keysOf(leaf);
    if (!wanted) return undefined;
    const keys = wanted.map(({ of, edges }) => ({ step: this.lower(of), edges }));
    const columns = stepValues(
      this.graph.steps,
      this.values,
      keys.map(({ step }) => step),
      values.length,
    );
    const cases = new Map<string, LookupSource['cases'][number]>();
    for (const [row, cell] of values.entries()) {
      const key = keys.map(({ edges }, k) => caseOf(columns[k][row], edges));
      const value = Number.isNaN(cell) ? null : cell;
      const earlier = cases.get(key.join());
      if (earlier && earlier.value !== value) return undefined;
      cases.set(key.join(), { key, value });
    }
    return { name: leaf.name, keys, cases: [...cases.values()] };
  }

  /** Undefined where a column with many values feeds the leaf other than through a threshold. */
  private keysOf({ definition, sources }: Leaf): Key[] | undefined {
    const isBanded = definition?.kind === 'rule' && definition.edges?.length && !definition.isLookup;
    const bands = isBanded
      ? { of: definition.of[0].expression, edges: definition.edges?.toSorted((a, b) => a - b) }
      : undefined;
    const behind = bands ? [bands.of] : sources;
    const size = ({ cells }: Leaf): number => ('codes' in cells ? cells.codes : cells).length;
    const isUnknown = behind.flatMap(nodesOf).some(({ kind }) => kind === 'unknown');
    if (behind.length === 0 || isUnknown || leavesOf(behind).some((leaf) => size(leaf) !== this.rows.base.count))
      return undefined;
    if (bands) return [bands];
    const leaves = leavesOf(sources);
    // Text that the script writes out, as in a comparison, is a leaf of one value that comes from nothing.
    const isLiteral = (leaf: Leaf) => leaf.sources.length === 0 && this.countCases(leaf) === 1;
    const derived = leaves.filter((leaf) => !leaf.raw && !isLiteral(leaf));
    // A cap's mask has both the column and its comparison as sources, and the comparison alone decides it.
    const covered = new Set(rootsOf(derived));
    const keys = [...derived, ...leaves.filter((leaf) => leaf.raw && !covered.has(leaf))];
    const most = Math.max(FEW_CASES, this.rows.positions.length / ROWS_PER_CASE);
    const hasFewCases = (leaf: Leaf) => 'codes' in leaf.cells || this.countCases(leaf) <= most;
    return keys.length > 0 && keys.every(hasFewCases) ? keys.map((of) => ({ of })) : undefined;
  }

  private countCases(leaf: Leaf): number {
    return new Set(leafValues(leaf, this.rows.positions)).size;
  }
}

function caseOf(value: number, edges: readonly number[] | undefined): number | null {
  if (Number.isNaN(value)) return null;
  return edges ? edges.filter((edge) => value > edge).length : value;
}

function columnOf({ name, cells, raw, cleaned }: Leaf): ColumnSource {
  const levels = 'levels' in cells ? cells.levels.map(String) : undefined;
  // Under the file's own name, the raw column would be taken for it without a word.
  if (!raw) return { column: `${name} (computed)`, levels, prepared: 'computed' };
  return { column: name, levels, ...(cleaned && { prepared: 'cleaned' }) };
}
