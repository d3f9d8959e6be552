import { createHash } from 'node:crypto';
import { TableError, quoted } from './fault';

/** A file, or text that stands in for one. */
export interface ByteSource {
  size: number;
  /** Fills `into` from `position`, and gives the count, which is short only at the end. */
  read(into: Uint8Array, position: number): Promise<number>;
}

/** A block is valid only until the next one is asked for. */
export type Blocks = AsyncIterable<Uint8Array>;

export const [LF, CR] = [10, 13];
const BLOCK_BYTES = 256 * 1024;
const GZIP_SAMPLE_BYTES = 16 * 1024;

export function sourceOf(bytes: Uint8Array): ByteSource {
  return {
    size: bytes.length,
    read(into, position) {
      const part = bytes.subarray(position, position + into.length);
      into.set(part);
      return Promise.resolve(part.length);
    },
  };
}

export async function startsWith(source: ByteSource, magic: string): Promise<boolean> {
  const start = Buffer.alloc(magic.length);
  await source.read(start, 0);
  return start.toString('latin1') === magic;
}

/** One pass over a source, which hashes the bytes as they go by. */
export class Pass {
  private readonly hash = createHash('sha256');
  private position = 0;

  constructor(private readonly source: ByteSource) {}

  async *blocks(blockBytes = BLOCK_BYTES): Blocks {
    const block = new Uint8Array(Math.min(blockBytes, this.source.size));
    while (this.position < this.source.size) {
      const count = await this.source.read(block.subarray(0, this.source.size - this.position), this.position);
      if (count === 0) return;
      this.position += count;
      this.hash.update(block.subarray(0, count));
      yield block.subarray(0, count);
    }
  }

  /** Of the whole source, so it reads whatever is left. */
  async sha256(checkpoint: () => Promise<void>): Promise<string> {
    const rest = this.blocks()[Symbol.asyncIterator]();
    while (!(await rest.next()).done) await checkpoint();
    return this.hash.digest('hex');
  }
}

export async function* gunzipped(blocks: Blocks): Blocks {
  const [{ createGunzip }, { pipeline }] = await Promise.all([import('node:zlib'), import('node:stream')]);
  async function* copies(): Blocks {
    for await (const block of blocks) yield block.slice();
  }
  const gunzip = createGunzip({ chunkSize: BLOCK_BYTES });
  const ended = new Promise((resolve) => pipeline(copies(), gunzip, resolve));
  try {
    yield* gunzip as Blocks;
  } catch (error) {
    if (!String((error as { code?: unknown }).code).startsWith('Z_')) throw error;
    throw new TableError('is a gzip file that is cut short or damaged. Write it again.');
  } finally {
    // Nothing may still be reading once the caller closes the file.
    await ended;
  }
}

export function isGzip(source: ByteSource): Promise<boolean> {
  return startsWith(source, '\x1f\x8b');
}

/** What the first bytes of a gzip file expand to. Undefined if they are damaged, which reading the file reports. */
export async function gunzippedStart(start: Uint8Array): Promise<Buffer | undefined> {
  const { constants, gunzipSync } = await import('node:zlib');
  try {
    return gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return undefined;
  }
}

/** An estimate from how its start expands. The size that the file states is only its last part's, and wraps at 4 GB. */
export async function gunzippedSize(source: ByteSource): Promise<number> {
  const start = new Uint8Array(Math.min(source.size, GZIP_SAMPLE_BYTES));
  await source.read(start, 0);
  return (source.size * ((await gunzippedStart(start)) ?? start).length) / start.length;
}

/** Ends the message for text in another encoding. */
export const ENCODING_CURE = 'Save it as UTF-8, or set encoding, such as windows-1252 or utf-16.';

export function notText(encoding: string, line?: number): TableError {
  const name = encoding === 'utf-8' ? 'UTF-8' : encoding;
  return new TableError(`${line === undefined ? 'is not' : 'this is not'} ${name} text. ${ENCODING_CURE}`, line);
}

/** Python spells some names its own way: `utf_8_sig`, `latin-1`, `utf-16-le`. */
function labelOf(encoding: string): string {
  return encoding
    .toLowerCase()
    .replaceAll('_', '-')
    .replace(/-sig$/, '')
    .replace(/^latin-/, 'latin')
    .replace(/^utf-?16-?/, 'utf-16');
}

function decoderFor(encoding: string) {
  try {
    return new TextDecoder(labelOf(encoding), { fatal: true });
  } catch {
    const cure = 'Set encoding to a name such as utf-8, windows-1252 or utf-16.';
    throw new TableError(`cannot be read as ${quoted(encoding)}, which is not a known encoding. ${cure}`);
  }
}

/** Rows are found among the bytes, which is safe only in UTF-8. */
export async function* inUtf8(blocks: Blocks, encoding: string): Blocks {
  const decoder = decoderFor(encoding);
  if (decoder.encoding === 'utf-8') {
    yield* blocks;
    return;
  }
  const convert = (block?: Uint8Array): Uint8Array => {
    try {
      return Buffer.from(decoder.decode(block, { stream: block !== undefined }));
    } catch {
      throw notText(decoder.encoding);
    }
  };
  for await (const block of blocks) yield convert(block);
  yield convert();
}

export async function* afterLines(blocks: Blocks, lines: number): Blocks {
  let [left, previous] = [lines, 0];
  for await (const block of blocks) {
    let start = 0;
    for (; start < block.length && (left > 0 || previous === CR); start++) {
      const endsPair = previous === CR && block[start] === LF;
      if (left === 0 && !endsPair) break;
      previous = block[start];
      if (!endsPair && (previous === LF || previous === CR)) left--;
    }
    if (start === block.length) continue;
    previous = 0;
    yield block.subarray(start);
  }
}
