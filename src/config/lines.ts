export function lineStart(text: string, offset: number): number {
  while (offset > 0 && !'\r\n'.includes(text[offset - 1])) offset--;
  return offset;
}

export function lineEnd(text: string, offset: number): number {
  while (offset < text.length && !'\r\n'.includes(text[offset])) offset++;
  return offset;
}

/** Where the next line starts, given the end of one. */
export function pastNewline(text: string, end: number): number {
  return Math.min(end + (text.startsWith('\r\n', end) ? 2 : 1), text.length);
}

/** Whether only blanks come before this offset on its line. */
export function startsLine(text: string, offset: number): boolean {
  const before = skipBlanksBack(text, offset);
  return before === 0 || '\r\n'.includes(text[before - 1]);
}

export function skipBlanks(text: string, offset: number): number {
  while (offset < text.length && ' \t'.includes(text[offset])) offset++;
  return offset;
}

export function skipBlanksBack(text: string, offset: number): number {
  while (offset > 0 && ' \t'.includes(text[offset - 1])) offset--;
  return offset;
}

/** Blanks that reach the column of this offset. */
export function indentTo(text: string, offset: number): string {
  return text.slice(lineStart(text, offset), offset).replace(/\S/g, ' ');
}

export function newlineOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}
