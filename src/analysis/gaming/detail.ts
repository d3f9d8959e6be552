import { indices, picked } from '../../linalg/matrix';
import type { Compute } from '../../parallel/compute';
import type { GamingDetail } from '../../protocol/gaming';
import type { ModelSpec } from '../../spec/spec';
import { Totals } from './figures';
import type { Game } from './game';
import { liesOf } from './lies';
import { openGame } from './measure';
import { Sizes } from './sizes';

const LIES_LISTED = 20;
/** The points of the curve of the mean, after 0. */
const MEAN_STEPS = 8;
const RANGES = 24;
/** The share of the predictions on either side that the outermost ranges take in, so that a few cannot stretch the axis. */
const TAIL = 0.01;

/** The predictions of all the evaluation rows. */
interface Predictions {
  honest: Float64Array;
  gamed: Float64Array;
}

/** What the Gaming view adds to the figures. */
export async function gamingDetail(spec: ModelSpec, compute: Compute): Promise<GamingDetail | undefined> {
  const game = await openGame(spec, compute);
  if (!game) return undefined;
  compute.progress('Searching for the smallest lies');
  const predictions = { honest: new Float64Array(game.rows.count), gamed: new Float64Array(game.rows.count) };
  for await (const round of game.rounds(game.everyRow())) {
    const eta = await round.predict();
    predictions.honest.set(game.means(eta), round.rows[0]);
    predictions.gamed.set(await game.play(round, eta), round.rows[0]);
  }
  const rest = await (game.gaming.threshold === undefined ? ofMean : ofFlips)(game, predictions);
  return { ...rest, histogram: histogramOf(game, predictions) };
}

async function ofFlips(game: Game, { honest, gamed }: Predictions): Promise<Omit<GamingDetail, 'histogram'>> {
  const flipped = game.everyRow().filter((row) => game.isRefused(honest[row]) && !game.isRefused(gamed[row]));
  const sizes = await Sizes.of(game, flipped);
  const curve = sizes.curve();
  const listable = oncePerLine(game, flipped);
  // Rows that need only a level would fill the list, so they get at most half of it if there are others.
  const [byLevel, byNumber] = [true, false].map((isZero) =>
    listable.filter((row) => (sizes.high[row] === 0) === isZero),
  );
  const levelRoom = Math.max(LIES_LISTED / 2, LIES_LISTED - byNumber.length);
  const margin = (row: number) => Math.abs(honest[row] - (game.gaming.threshold ?? 0));
  const first = byLevel.sort((a, b) => margin(a) - margin(b) || a - b).slice(0, levelRoom);
  const rows = Uint32Array.of(...first, ...(await sizes.smallest(byNumber, LIES_LISTED - first.length)));
  return { curve, lies: await liesOf(game, rows, sizes.high) };
}

async function ofMean(game: Game, { honest, gamed }: Predictions): Promise<Omit<GamingDetail, 'histogram'>> {
  const points = indices(MEAN_STEPS + 1).map((step) => ({ size: step / MEAN_STEPS, totals: new Totals(game) }));
  for await (const round of game.rounds(game.everyRow())) {
    const eta = await round.predict();
    const before = game.means(eta);
    for (const { size, totals } of points)
      totals.add(round.rows, before, await game.play(round, eta, new Float64Array(eta.length).fill(size)));
  }
  const gains = honest.map((before, row) => game.sign * (gamed[row] - before));
  const listable = oncePerLine(game, game.everyRow());
  const least = picked(gains, listable).sort().at(-LIES_LISTED) ?? 0;
  const rows = listable
    .filter((row) => gains[row] > 0 && gains[row] >= least)
    .sort((a, b) => gains[b] - gains[a] || a - b)
    .slice(0, LIES_LISTED);
  return {
    curve: points.map(({ size, totals }) => ({ size, value: totals.gamed.mean })),
    lies: await liesOf(game, rows),
  };
}

/** A line with `trials` gives a row for each class, and both tell the same lie. */
function oncePerLine({ rows: { lines } }: Game, rows: Uint32Array): Uint32Array {
  const seen = new Set<number>();
  return rows.filter((row) => seen.size < seen.add(lines[row]).size);
}

/** Even ranges, of which two meet at the threshold. */
function histogramOf(game: Game, predictions: Predictions): GamingDetail['histogram'] {
  const { threshold } = game.gaming;
  const ends = [predictions.honest, predictions.gamed].flatMap((values) => {
    const [sorted, skipped] = [values.toSorted(), Math.floor(TAIL * values.length)];
    return [sorted[skipped], sorted[sorted.length - 1 - skipped]];
  });
  const origin = threshold ?? Math.min(...ends);
  const [low, high] = [Math.min(origin, ...ends), Math.max(origin, ...ends)];
  const width = (high - low) / RANGES || 1;
  // A prediction right at the threshold is accepted, so it goes to the wanted side.
  const placeOf = (value: number) =>
    game.sign > 0 || threshold === undefined
      ? Math.floor((value - origin) / width)
      : Math.ceil((value - origin) / width) - 1;
  const [first, last] = [placeOf(low), placeOf(high)];
  const ranges = indices(last - first + 1).map((k) => ({
    from: origin + (first + k) * width,
    to: origin + (first + k + 1) * width,
    honest: 0,
    gamed: 0,
  }));
  for (const when of ['honest', 'gamed'] as const) {
    predictions[when].forEach((value, row) => {
      ranges[Math.min(Math.max(placeOf(value), first), last) - first][when] += game.rows.copies?.[row] ?? 1;
    });
  }
  return ranges;
}
