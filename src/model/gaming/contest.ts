import type { Room } from './field';

/** Keeps, for each row of a block, the best of the claims that are tried for some fields. */
export class Contest {
  /** Whether a claim had no prediction. */
  hasGaps = false;
  /** η at the start and at the best claim so far, in the wanted direction. */
  private readonly start: Float64Array;
  private readonly best: Float64Array;
  private readonly winners: Float64Array[];

  private constructor(
    private readonly rooms: readonly Room[],
    private readonly evaluate: () => Promise<Float64Array>,
    private readonly sign: number,
    eta: Float64Array,
  ) {
    this.start = new Float64Array(eta.length);
    for (let i = 0; i < eta.length; i++) this.start[i] = sign * eta[i];
    this.best = this.start.slice();
    this.winners = rooms.map(({ claimed }) => claimed.slice());
  }

  /** The claims as they stand are the ones to beat. `sign` is 1 where a higher η is wanted, and else −1. */
  static async open(rooms: readonly Room[], evaluate: () => Promise<Float64Array>, sign: number): Promise<Contest> {
    return new Contest(rooms, evaluate, sign, await evaluate());
  }

  /** Tries the claims that the rooms hold now, and writes what they are worth to `scores`. */
  async enter(scores?: Float64Array): Promise<void> {
    this.judge(await this.evaluate(), scores);
  }

  /** Leaves the best claims in the rooms, and adds what they won to `gains`. */
  close(gains: Float64Array): void {
    const { start, best } = this;
    this.rooms.forEach(({ claimed }, k) => claimed.set(this.winners[k]));
    for (let i = 0; i < best.length; i++) if (best[i] > start[i]) gains[i] += best[i] - start[i];
  }

  private judge(eta: Float64Array, scores: Float64Array | undefined): void {
    const { rooms, winners, best, sign } = this;
    const [{ truth, claimed }, winner] = [rooms[0], winners[0]];
    for (let i = 0; i < best.length; i++) {
      const score = sign * eta[i];
      if (scores) scores[i] = score;
      if (!Number.isFinite(score)) {
        this.hasGaps ||= Number.isFinite(best[i]);
        continue;
      }
      // Of equal claims the smaller lie wins, as it does across a band.
      const isNearer = Math.abs(claimed[i] - truth[i]) < Math.abs(winner[i] - truth[i]);
      if (!(score > best[i] || (score === best[i] && isNearer))) continue;
      best[i] = score;
      for (let k = 0; k < rooms.length; k++) winners[k][i] = rooms[k].claimed[i];
    }
  }
}
