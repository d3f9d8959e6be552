import * as Plot from '@observablehq/plot';
import { measureOf } from '../../src/protocol/measure';
import type { BudgetPoint } from '../../src/protocol/model';
import { attackedAt, type Challenger, crossingsOf, hardenedLoss } from '../data/budget';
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

const BREAK_EVEN = { label: 'Break-even', shape: 'line', ink: INK.text, dash: '1 3' } as const;

const SAMPLES = 40;

/** Draws losses, given as functions of the multiple of the configured ε, in the user's measure. */
function plotter({ model, choices }: ModelScene, multiples: readonly number[]) {
  const { epsilon } = model.attack;
  const channels = (loss: (multiple: number) => number) => ({
    x: (multiple: number) => multiple * epsilon,
    y: (multiple: number) => errorOf(model, loss(multiple)),
  });
  const curve = (loss: (multiple: number) => number, { ink, dash }: { ink: string; dash?: string }) => [
    Plot.line(multiples, {
      ...channels(loss),
      curve: 'monotone-x',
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
  return { curve, draw };
}

/** The error under attack of the user's model and its rivals, with a dotted line at each break-even. */
export function attackChart(scene: ModelScene, stops: readonly number[], rivals: readonly Challenger[]): Child {
  const { model } = scene;
  const { curve, draw } = plotter(scene, stops);
  const crossings = rivals
    .flatMap(crossingsOf)
    .filter((multiple) => multiple <= Math.max(...stops))
    .map((multiple) => multiple * model.attack.epsilon);
  const curves = draw(`${measureLabel(model)} under attack`, () => [
    Plot.ruleX(crossings, { stroke: BREAK_EVEN.ink, strokeDasharray: BREAK_EVEN.dash }),
    rivals.map(({ effect }, index) => curve((multiple) => attackedAt(effect.comparison, multiple), RIVAL_LINES[index])),
    curve((multiple) => attackedAt(model, multiple), OWN_LINE),
  ]);
  return [curves, legend(crossings.length > 0 && BREAK_EVEN)];
}

/** The clean error after training against the attack: predicted, and measured where it has been. */
export function defenceChart(scene: ModelScene, range: number, measured: readonly BudgetPoint[]): HTMLElement {
  const { model } = scene;
  const multiples = Array.from({ length: SAMPLES + 1 }, (_, index) => (range * index) / SAMPLES);
  const { curve, draw } = plotter(scene, multiples);
  const points = measured.filter(({ sensitivity }) => sensitivity !== undefined);
  const y = ({ sensitivity = 0 }: BudgetPoint) => errorOf(model, model.heldOutLoss + sensitivity);
  return draw(`Clean ${measureOf(model).name} after training against it`, () =>
    [
      curve((multiple) => hardenedLoss(model, multiple), OWN_LINE),
      points.length > 1 &&
        Plot.line([{ epsilon: 0 }, ...points], { x: 'epsilon', y, stroke: INK.text, strokeWidth: 1 }),
      Plot.dot(points, { className: 'measured', x: 'epsilon', y, r: 4, symbol: 'square', fill: INK.text }),
    ].filter((mark) => mark !== false),
  );
}
