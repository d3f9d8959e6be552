import { addTo } from '../../linalg/matrix';
import type { Field } from '../../model/gaming/field';
import type { Search } from '../../model/gaming/search';
import { FAMILIES } from '../../protocol/family';
import type { Gamed, GamingFigures } from '../../protocol/gaming';
import { type Game, HIGHEST_MEAN } from './game';

/** Sums over the evaluation rows of one set of predictions. Means are weighted, and rows count as often as their copies. */
export class Totals {
  private weight = 0;
  private sum = 0;
  private size = 0;
  refused = 0;
  flipped = 0;
  flippedPositive = 0;
  hasOverflowed = false;

  constructor(private readonly game: Game) {}

  add(rows: Uint32Array, honest: Float64Array, claimed: Float64Array): void {
    const { game } = this;
    const { weight, copies, target } = game.rows;
    for (let i = 0; i < rows.length; i++) {
      const own = weight ? weight[rows[i]] : 1;
      this.weight += own;
      this.sum += own * claimed[i];
      this.size += own * Math.abs(claimed[i]);
      if (claimed[i] === HIGHEST_MEAN) this.hasOverflowed = true;
      if (!game.isRefused(honest[i])) continue;
      const count = copies ? copies[rows[i]] : 1;
      this.refused += count;
      if (game.isRefused(claimed[i])) continue;
      this.flipped += count;
      if (target[rows[i]] === 1) this.flippedPositive += count;
    }
  }

  get meanSize(): number {
    return this.size / this.weight;
  }

  get gamed(): Gamed {
    return { mean: this.sum / this.weight, ...(this.game.gaming.threshold !== undefined && { flipped: this.flipped }) };
  }
}

/** Without `byColumn`, only all the columns together are searched, and `columns` is empty. */
export async function gamingFigures(game: Game, byColumn: boolean): Promise<GamingFigures> {
  const [honest, all] = [new Totals(game), new Totals(game)];
  const parts = new Map(
    (byColumn ? game.fields : []).map((field) => [field, { alone: new Totals(game), checked: new Totals(game) }]),
  );
  const withGaps = new Set<Field>();
  for await (const { rows, search, predict } of game.rounds(game.everyRow())) {
    const eta = await predict();
    const before = game.means(eta);
    const count = (totals: Totals, gains: readonly Float64Array[]) => {
      const after = gains.reduce((sum, gain) => addTo(sum, gain, game.sign), eta.slice());
      totals.add(rows, before, game.means(after));
    };
    const gains = new Gains(search);
    const wholes: Float64Array[] = [];
    for (const group of game.groups) wholes.push(await gains.of(group));
    honest.add(rows, before, before);
    count(all, wholes);
    for (const [field, { alone, checked }] of parts) {
      const own = game.groups.findIndex((group) => group.includes(field));
      const others = game.groups[own].filter((other) => other !== field);
      count(alone, [await gains.of([field], wholes[own])]);
      count(checked, wholes.with(own, await gains.of(others, wholes[own])));
    }
    for (const field of search.withGaps) withGaps.add(field);
  }

  const [{ gaming, spec }, honestMean, gamed] = [game, honest.gamed.mean, all.gamed];
  const isCounted = gamed.flipped !== undefined;
  const isExact = (field: Field) =>
    !field.shape || (field.shape.isExact && (field.shape.isBounded || !withGaps.has(field)));
  return {
    honestMean,
    ...gamed,
    ...(isCounted && { refused: all.refused }),
    ...(isCounted && FAMILIES[spec.family].target === 'two-classes' && { flippedPositive: all.flippedPositive }),
    share: (isCounted ? all.flipped / all.refused : Math.abs(gamed.mean - honestMean) / honest.meanSize) || 0,
    exact:
      game.groups.every((group) => group.length === 1 && isExact(group[0])) &&
      !all.hasOverflowed &&
      !gaming.columns.some(({ isUnfollowed }) => isUnfollowed),
    hasGaps: withGaps.size > 0,
    columns: gaming.columns
      .filter(({ isUnfollowed }) => byColumn && !isUnfollowed)
      .map(({ name }) => {
        // A column that the model does not use wins nothing, and verifying it stops nothing.
        const { alone = honest, checked = all } = [...parts].find(([field]) => field.name === name)?.[1] ?? {};
        return { name, alone: alone.gamed, checked: checked.gamed };
      }),
  };
}

/** What the rows of one block win in η by each set of fields, searched once. */
class Gains {
  private readonly known = new Map<string, Float64Array>();

  constructor(private readonly search: Search) {}

  /** A search may do better with fewer fields than it did with more. `whole` then caps it, so that the figures agree. */
  async of(fields: readonly Field[], whole?: Float64Array): Promise<Float64Array> {
    const key = fields.map(({ input }) => input).join();
    const known = this.known.get(key);
    if (known) return known;
    this.search.retract();
    const gains = await this.search.claim(fields);
    for (let i = 0; whole && i < gains.length; i++) gains[i] = Math.min(gains[i], whole[i]);
    this.known.set(key, gains);
    return gains;
  }
}
