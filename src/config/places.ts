// Which part of the text stands for a key or a value.
import type { Location } from '../text/location';
import { entryAt, type Node, nodeAt, type Path, type Scalar } from './tree';

/** A name as the user wrote it, located without its quotes. */
export interface Named {
  name: string;
  location: Location;
}

/** The key at this path; for a list item, the item; for the top level, its first key. */
export function keyAt(root: Node, path: Path): Location {
  const key = entryAt(root, path)?.key ?? (path.length === 0 ? entryAt(root, ['robustlint'])?.key : undefined);
  return key?.inner ?? (nodeAt(root, path) ?? root).location;
}

export function valueAt(root: Node, path: Path): Location {
  const node = nodeAt(root, path) ?? root;
  return node.kind === 'scalar' ? node.inner : node.location;
}

/** `key: value` for a single value and `key` for a section, in the file that a `$ref` leads to. */
export function settingAt(root: Node, path: Path): Location | undefined {
  const entry = entryAt(root, path);
  if (!entry) return undefined;
  const { key, value, extents } = entry.referent ?? entry;
  if (value.kind !== 'scalar') return key.location;
  const together = key.document === value.document && extents.at(0)?.end === value.location.end;
  return together ? { ...key.location, end: value.location.end } : value.location;
}

/** A path with forward slashes. No path holds a tab or a line end, so "data\train.csv" means what it looks like. */
export function pathText({ text, quoted, inner, document }: Scalar): string {
  const written = quoted && /\p{Cc}/u.test(text) ? document.text.slice(inner.start, inner.end) : text;
  return written.replaceAll('\\', '/');
}
