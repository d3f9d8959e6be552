import { picked } from '../../linalg/matrix';
import { uniforms } from '../seed';
import { type Block, blockOf } from './block';
import { Contest } from './contest';
import { boundsOf, claimValue, type Field, type Room } from './field';
import { searchLine } from './line-search';
import type { Predictor } from './predictor';

/** With more corners than this, a fixed sample of them is tried. */
const MOST_CORNERS = 64;
const MOST_SWEEPS = 4;
/** A row is done once a sweep adds less than this share to what it has won. */
const SETTLED = 1e-4;

/** Some rows, what they may claim, and what they have won in η so far. */
interface Play {
  block: Block;
  rooms: Room[];
  gains: Float64Array;
}

/** Finds the claims that suit the rows of one block best. */
export class Search {
  /** The fields that had claims without a prediction. */
  readonly withGaps = new Set<Field>();
  private readonly truths = new Map<number, Float64Array>();

  /** The search may write to the fields' columns of the block. `sign` is 1 where a higher η is wanted, and else −1. */
  constructor(
    private readonly predictor: Predictor,
    private readonly sign: number,
    readonly block: Block,
  ) {}

  /** With `sizes`, each row has only that fraction of its interval. */
  roomOf(field: Field, sizes?: Float64Array): Room {
    const claimed = this.block.input(field.input);
    const truth = this.truths.get(field.input) ?? claimed.slice();
    this.truths.set(field.input, truth);
    const bounds = 'to' in field.claims ? { low: truth, high: truth } : boundsOf(field.claims, truth, sizes);
    return { field, truth, claimed, ...bounds };
  }

  /** Puts the true values back in the block. */
  retract(): void {
    this.truths.forEach((truth, input) => this.block.input(input).set(truth));
  }

  /**
   * What each row wins in η by its best claims for these fields, which are honest before and stay in the block after.
   * A row's result does not depend on the others in the block.
   */
  async claim(fields: readonly Field[], sizes?: Float64Array): Promise<Float64Array> {
    const { block } = this;
    const play = {
      block,
      rooms: fields.map((field) => this.roomOf(field, sizes)),
      gains: new Float64Array(block.count),
    };
    if (fields.length > 1) await this.hold(play, (contest) => tryCorners(play.rooms, contest));
    await this.sweep(play, fields.length > 1 ? MOST_SWEEPS : 1);
    return play.gains;
  }

  /** Searches one field at a time, and then again for those rows that still moved after the first field's turn. */
  private async sweep({ block, rooms, gains }: Play, sweepsLeft: number): Promise<void> {
    let early: Float64Array | undefined;
    for (const room of rooms) {
      await this.hold({ block, rooms: [room], gains }, (contest) => searchLine(room, contest, block));
      if (sweepsLeft > 1) early ??= gains.slice();
    }
    const open = Uint32Array.from(early?.keys() ?? []).filter((i) => gains[i] - (early?.[i] ?? 0) > SETTLED * gains[i]);
    if (open.length === 0) return;

    const part = blockOf(block.input, open);
    const rest = {
      block: part,
      rooms: rooms.map(({ field, truth, low, high }) => ({
        field,
        truth: picked(truth, open),
        claimed: part.input(field.input),
        low: picked(low, open),
        high: picked(high, open),
      })),
      gains: picked(gains, open),
    };
    await this.sweep(rest, sweepsLeft - 1);
    open.forEach((row, i) => {
      gains[row] = rest.gains[i];
      rooms.forEach(({ claimed }, k) => (claimed[row] = rest.rooms[k].claimed[i]));
    });
  }

  private async hold({ block, rooms, gains }: Play, enter: (contest: Contest) => Promise<void>): Promise<void> {
    const inputs = rooms.map(({ field }) => field.input);
    const contest = await Contest.open(rooms, this.predictor.along(inputs, block), this.sign);
    await enter(contest);
    if (contest.hasGaps) for (const { field } of rooms) this.withGaps.add(field);
    contest.close(gains);
  }
}

/** Every combination of the fields' ends and levels. */
async function tryCorners(rooms: readonly Room[], contest: Contest): Promise<void> {
  const options = rooms.map((room) => {
    const { claims } = room.field;
    const ends = ('to' in claims ? [room.truth] : [room.low, room.high]).map((end) => () => room.claimed.set(end));
    return [...ends, ...('to' in claims ? claims.to : []).map((value) => () => claimValue(room, value))];
  });
  const corners = options.reduce((count, { length }) => count * length, 1);
  const uniform = uniforms();
  for (let corner = 0; corner < Math.min(corners, MOST_CORNERS); corner++) {
    let rest = corner;
    for (const own of options) {
      own[corners > MOST_CORNERS ? Math.floor(uniform() * own.length) : rest % own.length]();
      rest = Math.floor(rest / own.length);
    }
    await contest.enter();
  }
}
