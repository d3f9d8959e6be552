// Rewrites a model's encoded, binned, compared and capped columns as steps from the columns of the file.
import { type Cell, parseNumber } from '../values/column';
import { type Definition, definitionOf, edgesAround, type Operand } from '../values/definition';
import { type Expression, type Leaf, nodesOf, operands, withoutNotes } from '../values/expression';
import { Refusal, refuse } from '../values/value';
import { type Cases, casesOn, composed, constantCases, hasFewCases, stepsOf, tabulated } from './cases';
import { featuresOf, historyOf, remembered } from './lineage';
import type { RawColumns } from './raw-columns';

type Resolved = Cases | Expression;

export interface Limits {
  features: ReadonlySet<string>;
  mutable: ReadonlySet<string>;
  /** The leaves of which a level was left out of the fit, so that the model says nothing about it. */
  incomplete: ReadonlySet<Leaf>;
}

export class Follower {
  /** The notes whose definitions no step stands for. */
  readonly unfollowed = new Set<Expression>();

  constructor(
    private readonly columns: RawColumns,
    private readonly limits: Limits,
  ) {}

  /** The same values on the model's rows, by steps wherever those make no difference to the attack or to a feature. */
  readonly followed: (node: Expression) => Expression = remembered((node) => {
    if (node.kind === 'indicator') {
      const table = this.codesOf(node.of);
      return table ? stepsOf(table, (code) => Number(code === node.level)) : node;
    }
    const steps = definitionOf(node) && attempt(() => this.checked(node, this.numbers(node)));
    if (steps) return steps;
    if (node.kind === 'note' && node.definition) this.unfollowed.add(node);
    return rebuilt(node, this.followed);
  });

  /** All the dummies of a column share one table and one check. */
  private readonly codesOf = remembered((leaf) => {
    const table = attempt(() => tabulated(this.cases(this.resolve(leaf))));
    if (!table || !attempt(() => this.checked(leaf, stepsOf(table, Number)))) return false;
    const isLevel = table.keys.every(({ of }) => of.kind === 'leaf' && 'levels' in of.cells);
    return (isLevel || leaf.kind !== 'leaf' || !this.limits.incomplete.has(leaf)) && table;
  });

  private checked(node: Expression, steps: Expression): Expression {
    const { features, mutable } = this.limits;
    const [before, after] = [rawNames(historyOf([node])), new Set(featuresOf(steps))];
    const sloped = rawNames(nodesOf(node));
    const isSame =
      rawNames(nodesOf(steps)).size > 0 &&
      [...before].every((name) => after.has(name)) &&
      [...after].every((name) => before.has(name) || !features.has(name)) &&
      [...rawNames(slopedNodes(steps))].every((name) => sloped.has(name) || !mutable.has(name));
    return isSame && this.columns.agree(node, steps) ? steps : refuse('the steps are another column');
  }

  private readonly resolve: (node: Expression) => Resolved = remembered((node) => {
    const definition = definitionOf(node);
    const resolved = definition && attempt(() => this.define(definition, node));
    if (resolved) return resolved;
    switch (node.kind) {
      case 'unknown':
        return refuse(node.cause);
      case 'constant':
        return constantCases(node.value);
      case 'note':
        if (definition) this.unfollowed.add(node);
        return this.resolve(node.of);
      case 'leaf':
        return node.raw ? this.column(node) : node;
      case 'indicator':
        return composed([this.cases(this.resolve(node.of))], (code) =>
          code === null ? null : Number(code === node.level),
        );
      default:
        return rebuilt(node, (operand) => this.numbers(operand));
    }
  });

  private column(leaf: Leaf, asLevels?: boolean): Resolved {
    const of = this.columns.inputFor(leaf, asLevels);
    if (!('levels' in of.cells)) return of;
    const { levels } = of.cells;
    const key = { of, edges: [...levels.keys()].slice(0, -1), mayBeMissing: this.columns.hasGaps(of) };
    return casesOn(key, (code) => asHeldBy(leaf, levels[Math.ceil(code)] ?? null));
  }

