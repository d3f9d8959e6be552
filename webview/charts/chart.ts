import * as Plot from '@observablehq/plot';
import { formatNumber } from '../../src/protocol/format';
import { configure, h, rove, svg, type Child } from '../ui/dom';
import { live } from '../ui/live';

/** The theme's colours, as styles/theme.css names them. */
export const INK = {
  text: 'var(--text)',
  muted: 'var(--neutral)',
  main: 'var(--accent)',
  warning: 'var(--warning)',
  paper: 'var(--paper)',
};

export const FONT_SIZE = 11;
/** A generous mean width of a letter, in ems. */
export const LETTER = 0.58;

/** Give this class to the mark whose shapes, one for each target in order, can be clicked and focused. */
export const TARGETS = 'targets';

export interface Target {
  label: string;
  /** Absent in a report. */
  activate?: () => void;
}

interface Chart {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  options: (width: number) => Plot.PlotOptions;
  targets?: Target[];
  /** Whatever else a redraw depends on. */
  inputs?: () => unknown[];
}

function wire(shapes: SVGElement[], targets: readonly Target[]): void {
  shapes.forEach((shape, index) => {
    const { label, activate } = targets[index];
    configure(shape, { role: activate ? 'button' : 'img', 'aria-label': label }, svg('title', {}, label));
    if (!activate) return;
    const keydown = (event: Event) => {
      if (!['Enter', ' '].includes((event as KeyboardEvent).key)) return;
      event.preventDefault();
      activate();
    };
    configure(shape, { 'data-key': label, click: activate, keydown });
  });
  if (targets.some(({ activate }) => activate)) rove(shapes);
}

/** An axis's name that is too long for one line of the chart, which then goes beside it as text that wraps. */
function overlong(axis: Plot.ScaleOptions | undefined, room: number): string | undefined {
  return axis?.label && axis.label.length * LETTER * FONT_SIZE > room ? axis.label : undefined;
}

function draw({ label, options, targets }: Chart, width: number): Child {
  const wanted = options(width);
  const [above, below] = [overlong(wanted.y, width), overlong(wanted.x, width - FRAME.marginLeft)];
  const plot = Plot.plot({
    width,
    ...wanted,
    ...(above && { y: { ...wanted.y, label: null }, marginTop: FONT_SIZE }),
    ...(below && { x: { ...wanted.x, label: null }, marginBottom: 2 * FONT_SIZE }),
  });
  // The policy forbids Plot's own style element once it is in the page; charts.css holds its rules.
  plot.querySelector('style')?.remove();
  for (const group of plot.querySelectorAll('g[aria-label]')) {
    group.removeAttribute('aria-label');
    if (!group.classList.contains(TARGETS)) group.setAttribute('aria-hidden', 'true');
  }
  if (targets) wire([...plot.querySelectorAll<SVGElement>(`.${TARGETS} > *`)], targets);
  configure(plot, { role: targets ? 'group' : 'img', 'aria-label': label, 'font-size': FONT_SIZE });
  const axisName = (text?: string) => text && h('p', { class: 'axis-name' }, text);
  return [axisName(above), plot, axisName(below)];
}

/** A chart that is drawn at the width that it has. */
export function chart(description: Chart): HTMLElement {
  return live(
    ({ clientWidth }) => [clientWidth, ...(description.inputs?.() ?? [])],
    ({ clientWidth }) => clientWidth > 0 && draw(description, clientWidth),
    'chart',
  );
}

const SWATCHES = {
  line: 'M0 6h18',
  dot: 'M5.5 6a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0',
  triangle: 'M9 1.5l5 8.5H4z',
  diamond: 'M9 .5L13 6l-4 5.5L5 6z',
  square: 'M5.5 2.5h7v7h-7z',
};

export interface Key {
  label: string;
  shape: keyof typeof SWATCHES;
  ink: string;
  hollow?: boolean;
  dash?: string;
}

export function swatch({ shape, ink, hollow, dash }: Omit<Key, 'label'>): SVGElement {
  const paint = { stroke: ink, fill: hollow ? 'none' : ink, 'stroke-dasharray': dash };
  return svg(
    'svg',
    { class: `swatch ${shape}`, viewBox: '0 0 18 12', 'aria-hidden': 'true' },
    svg('path', { d: SWATCHES[shape], ...paint }),
  );
}

export function legend(...keys: (Key | false)[]): Child {
  const items = keys.filter((key) => key !== false).map((key) => h('li', {}, swatch(key), key.label));
  return items.length > 0 && h('ul', { class: 'legend' }, items);
}

/** Room for the axes' ticks and labels. */
export const FRAME = { marginTop: 24, marginRight: 14, marginBottom: 36, marginLeft: 44 };

export const NUMBER_AXIS = { tickSize: 0, labelArrow: false, tickFormat: (value: number) => formatNumber(value, 4) };

/** A logarithmic axis of ratios that holds 1× and the values, with at most `most` round ticks. */
export function ratioAxis(ratios: readonly number[], most: number): Plot.ScaleOptions & { domain: number[] } {
  const [low, high] = [Math.min(0.9, ...ratios) / 1.15, Math.max(1.3, ...ratios) * 1.15];
  const decades = (stride: number, steps: number[]) =>
    Array.from({ length: 25 }, (_, index) => steps.map((step) => step * 10 ** ((index - 12) * stride))).flat();
  const ladders = [
    [0.5, 0.6, 0.8, 1, 1.25, 1.5, 2].filter(() => low > 0.4 && high < 2.5),
    decades(1, [1, 2, 5]),
    decades(1, [1, 3]),
    ...[1, 2, 4, 8].map((stride) => decades(stride, [1])),
  ].map((ladder) => ladder.filter((tick) => tick >= low && tick <= high));
  const ticks = ladders.find(({ length }) => length > 0 && length <= most);
  return {
    ...NUMBER_AXIS,
    // Logarithmic in effect. Plot's own log scale would leave some of these ticks unlabelled.
    type: 'symlog',
    constant: low / 1e6,
    domain: [low, high],
    ticks,
    tickFormat: (tick: number) =>
      `${tick > 1e4 || tick < 1e-3 ? tick.toExponential(0).replace('+', '') : formatNumber(tick)}×`,
  };
}
