import type { Range } from '../../protocol/report';
import type { LineIndex } from '../../text/location';
import { plain } from '../plain';
import { cutEnd, cutStart, widthOf } from '../width';

/** A line of source, cut to fit, and which of its cells to mark. */
export interface Excerpt {
  text: string;
  markStart: number;
  markWidth: number;
}

/** Tabs become blanks, so that the mark lines up wherever the terminal has its tab stops. */
function shown(source: string): string {
  return plain(source.replaceAll('\t', '    '));
}

/** The first line of a range. A long line is cut around the start of the range. */
export function excerptOf(lines: LineIndex, { start, end }: Range, room: number): Excerpt {
  const source = lines.line(start.line).trimEnd();
  const whole = shown(source);
  const from = shown(source.slice(0, start.column - 1)).length;
  const to = end.line > start.line ? whole.length : shown(source.slice(0, end.column - 1)).length;

  const roomBefore = Math.max(Math.floor(room / 3), room - widthOf(whole.slice(from)));
  const before = cutStart(whole.slice(0, from), roomBefore);
  const rest = cutEnd(whole.slice(from), room - widthOf(before));
  return {
    text: before + rest,
    markStart: widthOf(before),
    markWidth: Math.max(1, Math.min(widthOf(whole.slice(from, to)), widthOf(rest))),
  };
}
