// An ignore comment belongs to one line, so an edit must never leave it over another.
import type { IgnoreComment } from '../spec/reading';
import type { TextEdit } from '../text/edit';
import { LineIndex, type Location } from '../text/location';
import { lineEnd, lineStart, pastNewline, skipBlanks, skipBlanksBack, startsLine } from './lines';

/** The edits of one document, amended so that a comment goes when its line does, and stays next to it otherwise. */
export function mindingComment(text: string, comment: IgnoreComment, edits: TextEdit[]): TextEdit[] {
  const { location } = comment;
  const start = new LineIndex(text).offset({ line: comment.line, column: 1 });
  const isAbove = location.start < start;
  const line = { ...location, start, end: isAbove ? lineEnd(text, start) : location.start };
  const isBlank = (parts: Location[]) => parts.every((part) => text.slice(part.start, part.end).trim() === '');
  const cuts = edits.filter((edit) => !holdsCode(edit.text));
  if (!isBlank([line]) && isBlank(untouched(line, cuts))) {
    const whole = commentExtent(text, location);
    const gone = isAbove ? whole : { ...whole, start, end: pastNewline(text, lineEnd(text, location.end)) };
    return [...edits, ...untouched(gone, edits).map((part) => ({ location: part, text: '' }))];
  }
  const top = lineStart(text, location.start);
  const comesBetween = (edit: TextEdit) =>
    isAbove && edit.location.start === start && edit.location.end === start && /[\r\n]$/.test(edit.text);
  return edits.map((edit) =>
    comesBetween(edit) ? { ...edit, location: { ...edit.location, start: top, end: top } } : edit,
  );
}

/** From the directive to the end of its comment, with the blanks before it, and with its line if it has that alone. */
export function commentExtent(text: string, directive: Location): Location {
  const end = text.startsWith('/*', directive.start)
    ? skipBlanks(text, text.indexOf('*/', directive.end) + 2)
    : lineEnd(text, directive.end);
  const isAlone = startsLine(text, directive.start) && end === lineEnd(text, end);
  return { ...directive, start: skipBlanksBack(text, directive.start), end: isAlone ? pastNewline(text, end) : end };
}

/** A cut writes back only the remarks that it covers. */
function holdsCode(text: string): boolean {
  return text.split(/[\r\n]/).some((line) => !/^\s*(#|\/[/*]|$)/.test(line));
}

/** The parts of a span that no edit replaces. */
function untouched(span: Location, edits: readonly TextEdit[]): Location[] {
  const parts: Location[] = [];
  let { start } = span;
  for (const { location } of edits.toSorted((a, b) => a.location.start - b.location.start)) {
    parts.push({ ...span, start, end: Math.min(location.start, span.end) });
    start = Math.max(start, location.end);
  }
  return [...parts, { ...span, start }].filter((part) => part.start < part.end);
}
