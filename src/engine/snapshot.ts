import type { DocumentEdit } from '../protocol/report';
import { cellSources, withCellSources } from '../python/notebook/notebook';
import type { Sources, TextResult } from '../spec/reading';
import type { TableRequest, TableResult } from '../table/table';
import { applyEdits, type TextEdit } from '../text/edit';
import { LineIndex, type Location, type Place } from '../text/location';

/** A file, or one cell of a notebook. */
type DocumentName = Pick<Location, 'uri' | 'cell'>;

function keyOf({ uri, cell }: DocumentName): string {
  return `${cell ?? 0} ${uri}`;
}

/**
 * The world as one run saw it. Each text is read once and kept, so that offsets stay true while files change, and
 * edits can be tried without touching any file.
 */
export class Snapshot implements Sources {
  /** Every URI that was asked for, absent ones too. */
  readonly dependencies = new Set<string>();
  private readonly cells = new Map<string, string[]>();
  private readonly indices = new Map<string, LineIndex>();

  constructor(
    private readonly sources: Sources,
    private readonly texts = new Map<string, string>(),
  ) {}

  async text(uri: string, limit: number): Promise<TextResult> {
    this.dependencies.add(uri);
    const known = this.texts.get(uri);
    if (known !== undefined) return { text: known };
    const result = await this.sources.text(uri, limit);
    if ('text' in result) this.texts.set(uri, result.text);
    return result;
  }

  table(uri: string, request: TableRequest): Promise<TableResult> {
    this.dependencies.add(uri);
    return this.sources.table(uri, request);
  }

  resolve(from: string, path: string): string {
    return this.sources.resolve(from, path);
  }

  root(uri: string): string {
    return this.sources.root(uri);
  }

  /** The text of a document that was read; empty for one that could not be. */
  document({ uri, cell }: DocumentName): string {
    const text = this.texts.get(uri) ?? '';
    if (cell === undefined) return text;
    const cells = this.cells.get(uri) ?? cellSources(text) ?? [];
    this.cells.set(uri, cells);
    return cells.at(cell - 1) ?? '';
  }

  place(location: Location): Place {
    const { uri, cell } = location;
    const index = this.indices.get(keyOf(location)) ?? new LineIndex(this.document(location));
    this.indices.set(keyOf(location), index);
    return { uri, ...(cell !== undefined && { cell }), range: index.range(location) };
  }

  /** The same edits as a host applies them. */
  documentEdits(edits: readonly TextEdit[]): DocumentEdit[] {
    const documents = new Map<string, DocumentEdit>();
    for (const { location, text } of edits.toSorted((a, b) => a.location.start - b.location.start)) {
      const { uri, cell, start, end } = location;
      const document = documents.get(keyOf(location)) ?? {
        uri,
        ...(cell !== undefined && { cell }),
        before: this.document(location),
        edits: [],
      };
      document.edits.push({ start, end, text });
      documents.set(keyOf(location), document);
    }
    return [...documents.values()];
  }

  /** The world after these edits. */
  edited(edits: readonly TextEdit[]): Snapshot {
    const texts = new Map(this.texts);
    for (const { uri, cell, before } of this.documentEdits(edits)) {
      const after = applyEdits(
        before,
        edits.filter(({ location }) => location.uri === uri && location.cell === cell),
      );
      texts.set(uri, cell === undefined ? after : withCellSources(texts.get(uri) ?? '', new Map([[cell, after]])));
    }
    return new Snapshot(this.sources, texts);
  }

  /** One edit for each of these documents that leads from this text to that of `later`. */
  editsTo(later: Snapshot, documents: readonly DocumentName[]): TextEdit[] {
    return [...new Map(documents.map((name) => [keyOf(name), name])).values()].flatMap(({ uri, cell }) => {
      const [before, after] = [this, later].map((snapshot) => snapshot.document({ uri, cell }));
      if (before === after) return [];
      const { head, tail } = sharedLines(before, after);
      return [
        {
          location: { uri, cell, start: head, end: before.length - tail },
          text: after.slice(head, after.length - tail),
        },
      ];
    });
  }
}

/** The lengths of the whole lines that two texts start and end with, so that no edit splits a character or a CRLF. */
function sharedLines(before: string, after: string): { head: number; tail: number } {
  const [old, fresh] = [before, after].map((text) => text.split(/(?<=\n)/));
  const most = Math.min(old.length, fresh.length);
  let [first, last] = [0, 0];
  while (first < most && old[first] === fresh[first]) first++;
  while (first + last < most && old.at(-1 - last) === fresh.at(-1 - last)) last++;
  return { head: old.slice(0, first).join('').length, tail: old.slice(old.length - last).join('').length };
}
