// Edits that keep a document's comments and layout. Each gives undefined where it cannot be made safely.
import type { TextEdit } from '../text/edit';
import { indentTo, lineEnd, lineStart, newlineOf, pastNewline, skipBlanks, skipBlanksBack, startsLine } from './lines';
import { type Literal, writeKey, writePair, writeValue } from './literal';
import type { Document, List, Mapping, Node, Span } from './tree';

function replace({ uri }: Document, { start, end }: Span, text: string): TextEdit {
  return { location: { uri, start, end }, text };
}

function insert(document: Document, at: number, text: string): TextEdit {
  return replace(document, { start: at, end: at }, text);
}

function insertLines(document: Document, below: number, indent: string, lines: string[]): TextEdit {
  const newline = newlineOf(document.text);
  return insert(document, lineEnd(document.text, below), lines.map((line) => newline + indent + line).join(''));
}

export function setValue(node: Node, value: Literal): TextEdit[] | undefined {
  const { document, location } = node;
  if (node.uses > 1 || (node.kind !== 'scalar' && !node.flow)) return undefined;
  const text = writeValue(value, document.format);
  if (location.start < location.end) return [replace(document, location, text)];
  // A YAML value that was left out.
  const [before, after] = [document.text[location.start - 1], document.text.at(location.end)];
  if (!/[:\s]/.test(before)) return undefined;
  return [replace(document, location, `${before === ':' ? ' ' : ''}${text}${after === '#' ? ' ' : ''}`)];
}

/** Sets the value at a path of keys, and adds the keys that are not there yet. */
export function setAt(node: Node, path: readonly string[], value: Literal): TextEdit[] | undefined {
  return mergeInto(
    node,
    path.reduceRight<Literal>((inner, key) => ({ [key]: inner }), value),
  );
}

/** Sets each value that `change` holds, at any depth, and leaves all other keys as they are. */
export function mergeInto(node: Node, change: Literal): TextEdit[] | undefined {
  if (node.kind !== 'mapping' || typeof change !== 'object' || Array.isArray(change)) return setValue(node, change);
  const parts: (TextEdit[] | undefined)[] = [];
  const fresh: Pair[] = [];
  for (const [key, value] of Object.entries(change)) {
    const entry = node.entries.get(key);
    // A value that a merge key brought in is overridden here, and stays as it is for the others that merge it.
    const inherited = entry?.extents.length === 0 && entry.value.kind === 'scalar' && !entry.referent;
    if (entry && !inherited) parts.push(mergeInto(entry.value, value));
    else fresh.push([key, value]);
  }
  if (fresh.length > 0) parts.push(addKeys(node, fresh));
  return allEdits(parts);
}

