import { type Node as JsonNode, type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { BACKSLASH_ADVICE, DEPTH_LIMIT, tooDeep } from '../tree';
import type { Node, ScalarValue, Span, TreeBuilder } from '../tree';

const ADVICE: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidEscapeCharacter: BACKSLASH_ADVICE,
  InvalidUnicode: BACKSLASH_ADVICE,
  InvalidSymbol: 'This is not valid JSON: names and text need double quotes, and a comment starts with //.',
};

export function parse(text: string, builder: TreeBuilder): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  for (const error of errors.slice(0, 1)) {
    const code = printParseErrorCode(error.error);
    const words = code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    builder.fault(ADVICE[code] ?? `This is not valid JSON: ${words}.`, spanOf(error));
  }
  visit(text, { onComment: (offset, length) => builder.comment(spanOf({ offset, length })) });
  return root && convert(root, builder, 0);
}

function spanOf({ offset, length }: { offset: number; length: number }): Span {
  return { start: offset, end: offset + length };
}

function convert(source: JsonNode, builder: TreeBuilder, depth: number): Node {
  const span = spanOf(source);
  if (depth > DEPTH_LIMIT) throw tooDeep(span);
  if (source.type === 'array') {
    const list = builder.list(span, true);
    for (const item of source.children ?? []) builder.append(list, convert(item, builder, depth + 1), spanOf(item));
    return list;
  }
  if (source.type !== 'object') return builder.scalar(source.value as ScalarValue, span);
  const mapping = builder.mapping(span, true);
  for (const { children = [] } of source.children ?? []) {
    const key = builder.scalar(String(children[0].value), spanOf(children[0]));
    const [written, end] = [children.at(1), key.location.end];
    const value = written ? convert(written, builder, depth + 1) : builder.scalar(null, { start: end, end });
    builder.put(mapping, key, value, { start: key.location.start, end: value.location.end });
  }
  return mapping;
}
