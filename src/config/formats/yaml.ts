import { type Alias, type CST, Composer, isAlias, isMap, isScalar, Lexer, Parser } from 'yaml';
import type { ParsedNode, YAMLError, YAMLMap, YAMLSeq } from 'yaml';
import { BACKSLASH_ADVICE, childrenOf, DEPTH_LIMIT, PastLimit, tooDeep } from '../tree';
import type { List, Mapping, Node, Span, TreeBuilder } from '../tree';

const ALIAS_LIMIT = 100;

const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'YAML does not allow tabs for indentation. Use spaces.',
  BAD_DQ_ESCAPE: BACKSLASH_ADVICE,
  BLOCK_AS_IMPLICIT_KEY: 'This is not valid YAML: check the indentation here, and quote a value that holds ": ".',
  MULTILINE_IMPLICIT_KEY: 'This is not valid YAML: a key needs a colon and a space after it.',
};

export function parse(text: string, builder: TreeBuilder): Node | undefined {
  // The library compares every pair of keys to find duplicates; the builder does it in linear time.
  const composer = new Composer({ uniqueKeys: false, keepSourceTokens: true });
  const [first, ...others] = composer.compose(tokens(text, builder), true, text.length);
  for (const { code, message, pos } of first.errors.slice(0, 1)) {
    builder.fault(ADVICE[code] ?? `This is not valid YAML: ${message}.`, { start: pos[0], end: pos[1] });
  }
  const second = others.find(({ contents }) => !isScalar(contents) || contents.value !== null);
  if (second) {
    const start = second.range[0];
    builder.fault('A second YAML document starts here. Give it a file of its own.', { start, end: start + 3 });
  }
  return first.contents ? new Converter(builder).node(first.contents, 0, 0) : undefined;
}

/** Feeds the parser lexeme by lexeme, to see the comments and to stop at the depth limit. */
function* tokens(text: string, builder: TreeBuilder): Generator<CST.Token> {
  const parser = new Parser();
  let inScalar = false;
  for (const lexeme of new Lexer().lex(text)) {
    const span = { start: parser.offset, end: parser.offset + lexeme.length };
    if (!inScalar && lexeme.startsWith('#')) builder.comment(span);
    // The lexer announces each plain or block scalar with this control character.
    inScalar = lexeme === '\x1f';
    yield* parser.next(lexeme);
    if (parser.stack.length > 2 * DEPTH_LIMIT) throw tooDeep(span);
  }
  yield* parser.end();
}

class Converter {
  private readonly anchors = new Map<string, { node: Node; expansions: number }>();
  private expansions = 0;

  constructor(private readonly builder: TreeBuilder) {}

  /** `at` is where a value that was left out would stand. */
  node(source: ParsedNode | null, depth: number, at: number): Node {
    if (!source) return this.builder.scalar(null, { start: at, end: at });
    const span = { start: source.range[0], end: source.range[1] };
    if (depth > DEPTH_LIMIT) throw tooDeep(span);
    if (isAlias(source)) return this.alias(source, span, depth);
    const before = this.expansions;
    let node: Node;
    if (isScalar(source)) {
      const { value } = source;
      const plain = typeof value === 'number' || typeof value === 'boolean' || value === null;
      node = this.builder.scalar(plain ? value : source.source, span);
    } else node = isMap(source) ? this.mapping(source, span, depth) : this.list(source, span, depth);
    if (source.anchor) this.anchors.set(source.anchor, { node, expansions: this.expansions - before });
    return node;
  }

  private alias({ source: name }: Alias, span: Span, depth: number): Node {
    const anchor = this.anchors.get(name);
    if (!anchor) {
      this.builder.fault(`No anchor &${name} is complete above this alias. Define it first, or quote the text.`, span);
      return this.builder.scalar(null, span);
    }
    this.expansions += 1 + anchor.expansions;
    if (this.expansions > ALIAS_LIMIT) {
      throw new PastLimit(`This file is past the limit of ${ALIAS_LIMIT} alias expansions. Use fewer.`, span);
    }
    const reuse = (node: Node, level: number): void => {
      if (level > DEPTH_LIMIT) throw tooDeep(span);
      node.uses++;
      for (const child of childrenOf(node)) reuse(child, level + 1);
    };
    reuse(anchor.node, depth);
    this.builder.document.anchors.push(anchor.node.location);
    return anchor.node;
  }

  private list(source: YAMLSeq.Parsed, span: Span, depth: number): List {
    const list = this.builder.list(span, source.flow === true);
    const dashes = dashesOf(source.srcToken);
    for (const [index, item] of source.items.entries()) {
      const node = this.node(item, depth + 1, span.start);
      this.builder.append(list, node, { start: dashes.at(index) ?? item.range[0], end: endOf(item, node) });
    }
    // The library's range of a block runs on over the comments and the line end after it.
    if (!list.flow) list.location.end = list.extents.at(-1)?.[0].end ?? span.end;
    return list;
  }

  private mapping(source: YAMLMap.Parsed, span: Span, depth: number): Mapping {
    const mapping = this.builder.mapping(span, source.flow === true);
    for (const pair of source.items) {
      const key = this.node(pair.key, depth + 1, span.start);
      const value = this.node(pair.value, depth + 1, key.location.end);
      const extent = { start: key.location.start, end: endOf(pair.value, value) };
      if (!mapping.flow) mapping.location.end = extent.end;
      if (key.kind !== 'scalar') this.builder.fault('A key must be a name. Put it in quotes.', key.location);
      else if (key.text === '<<' && !key.quoted) this.merge(mapping, value, extent);
      else this.builder.put(mapping, key, value, extent);
    }
    return mapping;
  }

  private merge(mapping: Mapping, from: Node, span: Span): void {
    for (const part of from.kind === 'list' ? from.items : [from]) {
      if (part.kind !== 'mapping') this.builder.fault('"<<" merges mappings only, as in "<<: *name".', span);
      for (const [name, entry] of part.kind === 'mapping' ? part.entries : []) {
        if (!mapping.entries.has(name)) mapping.entries.set(name, { ...entry, extents: [] });
      }
    }
  }
}

function dashesOf(token: CST.Token | undefined): number[] {
  if (token?.type !== 'block-seq') return [];
  return token.items.flatMap(({ start }) => start.filter(({ type }) => type === 'seq-item-ind').map((t) => t.offset));
}

function endOf(source: ParsedNode | null, node: Node): number {
  return isAlias(source) ? source.range[1] : node.location.end;
}
