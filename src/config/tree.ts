import type { Location } from '../text/location';
import type { Format } from './names';

/** Bytes of a config, or of a file that one refers to. */
export const SIZE_LIMIT = 2 ** 20;
export const DEPTH_LIMIT = 64;

export type Span = Pick<Location, 'start' | 'end'>;

export interface Fault {
  message: string;
  location: Location;
}

/** A YAML, JSON or TOML file as one kind of tree. With any fault, `root` is at best a part of what was meant. */
export interface Document {
  uri: string;
  text: string;
  format: Format;
  root?: Node;
  comments: Location[];
  /** The values that YAML aliases repeat. */
  anchors: Span[];
  faults: Fault[];
}

interface NodeBase {
  document: Document;
  location: Location;
  /** How often it occurs in the tree: an alias is the very node that its anchor names. */
  uses: number;
}

export type ScalarValue = string | number | boolean | null;

export interface Scalar extends NodeBase {
  kind: 'scalar';
  value: ScalarValue;
  /** A string's value; anything else as it is written. */
  text: string;
  quoted: boolean;
  /** Its location without the quotes. */
  inner: Location;
}

export interface List extends NodeBase {
  kind: 'list';
  /** Written between brackets, with commas. */
  flow: boolean;
  items: Node[];
  /** For each item, all the text that writes it, with its dash or its headers. */
  extents: Span[][];
}

export interface Entry {
  key: Scalar;
  value: Node;
  /** All the text that writes it. None for an entry that a YAML merge key brought in. */
  extents: Span[];
  /** Once a `$ref` here has been followed: the entry that it leads to. */
  referent?: Entry;
}

export interface Mapping extends NodeBase {
  kind: 'mapping';
  flow: boolean;
  entries: Map<string, Entry>;
  /** Where a TOML table takes a new key: below the line at `after`, under a dotted prefix or a header of its own. */
  opening?: { after: number; prefix: string[] } | { header: string[] };
}

export type Node = Scalar | List | Mapping;
export type Path = readonly (string | number)[];

export function childrenOf(node: Node): Node[] {
  if (node.kind === 'scalar') return [];
  return node.kind === 'list' ? node.items : Array.from(node.entries.values(), (entry) => entry.value);
}

export function nodeAt(node: Node | undefined, path: Path): Node | undefined {
  return path.reduce<Node | undefined>((parent, key) => {
    if (parent?.kind === 'list') return /^\d+$/.test(String(key)) ? parent.items.at(Number(key)) : undefined;
    return parent?.kind === 'mapping' ? parent.entries.get(String(key))?.value : undefined;
  }, node);
}

export function entryAt(node: Node | undefined, path: Path): Entry | undefined {
  const parent = nodeAt(node, path.slice(0, -1));
  return parent?.kind === 'mapping' ? parent.entries.get(String(path.at(-1))) : undefined;
}

/** Thrown to end the reading of a document that is past a limit. */
export class PastLimit extends Error {
  constructor(
    message: string,
    readonly span: Span,
  ) {
    super(message);
  }
}

export function tooDeep(span: Span): PastLimit {
  return new PastLimit(`This is nested past the limit of ${DEPTH_LIMIT} levels deep. Flatten it.`, span);
}

/** What the three formats share in making a tree. */
export class TreeBuilder {
  constructor(readonly document: Document) {}

  locate({ start, end }: Span): Location {
    const { uri, text } = this.document;
    return { uri, start: Math.min(start, text.length), end: Math.min(end, text.length) };
  }

  fault(message: string, span: Span): void {
    this.document.faults.push({ message, location: this.locate(span) });
  }

  comment(span: Span): void {
    this.document.comments.push(this.locate(span));
  }

  scalar(value: ScalarValue, span: Span): Scalar {
    const { document } = this;
    const written = document.text.slice(span.start, span.end);
    const quoted = /^(["']).*\1$/s.test(written);
    const location = this.locate(span);
    const inner = quoted ? this.locate({ start: span.start + 1, end: span.end - 1 }) : location;
    const text = typeof value === 'string' ? value : written;
    return { kind: 'scalar', document, location, uses: 1, value, text, quoted, inner };
  }

  list(span: Span, flow: boolean): List {
    const { document } = this;
    return { kind: 'list', document, location: this.locate(span), uses: 1, flow, items: [], extents: [] };
  }

  mapping(span: Span, flow: boolean): Mapping {
    const { document } = this;
    return { kind: 'mapping', document, location: this.locate(span), uses: 1, flow, entries: new Map() };
  }

  append(list: List, item: Node, extent: Span): void {
    list.items.push(item);
    list.extents.push([extent]);
  }

  put(mapping: Mapping, key: Scalar, value: Node, extent: Span): void {
    if (mapping.entries.get(key.text)?.extents.length) {
      this.fault(`The key "${key.text}" is given twice. Remove one of them.`, key.location);
    }
    mapping.entries.set(key.text, { key, value, extents: [extent] });
  }
}

export const BACKSLASH_ADVICE = 'A backslash between double quotes starts an escape. In a path, write / instead.';
