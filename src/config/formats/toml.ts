import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import { BACKSLASH_ADVICE, DEPTH_LIMIT, tooDeep } from '../tree';
import type { Mapping, Node, Scalar, Span, TreeBuilder } from '../tree';

export function parse(text: string, builder: TreeBuilder): Node | undefined {
  checkBrackets(text);
  let program: AST.TOMLProgram;
  try {
    program = parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    builder.fault(explain(error), culprit(error, text));
    return undefined;
  }
  for (const comment of program.comments) builder.comment(spanOf(comment));
  const root = builder.mapping({ start: 0, end: text.length }, false);
  const converter = new Converter(builder);
  for (const part of program.body[0].body) {
    if (part.type === 'TOMLTable') converter.table(root, part);
    else converter.pair(root, part, 0);
  }
  return root;
}

const STRING_COMMENT_OR_BRACKET = /("""|''')[^]*?(?:\1|$)|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|#.*|[[\]{}]/g;

/** The parser would take seconds over a megabyte of brackets before their depth could be counted. */
function checkBrackets(text: string): void {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(STRING_COMMENT_OR_BRACKET)) {
    depth += Number('[{'.includes(token)) - Number(']}'.includes(token));
    if (depth > DEPTH_LIMIT) throw tooDeep({ start: index, end: index + 1 });
  }
}

/** The parser notices that something was left out only at the next token, which may be lines further on. */
function culprit({ message, index }: ParseError, text: string): Span {
  const end = text.slice(0, index).trimEnd().length;
  if (/^(Expected|Unspecified|Unterminated|The key|Keys cannot end)/.test(message) && end > 0)
    return { start: end - 1, end };
  return { start: index, end: index + Math.max(text.slice(index).search(/[^\w.-]|$/), 1) };
}

function explain({ message }: ParseError): string {
  if (/escape|code point/i.test(message)) return BACKSLASH_ADVICE;
  const cure = /^Unexpected/.test(message) ? ' Text needs quotes, and a key needs "=".' : '';
  return `This is not valid TOML: ${message}.${cure}`;
}

function spanOf({ range }: { range: AST.Range }): Span {
  return { start: range[0], end: range[1] };
}

class Converter {
  constructor(private readonly builder: TreeBuilder) {}

  table(root: Mapping, source: AST.TOMLTable): void {
    const [keys, extent] = [this.keys(source.key, 0), spanOf(source)];
    let table = root;
    for (const [index, key] of keys.entries()) {
      const repeated = source.kind === 'array' && index === keys.length - 1;
      const child = this.enter(table, key, extent, () => this.builder[repeated ? 'list' : 'mapping'](extent, false));
      if (child.kind === 'mapping') {
        table = child;
        table.opening ??= { header: keys.slice(0, index + 1).map(({ text }) => text) };
      } else if (child.kind === 'list') {
        if (repeated) this.builder.append(child, this.builder.mapping(extent, false), extent);
        else child.extents.at(-1)?.push(extent);
        const last = child.items.at(-1);
        if (last?.kind === 'mapping') table = last;
      }
    }
    table.opening = { after: source.key.range[1], prefix: [] };
    for (const pair of source.body) this.pair(table, pair, keys.length);
  }

  pair(parent: Mapping, source: AST.TOMLKeyValue, depth: number): void {
    const [keys, extent] = [this.keys(source.key, depth), spanOf(source)];
    let table = parent;
    for (const [index, key] of keys.entries()) {
      if (!parent.flow) table.opening = { after: extent.end, prefix: keys.slice(0, index).map(({ text }) => text) };
      const child = this.enter(table, key, extent, () =>
        index < keys.length - 1 ? this.builder.mapping(extent, false) : this.value(source.value, depth + keys.length),
      );
      if (child.kind === 'mapping') table = child;
    }
  }

  /** The value under this key, which `extent` writes or adds to. The parser has refused every redefinition. */
  private enter(table: Mapping, key: Scalar, extent: Span, make: () => Node): Node {
    const entry = table.entries.get(key.text) ?? { key, value: make(), extents: [] };
    table.entries.set(key.text, entry);
    entry.extents.push(extent);
    return entry.value;
  }

  private keys(source: AST.TOMLKey, depth: number): Scalar[] {
    if (depth + source.keys.length > DEPTH_LIMIT) throw tooDeep(spanOf(source));
    return source.keys.map((key) => this.builder.scalar(key.type === 'TOMLBare' ? key.name : key.value, spanOf(key)));
  }

  private value(source: AST.TOMLContentNode, depth: number): Node {
    const span = spanOf(source);
    if (depth > DEPTH_LIMIT) throw tooDeep(span);
    if (source.type === 'TOMLValue') {
      return this.builder.scalar('datetime' in source ? source.datetime : source.value, span);
    }
    if (source.type === 'TOMLArray') {
      const list = this.builder.list(span, true);
      for (const item of source.elements) this.builder.append(list, this.value(item, depth + 1), spanOf(item));
      return list;
    }
    const mapping = this.builder.mapping(span, true);
    for (const pair of source.body) this.pair(mapping, pair, depth);
    return mapping;
  }
}