  private define(definition: Definition, node: Expression): Resolved | undefined {
    if (definition.kind === 'opaque') return undefined;
    const of = definition.of.map(({ expression, dtype }) => ({
      expression: definition.move?.(expression) ?? expression,
      dtype,
    }));
    if (definition.kind === 'choice') return this.choice(of, node);
    const parts = of.map((operand) => this.operand(operand, definition.edges, definition.isLookup));
    const cases = composed(parts, (...cells) => {
      const cell = definition.rule(...cells);
      return cell === undefined ? cell : asHeldBy(node, cell);
    });
    return hasFewCases(cases) ? cases : undefined;
  }

  private choice([mask, ...sides]: readonly Operand[], node: Expression): Resolved {
    const holds = composed([this.operand(mask, edgesAround([0]))], (cell) => cell === null || Boolean(cell));
    const [yes, no] = sides.map(({ expression }) => this.resolve(expression));
    if ('keys' in yes && 'keys' in no) {
      const parts = [holds, ...sides.map((side) => this.operand(side))];
      const cases = composed(parts, (truth, a, b) => asHeldBy(node, truth ? a : b));
      if (hasFewCases(cases)) return cases;
    }
    const [left, right] = sides.map(({ expression }, side): Expression => {
      const open = stepsOf(tabulated(holds), (truth) => Number(truth === (side === 0)));
      return { kind: 'gate', left: open, right: this.numbers(expression) };
    });
    return { kind: 'sum', left, right };
  }

  /** Its cells as Python shows them. A number has cases only between `edges`, or as a level. */
  private operand({ expression, dtype }: Operand, edges?: readonly number[], isLookup = false): Cases {
    const asLevels = dtype !== 'bool' && (isLookup || dtype === 'category' || dtype === 'object');
    let core = expression;
    while (core.kind === 'note' && !core.definition) core = core.of;
    const resolved = core.kind === 'leaf' && core.raw ? this.column(core, asLevels) : this.resolve(core);
    const cases = this.cases(resolved, dtype === 'bool' ? edgesAround([0]) : edges);
    return dtype === 'bool' ? composed([cases], (cell) => (cell === null ? null : Boolean(cell))) : cases;
  }

  private cases(resolved: Resolved, edges?: readonly number[]): Cases {
    if ('keys' in resolved) return resolved;
    if (!edges || isCoded(resolved)) return refuse('the cases of this column are not known');
    const mayBeMissing = resolved.kind !== 'leaf' || this.columns.hasGaps(resolved);
    return casesOn({ of: resolved, edges, mayBeMissing }, (value) => (Number.isNaN(value) ? null : value));
  }

  private readonly numbers: (node: Expression) => Expression = remembered((node) => {
    const resolved = this.resolve(node);
    if (!('keys' in resolved)) return isCoded(resolved) ? refuse('the column holds text') : resolved;
    return stepsOf(tabulated(resolved), (cell) => Number(asNumber(cell) ?? NaN));
  });
}

function attempt<Result>(make: () => Result): Result | undefined {
  try {
    return make();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function rebuilt(node: Expression, visit: (operand: Expression) => Expression): Expression {
  if ('left' in node) return { ...node, left: visit(node.left), right: visit(node.right) };
  return node.kind !== 'indicator' && 'of' in node ? { ...node, of: visit(node.of) } : node;
}

function isCoded(node: Expression): boolean {
  const core = withoutNotes(node);
  return core.kind === 'leaf' && 'levels' in core.cells;
}

function asNumber(cell: Cell): Cell {
  return typeof cell === 'string' ? (parseNumber(cell) ?? null) : cell === null ? null : Number(cell);
}

/** A column that was made of text or truth values may since have been converted. */
function asHeldBy(node: Expression, cell: Cell): Cell {
  return isCoded(node) ? cell : asNumber(cell);
}

function rawNames(nodes: readonly Expression[]): Set<string> {
  return new Set(nodes.flatMap((node) => (node.kind === 'leaf' && node.raw ? node.name : [])));
}

function slopedNodes(expression: Expression): Expression[] {
  const nodes = new Set([expression]);
  for (const node of nodes) if (node.kind !== 'bands') for (const operand of operands(node)) nodes.add(operand);
  return [...nodes];
}
