import { type Address, BLOCK, type KernelMemory } from '../linalg/memory';
import { loadColumn, Responses, type RowData } from './rows';
import type { TallySetup, Totals } from './tally';

/** One model on the current block. */
export interface ScoredBlock {
  /** The held-out loss, or `UNSCORED`. */
  held: Address;
  /** sᵢ */
  size: Address;
  /** Without it, rows take their share of the exposure. */
  attack?: {
    /** aᵢ, the held-out loss after the worst move, is the larger of these two. */
    ends: readonly [Address, Address];
    /** Writes them for this ε·ρ. */
    moveBy(reach: number): void;
  };
}

/** Adds blocks of rows to the totals of models, one model at a time. */
export class Tallier {
  /** After `add`: each row's weight in Φ, wᵢ(sᵢ/top)ᵗ⁻¹. */
  readonly phiWeight: Address;
  /** Each row's weight among the scored rows, and 1 where it is not one of them. */
  private readonly scored: Address;
  private readonly left: Address;
  /** The same as `left` for the reference. */
  private readonly unscored: Address;
  private readonly heldParts: Address;
  private readonly attackedParts: Address;
  private readonly scratch: Address;
  private readonly savings: Address;
  /** What `unscored` holds, since the models of a pass share it. */
  private loaded?: { values?: Float64Array; from: number };

  constructor(
    private readonly space: KernelMemory,
    private readonly responses: Responses,
  ) {
    const first = space.columns(8);
    const at = (index: number): Address => first + index * BLOCK;
    [this.phiWeight, this.scored, this.left, this.unscored] = [at(0), at(1), at(2), at(3)];
    [this.heldParts, this.attackedParts, this.scratch, this.savings] = [at(4), at(5), at(6), at(7)];
  }

  add(setup: TallySetup, totals: Totals, block: ScoredBlock, from: number, count: number): void {
    const { space, phiWeight } = this;
    const { weight } = this.responses;
    const { reference, t, top } = setup;
    if (reference?.role === 'write') space.read(block.size, reference.size, from, count);
    if (setup.reaches.length > 0) this.addLosses(setup, totals, block, from, count);
    totals.size += space.kernels.dot(weight, block.size);
    space.kernels.copy(phiWeight, weight);
    if (t === 1) totals.power = totals.size;
    for (let i = 0; t > 1 && i < count; i++) {
      const size = space.floats[block.size + i];
      space.floats[phiWeight + i] *= t === Infinity ? Number(size / top >= 1 - 1e-12) : (size / top) ** (t - 1);
      totals.power += space.floats[phiWeight + i] * (size / top);
      totals.top = Math.max(totals.top, size);
    }
  }

  private addLosses(setup: TallySetup, totals: Totals, block: ScoredBlock, from: number, count: number): void {
    const { space, scored, heldParts, attackedParts, scratch } = this;
    const [{ kernels }, { weight, copies }] = [space, this.responses];
    const { reaches, cap, parts, baseline } = setup;
    const attack = setup.t === 1 ? block.attack : undefined;
    totals.unscoredWeight += this.weighScoredRows(setup, block.held, from, count);
    totals.heldOut += kernels.cappedSum(heldParts, block.held, block.held, scored, copies, cap);
    // Backwards, so that the first reach leaves its parts behind.
    for (let k = reaches.length - 1; k >= 0; k--) {
      if (attack) {
        attack.moveBy(reaches[k]);
        totals.attacked[k] += kernels.cappedSum(attackedParts, attack.ends[0], attack.ends[1], scored, copies, cap);
      } else {
        // Each row's held-out part, plus its share of the exposure in proportion to wᵢsᵢ.
        kernels.multiply(scratch, weight, block.size);
        kernels.plusScaled(attackedParts, heldParts, scratch, reaches[k] * setup.concentration);
        kernels.fill(scratch, 1);
        totals.attacked[k] += kernels.dot(attackedParts, scratch);
      }
    }
    if (parts) space.read(attackedParts, parts, from, count);
    if (baseline) this.addSavings(totals, baseline, from, count);
  }

  /** Returns the weight of the rows that are not scored. */
  private weighScoredRows({ reference, unscoredWeight }: TallySetup, held: Address, from: number, count: number) {
    const { space, scored, left, unscored } = this;
    const values = reference?.role === 'read' ? reference.unscored : undefined;
    if (this.loaded?.from !== from || this.loaded.values !== values) {
      if (values) loadColumn(space, unscored, values, from, count);
      else space.kernels.fill(unscored, 0);
      this.loaded = { values, from };
    }
    const { weight } = this.responses;
    const leftOut = space.kernels.weighScored(scored, left, held, unscored, weight, 1 / (1 - unscoredWeight));
    if (reference?.role === 'write') space.read(left, reference.unscored, from, count);
    return leftOut;
  }

  private addSavings(totals: Totals, baseline: Float64Array, from: number, count: number): void {
    const { space, scratch, savings, responses } = this;
    const { floats } = space;
    loadColumn(space, scratch, baseline, from, count);
    if (count < BLOCK) floats.fill(0, scratch + count, scratch + BLOCK);
    space.kernels.sumSavings(savings, scratch, this.attackedParts, responses.weight, this.unscored, responses.perCopy);
    totals.saved += floats[savings];
    totals.savedSquares += floats[savings + 1];
    totals.savedByWeight += floats[savings + 2];
    totals.scoredWeight += floats[savings + 3];
    totals.weightSquares += floats[savings + 4];
  }
}

/** The same as `ScoredBlock`, for a block of rows whose figures lie outside the kernels' memory. */
export interface ScoredRows {
  from: number;
  held: Float64Array;
  size: Float64Array;
  attackedAt?: (reach: number) => Float64Array;
}

/** Gives a function that adds such a block to the totals, and returns each row's weight in Φ. */
export function rowTallier(space: KernelMemory, rows: RowData, setup: TallySetup, totals: Totals) {
  const responses = new Responses(space);
  const [tallier, held, size, end] = [new Tallier(space, responses), space.column(), space.column(), space.column()];
  return ({ from, attackedAt, ...scored }: ScoredRows): Float64Array => {
    const count = scored.held.length;
    responses.load(rows, from, count);
    loadColumn(space, held, scored.held, 0, count);
    loadColumn(space, size, scored.size, 0, count);
    const attack: ScoredBlock['attack'] = attackedAt && {
      ends: [end, end],
      moveBy: (reach) => loadColumn(space, end, attackedAt(reach), 0, count),
    };
    tallier.add(setup, totals, { held, size, attack }, from, count);
    return space.view(tallier.phiWeight).slice(0, count);
  };
}
