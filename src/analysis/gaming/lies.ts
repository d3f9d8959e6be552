import { picked } from '../../linalg/matrix';
import type { Room } from '../../model/gaming/field';
import type { Lie } from '../../protocol/gaming';
import { valueAsWritten } from '../../spec/spec';
import { isWhole, summarize } from '../../spec/statistics';
import type { Game, Round } from './game';

/** Without a threshold, a plainer claim will do if it keeps this share of what the best one wins. */
const NEARLY = 0.99;
const [FEWEST_DIGITS, MOST_DIGITS] = [3, 12];

/** The best claims of a few rows, each within its fraction of the intervals, put as plainly as does the same for it. */
export async function liesOf(game: Game, rows: Uint32Array, sizes?: Float64Array): Promise<Lie[]> {
  const lies: Lie[] = [];
  for await (const round of game.rounds(rows)) {
    const [eta, own] = [await round.predict(), sizes && picked(sizes, round.rows)];
    const [honest, best] = [game.means(eta), await game.play(round, eta, own)];
    const willDo = (mean: number, i: number) =>
      own ? Number.isFinite(mean) && !game.isRefused(mean) : (mean - honest[i]) / (best[i] - honest[i]) >= NEARLY;
    const rooms = game.fields.map((field) => round.search.roomOf(field));
    for (const room of rooms) await settle(game, round, room, [room.truth], willDo);
    for (const room of rooms) if (room.field.shape) await settle(game, round, room, roundings(game, room), willDo);

    const predictions = game.means(await round.predict());
    round.rows.forEach((row, i) => {
      const claims = rooms.flatMap(({ field, truth, claimed }) => {
        const written = (value: number) => valueAsWritten(game.spec.inputs.at(field.input) ?? {}, value);
        const isHonest = claimed[i] === truth[i] || Number.isNaN(truth[i]);
        return isHonest ? [] : [{ column: field.name, value: written(truth[i]), claim: written(claimed[i]) }];
      });
      const size = own?.[i] ?? 1;
      lies.push({ line: game.rows.lines[row], size, honest: honest[i], prediction: predictions[i], claims });
    });
  }
  return lies;
}

/** Gives each row the first of these values that is allowed and will do, if any. */
async function settle(
  game: Game,
  { predict }: Round,
  { truth, claimed, low, high }: Room,
  alternatives: readonly Float64Array[],
  willDo: (mean: number, i: number) => boolean,
): Promise<void> {
  const kept = claimed.slice();
  const open = new Set([...kept.keys()].filter((i) => kept[i] !== truth[i] && !Number.isNaN(truth[i])));
  for (const values of alternatives) {
    const tried = [...open].filter((i) => values[i] >= low[i] && values[i] <= high[i]);
    if (tried.length === 0) continue;
    for (const i of tried) claimed[i] = values[i];
    const means = game.means(await predict());
    for (const i of tried) if (willDo(means[i], i) && open.delete(i)) kept[i] = values[i];
    claimed.set(kept);
  }
}

/** The claims rounded towards the truth and then away from it, to ever more digits. Whole numbers first, if the column's are. */
function roundings(game: Game, { field, truth, claimed }: Room): Float64Array[] {
  const column = game.truthOf(field);
  const { sd } = summarize(column);
  const rounded = (decimalsOf: (size: number) => number) =>
    [false, true].map((isOutward) =>
      claimed.map((claim, i) => {
        const decimals = decimalsOf(Math.max(Math.abs(claim), Math.abs(truth[i]), sd));
        const round = claim > truth[i] === isOutward ? Math.ceil : Math.floor;
        return Number((round(claim * 10 ** decimals) / 10 ** decimals).toPrecision(15)) + 0;
      }),
    );
  const byDigits = Array.from({ length: MOST_DIGITS - FEWEST_DIGITS + 1 }, (_, more) =>
    rounded((size) => Math.max(FEWEST_DIGITS - 1 - Math.floor(Math.log10(size)), 0) + more),
  );
  return [...(isWhole(column) ? rounded(() => 0) : []), ...byDigits.flat()];
}
