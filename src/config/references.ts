import type { IgnoreComment, Problem, Sources } from '../spec/reading';
import { fileName } from '../table/fault';
import { LineIndex, type Location } from '../text/location';
import { loadDocument } from './document';
import { readIgnores } from './ignores';
import { formatOf } from './names';
import { misspelling } from './misspelling';
import { pathText } from './places';
import { configProblem, quoted, Refusal, refuse, refuseAny } from './refusal';
import { childrenOf, DEPTH_LIMIT, type Document, type Entry, entryAt, type Node, nodeAt, SIZE_LIMIT } from './tree';

interface Found {
  node: Node;
  /** The entry whose value it is. */
  entry?: Entry;
}

/** The files that one config draws on, each parsed once. */
export class ConfigFiles {
  private readonly documents = new Map<string, Document>();
  /** The files that may not be settings, or not this project's, and where each was first named. */
  private readonly strangers = new Map<string, Location>();
  /** A file within the size limit has fewer values than this, so only references can pass it. */
  private valuesLeft = SIZE_LIMIT;

  constructor(readonly sources: Sources) {}

  /** The root of a document, unless it has a syntax error. */
  add(document: Document): Node {
    this.documents.set(document.uri, document);
    refuseAny(document.faults.map(({ message, location }) => configProblem(message, location)));
    const start = { uri: document.uri, start: 0, end: 0 };
    return document.root ?? refuse('config', `${fileName(document.uri)} is empty.`, start);
  }

  /** The root of the file at a path that the user wrote at `where`. `isWhole` says that a `$ref` takes all of it. */
  async open(path: string, where: Location, isWhole = false): Promise<Node> {
    const uri = path === '' ? where.uri : this.sources.resolve(where.uri, path);
    const known = this.documents.get(uri);
    const document = known ?? (await loadDocument(uri, this.sources));
    if ('fault' in document) refuse('config', document.fault, where);
    const isForeign =
      isWhole && !uri.startsWith(this.sources.root(where.uri)) && !nodeAt(document.root, ['robustlint']);
    if (!known && (isForeign || !formatOf(uri) || document.root?.kind === 'scalar')) this.strangers.set(uri, where);
    return this.add(document);
  }

  /**
   * Any text reads as YAML, so a wrong path could put a private file into an error, and from there into a log. A problem
   * in such a file moves to the reference, and quotes nothing.
   */
  discreet(problems: readonly Problem[]): Problem[] {
    const told = problems.map((problem) => {
      const { uri, start } = problem.location;
      const where = this.strangers.get(uri);
      if (!where) return problem;
      const { line } = new LineIndex(this.documents.get(uri)?.text ?? '').position(start);
      const fault = `What ${fileName(uri)} holds at line ${line} cannot be used here.`;
      return configProblem(`${fault} Name a value in a YAML, JSON or TOML file, as in "params.yaml#/degree".`, where);
    });
    const isHidden = (problem: Problem) => this.strangers.has(problem.location.uri);
    const once = told.filter(
      (problem, index) =>
        problem === problems[index] || told.findIndex((other) => other.location === problem.location) === index,
    );
    // One such file may lead to another.
    return once.some(isHidden) ? this.discreet(once) : once;
  }

  ignores(): IgnoreComment[] {
    return [...this.documents.values()].flatMap(({ text, comments }) => readIgnores(text, comments));
  }

  /** A copy of the tree in which each `$ref` gives way to the node that it names, which keeps its own location. */
  async resolve(root: Node): Promise<Node> {
    return (await this.expand({ node: root }, [], 0)).node;
  }

  private async expand(start: Found, open: readonly Node[], depth: number): Promise<Found> {
    const { node, entry, followed } = await this.follow(start, open);
    const where = (followed.at(0) ?? node).location;
    if (depth > DEPTH_LIMIT) {
      refuse('config', `With its references, this is past the limit of ${DEPTH_LIMIT} levels deep.`, where);
    }
    if (!this.holdsReference(node, followed.length > 0, where)) return { node, entry };
    if (node.kind === 'list') {
      const items: Node[] = [];
      for (const item of node.items) items.push((await this.expand({ node: item }, followed, depth + 1)).node);
      return { node: { ...node, items }, entry };
    }
    const entries = new Map<string, Entry>();
    for (const [name, own] of node.kind === 'mapping' ? node.entries : []) {
      const found = await this.expand({ node: own.value }, followed, depth + 1);
      entries.set(name, { ...own, value: found.node, referent: found.entry });
    }
    return { node: node.kind === 'mapping' ? { ...node, entries } : node, entry };
  }

  private holdsReference(node: Node, counted: boolean, where: Location): boolean {
    if (counted && --this.valuesLeft < 0) {
      refuse('config', 'With its references written out, this config is past the limit of 1 MB.', where);
    }
    return (
      entryAt(node, ['$ref']) !== undefined ||
      childrenOf(node).some((child) => this.holdsReference(child, counted, where))
    );
  }

  /** Follows references until it reaches a value. `open` are those whose value is being sought. */
  async follow(start: Found, open: readonly Node[] = []): Promise<Found & { followed: readonly Node[] }> {
    const { node } = start;
    const reference = nodeAt(node, ['$ref']);
    if (!reference || node.kind !== 'mapping') return { ...start, followed: open };
    if (reference.kind !== 'scalar' || typeof reference.value !== 'string') {
      refuse('config', '"$ref" must be text in quotes, such as "params.yaml#/train/degree".', node.location);
    }
    const where = reference.inner;
    const other = [...node.entries.values()].find(({ key }) => key.text !== '$ref')?.key;
    if (other)
      refuse('config', `"$ref" stands for the whole value. Remove ${quoted(other.text)} beside it.`, other.inner);
    if (open.includes(reference)) {
      refuse(
        'config',
        'This reference leads back to itself, and no $ref cycle is allowed. Point it at a value.',
        where,
      );
    }
    if (open.length >= DEPTH_LIMIT) {
      refuse('config', `This chain of references is past the limit of ${DEPTH_LIMIT} levels deep.`, where);
    }
    this.holdsReference(reference, true, where);
    const followed = [...open, reference];
    const [path] = pathText(reference).split('#');
    const pointer = pointerOf(reference.text);
    let found: Found = { node: await this.open(path, where, pointer.length === 0) };
    for (const [depth, key] of pointer.entries()) {
      const parent = (await this.follow(found, followed)).node;
      const child = nodeAt(parent, [key]);
      if (!child) {
        const keys = parent.kind === 'mapping' ? [...parent.entries.keys()] : [];
        const absent = `${fileName(parent.document.uri)} has no ${quoted(key)} at this place.`;
        if (this.strangers.has(parent.document.uri)) refuse('config', `${absent} Check the path.`, where);
        const respelt = (close: string) => referenceTo(path, pointer.with(depth, close));
        throw new Refusal([misspelling(absent, { name: key, location: where }, keys, 'keys there', respelt)]);
      }
      found = { node: child, entry: entryAt(parent, [key]) };
    }
    return this.follow(found, followed);
  }
}

function referenceTo(path: string, keys: string[]): string {
  return `${path}#/${keys.map((key) => key.replaceAll('~', '~0').replaceAll('/', '~1')).join('/')}`;
}

/** The keys of the JSON Pointer after the #. */
function pointerOf(reference: string): string[] {
  const keys = /#(.*)/s.exec(reference)?.[1].split('/') ?? [];
  return keys.filter((key) => key !== '').map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}
