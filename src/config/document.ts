import type { Sources } from '../spec/reading';
import { formatOf } from './names';
import { type Document, PastLimit, SIZE_LIMIT, tooDeep, TreeBuilder } from './tree';

export { entryAt, nodeAt } from './tree';
export type { Document, Entry, List, Mapping, Node, Scalar } from './tree';

const PARSERS = {
  yaml: () => import('./formats/yaml'),
  json: () => import('./formats/json'),
  toml: () => import('./formats/toml'),
};

/** Parses by the file's extension, as YAML if it has no known one. What is wrong goes into `faults`. */
export async function parseDocument(uri: string, text: string): Promise<Document> {
  const document: Document = { uri, text, format: formatOf(uri) ?? 'yaml', comments: [], anchors: [], faults: [] };
  const builder = new TreeBuilder(document);
  const { parse } = await PARSERS[document.format]();
  try {
    // The parsers do not take a lone CR for a line end. This keeps every offset.
    document.root = parse(text.replace(/\r(?!\n)/g, '\n'), builder);
  } catch (error) {
    // A parser's own recursion may overflow the stack before the depth can be counted.
    const refusal = error instanceof RangeError ? tooDeep({ start: 0, end: 1 }) : error;
    if (!(refusal instanceof PastLimit)) throw error;
    document.faults = [{ message: refusal.message, location: builder.locate(refusal.span) }];
  }
  return document;
}

export async function loadDocument(
  uri: string,
  sources: Sources,
): Promise<Document | { fault: string; absent?: boolean }> {
  const result = await sources.text(uri, SIZE_LIMIT);
  return 'text' in result ? parseDocument(uri, result.text) : result;
}
