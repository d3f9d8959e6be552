import { bandOf } from '../calculus';
import { type Block, StepColumns } from './block';
import type { Room } from './field';
import type { Shape } from './shape';

/** Enough to reach neighbouring numbers, unless the break lies at 0, which is then missed by 2⁻⁶⁴ of the piece. */
const MOST_HALVINGS = 64;

/** Takes every row through the pieces of its own interval, so that the work grows with the breaks that one row can cross. */
export class Pieces {
  readonly from: Float64Array;
  readonly to: Float64Array;
  /** The first of the common breaks that each row has not passed. */
  private readonly next: Uint32Array;
  /** Where a row's next piece starts, if a break of its own ends this one. Else NaN. */
  private readonly beyond: Float64Array;

  /** Finding the rows' own breaks writes to the room's claims. */
  constructor(
    private readonly shape: Shape,
    private readonly room: Room,
    private readonly block: Block,
  ) {
    const [{ breaks }, { low, high }] = [shape, room];
    [this.from, this.to, this.next] = [low.slice(), high.slice(), new Uint32Array(low.length)];
    this.beyond = new Float64Array(low.length).fill(NaN);
    for (let i = 0; breaks.length > 0 && i < low.length; i++) {
      while (this.next[i] < breaks.length && breaks[this.next[i]].below < low[i]) this.next[i]++;
      this.to[i] = this.endOf(i);
    }
    this.endAtOwnBreaks();
  }

  /** False once every row is in its last piece. */
  advance(): boolean {
    const [{ from, to, next, beyond }, { breaks }, { high }] = [this, this.shape, this.room];
    let hasMore = false;
    for (let i = 0; i < from.length; i++) {
      if (!(to[i] < high[i])) continue;
      from[i] = Number.isNaN(beyond[i]) ? breaks[next[i]++].above : beyond[i];
      to[i] = this.endOf(i);
      hasMore = true;
    }
    if (hasMore) this.endAtOwnBreaks();
    return hasMore;
  }

  private endOf(row: number): number {
    const [{ next }, { breaks }, { high }] = [this, this.shape, this.room];
    return next[row] < breaks.length ? Math.min(breaks[next[row]].below, high[row]) : high[row];
  }

  /** Bisects for the last value that leaves each cut step in the band in which it starts. */
  private endAtOwnBreaks(): void {
    const [{ from, to, beyond }, { rowCuts }, { claimed }] = [this, this.shape, this.room];
    if (!rowCuts) return;
    const columns = new StepColumns(rowCuts.steps, this.block);
    const bandsNow = () => {
      for (const id of rowCuts.moving) columns.update(id);
      return rowCuts.cuts.map((cut) => columns.of(cut.of).map((value) => bandOf(cut, value)));
    };
    claimed.set(from);
    const atStart = bandsNow();
    const hasLeft = (bands: Float64Array[], row: number) => bands.some((own, k) => own[row] !== atStart[k][row]);

    claimed.set(to);
    const atEnd = bandsNow();
    let open = [...from.keys()].filter((row) => hasLeft(atEnd, row));
    beyond.fill(NaN);
    for (const row of open) [to[row], beyond[row]] = [from[row], to[row]];
    for (let halving = 0; halving < MOST_HALVINGS && open.length > 0; halving++) {
      for (const row of open) claimed[row] = (to[row] + beyond[row]) / 2;
      open = open.filter((row) => claimed[row] > to[row] && claimed[row] < beyond[row]);
      const bands = bandsNow();
      for (const row of open) (hasLeft(bands, row) ? beyond : to)[row] = claimed[row];
    }
  }
}
