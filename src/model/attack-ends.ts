import { type Address, BLOCK, type KernelMemory } from '../linalg/memory';
import { type Family, Losses } from './family';
import type { Responses } from './rows';

/** For one direction of attack: θᵀv at the worst point, its losses, and its weight in the gradient. */
export interface End {
  sign: number;
  eta: Address;
  losses: Losses;
  pull: Address;
}

/** ℓ is convex in η, so a row's worst point is the one that raises η most or the one that lowers it most. */
export class AttackEnds {
  readonly both: [up: End, down: End];
  private value = 0;

  constructor(
    private readonly space: KernelMemory,
    family: Family,
    private readonly responses: Responses,
    private readonly softness: number,
  ) {
    const end = (sign: number): End => ({
      sign,
      eta: space.column(),
      losses: new Losses(space, family, responses),
      pull: space.column(),
    });
    this.both = [end(1), end(-1)];
  }

  /** Adds ½(a + b + √((a − b)² + μ²)) of the two ends' losses, sets their pulls, and returns Σ (up's − down's). */
  weigh(): number {
    const [{ floats }, { weight }, [up, down]] = [this.space, this.responses, this.both];
    const softness = this.softness ** 2;
    for (const { losses, eta } of this.both) losses.at(eta);
    let value = 0;
    let difference = 0;
    for (let i = 0; i < BLOCK; i++) {
      const a = floats[up.losses.value + i];
      const b = floats[down.losses.value + i];
      const half = floats[weight + i] / 2;
      const gap = Math.sqrt((a - b) * (a - b) + softness);
      const lean = gap === 0 ? 0 : (a - b) / gap;
      value += half * (a + b + gap);
      difference += floats[up.pull + i] = half * (1 + lean) * floats[up.losses.slope + i];
      difference -= floats[down.pull + i] = half * (1 - lean) * floats[down.losses.slope + i];
    }
    this.value += value;
    return difference;
  }

  /** The loss since the last call. */
  take(): number {
    const { value } = this;
    this.value = 0;
    return value;
  }
}
