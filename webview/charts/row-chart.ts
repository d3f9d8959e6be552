import * as Plot from '@observablehq/plot';
import { chart, FONT_SIZE, INK, LETTER, TARGETS, type Target } from './chart';

const ROW_HEIGHT = 21;
const NAME_HEIGHT = 13;
const AXIS_HEIGHT = 22;

export interface Row extends Target {
  name: string;
  /** Written at the row's right end. */
  figure: string;
}

interface RowChart {
  label: string;
  rows: Row[];
  /** Given how many ticks there is room for. */
  x: (ticks: number) => Plot.ScaleOptions;
  /** They place a datum with `rowIndex`. */
  marks: Plot.Markish[];
}

/** Rows go by index, since two names may be equal, and Plot warns of names that look like numbers. */
export function rowIndex(_: unknown, index: number): number {
  return index;
}

function widthOf(texts: readonly string[]): number {
  return Math.max(...texts.map(({ length }) => length)) * LETTER * FONT_SIZE + 12;
}

/** One row for each name, with its marks and its figure. Names too long to stand beside their marks go above them. */
export function rowChart({ label, rows, x, marks }: RowChart): HTMLElement {
  const names = rows.map(({ name }) => name.replace(/\s+/g, ' '));
  const figures = rows.map(({ figure }) => figure);
  const options = (width: number): Plot.PlotOptions => {
    const stacked = widthOf(names) > width / 2;
    const nameHeight = stacked ? NAME_HEIGHT : 0;
    const [marginLeft, marginRight] = [stacked ? 10 : widthOf(names), widthOf(figures)];
    const step = ROW_HEIGHT + nameHeight;
    const nameRoom = { lineWidth: width / FONT_SIZE / 1.15, textOverflow: 'ellipsis-middle' } as const;
    const wholeRow = { insetTop: -nameHeight, insetLeft: 1 - marginLeft, insetRight: 1 - marginRight };
    return {
      height: rows.length * step + AXIS_HEIGHT,
      marginTop: nameHeight,
      marginBottom: AXIS_HEIGHT,
      marginLeft,
      marginRight,
      x: { ...x(Math.max(3, (width - marginLeft - marginRight) / 44)), label: null, grid: true },
      y: { type: 'band', domain: rows.map(rowIndex), axis: null, paddingInner: nameHeight / step, paddingOuter: 0 },
      marks: [
        Plot.rect(rows, { className: TARGETS, y1: rowIndex, fill: 'transparent', ...wholeRow }),
        marks,
        Plot.text(names, {
          y: rowIndex,
          frameAnchor: 'left',
          dx: 3 - marginLeft,
          dy: -nameHeight,
          fill: INK.text,
          stroke: stacked ? INK.paper : 'none',
          ...nameRoom,
        }),
        Plot.text(figures, { y: rowIndex, frameAnchor: 'right', dx: marginRight - 3, fill: INK.text }),
      ],
    };
  };
  return chart({ label, targets: rows, options });
}
