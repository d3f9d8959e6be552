import * as Plot from '@observablehq/plot';
import { LEAST_RATIO } from '../../src/protocol/comparison';
import { formatRatio } from '../../src/protocol/format';
import { measureOf } from '../../src/protocol/measure';
import { isFlagged, type Effect } from '../data/effects';
import { errorChange, formatChange } from '../data/wording';
import type { ModelScene } from '../scene';
import type { Child } from '../ui/dom';
import { note } from '../ui/parts';
import { chart, FONT_SIZE, FRAME, INK, legend, NUMBER_AXIS, ratioAxis, TARGETS, type Key, type Target } from './chart';
import { rowChart, rowIndex } from './row-chart';

type RatedEffect = Effect & { ratio: number };

export function isRated(effect: Effect): effect is RatedEffect {
  return effect.ratio !== undefined && effect.ratio > 0;
}

const STYLES = {
  warning: { label: 'Worse under attack', shape: 'triangle', symbol: 'triangle', ink: INK.warning },
  settled: { label: 'Settled by another change', shape: 'square', symbol: 'square', ink: INK.main },
  other: { label: 'Not clearly harmful', shape: 'dot', symbol: 'circle', ink: INK.muted },
} as const satisfies Record<string, Key & { symbol: Plot.SymbolName }>;

function styleOf(effect: Effect) {
  if (isFlagged(effect)) return STYLES.warning;
  return effect.comparison.verdict === 'warning' ? STYLES.settled : STYLES.other;
}

const ink = (effect: Effect) => styleOf(effect).ink;
const symbol = (effect: Effect) => styleOf(effect).symbol;
const isRetrained = ({ comparison }: Effect) => comparison.verifiedRatio !== undefined;

/** Solid only where it was measured. */
const fill = (effect: Effect) => (isRetrained(effect) ? ink(effect) : INK.paper);

/** Where retraining has replaced it; otherwise the mark itself is the prediction. */
function prediction(effect: Effect): number | undefined {
  return isRetrained(effect) ? effect.comparison.ratio : undefined;
}

function axisFor(effects: readonly RatedEffect[], ticks: number) {
  return ratioAxis(
    effects.flatMap((effect) => [effect.ratio, prediction(effect) ?? 1]),
    ticks,
  );
}

function keysFor(effects: readonly Effect[]): Child {
  const keys = Object.values(STYLES).flatMap((style) => {
    const own = effects.filter((effect) => styleOf(effect) === style);
    return own.length > 0 ? [{ ...style, hollow: !own.some(isRetrained) }] : [];
  });
  const solid = effects.some(isRetrained) && ' Solid ones were measured by retraining.';
  return [legend(...keys), note('Hollow marks are predictions, which can be far off.', solid)];
}

function targetOf({ editor }: ModelScene, effect: RatedEffect): Target {
  const source = isRetrained(effect) ? 'measured by retraining' : 'predicted';
  const verdict = isFlagged(effect) ? `, and ${styleOf(effect).label.toLowerCase()}` : '';
  return {
    label: `${effect.part}: ${formatRatio(effect.ratio)} as sensitive (${source})${verdict}`,
    activate: editor && (() => editor.send({ kind: 'reveal', place: effect.place })),
  };
}

/** A bar from 1× for each part. */
export function effectBars(scene: ModelScene, effects: RatedEffect[]): Child {
  const y = rowIndex;
  const bars = rowChart({
    label: 'How much each part multiplies sensitivity',
    rows: effects.map((effect) => ({
      ...targetOf(scene, effect),
      name: effect.part,
      figure: (isRetrained(effect) ? '' : '≈') + formatRatio(effect.ratio),
    })),
    x: (ticks) => axisFor(effects, ticks),
    marks: [
      Plot.barX(effects, { x1: 1, x2: 'ratio', y, fill, fillOpacity: 0.55, stroke: ink, insetTop: 7, insetBottom: 7 }),
      Plot.ruleX([1], { stroke: INK.muted }),
      Plot.dot(effects, { x: prediction, y, r: 3, stroke: INK.muted, strokeWidth: 1.2 }),
      Plot.dot(effects, { x: 'ratio', y, r: 4, symbol, fill, stroke: ink, strokeWidth: 1.2 }),
    ],
  });
  return [bars, keysFor(effects)];
}

interface Label {
  text: string;
  x: number;
  y: number;
}

