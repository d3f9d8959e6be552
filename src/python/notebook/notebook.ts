import { findNodeAtLocation, parseTree } from 'jsonc-parser';

/** Cell magics whose body is Python that sees the notebook's own names. */
const PYTHON_CELL = /^\s*%%(time|timeit|capture|prun|px)\b/;

interface Cell {
  source: string;
  isCode: boolean;
}

function field(object: unknown, name: string): unknown {
  return typeof object === 'object' && object !== null ? Reflect.get(object, name) : undefined;
}

function cellsOf(json: string): Cell[] | undefined {
  let cells: unknown;
  try {
    cells = field(JSON.parse(json), 'cells');
  } catch {
    return undefined;
  }
  if (!Array.isArray(cells)) return undefined;
  return cells.map((cell: unknown) => {
    const lines: unknown[] = [field(cell, 'source')].flat();
    return {
      source: lines.filter((line) => typeof line === 'string').join(''),
      isCode: field(cell, 'cell_type') === 'code',
    };
  });
}

/** The text of every cell, or undefined if this is not a notebook. */
export function cellSources(json: string): string[] | undefined {
  return cellsOf(json)?.map(({ source }) => source);
}

/** The cells that hold Python, each with its number among all cells, from 1. */
export function codeCells(json: string): { cell: number; text: string }[] | undefined {
  return cellsOf(json)?.flatMap(({ source, isCode }, index) => {
    const isPython = isCode && (!/^\s*%%/.test(source) || PYTHON_CELL.test(source));
    return isPython ? [{ cell: index + 1, text: source }] : [];
  });
}

/** The notebook with new text in these cells, laid out as the old was. The rest of the file stays as it is. */
export function withCellSources(json: string, sources: ReadonlyMap<number, string>): string {
  const root = parseTree(json);
  let result = json;
  for (const [cell, source] of [...sources].sort(([a], [b]) => b - a)) {
    const node = root && findNodeAtLocation(root, ['cells', cell - 1, 'source']);
    if (!node) continue;
    const old = json.slice(node.offset, node.offset + node.length);
    const [before, after] = [/^\[(\s*)/.exec(old)?.[1] ?? '', old.slice(old.slice(0, -1).trimEnd().length, -1)];
    const escapesAll = /\\u(?!00[01])[\da-f]{4}/i.test(old);
    const quote = (text: string) => (escapesAll ? asciiOnly(JSON.stringify(text)) : JSON.stringify(text));
    const lines = source
      .split(/(?<=\n)/)
      .filter(Boolean)
      .map(quote);
    const written = node.type === 'array' ? `[${before}${lines.join(`,${before}`)}${after}]` : quote(source);
    result = result.slice(0, node.offset) + written + result.slice(node.offset + node.length);
  }
  return result;
}

function asciiOnly(text: string): string {
  return text.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
