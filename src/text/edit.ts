import type { Location } from './location';

export interface TextEdit {
  location: Location;
  text: string;
}

/** Applies edits that do not overlap, all located in `text`. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let [result, copied] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.location.start - b.location.start)) {
    result += text.slice(copied, edit.location.start) + edit.text;
    copied = edit.location.end;
  }
  return result + text.slice(copied);
}

/** A document's text after edits that are given by their offsets alone. */
export function editedText(document: {
  uri: string;
  before: string;
  edits: readonly { start: number; end: number; text: string }[];
}): string {
  const { uri, before, edits } = document;
  return applyEdits(
    before,
    edits.map(({ start, end, text }) => ({ location: { uri, start, end }, text })),
  );
}
