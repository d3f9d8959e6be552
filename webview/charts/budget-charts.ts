import * as Plot from '@observablehq/plot';
import { MEASURES } from '../../src/protocol/measure';
import type { BudgetPoint } from '../../src/protocol/model';
import { attackedLoss, hardenedLoss } from '../data/budget';
import type { Effect } from '../data/effects';
import { errorOf, measureLabel } from '../data/wording';
import type { ModelScene } from '../scene';
import type { Child } from '../ui/dom';
import { chart, FRAME, INK, legend, NUMBER_AXIS } from './chart';

export const OWN_LINE = { shape: 'line', ink: INK.main } as const;
export const RIVAL_LINES = [
  { shape: 'line', ink: 'var(--second)', dash: '6 3' },
  { shape: 'line', ink: 'var(--third)', dash: '2 3' },
  { shape: 'line', ink: INK.muted, dash: '8 3 2 3' },
] as const;

const SAMPLES = 40;

/** Draws losses, given as functions of the multiple of the configured ε, in the user's measure. */
function plotter({ model, choices }: ModelScene, range: number) {
  const { epsilon } = model.attack;
  const multiples = Array.from({ length: SAMPLES + 1 }, (_, index) => (range * index) / SAMPLES);
  const channels = (loss: (multiple: number) => number) => ({
    x: (multiple: number) => multiple * epsilon,
    y: (multiple: number) => errorOf(model, loss(multiple)),
  });
  const curve = (loss: (multiple: number) => number, { ink, dash }: { ink: string; dash?: string }) => [
    Plot.line(multiples, {
      ...channels(loss),
      stroke: ink,
      strokeDasharray: dash,
      strokeWidth: 2,
      strokeLinecap: 'butt',
    }),
    Plot.dot([choices.budget], { ...channels(loss), r: 3, fill: ink }),
  ];
  const draw = (label: string, marks: () => Plot.Markish[]) =>
    chart({
      label: `${label}, against ε`,
      inputs: () => [choices.budget],
      options: (width) => ({
        ...FRAME,
        height: width < 400 ? 190 : 240,
        x: { ...NUMBER_AXIS, label: 'Size of the attack, ε', labelAnchor: 'center', ticks: width / 70, inset: 4 },
        y: { ...NUMBER_AXIS, label, grid: true, nice: true, ticks: 4, inset: 4 },
        marks: [Plot.ruleX([choices.budget * epsilon], { stroke: INK.text, strokeOpacity: 0.6 }), marks()],
      }),
    });
  return { channels, curve, draw };
}

/** The error under attack of the user's model and its rivals, with a ring at each break-even. */
export function attackChart(scene: ModelScene, range: number, rivals: readonly Effect[]): Child {
  const { model } = scene;
  const { channels, curve, draw } = plotter(scene, range);
  const own = (multiple: number) => attackedLoss(model, multiple);
  const crossings = rivals
    .flatMap(({ comparison: { breakEven } }) => (breakEven === undefined ? [] : [breakEven / model.attack.epsilon]))
    .filter((multiple) => multiple <= range);
  const curves = draw(`${measureLabel(model)} under attack`, () => [
    rivals.map(({ comparison }, index) => curve((multiple) => attackedLoss(comparison, multiple), RIVAL_LINES[index])),
    curve(own, OWN_LINE),
    Plot.dot(crossings, { ...channels(own), r: 4.5, stroke: INK.text }),
  ]);
  return [curves, legend(crossings.length > 0 && { label: 'Break-even', shape: 'dot', ink: INK.text, hollow: true })];
}

/** The clean error after training against the attack: predicted, and measured where it has been. */
export function defenceChart(scene: ModelScene, range: number, measured: readonly BudgetPoint[]): HTMLElement {
  const { model } = scene;
  const { curve, draw } = plotter(scene, range);
  const points = measured.filter(({ sensitivity }) => sensitivity !== undefined);
  const y = ({ sensitivity = 0 }: BudgetPoint) => errorOf(model, model.heldOutLoss + sensitivity);
  return draw(`Clean ${MEASURES[model.family].name} after training against it`, () =>
    [
      curve((multiple) => hardenedLoss(model, multiple), OWN_LINE),
      points.length > 1 &&
        Plot.line([{ epsilon: 0 }, ...points], { x: 'epsilon', y, stroke: INK.text, strokeWidth: 1 }),
      Plot.dot(points, { className: 'measured', x: 'epsilon', y, r: 4, symbol: 'square', fill: INK.text }),
    ].filter((mark) => mark !== false),
  );
}
