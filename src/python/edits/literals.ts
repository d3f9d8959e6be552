import { removeMembers, setValue } from '../../config/document-edits';
import { newlineOf } from '../../config/lines';
import type { TextEdit } from '../../text/edit';
import type { Location } from '../../text/location';
import { locationKey } from '../fit/lineage';
import type { Texts } from '../fit/texts';
import type { Argument } from '../values/context';
import { Constant, type Origin } from '../values/value';

/** All the edits, or undefined if any was declined. */
export function together(edits: readonly (TextEdit[] | undefined)[]): TextEdit[] | undefined {
  return edits.includes(undefined) ? undefined : edits.flatMap((some) => some ?? []);
}

function insertion(location: Location, at: number, text: string): TextEdit {
  return { location: { ...location, start: at, end: at }, text };
}

/** Rewrites the literal that gave an argument, wherever it stands, or adds the argument to the call. */
export function setNumber(
  call: Location,
  name: string,
  argument: Argument | undefined,
  value: number,
  texts: Texts,
): TextEdit[] | undefined {
  if (!argument) return addKeyword(call, `${name}=${value}`, texts);
  const origin = argument.value instanceof Constant ? argument.value.origin : undefined;
  if (!origin?.path) return origin && !origin.item ? [{ location: origin.location, text: String(value) }] : undefined;
  const node = texts.node(origin.location, origin.path);
  return node && setValue(node, value);
}

function addKeyword(call: Location, keyword: string, texts: Texts): TextEdit[] | undefined {
  const source = texts.at(call);
  const before = source.slice(0, -1).trimEnd();
  if (!source.endsWith(')') || before.includes('#')) return undefined;
  const separator = before.endsWith('(') ? '' : before.endsWith(',') ? ' ' : ', ';
  return [insertion(call, call.start + before.length, separator + keyword)];
}

/** Takes literals out of the lists that hold them, in scripts and in parameter files. */
export function removeItems(origins: readonly Origin[], texts: Texts): TextEdit[] | undefined {
  const lists = new Map<string, { origin: Origin; indices: Set<number> }>();
  for (const origin of origins) {
    const { item, path, location } = origin;
    const index = item?.index ?? path?.at(-1);
    if (typeof index !== 'number') return undefined;
    const key = item ? locationKey(item.elements[0]) : JSON.stringify([location.uri, path?.slice(0, -1)]);
    lists.set(key, { origin, indices: (lists.get(key)?.indices ?? new Set<number>()).add(index) });
  }
  return together(
    [...lists.values()].map(({ origin: { item, path = [], location }, indices }) => {
      if (item) return removeElements(item.elements, indices, texts.around(item.elements[0]));
      const list = texts.node(location, path.slice(0, -1));
      return list?.kind === 'list' ? removeMembers(list, [...indices]) : undefined;
    }),
  );
}

/** An element that has its line to itself takes the line along, unless a comment is on it. */
function removeElements(elements: readonly Location[], indices: ReadonlySet<number>, text: string): TextEdit[] {
  const lastKept = elements.findLastIndex((_, index) => !indices.has(index));
  const cuts: Location[] = [];
  for (const index of [...indices].sort((a, b) => a - b)) {
    const cut = { ...elements[index] };
    const lineStart = Math.max(text.lastIndexOf('\n', cut.start), text.lastIndexOf('\r', cut.start)) + 1;
    const [comma = '', ending = ''] = /^(\s*,[ \t]*|[ \t]*)(\r\n|\r|\n)?/.exec(text.slice(cut.end))?.slice(1) ?? [];
    const gap = index > 0 ? text.slice(elements[index - 1].end, cut.start) : '#';
    if (ending && text.slice(lineStart, cut.start).trim() === '') {
      [cut.start, cut.end] = [lineStart, cut.end + comma.length + ending.length];
    } else if (/^[ \t,]*$/.test(gap) && lastKept >= 0 && (index > lastKept || ending)) cut.start -= gap.length;
    else cut.end += comma.length;
    const previous = cuts.at(-1);
    if (previous && previous.end >= cut.start) previous.end = Math.max(previous.end, cut.end);
    else cuts.push(cut);
  }
  return cuts.map((location) => ({ location, text: '' }));
}

/** Adds names to the string, or the list of them, that `drop` was given. */
export function addLabels({ location, path }: Origin, labels: readonly string[], texts: Texts): TextEdit[] | undefined {
  const source = texts.at(location);
  const quote = /['"]/.exec(source)?.[0] ?? '"';
  if (path || labels.some((label) => /['"\\\r\n]/.test(label))) return undefined;
  const added = labels.map((label) => quote + label + quote).join(', ');
  if (/^(['"]).*\1$/.test(source)) return [{ location, text: `[${source}, ${added}]` }];
  const [, head, tail] = /^(\[[^#]*?['"])(\s*,?\s*\])$/.exec(source) ?? [];
  return head && tail ? [{ location, text: `${head}, ${added}${tail}` }] : undefined;
}

/** The import that a name needs in this file, put above its first import of scikit-learn. */
export function importOf(module: string, name: string, uri: string, texts: Texts): TextEdit[] | undefined {
  const units = texts.ofFile(uri);
  if (units.some(({ text }) => new RegExp(String.raw`\bimport\s+(\([^)]*|[^\r\n#]*)\b${name}\b(?!\s+as\b)`).test(text)))
    return [];
  for (const { cell, text } of units) {
    const at = text.search(/^(from|import) sklearn\b/m);
    if (at >= 0)
      return [insertion({ uri, cell, start: at, end: at }, at, `from ${module} import ${name}${newlineOf(text)}`)];
  }
  return undefined;
}
