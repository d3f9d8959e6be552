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
