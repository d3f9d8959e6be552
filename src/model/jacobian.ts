import { type Instructions, type Program, record } from '../linalg/program';
import { type Address, BLOCK } from '../linalg/memory';
import type { StepId } from '../spec/step';
import type { Tape } from './tape';

// What a step is to one model. A step that moves and feeds no other is a leaf, whose flow is never written out.
const NEEDED = 1;
const MOVES = 2;
const FEEDS = 4;

/** A column for each step: its adjoint in a backward pass, its tangent in a forward one. Jacobians share them. */
export function allocateFlows({ space, design }: Tape): Address {
  return space.columns(design.steps.length);
}

/** J = (∂v/∂x)·D of one model on the tape's current block, as programs that multiply by it. It is never formed. */
export class Jacobian {
  /** The step of each of the model's terms. */
  private readonly stepOf: StepId[];
  private readonly roles: Uint8Array;
  /** The steps that move, in order. */
  private readonly path: StepId[] = [];
  private readonly sources: { id: StepId; column: number; unit: number }[] = [];

  /** `terms` index the design's terms. With `onlyColumn`, every other mutable column is held still. */
  constructor(
    private readonly tape: Tape,
    private readonly flows: Address,
    terms: readonly number[],
    onlyColumn?: number,
  ) {
    const { design } = tape;
    const columnOf = new Map(design.mutable.map(({ input }, column) => [input, column]));
    const roles = (this.roles = new Uint8Array(design.steps.length));
    this.stepOf = terms.map((term) => design.terms[term]);
    for (const id of this.stepOf) roles[id] = NEEDED;
    for (let id = roles.length - 1; id >= 0; id--) {
      if (roles[id]) for (const { operand } of this.edges(id)) roles[operand] = NEEDED | FEEDS;
    }
    design.steps.forEach((step, id) => {
      if (!roles[id]) return;
      const column = step.kind === 'input' ? (columnOf.get(step.input) ?? -1) : -1;
      if (column >= 0 && column === (onlyColumn ?? column)) {
        this.sources.push({ id, column, unit: design.mutable[column].unit });
        roles[id] |= MOVES | FEEDS;
      }
      for (const { operand } of this.edges(id)) roles[id] |= roles[operand] & MOVES;
      if (roles[id] & MOVES) this.path.push(id);
    });
  }

  /** The places of the terms that move. */
  get moving(): number[] {
    return this.stepOf.flatMap((id, place) => (this.roles[id] & MOVES ? [place] : []));
  }

  /** out = Jᵀθ: a column for each mutable column of the design. */
  backward(out: Address, theta: Float64Array): Program {
    const { tape, roles, path } = this;
    const seeds = new Float64Array(roles.length);
    this.stepOf.forEach((id, place) => (seeds[id] += theta[place]));
    return record(tape.space, ({ fill, addProduct, addScaled, affine }) => {
      for (const id of path) if (roles[id] & FEEDS) fill(this.flow(id), seeds[id]);
      for (const id of path.toReversed()) {
        for (const { operand, partial } of this.edges(id)) {
          if (!(roles[operand] & MOVES)) continue;
          if (roles[id] & FEEDS) addProduct(this.flow(operand), this.flow(id), partial);
          else addScaled(this.flow(operand), partial, seeds[id]);
        }
      }
      const unused = new Set(tape.design.mutable.keys());
      for (const { id, column, unit } of this.sources) {
        affine(out + column * BLOCK, this.flow(id), 0, unit);
        unused.delete(column);
      }
      for (const column of unused) fill(out + column * BLOCK, 0);
    });
  }

  /** `add` adds Σᵢ scaleᵢ·Jᵢuᵢ over the block to a sum for each term, and `take` reads and clears them. */
  forward(u: Address, scale: Address): { add: Program; take: () => Float64Array } {
    const { tape, roles } = this;
    const [ones, sums] = [tape.space.filled(1), tape.space.allocate(roles.length)];
    const add = record(tape.space, (instructions) => {
      for (const { id, column, unit } of this.sources) {
        instructions.multiply(this.flow(id), u + column * BLOCK, scale);
        instructions.affine(this.flow(id), this.flow(id), 0, unit);
      }
      const isTerm = new Set(this.stepOf);
      for (const id of this.path) {
        if (roles[id] & FEEDS) {
          this.push(id, instructions);
          if (isTerm.has(id)) instructions.addDot(sums + id, this.flow(id), ones);
        } else {
          for (const { operand, partial } of this.edges(id)) {
            if (roles[operand] & MOVES) instructions.addDot(sums + id, this.flow(operand), partial);
          }
        }
      }
    });
    const take = (): Float64Array => {
      const [{ floats }, taken] = [tape.space, new Float64Array(this.stepOf.length)];
      for (let place = 0; place < taken.length; place++) taken[place] = floats[sums + this.stepOf[place]];
      floats.fill(0, sums, sums + roles.length);
      return taken;
    };
    return { add, take };
  }

  /** For `onlyColumn`: out = that column of J with each row times `scale`, for each of `moving`. */
  slopes(out: Address, scale: Address): Program {
    return record(this.tape.space, (instructions) => {
      for (const { id, unit } of this.sources) instructions.affine(this.flow(id), scale, 0, unit);
      for (const id of this.path) this.push(id, instructions);
      this.moving.forEach((place, k) => instructions.copy(out + k * BLOCK, this.flow(this.stepOf[place])));
    });
  }

  /** A dummy is not on the tape, and never moves. */
  private edges(id: StepId): { operand: StepId; partial: Address }[] {
    return this.tape.edges[id] ?? [];
  }

  private flow(id: StepId): Address {
    return this.flows + id * BLOCK;
  }

  /** The chain rule: a step's tangent from its operands'. */
  private push(id: StepId, { multiply, addProduct }: Instructions): void {
    let write = multiply;
    for (const { operand, partial } of this.edges(id)) {
      if (!(this.roles[operand] & MOVES)) continue;
      write(this.flow(id), this.flow(operand), partial);
      write = addProduct;
    }
  }
}
