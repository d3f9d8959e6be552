import type { Location } from '../../text/location';
import type { Constant, Piece } from '../values/value';
import type { Span } from './parse';

/** The parts of literals that spell this stretch of a string, in order. Undefined if any of it was computed. */
export function spelling({ pieces }: Constant, { start, end }: Span): Piece[] | undefined {
  const parts = pieces.flatMap(({ offset, location, origin }) => {
    const [from, to] = [Math.max(start, offset), Math.min(end, offset + location.end - location.start)];
    const shift = location.start - offset;
    return from < to ? { offset: from, origin, location: { ...location, start: from + shift, end: to + shift } } : [];
  });
  const length = parts.reduce((sum, { location }) => sum + location.end - location.start, 0);
  return length === end - start ? parts : undefined;
}

/** Where this stretch of a formula starts to be written. */
export function locate(text: Constant, span: Span): Location | undefined {
  return spelling(text, span)?.at(0)?.location;
}
