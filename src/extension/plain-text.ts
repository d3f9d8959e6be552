// Users' text stays text. Each of these escapes it for one kind of surface in the editor.

const ZERO_WIDTH_SPACE = '\u200b';

function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');
}

/** For hovers. Markdown lets a backslash escape any ASCII punctuation, which also disarms HTML and bare links. */
export function markdownText(text: string): string {
  return oneLine(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** For lenses, the status item, pickers and notifications, which have no escape for `$(icon)` or `[a](link)`. */
export function labelText(text: string): string {
  return oneLine(text).replace(/([$\]])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}
