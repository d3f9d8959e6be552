import { indices, picked } from '../../linalg/matrix';
import type { GamingDetail } from '../../protocol/gaming';
import type { Game } from './game';

/** Every flipped row's bounds are halved this often, which gives the curve its points. */
const HALVINGS = 4;
/** The rows that may be among the smallest go through as many again, this often. */
const REFINEMENTS = 4;

/** For each flipped row, bounds on the least fraction of its intervals that flips it: above `low`, and at most `high`. */
export class Sizes {
  readonly high: Float64Array;
  private readonly low: Float64Array;

  private constructor(
    private readonly game: Game,
    private readonly flipped: Uint32Array,
  ) {
    [this.low, this.high] = [new Float64Array(game.rows.count), new Float64Array(game.rows.count).fill(1)];
  }

  static async of(game: Game, flipped: Uint32Array): Promise<Sizes> {
    const sizes = new Sizes(game, flipped);
    // A level has no fractions, so it may be claimed at any size.
    if (game.fields.some(({ claims }) => 'to' in claims)) await sizes.narrow(flipped, [0]);
    await sizes.halve(flipped);
    return sizes;
  }

  curve(): GamingDetail['curve'] {
    const steps = 2 ** HALVINGS;
    const counts = new Float64Array(steps + 1);
    for (const row of this.flipped) counts[Math.ceil(this.high[row] * steps)] += this.game.rows.copies?.[row] ?? 1;
    let value = 0;
    return indices(steps + 1).map((step) => ({ size: step / steps, value: (value += counts[step]) }));
  }

  /** The `count` of these rows with the least sizes, in rising order. */
  async smallest(rows: Uint32Array, count: number): Promise<Uint32Array> {
    for (let round = 0; round < REFINEMENTS; round++) {
      const bar = picked(this.high, rows).sort()[Math.min(count, rows.length) - 1];
      rows = rows.filter((row) => this.low[row] < bar);
      await this.halve(rows);
    }
    return rows.sort((a, b) => this.high[a] - this.high[b] || a - b).slice(0, count);
  }

  private halve(rows: Uint32Array): Promise<void> {
    const open = rows.filter((row) => this.high[row] > 0);
    return this.narrow(open, new Array<number>(HALVINGS).fill(0.5));
  }

  /** Tries each row at these shares of the way between its bounds, one after the other. */
  private async narrow(chosen: Uint32Array, shares: readonly number[]): Promise<void> {
    const { game, low, high } = this;
    for await (const round of game.rounds(chosen)) {
      const [{ rows }, eta] = [round, await round.predict()];
      const sizes = new Float64Array(rows.length);
      for (const share of shares) {
        for (let i = 0; i < rows.length; i++) sizes[i] = low[rows[i]] + share * (high[rows[i]] - low[rows[i]]);
        const means = await game.play(round, eta, sizes);
        for (let i = 0; i < rows.length; i++) (game.isRefused(means[i]) ? low : high)[rows[i]] = sizes[i];
      }
    }
  }
}
