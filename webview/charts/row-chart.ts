import * as Plot from '@observablehq/plot';
import { chart, FONT_SIZE, INK, TARGETS, type Target } from './chart';

const ROW_HEIGHT = 22;
const AXIS_HEIGHT = 22;
/** A generous mean width of a letter, in ems. */
const LETTER = 0.6;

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

/** One line for each row: its name, its marks and its figure. */
export function rowChart({ label, rows, x, marks }: RowChart): HTMLElement {
  const names = rows.map(({ name }) => name.replace(/\s+/g, ' '));
  const figures = rows.map(({ figure }) => figure);
  const options = (width: number): Plot.PlotOptions => {
    const [marginLeft, marginRight] = [Math.min(widthOf(names), width * 0.44), widthOf(figures)];
    const lineWidth = (marginLeft - 8) / FONT_SIZE / 1.1;
    return {
      height: rows.length * ROW_HEIGHT + AXIS_HEIGHT,
      marginTop: 0,
      marginBottom: AXIS_HEIGHT,
      marginLeft,
      marginRight,
      x: { ...x(Math.max(3, (width - marginLeft - marginRight) / 44)), label: null, grid: true },
      y: { type: 'band', domain: rows.map(rowIndex), axis: null, padding: 0 },
      marks: [
        Plot.barX(rows, {
          className: TARGETS,
          x1: null,
          x2: null,
          y: rowIndex,
          fill: 'transparent',
          insetLeft: 1 - marginLeft,
          insetRight: 1 - marginRight,
        }),
        marks,
        Plot.text(names, {
          y: rowIndex,
          frameAnchor: 'left',
          dx: 3 - marginLeft,
          lineWidth,
          textOverflow: 'ellipsis',
          fill: INK.text,
        }),
        Plot.text(figures, { y: rowIndex, frameAnchor: 'right', dx: marginRight - 3, fill: INK.text }),
      ],
    };
  };
  return chart({ label, targets: rows, options });
}
