import { WriteStream } from 'node:tty';
import { styleText } from 'node:util';

export type Style = Parameters<typeof styleText>[0];
export type Paint = (style: Style, text: string) => string;

/** How text should look on standard output. */
export interface Look {
  paint: Paint;
  /** The terminal's width. Absent for a file or a pipe, where no sentence is broken. */
  columns?: number;
}

export function lookOfOutput(): Look {
  const { stdout, env } = process;
  const coloured = (stdout.isTTY || 'FORCE_COLOR' in env) && WriteStream.prototype.hasColors();
  return {
    paint: (style, text) => (coloured ? styleText(style, text, { validateStream: false }) : text),
    columns: stdout.isTTY && stdout.columns > 0 ? stdout.columns : undefined,
  };
}
