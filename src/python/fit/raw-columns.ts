import { stepValues } from '../../model/step-values';
import type { Rows as SpecRows } from '../../spec/spec';
import { StepGraph } from '../../spec/step';
import { cellList, sortedLevels } from '../values/column';
import { type Expression, type Leaf, lowering } from '../values/expression';
import { type Base, takeCells } from '../values/rows';
import { refuse } from '../values/value';
import { leafValues } from './inputs';

/** The values of any leaf on a model's rows, and one leaf for each column of the file that its steps read. */
export class RawColumns {
  private readonly byName = new Map<string, Leaf>();
  private readonly values = new Map<Leaf, Float64Array[]>();
  private readonly positions: Int32Array[];

  /** `tables` are the training and test rows. They have a column for each of `leaves`, and then one of positions. */
  constructor(
    private readonly base: Base,
    leaves: readonly Leaf[],
    tables: readonly SpecRows[],
  ) {
    this.positions = tables.map(({ inputs }) => new Int32Array(inputs[leaves.length]));
    leaves.forEach((leaf, index) => {
      const values = tables.map(({ inputs }) => inputs[index]);
      this.values.set(leaf, values);
      if (leaf.raw) this.byName.set(leaf.name, leaf);
    });
  }

  /** The first use of a column decides whether it has levels, which are then those that the rows hold. */
  inputFor(leaf: Leaf, asLevels = false): Leaf {
    const input = this.byName.get(leaf.name) ?? (asLevels || 'levels' in leaf.cells ? this.levelled(leaf) : leaf);
    this.valuesOf(input);
    this.byName.set(leaf.name, input);
    return input;
  }

  /** On each table. */
  valuesOf(leaf: Leaf): Float64Array[] {
    const values =
      this.values.get(leaf) ??
      (leaf.raw ? this.values.get(this.byName.get(leaf.name) ?? leaf) : undefined) ??
      this.positions.map((positions) => leafValues(this.onBase(leaf), positions));
    this.values.set(leaf, values);
    return values;
  }

  hasGaps(leaf: Leaf): boolean {
    return this.valuesOf(leaf).some((values) => values.includes(NaN));
  }

  /** Whether two expressions give the same on every row. */
  agree(a: Expression, b: Expression): boolean {
    const [graph, leaves] = [new StepGraph(), new Array<Leaf>()];
    const ids = [a, b].map(lowering(graph, (leaf) => leaves.push(leaf) - 1));
    return this.positions.every(({ length }, table) => {
      const inputs = leaves.map((leaf) => this.valuesOf(leaf)[table]);
      const [mine, theirs] = stepValues(graph.steps, inputs, ids, length);
      return mine.every((x, row) => Object.is(x, theirs[row]) || Math.abs(x - theirs[row]) <= 1e-12 * Math.abs(x));
    });
  }

  private onBase(leaf: Leaf): Leaf {
    const { length } = 'codes' in leaf.cells ? leaf.cells.codes : leaf.cells;
    return length === this.base.count ? leaf : refuse('the column lies on other rows');
  }

  private levelled(leaf: Leaf): Leaf {
    const { cells } = this.onBase(leaf);
    const levels = sortedLevels(this.positions.flatMap((positions) => cellList(takeCells(cells, positions))));
    const places = new Map<unknown, number>(levels.map((level, code) => [level, code]));
    const codes = Int32Array.from(cellList(cells), (cell) => places.get(cell) ?? -1);
    return { ...leaf, cells: { codes, levels } };
  }
}
