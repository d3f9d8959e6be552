import type { Place } from '../../protocol/report';
import type { Sources } from '../../spec/reading';
import { LineIndex } from '../../text/location';

const TEXT_LIMIT = 2 ** 20;
const NOTEBOOK_LIMIT = 50 * 2 ** 20;

/** The text of the files that findings lie in, each read once. */
export class Documents {
  private readonly texts = new Map<string, Promise<string | undefined>>();
  private readonly cells = new Map<string, string[] | undefined>();

  constructor(private readonly sources: Sources) {}

  /** The whole file, or undefined if it cannot be read. */
  file({ uri }: Place): Promise<string | undefined> {
    const text =
      this.texts.get(uri) ??
      this.sources
        .text(uri, /\.ipynb$/i.test(uri) ? NOTEBOOK_LIMIT : TEXT_LIMIT)
        .then((read) => ('text' in read ? read.text : undefined));
    this.texts.set(uri, text);
    return text;
  }

  /** The lines that the place counts in: those of its file, or of its cell. */
  async lines(place: Place): Promise<LineIndex | undefined> {
    let text = await this.file(place);
    if (text !== undefined && place.cell !== undefined) {
      const { cellSources } = await import('../../python/notebook/notebook');
      if (!this.cells.has(place.uri)) this.cells.set(place.uri, cellSources(text));
      text = this.cells.get(place.uri)?.at(place.cell - 1);
    }
    return text === undefined ? undefined : new LineIndex(text);
  }
}
