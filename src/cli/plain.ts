/** Controls, lone surrogates, line separators, the marks that reorder text, and the two characters that XML bans. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** What CI runners obey in a log: `##[name]` or `##vso[name]` anywhere, and `::name::` at the start of a line. */
const LOG_COMMAND = /(?<=##(?:vso)?)\[|(?<=^\s*:):/g;

/** As JSON and JavaScript write it. */
function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** One line that a terminal, a log or an XML parser shows and does not act on. */
export function plain(text: string): string {
  return text.replace(UNPRINTABLE, escaped).replace(LOG_COMMAND, escaped);
}

/** JSON that parses to the very same strings, and is as harmless to print as `plain` text. */
export function plainJson(value: unknown, oneLine = false): string {
  const json = JSON.stringify(value, undefined, oneLine ? undefined : 2);
  return `${json.split('\n').map(plain).join('\n')}\n`;
}
