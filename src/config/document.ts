import type { Sources } from '../spec/reading';
import { lineEnd, lineStart } from './lines';
import { formatOf } from './names';
import { type Document, PastLimit, SIZE_LIMIT, tooDeep, TreeBuilder } from './tree';

export type { Node } from './tree';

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
    for (const fault of document.faults.slice(0, 1)) fault.message += pastedCharacter(text, fault.location.start);
  } catch (error) {
    // A parser's own recursion may overflow the stack before the depth can be counted.
    const refusal = error instanceof RangeError ? tooDeep({ start: 0, end: 1 }) : error;
    if (!(refusal instanceof PastLimit)) throw error;
    document.faults = [{ message: refusal.message, location: builder.locate(refusal.span) }];
  }
  return document;
}

/** Text pasted from a web page or a word processor fails for a reason that cannot be seen. */
function pastedCharacter(text: string, offset: number): string {
  const line = text.slice(lineStart(text, offset), lineEnd(text, offset));
  if (/[\u00a0\u200b\u202f\u3000]/.test(line))
    return ' This line holds a special space: type a plain one in its place.';
  return /[“”‘’]/.test(line) ? ' This line holds curly quotes: type straight ones in their place.' : '';
}

export async function loadDocument(
  uri: string,
  sources: Sources,
): Promise<Document | { fault: string; absent?: boolean }> {
  const result = await sources.text(uri, SIZE_LIMIT);
  return 'text' in result ? parseDocument(uri, result.text) : result;
}
