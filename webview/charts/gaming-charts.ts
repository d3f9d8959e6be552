import * as Plot from '@observablehq/plot';
import { formatNumber } from '../../src/protocol/format';
import type { Aim, GamingDetail } from '../../src/protocol/gaming';
import type { Child } from '../ui/dom';
import { chart, FRAME, INK, legend, NUMBER_AXIS } from './chart';

const HEIGHT = 190;

/** The flips, or the mean prediction, against the fraction of each interval that may be used. */
export function lieCurve({ threshold }: Aim, curve: GamingDetail['curve']): HTMLElement {
  const label = threshold === undefined ? 'Mean prediction' : 'Rows flipped';
  return chart({
    label: `${label}, against the size of the lie`,
    options: (width) => ({
      ...FRAME,
      height: HEIGHT,
      x: {
        ...NUMBER_AXIS,
        label: 'Size of the lie, of what is allowed',
        labelAnchor: 'center',
        ticks: width < 260 ? [0, 0.5, 1] : [0, 0.25, 0.5, 0.75, 1],
        tickFormat: (size: number) => `${100 * size}%`,
        inset: 4,
      },
      y: { ...NUMBER_AXIS, label, grid: true, nice: true, ticks: 4, inset: 4, zero: threshold !== undefined },
      marks: [
        Plot.line(curve, { x: 'size', y: 'value', stroke: INK.main, strokeWidth: 2, marker: width > 300 && 'dot' }),
      ],
    }),
  });
}

/** The honest predictions as bars, and the gamed ones as an outline over them. */
export function predictionChart({ threshold }: Aim, histogram: GamingDetail['histogram']): Child {
  const outline = histogram.flatMap(({ from, to, gamed }) => [
    [from, gamed],
    [to, gamed],
  ]);
  const drawn = chart({
    label: 'Predictions, honest and misreported',
    options: (width) => ({
      ...FRAME,
      height: HEIGHT,
      x: { ...NUMBER_AXIS, label: 'Prediction', labelAnchor: 'center', ticks: width / 70, inset: 4 },
      y: { ...NUMBER_AXIS, label: 'Rows', grid: true, nice: true, ticks: 4 },
      marks: [
        Plot.rectY(histogram, { x1: 'from', x2: 'to', y: 'honest', fill: INK.muted, fillOpacity: 0.45, insetLeft: 1 }),
        Plot.line(outline, { stroke: INK.main, strokeWidth: 2 }),
        Plot.ruleX(threshold === undefined ? [] : [threshold], { stroke: INK.text, strokeDasharray: '3 3' }),
      ],
    }),
  });
  return [
    drawn,
    legend(
      { label: 'Honest', shape: 'square', ink: INK.muted },
      { label: 'Misreported', shape: 'line', ink: INK.main },
      threshold !== undefined && {
        label: `Threshold, ${formatNumber(threshold, 6)}`,
        shape: 'line',
        ink: INK.text,
        dash: '3 3',
      },
    ),
  ];
}
