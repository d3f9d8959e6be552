import { BLOCK } from '../linalg/workspace';
import { sharedFloats } from '../parallel/compute';

/** Stands for the held-out loss of a row that cannot be left out. */
export const UNSCORED = -Infinity;

/** The largest hℓ″ at which a row can still be left out. */
export const LEVERAGE_LIMIT = 1 - 1e-6;

/** The user's model on each evaluation row, which its comparisons are held against. */
export interface Reference {
  /** The row's part of the attacked loss. */
  attacked: Float64Array;
  /** 1 where it has no held-out loss. */
  unscored: Float64Array;
  /** One number: 1 if there is such a row. */
  anyUnscored: Float64Array;
  /** sᵢ */
  size: Float64Array;
}

export function emptyReference(count: number): Reference {
  return {
    attacked: sharedFloats(count),
    unscored: sharedFloats(count),
    anyUnscored: sharedFloats(1),
    size: sharedFloats(count),
  };
}

/** Totals that each row's part depends on. A pass assumes them, and is repeated in the rare case that it was wrong. */
interface Assumed {
  unscoredWeight: number;
  /** max sᵢ, where t > 1 */
  top: number;
  /** A / (ρ Σ wᵢsᵢ) */
  concentration: number;
}

export interface TallySetup extends Assumed {
  /** The conjugate of the Wasserstein order. */
  t: number;
  /** ε times the reference's ρ */
  reach: number;
  /** The most that one row adds to the held-out loss. */
  cap: number;
  reference?: Reference & { role: 'write' | 'read' };
}

/** A setup before any pass, with a first guess at the weight that is not scored. */
export type Tallying = Omit<TallySetup, 'top' | 'concentration'>;

/** Sums over rows. */
export interface Totals {
  heldOut: number;
  unscoredWeight: number;
  /** Σ wᵢsᵢ */
  size: number;
  /** Σ wᵢ(sᵢ/top)ᵗ */
  power: number;
  top: number;
  /** Σ wᵢ ℓ″ᵢ (vᵢᵀAIF)² */
  shift: number;
  /** The most that the model saves on one row, and the reference's attacked loss there. */
  bestSaving: number;
  referenceAtBest: number;
}

function noTotals(): Totals {
  return {
    heldOut: 0,
    unscoredWeight: 0,
    size: 0,
    power: 0,
    top: 0,
    shift: 0,
    bestSaving: -Infinity,
    referenceAtBest: 0,
  };
}

export class Tally {
  totals = noTotals();

  /** Each row's part of the attacked loss, in the last call. */
  private readonly attacked: Float64Array;

  constructor(
    private readonly setup: TallySetup,
    mostRows = BLOCK,
  ) {
    this.attacked = new Float64Array(mostRows);
  }

  /** Takes `count` rows, the first of them row `from`. Writes each one's weight in Φ, wᵢ(sᵢ/top)ᵗ⁻¹, to `share`. */
  add(
    from: number,
    count: number,
    weight: Float64Array,
    held: Float64Array,
    size: Float64Array,
    share: Float64Array,
  ): void {
    const { totals, attacked, setup } = this;
    const { reference, t, top } = setup;
    if (reference?.role === 'read' && reference.anyUnscored[0]) {
      for (let i = 0; i < count; i++) if (reference.unscored[from + i]) held[i] = UNSCORED;
    }
    this.addLosses(count, weight, held, size);
    if (reference?.role === 'read') this.findBestSaving(from, count, reference.attacked);
    else if (reference) {
      reference.attacked.set(attacked.subarray(0, count), from);
      reference.size.set(size.subarray(0, count), from);
      for (let i = 0; i < count; i++)
        if (held[i] === UNSCORED) reference.unscored[from + i] = reference.anyUnscored[0] = 1;
    }
    share.set(weight);
    if (t === 1) totals.power = totals.size;
    for (let i = 0; t > 1 && i < count; i++) {
      const relative = size[i] / top;
      share[i] *= t === Infinity ? Number(relative >= 1 - 1e-12) : relative ** (t - 1);
      totals.power += share[i] * relative;
      totals.top = Math.max(totals.top, size[i]);
    }
  }

  /** The totals since the last call. */
  take(): Totals {
    const { totals } = this;
    this.totals = noTotals();
    return totals;
  }

  private addLosses(count: number, weight: Float64Array, held: Float64Array, size: Float64Array): void {
    const { totals, attacked, setup } = this;
    const rescale = 1 / (1 - setup.unscoredWeight);
    const reach = setup.reach * setup.concentration;
    const { cap } = setup;
    let heldOut = 0;
    let sizes = 0;
    let unscored = 0;
    for (let i = 0; i < count; i++) {
      let part = weight[i] * rescale * held[i];
      if (part === UNSCORED) {
        unscored += weight[i];
        part = 0;
      } else if (!(part < cap)) part = cap;
      attacked[i] = part + reach * weight[i] * size[i];
      heldOut += part;
      sizes += weight[i] * size[i];
    }
    totals.heldOut += heldOut;
    totals.size += sizes;
    totals.unscoredWeight += unscored;
  }

  private findBestSaving(from: number, count: number, theirs: Float64Array): void {
    const { totals, attacked } = this;
    let best = totals.bestSaving;
    for (let i = 0; i < count; i++) {
      if (theirs[from + i] - attacked[i] > best) {
        best = totals.bestSaving = theirs[from + i] - attacked[i];
        totals.referenceAtBest = theirs[from + i];
      }
    }
  }
}

export function addTotals(sum: Totals, part: Totals): void {
  sum.heldOut += part.heldOut;
  sum.unscoredWeight += part.unscoredWeight;
  sum.size += part.size;
  sum.power += part.power;
  sum.shift += part.shift;
  sum.top = Math.max(sum.top, part.top);
  if (part.bestSaving > sum.bestSaving) [sum.bestSaving, sum.referenceAtBest] = [part.bestSaving, part.referenceAtBest];
}

/** A/ρ = (Σ wᵢsᵢᵗ)^(1/t) */
export function attackRate({ power, top }: Totals, t: number): number {
  return t === 1 ? power : top * power ** (1 / t);
}

/** Turns Σ shareᵢ∇sᵢ into ∇(A/ρ). */
export function influenceScale({ power }: Totals, t: number): number {
  return power === 0 ? 0 : power ** (1 / t - 1);
}

/** Runs the pass until its totals are the ones that it assumed: once as a rule, and three times where t > 1. */
export async function settle<Result extends { totals: Totals }>(
  setups: Tallying[],
  pass: (setups: TallySetup[]) => Promise<Result[]>,
): Promise<Result[]> {
  let assumed = setups.map(({ t, unscoredWeight }): Assumed => ({
    unscoredWeight,
    top: t === 1 ? 1 : Infinity,
    concentration: 1,
  }));
  for (let round = 1; ; round++) {
    const results = await pass(setups.map((setup, m) => ({ ...setup, ...assumed[m] })));
    const found = results.map(({ totals }, m): Assumed => {
      const { t } = setups[m];
      const concentration = t === 1 || totals.size === 0 ? 1 : attackRate(totals, t) / totals.size;
      return { unscoredWeight: totals.unscoredWeight, top: t === 1 ? 1 : totals.top || 1, concentration };
    });
    const holds = (guess: Assumed, m: number): boolean =>
      (['unscoredWeight', 'top', 'concentration'] as const).every(
        (key) => Math.abs(guess[key] / found[m][key] - 1 || 0) < 1e-13,
      );
    if (round === 3 || assumed.every(holds)) return results;
    assumed = found;
  }
}