/** All of the edits, or none if one was declined. */
export function allEdits(parts: (TextEdit[] | undefined)[]): TextEdit[] | undefined {
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

type Pair = [string, Literal];

function addKeys(mapping: Mapping, added: Pair[]): TextEdit[] | undefined {
  const { document, location, opening } = mapping;
  const { text, format } = document;
  const pairs = added.map(([key, value]) => writePair(key, value, format));
  if (mapping.uses > 1) return undefined;
  if (mapping.flow) return addBetweenBrackets(mapping, pairs);
  if (format === 'yaml') {
    return [insertLines(document, location.end, indentTo(text, location.start), added.flatMap(yamlLines))];
  }
  if (!opening) return undefined;
  if ('header' in opening) {
    const header = `[${opening.header.map((name) => writeKey(name, format)).join('.')}]`;
    return [insertLines(document, text.trimEnd().length, '', ['', header, ...pairs])];
  }
  const prefix = opening.prefix.map((name) => `${writeKey(name, format)}.`).join('');
  return [
    insertLines(
      document,
      opening.after,
      '',
      pairs.map((pair) => prefix + pair),
    ),
  ];
}

/** A list or a mapping of mappings takes a line for each member, so that more can follow. */
function yamlLines([key, value]: Pair): string[] {
  if (typeof value !== 'object' || !Object.values(value).some((member) => typeof member === 'object')) {
    return [writePair(key, value, 'yaml')];
  }
  const members = Array.isArray(value)
    ? value.map((item) => `- ${writeValue(item, 'yaml')}`)
    : Object.entries(value).map(([name, item]) => writePair(name, item, 'yaml'));
  return [`${writeKey(key, 'yaml')}:`, ...members.map((line) => `  ${line}`)];
}

function addBetweenBrackets(mapping: Mapping, pairs: string[]): TextEdit[] {
  const { document, location } = mapping;
  const inline = pairs.join(', ');
  const last = membersOf(mapping).at(-1)?.extent;
  if (!last) return [insert(document, location.start + 1, ` ${inline}${mapping.entries.size > 0 ? ',' : ' '}`)];
  const end = lineEnd(document.text, last.end);
  if (!startsLine(document.text, last.start) || location.end <= end) return [insert(document, last.end, `, ${inline}`)];
  const trailingComma = commaAfter(document, last.end) !== undefined;
  const lines = pairs.map((pair, index) => (trailingComma || index < pairs.length - 1 ? `${pair},` : pair));
  const below = insertLines(document, end, indentTo(document.text, last.start), lines);
  if (trailingComma) return [below];
  return end === last.end ? [{ ...below, text: `,${below.text}` }] : [insert(document, last.end, ','), below];
}

interface Member {
  key: string | number;
  extent: Span;
}

/** In the order of the text. */
function membersOf(container: List | Mapping): Member[] {
  const members: Member[] =
    container.kind === 'list'
      ? container.extents.flatMap((extents, key) => extents.map((extent) => ({ key, extent })))
      : [...container.entries].flatMap(([key, { extents }]) => extents.map((extent) => ({ key, extent })));
  return members.sort((a, b) => a.extent.start - b.extent.start);
}

function commaAfter({ text, comments }: Document, offset: number): number | undefined {
  for (;;) {
    while (/\s/.test(text.charAt(offset))) offset++;
    if (text[offset] === ',') return offset;
    const comment = comments.find(({ start }) => start === offset);
    if (!comment) return undefined;
    offset = comment.end;
  }
}

/**
 * Removes items of a list by index, or entries of a mapping by key. Comments stay. Where aliases repeat the container,
 * `uses` says in how many of its places the removal is meant, and it must be all of them.
 */
export function removeMembers(
  container: List | Mapping,
  keys: readonly (string | number)[],
  uses = 1,
): TextEdit[] | undefined {
  const { document } = container;
  const [members, chosen] = [membersOf(container), new Set(keys)];
  const removed = members.filter(({ key }) => chosen.has(key)).map(({ extent }) => extent);
  const holdsAnchor = removed.some((extent) => document.anchors.some((anchor) => contains(extent, anchor)));
  if (container.uses > uses || holdsAnchor || removed.length < chosen.size) return undefined;
  if (!container.flow && removed.length === members.length && document.format === 'yaml') {
    // Nothing at all would read as null.
    const empty = container.kind === 'list' ? '  []' : '  {}';
    return [replace(document, removed[0], empty), ...removed.slice(1).map((span) => cut(document, span))];
  }
  const spans = container.flow ? withCommas(document, members, chosen) : removed;
  if (!container.flow && !spans.every(({ start }) => startsLine(document.text, start))) return undefined;
  return disjoint(spans.map((span) => cut(document, span)));
}

function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** The removed members, each with one comma, joined where only blanks lie between. */
function withCommas(document: Document, members: Member[], chosen: Set<string | number>): Span[] {
  const { text } = document;
  const commas = members.map(({ extent }) => commaAfter(document, extent.end));
  const lastKept = members.findLastIndex(({ key }) => !chosen.has(key));
  const spans: Span[] = [];
  const add = (start: number, end: number) => {
    const previous = spans.at(-1);
    if (previous && skipBlanks(text, previous.end) >= start) previous.end = end;
    else spans.push({ start, end });
  };
  for (const [index, { key, extent }] of members.entries()) {
    const comma = commas[index];
    if (chosen.has(key)) add(extent.start, extent.end);
    if (comma === undefined) continue;
    if (chosen.has(key)) add(comma, skipBlanks(text, comma + 1));
    else if (index === lastKept && commas.at(-1) === undefined) add(comma, comma + 1);
  }
  return spans;
}

/** Takes out a span, and its lines if nothing else is on them. The comments in it and beside it keep a line each. */
function cut(document: Document, span: Span): TextEdit {
  const { text, comments } = document;
  const end = lineEnd(text, span.end);
  const after = skipBlanks(text, span.end);
  const beside = comments.some((comment) => comment.start === after && skipBlanks(text, comment.end) >= end);
  const [newline, indent] = [newlineOf(text), indentTo(text, span.start)];
  const commentsIn = (range: Span) =>
    comments
      .filter((comment) => contains(range, comment))
      .map((comment) => text.slice(comment.start, comment.end))
      // Left alone on a line, it would silence the next one.
      .filter((comment) => !comment.includes('robustlint-ignore'));
  if (!startsLine(text, span.start) || (after < end && !beside)) {
    const start = after === end ? skipBlanksBack(text, span.start) : span.start;
    const kept = commentsIn(span).map((comment) => ` ${comment}${newline}${indent}`);
    return replace(document, { start, end: span.end }, kept.join(''));
  }
  const lines = { start: lineStart(text, span.start), end: pastNewline(text, end) };
  const kept = commentsIn(lines).map((comment) => indent + comment + newline);
  const blank = (at: number) => skipBlanks(text, lineStart(text, at)) === lineEnd(text, at);
  const above = lines.start - newline.length;
  if (kept.length === 0 && above >= 0 && blank(above) && blank(lines.end)) lines.start = lineStart(text, above);
  return replace(document, lines, kept.join(''));
}

/** Two cuts in a row may both claim the blanks between them. */
function disjoint(edits: TextEdit[]): TextEdit[] {
  let reached = 0;
  for (const { location } of edits) {
    location.start = Math.max(location.start, reached);
    reached = location.end;
  }
  return edits;
}
