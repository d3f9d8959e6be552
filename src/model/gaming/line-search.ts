// The claims worth trying for one field, while the others stay as they are.
import type { Block } from './block';
import type { Contest } from './contest';
import { claimValue, type Room } from './field';
import { PeakFinder } from './peak';
import { Pieces } from './pieces';
import type { Shape } from './shape';

/** Where breaks cannot be placed, an interval is also tried at this many even steps. */
const BLIND_STEPS = 32;
/** An end without a prediction, as at the log of 0, is approached to within this share of its piece. */
const BESIDE_POLE = 1e-9;

export async function searchLine(room: Room, contest: Contest, block: Block): Promise<void> {
  const { claims, shape } = room.field;
  for (const value of 'to' in claims ? claims.to : []) {
    claimValue(room, value);
    await contest.enter();
  }
  if (shape) await searchInterval(room, shape, contest, block);
}

/** Both ends of each piece between breaks, and its highest turning point. */
async function searchInterval(room: Room, shape: Shape, contest: Contest, block: Block): Promise<void> {
  const { claimed, low, high } = room;
  const finder = shape.degree > 1 ? new PeakFinder(shape.degree) : undefined;
  const nodes = finder?.nodes ?? [0, 1];
  const scores = finder ? nodes.map(() => new Float64Array(claimed.length)) : [];
  const pieces = new Pieces(shape, room, block);
  const { from, to } = pieces;
  do {
    for (const [k, node] of nodes.entries()) {
      placeAll(claimed, from, to, node);
      await contest.enter(scores.at(k));
    }
    if (finder && placePeaks(claimed, pieces, finder, scores)) await contest.enter();
    for (const share of contest.hasGaps && !shape.isBounded ? [BESIDE_POLE, 1 - BESIDE_POLE] : []) {
      placeAll(claimed, from, to, share);
      await contest.enter();
    }
  } while (pieces.advance());
  for (let step = 1; shape.hasHiddenBreaks && step < BLIND_STEPS; step++) {
    placeAll(claimed, low, high, step / BLIND_STEPS);
    await contest.enter();
  }
}

/** Exact at both ends, since an end may lie right beside an edge. */
function between(from: number, to: number, share: number): number {
  return share === 1 ? to : Math.min(from + share * (to - from), to);
}

function placeAll(claimed: Float64Array, from: Float64Array, to: Float64Array, share: number): void {
  for (let i = 0; i < claimed.length; i++) claimed[i] = between(from[i], to[i], share);
}

/** False where no row has a peak to try. */
function placePeaks(claimed: Float64Array, { from, to }: Pieces, finder: PeakFinder, scores: Float64Array[]): boolean {
  let hasPeak = false;
  for (let i = 0; i < claimed.length; i++) {
    const share = finder.peak(scores, i);
    hasPeak ||= share > 0;
    claimed[i] = between(from[i], to[i], share);
  }
  return hasPeak;
}
