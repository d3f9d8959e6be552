// What a cursor stands on, in a document that may be half typed.
import { parseDocument } from './document';
import { lineEnd, lineStart } from './lines';
import type { Format } from './names';
import type { Document, Node, Path, Scalar, Span } from './tree';

/** A key or a single value, and the path to it. */
export interface Spot {
  token: Scalar;
  path: Path;
  isKey: boolean;
}

export function findSpot(
  node: Node | undefined,
  wanted: (token: Scalar) => boolean,
  path: Path = [],
): Spot | undefined {
  if (!node) return undefined;
  if (node.kind === 'scalar') return wanted(node) ? { token: node, path, isKey: false } : undefined;
  const members =
    node.kind === 'list' ? node.items.map((value) => ({ key: undefined, value })) : [...node.entries.values()];
  for (const [index, { key, value }] of members.entries()) {
    const inside = [...path, key?.text ?? index];
    const spot = key && wanted(key) ? { token: key, path: inside, isKey: true } : findSpot(value, wanted, inside);
    if (spot) return spot;
  }
  return undefined;
}

const MOST_BAD_LINES = 5;

/** The TOML parser gives no tree at all after an error, so the lines at fault are blanked one by one. */
export async function parseWhatCanBe(uri: string, text: string): Promise<Document> {
  let document = await parseDocument(uri, text);
  for (let tries = 0; !document.root && document.faults.length > 0 && tries < MOST_BAD_LINES; tries++) {
    const at = Math.max(document.text.slice(0, document.faults[0].location.start + 1).trimEnd().length - 1, 0);
    const [start, end] = [lineStart(text, at), lineEnd(text, at)];
    document = await parseDocument(
      uri,
      document.text.slice(0, start) + ' '.repeat(end - start) + document.text.slice(end),
    );
  }
  return document;
}

/** The word being typed. Where it is in quotes, the span lies within them. */
export interface Word extends Span {
  quote?: string;
  closed: boolean;
}

const STRING_OR_COMMENT = /"(?:[^"\\\r\n]|\\.)*"?|(?<!\w)'[^'\r\n]*'?|(?<!\S)(?:#|\/\/).*/g;

/** Undefined in a comment. */
export function wordAt(text: string, offset: number, format: Format): Word | undefined {
  const from = lineStart(text, offset);
  const line = text.slice(from, lineEnd(text, offset));
  for (const { 0: found, index } of line.matchAll(STRING_OR_COMMENT)) {
    const [start, quote] = [from + index + 1, found[0]];
    if (start > offset) break;
    if (!`"'`.includes(quote)) return undefined;
    const closed = found.length > 1 && found.endsWith(quote);
    const end = closed ? start + found.length - 2 : offset;
    if (offset <= end) return { start, end, quote, closed };
  }
  const boundary = format === 'toml' ? /[\s,=[\]{}."']/ : /[\s,:[\]{}"']/;
  let [start, end] = [offset, offset];
  while (start > 0 && !boundary.test(text[start - 1])) start--;
  while (end < text.length && !boundary.test(text[end])) end++;
  return { ...(format === 'yaml' ? withOtherWords(text, { start, end }) : { start, end }), closed: true };
}

/** YAML needs no quotes around a name with spaces, so the words on either side are part of it. */
function withOtherWords(text: string, word: Span): Span {
  const before = text.slice(lineStart(text, word.start), word.start);
  const mark = Math.max(...[',', ':', '[', ']', '{', '}', '"'].map((sign) => before.lastIndexOf(sign)));
  const start = word.start - before.slice(mark + 1).replace(/^\s*(-\s+)*/, '').length;
  const after = start < word.end ? /^( +[^\s,:[\]{}"#]+)*/.exec(text.slice(word.end, lineEnd(text, word.end))) : null;
  return { start, end: word.end + (after?.[0].length ?? 0) };
}

/** What would close the brackets that are open at the end of this text, innermost first. */
function closersOf(text: string): string {
  const open: string[] = [];
  for (const [bracket] of text.replace(STRING_OR_COMMENT, '').matchAll(/[[\]{}]/g)) {
    if ('[{'.includes(bracket)) open.push(bracket === '[' ? ']' : '}');
    else open.pop();
  }
  return open.reverse().join('');
}

const PLACEHOLDER = '__cursor__';

/** Puts a placeholder for the word, and tries the ways in which the user might go on until one parses. */
export async function placeWord(uri: string, text: string, word: Word, format: Format) {
  const before = text.slice(0, word.start - Number(word.quote !== undefined));
  const after = text.slice(word.end + Number(word.quote !== undefined && word.closed));
  const closers = closersOf(before);
  const asValue = format === 'yaml' ? PLACEHOLDER : `"${PLACEHOLDER}"`;
  const asKey = `${asValue}${format === 'toml' ? ' =' : ':'} 0`;
  const endings = ['', ...(closers ? [',', closers[0], closers.slice(0, 2), closers] : [])];
  const tails = [...new Set(endings)].map((ending) => ending + after);
  const attempts = [...tails, closers].flatMap((tail) => [asValue, asKey].map((part) => before + part + tail));

  let flawed: { root: Node; spot: Spot } | undefined;
  for (const attempt of attempts) {
    const { root, faults } = await parseWhatCanBe(uri, attempt);
    const spot = findSpot(root, (token) => token.text === PLACEHOLDER);
    if (!root || !spot) continue;
    if (faults.length === 0 && attempt.endsWith(after)) return { root, spot };
    // What follows the cursor may hold the table's path, so a whole text with a fault elsewhere is worth more.
    flawed ??= { root, spot };
  }
  return flawed;
}