/** Names the points in order, each on the first side where it covers no point, no other name and no edge. */
function nameMark(effects: readonly RatedEffect[], y: (effect: Effect) => number): Plot.Markish {
  const render: Plot.RenderFunction = (index, scales, values, dimensions, context, next) => {
    const points = Array.from(index, (i) => ({ text: '', x: Number(values.x?.[i]), y: Number(values.y?.[i]) }));
    const rings = effects.map((effect, i) => ({
      ...points[i],
      x: Number(scales.x?.(prediction(effect) ?? effect.ratio)),
    }));
    const half = ({ text }: Label) => text.length * FONT_SIZE * 0.27 + 3;
    const overlap = (a: Label, b: Label) => Math.abs(a.x - b.x) < half(a) + half(b) && Math.abs(a.y - b.y) < 11;
    const inside = (label: Label) =>
      label.x - half(label) > dimensions.marginLeft && label.x + half(label) < dimensions.width;
    const placed = new Map<number, Label>();
    for (const i of index.slice(0, 12)) {
      const { x, y } = points[i];
      const text = String(values.text?.[i]);
      const beside = half({ text, x, y }) + 6;
      const sides = [
        [beside, 0],
        [-beside, 0],
        [0, -13],
        [0, 13],
        [14 - beside, -13],
        [14 - beside, 13],
        [beside - 14, -13],
        [beside - 14, 13],
      ];
      const free = sides
        .map(([dx, dy]) => ({ text, x: x + dx, y: y + dy }))
        .find(
          (label) => inside(label) && ![...points, ...rings, ...placed.values()].some((other) => overlap(label, other)),
        );
      if (free) placed.set(i, free);
    }
    const moved = { x: points.map((_, i) => placed.get(i)?.x), y: points.map((_, i) => placed.get(i)?.y) };
    return next?.([...placed.keys()], scales, Object.assign({}, values, moved), dimensions, context) ?? null;
  };
  const text = ({ part }: Effect) => part.replace(/\s+/g, ' ').replace(/^(.{21}).{2,}/u, '$1…');
  return Plot.text(effects, { x: 'ratio', y, text, fill: INK.text, stroke: INK.paper, render });
}

/** Each part's effect on sensitivity against its effect on the error under attack. */
export function effectScatter(scene: ModelScene, effects: RatedEffect[]): Child {
  const { model } = scene;
  const y = ({ comparison }: Effect) => errorChange(model, comparison.attackedLoss, model.attackedLoss);
  const [low, high] = [Math.min(-0.01, ...effects.map(y)) * 1.6, Math.max(0.01, ...effects.map(y)) * 1.8];
  const ticks = [-0.5, -0.1, -0.01, 0, 0.01, 0.1, 1, 10].filter((tick) => tick >= low && tick <= high);
  const options = (width: number): Plot.PlotOptions => {
    const x = axisFor(effects, width / 55);
    return {
      ...FRAME,
      height: Math.min(340, Math.max(250, width * 0.6)),
      x: { ...x, label: 'Sensitivity with the part, against without', labelAnchor: 'center' },
      // One strong predictor would flatten every other point on a linear scale.
      y: {
        ...NUMBER_AXIS,
        type: 'symlog',
        constant: 0.01,
        domain: [low, high],
        ticks,
        tickFormat: formatChange,
        grid: true,
        label: `What the part does to ${measureOf(model).name} under attack`,
      },
      marks: [
        Plot.rect([0], { x1: LEAST_RATIO, x2: x.domain[1], y1: 0, y2: high, fill: INK.warning, fillOpacity: 0.09 }),
        Plot.ruleX([1], { stroke: INK.muted }),
        Plot.ruleY([0], { stroke: INK.muted }),
        Plot.link(effects, { x1: prediction, x2: 'ratio', y, stroke: INK.muted, strokeDasharray: '1 3' }),
        Plot.dot(effects, { x: prediction, y, r: 3, stroke: INK.muted, fill: INK.paper, strokeWidth: 1.2 }),
        nameMark(effects, y),
        Plot.dot(effects, {
          className: TARGETS,
          x: 'ratio',
          y,
          r: 4.5,
          symbol,
          fill,
          stroke: ink,
          strokeWidth: 1.4,
        }),
      ],
    };
  };
  const targets = effects.map((effect) => targetOf(scene, effect));
  return [chart({ label: 'Sensitivity against error under attack', targets, options }), keysFor(effects)];
}
