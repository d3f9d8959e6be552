import type { ProjectSettings } from '../../config/project';
import type { Input } from '../../spec/spec';
import { gather, hasManyValues, summarize } from '../../spec/statistics';
import { type Expression, type Leaf, operands } from '../values/expression';
import type { Rows } from '../values/rows';
import { refuse } from '../values/value';
import type { Labels } from './labels';

/** A leaf's cells on these rows, in shared memory. A missing code is NaN. */
export function leafValues({ cells }: Leaf, positions: Int32Array): Float64Array {
  if (cells instanceof Float64Array) return gather(cells, positions);
  const codes = gather(cells.codes, positions);
  for (let row = 0; row < codes.length; row++) if (codes[row] < 0) codes[row] = NaN;
  return codes;
}

/** The leaves that a missing cell would reach a term from, since nothing imputes them on the way. */
export function unimputedLeaves(expressions: readonly Expression[]): Leaf[] {
  const nodes = new Set(expressions);
  for (const node of nodes) if (node.kind !== 'impute') for (const operand of operands(node)) nodes.add(operand);
  return [...nodes].filter((node) => node.kind === 'leaf');
}

/** An input for each leaf, each under a name of its own. */
export function immutableInputs(leaves: readonly Leaf[], labels: Labels): Input[] {
  const taken = new Set(leaves.filter(({ raw }) => raw).map((leaf) => labels.leaf(leaf)));
  return leaves.map((leaf) => {
    let name = labels.leaf(leaf);
    for (let copy = 2; !leaf.raw && taken.has(name); copy++) name = `${labels.leaf(leaf)} (${copy})`;
    taken.add(name);
    return { name, ...('levels' in leaf.cells && { levels: leaf.cells.levels.map(String) }), mutable: false };
  });
}

/** Numbers a model's leaves as its inputs, and holds their values on the training rows. */
export class Inputs {
  readonly leaves: Leaf[] = [];
  readonly values: Float64Array[] = [];
  private readonly indices = new Map<Leaf, number>();

  constructor(private readonly rows: Rows) {}

  indexOf(leaf: Leaf): number {
    const index = this.indices.get(leaf) ?? this.add(leaf);
    this.indices.set(leaf, index);
    return index;
  }

  describe(columns: ProjectSettings['columns'], labels: Labels): Input[] {
    return immutableInputs(this.leaves, labels).map((input, index) => {
      if (input.levels) return input;
      const [{ name }, leaf] = [input, this.leaves[index]];
      const setting = columns.get(name) ?? columns.get(leaf.name);
      const values = this.values[index];
      const canMove = leaf.raw && setting?.type !== 'categorical' && summarize(values).sd > 0;
      return { name, mutable: canMove && (setting?.mutable ?? hasManyValues(values)), scale: setting?.scale };
    });
  }

  private add(leaf: Leaf): number {
    const values = leafValues(leaf, this.rows.positions);
    const namesake = leaf.raw ? this.leaves.findIndex(({ raw, name }) => raw && name === leaf.name) : -1;
    if (namesake < 0) {
      this.values.push(values);
      return this.leaves.push(leaf) - 1;
    }
    // Two inputs would let the attack move one column in two directions at once.
    const same = values.every((value, row) => Object.is(value, this.values[namesake][row]));
    return same ? namesake : refuse(`the model uses two different versions of the column \`${leaf.name}\``);
  }
}
