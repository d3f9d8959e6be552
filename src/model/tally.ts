import { sharedFloats } from '../parallel/compute';
import type { Saving } from '../protocol/comparison';

/** Stands for the held-out loss of a row that cannot be left out. */
export const UNSCORED = -Infinity;

/** The largest hℓ″ at which a row can still be left out. */
export const LEVERAGE_LIMIT = 1 - 1e-6;

/** What the user's model finds on each evaluation row. */
export interface Reference {
  /** 1 where it has no held-out loss. Its comparisons pass over that row too. */
  unscored: Float64Array;
  /** sᵢ */
  size: Float64Array;
}

export function emptyReference(count: number): Reference {
  return { unscored: sharedFloats(count), size: sharedFloats(count) };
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
  /** Each ε·ρ at which to sum the attacked loss. `parts` and `baseline` are at the first. */
  reaches: number[];
  /** The most that one row adds to the held-out or the attacked loss. */
  cap: number;
  reference?: Reference & { role: 'write' | 'read' };
  /** Where to write each row's part of the attacked loss. */
  parts?: Float64Array;
  /** Another model's parts, against which to sum what this one saves. */
  baseline?: Float64Array;
}

/** A setup before any pass, with a first guess at the weight that is not scored. */
export type Tallying = Omit<TallySetup, 'top' | 'concentration'>;

/** For a pass that is only after Φ or the sᵢ. */
export function withoutLosses(t: number): Tallying {
  return { t, reaches: [], cap: 0, unscoredWeight: 0 };
}

/** Sums over the rows written out. dᵢ is a row's part of the baseline less its part here, and w′ᵢ its weight if the reference scores it. */
const NO_SUMS = {
  heldOut: 0,
  unscoredWeight: 0,
  /** Σ wᵢsᵢ */
  size: 0,
  /** Σ wᵢ(sᵢ/top)ᵗ */
  power: 0,
  /** Σ wᵢ ℓ″ᵢ (vᵢᵀAIF)² */
  shift: 0,
  /** Σ dᵢ, Σ dᵢ², Σ w′ᵢdᵢ, Σ w′ᵢ and Σ w′ᵢ² */
  saved: 0,
  savedSquares: 0,
  savedByWeight: 0,
  scoredWeight: 0,
  weightSquares: 0,
};

export type Totals = typeof NO_SUMS & {
  top: number;
  /** For each of the reaches. */
  attacked: number[];
};

export function noTotals({ reaches }: Tallying): Totals {
  return { ...NO_SUMS, top: 0, attacked: reaches.map(() => 0) };
}

export function addTotals(sum: Totals, part: Totals): void {
  for (const key of Object.keys(NO_SUMS) as (keyof typeof NO_SUMS)[]) sum[key] += part[key];
  sum.top = Math.max(sum.top, part.top);
  part.attacked.forEach((loss, k) => (sum.attacked[k] += loss));
}

/** Σdᵢ and √Σ(dᵢ − wᵢΣd)², each over the baseline's attacked loss. */
export function savingOf(totals: Totals): Saving {
  const { saved, savedSquares, savedByWeight, scoredWeight, weightSquares, attacked } = totals;
  const [baseline, perWeight] = [attacked[0] + saved, saved / scoredWeight || 0];
  const squares = savedSquares - 2 * perWeight * savedByWeight + perWeight ** 2 * weightSquares;
  return { gain: saved / baseline, gainError: Math.sqrt(Math.max(0, squares)) / baseline };
}

/** A/ρ = (Σ wᵢsᵢᵗ)^(1/t) */
export function attackRate({ power, top }: Totals, t: number): number {
  return t === 1 ? power : top * power ** (1 / t);
}

/** Turns Σ wᵢ(sᵢ/top)ᵗ⁻¹∇sᵢ into ∇(A/ρ). */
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
