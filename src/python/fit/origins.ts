import { definitionOf } from '../values/definition';
import { type Expression, operands } from '../values/expression';

/** The columns of the file on whose cells in the same row these expressions depend. Any of `all` may, where it is not known. */
export function originsOf(expressions: readonly Expression[], all: readonly string[]): string[] {
  const [nodes, names] = [new Set(expressions), new Set<string>()];
  for (const node of nodes) {
    const definition = definitionOf(node);
    const behind = [
      ...operands(node),
      ...(definition?.of.map(({ expression }) => expression) ?? (node.kind === 'leaf' ? node.sources : [])),
    ];
    for (const other of behind) nodes.add(other);
    if (node.kind === 'leaf' && node.raw) names.add(node.name);
    // Cells that vary, though nothing that they are known to come from does, came by way of a list or an index.
    const isStray = node.kind === 'leaf' && !node.raw && !definition && !behind.some(varies);
    if (isStray || (definition?.kind === 'opaque' && definition.fromAny)) for (const name of all) names.add(name);
  }
  return [...names];
}

function varies(expression: Expression): boolean {
  const nodes = new Set([expression]);
  for (const node of nodes) {
    if ((definitionOf(node)?.of.length ?? Number(node.kind === 'leaf')) > 0) return true;
    for (const operand of operands(node)) nodes.add(operand);
  }
  return false;
}
