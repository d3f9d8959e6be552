import { indices } from '../linalg/matrix';
import { type Address, BLOCK } from '../linalg/workspace';
import { operandsOf } from '../spec/step';
import { stepsBehind } from './step-values';
import type { Tape } from './tape';

/** A step that moves with the mutable columns. */
interface Node {
  /** Its adjoint in a backward pass, and its tangent in a forward one. */
  flow: Address;
  /** Whether other nodes read its flow. A leaf's is never written out. */
  inner: boolean;
  edges: { from: Address; partial: Address }[];
  /** Its places among the model's terms. */
  terms: number[];
}

const LINEAR_STEPS = new Set(['input', 'affine', 'sum', 'difference']);

/** Room for the flows, which the Jacobians of one tape share. */
export function allocateFlows({ space, design }: Tape): Address {
  return space.columns(design.steps.length);
}

/** J = (∂v/∂x)·D of one model on the tape's current block, as products with it. J itself is never formed. */
export class Jacobian {
  /** Whether J is the same for every row. */
  readonly constant: boolean;
  /** The places of the terms that move. */
  readonly moving: number[];
  private readonly nodes: Node[] = [];
  private readonly sources: { column: number; unit: number; flow: Address }[] = [];
  private readonly ones: Address;

  /** `terms` index the design's terms, and `columns` its mutable columns. */
  constructor(
    private readonly tape: Tape,
    flows: Address,
    terms: readonly number[],
    columns: readonly number[] = indices(tape.design.mutable.length),
  ) {
    const { steps, mutable, terms: stepOfTerm } = tape.design;
    const columnOfInput = new Map(columns.map((column) => [mutable[column].input, column]));
    const needed = stepsBehind(
      steps,
      terms.map((term) => stepOfTerm[term]),
    );
    const nodeOf = new Map<number, Node>();
    steps.forEach((step, id) => {
      if (!needed[id]) return;
      const node: Node = { flow: flows + id * BLOCK, inner: step.kind === 'input', edges: [], terms: [] };
      const column = step.kind === 'input' ? columnOfInput.get(step.input) : undefined;
      if (column !== undefined) this.sources.push({ column, unit: mutable[column].unit, flow: node.flow });
      operandsOf(step).forEach((operand, k) => {
        const from = nodeOf.get(operand);
        if (!from) return;
        from.inner = true;
        node.edges.push({ from: from.flow, partial: tape.partials[id][k] });
      });
      if (column !== undefined || node.edges.length > 0) nodeOf.set(id, node);
    });
    terms.forEach((term, place) => nodeOf.get(stepOfTerm[term])?.terms.push(place));
    this.nodes = [...nodeOf.values()];
    this.moving = this.nodes.flatMap((node) => node.terms);
    this.constant = [...nodeOf.keys()].every((id) => LINEAR_STEPS.has(steps[id].kind));
    this.ones = tape.space.column();
    tape.space.kernels.fill(this.ones, 1);
  }

  /** out = Jᵀθ: a column for each mutable column of the design. */
  backward(out: Address, theta: Float64Array): void {
    const { kernels, floats } = this.tape.space;
    for (const node of this.nodes) if (node.inner) kernels.fill(node.flow, seedOf(node, theta));
    for (let n = this.nodes.length - 1; n >= 0; n--) {
      const node = this.nodes[n];
      for (const { from, partial } of node.edges) {
        if (node.inner) kernels.addProduct(from, node.flow, partial);
        else kernels.addScaled(from, partial, seedOf(node, theta));
      }
    }
    const width = this.tape.design.mutable.length;
    if (this.sources.length < width) floats.fill(0, out, out + width * BLOCK);
    for (const { column, unit, flow } of this.sources) kernels.affine(out + column * BLOCK, flow, 0, unit);
  }

  /** sums += Σᵢ scaleᵢ·Jᵢuᵢ over the block, for each term. */
  addForward(sums: Float64Array, u: Address, scale: Address): void {
    const { kernels } = this.tape.space;
    for (const { column, unit, flow } of this.sources) {
      kernels.multiply(flow, u + column * BLOCK, scale);
      kernels.affine(flow, flow, 0, unit);
    }
    for (const node of this.nodes) {
      if (node.inner) this.push(node);
      if (node.terms.length === 0) continue;
      let sum = 0;
      if (node.inner) sum = kernels.dot(node.flow, this.ones);
      else for (const { from, partial } of node.edges) sum += kernels.dot(from, partial);
      for (const term of node.terms) sums[term] += sum;
    }
  }

  /** out = Ju, where every entry of uᵢ is scaleᵢ: a column for each of `moving`. With one column, that column of J. */
  slopes(out: Address, scale: Address = this.ones): void {
    const { kernels } = this.tape.space;
    for (const { unit, flow } of this.sources) kernels.affine(flow, scale, 0, unit);
    let at = out;
    for (const node of this.nodes) {
      this.push(node);
      for (let k = 0; k < node.terms.length; k++, at += BLOCK) kernels.affine(at, node.flow, 0, 1);
    }
  }

  private push({ flow, edges }: Node): void {
    const { kernels } = this.tape.space;
    for (let k = 0; k < edges.length; k++) {
      if (k === 0) kernels.multiply(flow, edges[k].from, edges[k].partial);
      else kernels.addProduct(flow, edges[k].from, edges[k].partial);
    }
  }
}

function seedOf({ terms }: Node, theta: Float64Array): number {
  let seed = 0;
  for (const term of terms) seed += theta[term];
  return seed;
}
