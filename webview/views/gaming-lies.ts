import { formatNumber, formatPercent, toldApart } from '../../src/protocol/format';
import type { Aim, Lie } from '../../src/protocol/gaming';
import type { ModelScene } from '../scene';
import { h, type Child } from '../ui/dom';
import { note, section } from '../ui/parts';
import { type RowCard, rowCards } from './rows';

/** A claim may need all its digits to lie beyond an edge. */
function written(value: number | string): string {
  return typeof value === 'string' ? value : formatNumber(value, 15);
}

/** Below this, a value lies right on an edge. */
const NEXT_TO_NOTHING = 1e-5;

function need(size: number): string {
  if (size < NEXT_TO_NOTHING) return 'any lie will do';
  return `needs ${size < 0.01 ? 'under 1%' : formatPercent(size)} of the limit`;
}

function card({ threshold }: Aim, lie: Lie): RowCard {
  const { line, size, honest, prediction, claims } = lie;
  const [before, after] = toldApart(honest, prediction, 12) ?? [honest, prediction].map(String);
  const items = claims.map(({ column, value, claim }) =>
    h('li', {}, `${column} ${written(value)} → `, h('strong', {}, written(claim))),
  );
  const content = [h('ul', {}, items), note(`Prediction ${before} → ${after}`)];
  return { line, figure: threshold !== undefined && size > 0 && need(size), content };
}

/** The rows that flip most easily, or without a threshold those that win most. */
export function lieLists(scene: ModelScene, aim: Aim, lies: Lie[]): Child {
  const { tables } = scene.model;
  const { uri } = tables.find(({ role }) => role === 'test') ?? tables[0];
  const list = (title: string, explanation: string, own: Lie[]) =>
    own.length > 0 &&
    section(
      title,
      note(explanation),
      rowCards(scene, title, uri, own, (lie) => card(aim, lie)),
    );
  if (aim.threshold === undefined)
    return list('The rows that win most', 'Each with the claim that suits it best.', lies);
  return [
    list(
      'The rows that flip most easily',
      'Each with its smallest lie, rounded up to a figure that someone might write.',
      lies.filter(({ size }) => size > 0),
    ),
    list(
      'Rows that need only a false answer',
      'These flip on a claimed level alone, with every amount true. Nearest to the threshold first.',
      lies.filter(({ size }) => size === 0),
    ),
  ];
}
