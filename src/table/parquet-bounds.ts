// hyparquet believes every count that a page holds, and one wrong byte can ask it for billions of values. These checks
// walk the same bytes first, and throw unless the work fits the number of values that the page's header gives.
import type { DataReader, Encoding, ParquetType } from 'hyparquet';
import { deltaBinaryUnpack } from 'hyparquet/src/delta.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { readVarInt, readZigZagBigInt } from 'hyparquet/src/thrift.js';

/** Writers fill up the last run of packed values, some to 256 or 504. */
const MOST_PADDING = 512;
const MOST_CONTINUED_BYTES = 64;

export function ensure(holds: unknown): asserts holds {
  if (!holds) throw new Error('The Parquet file is damaged.');
}

export function isCount(value: unknown, most: number): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= most;
}

/** Refuses a number of endless length, whose decoding takes quadratic time. */
class VarintView extends DataView<ArrayBufferLike> {
  private continued = 0;

  override getUint8(offset: number): number {
    const byte = super.getUint8(offset);
    this.continued = byte < 0x80 ? 0 : this.continued + 1;
    ensure(this.continued <= MOST_CONTINUED_BYTES);
    return byte;
  }
}

/** For headers, and all else that is read as numbers of varying length. */
export function varintReader({ buffer, byteOffset, byteLength }: Uint8Array): DataReader {
  return { view: new VarintView(buffer, byteOffset, byteLength), offset: 0 };
}

function readerOf({ buffer, byteOffset, byteLength }: Uint8Array): DataReader {
  return { view: new DataView(buffer, byteOffset, byteLength), offset: 0 };
}

/** The RLE and bit-packing hybrid. */
function checkRuns(bytes: Uint8Array, width: number, count: number): void {
  ensure(width <= 32);
  const reader = readerOf(bytes);
  for (let seen = 0; seen < count;) {
    const header = readVarInt(reader);
    const [isPacked, size] = [(header & 1) === 1, header >>> 1];
    seen += isPacked ? 8 * size : size;
    ensure(seen <= count + MOST_PADDING);
    // hyparquet takes the first byte of a packed run, even of one that has none.
    reader.offset += isPacked ? Math.max(size * width, 1) : Math.ceil(width / 8);
  }
}

/** How many of a page's cells are not null, going by the definition levels that `bytes` starts with. */
export function countPresent(bytes: Uint8Array, count: number): number {
  checkRuns(bytes, 1, count);
  const levels = new Uint8Array(count);
  readRleBitPackedHybrid(readerOf(bytes), 1, levels, bytes.length);
  let present = 0;
  for (let row = 0; row < count; row++) present += levels[row];
  ensure(!levels.some((level) => level > 1));
  return present;
}

/** Gives the bytes that follow `count` delta-encoded numbers. */
function pastDeltas(bytes: Uint8Array, count: number): Uint8Array {
  const reader = varintReader(bytes);
  const [blockSize, miniblocks] = [readVarInt(reader), readVarInt(reader), readVarInt(reader)];
  const size = blockSize / miniblocks;
  ensure(miniblocks > 0 && size > 0 && size % 32 === 0);
  readZigZagBigInt(reader);
  for (let seen = 1; seen < count; seen += blockSize) {
    readZigZagBigInt(reader);
    const used = Math.min(miniblocks, Math.ceil((count - seen) / size));
    const widths = bytes.subarray(reader.offset, reader.offset + used);
    ensure(widths.every((width) => width <= 64));
    reader.offset += widths.reduce((length, width) => length + (size * width) / 8, miniblocks);
  }
  return bytes.subarray(reader.offset);
}

/** Each value takes a prefix of the one before it, and a suffix from the page. */
function checkPrefixes(bytes: Uint8Array, count: number): void {
  const second = pastDeltas(bytes, count);
  let left = pastDeltas(second, count).length;
  const [prefixes, suffixes] = [bytes, second].map((own) => {
    const lengths = new Int32Array(count);
    deltaBinaryUnpack(readerOf(own), count, lengths);
    return lengths;
  });
  for (let at = 0, longest = 0; at < count; at++) {
    ensure(isCount(prefixes[at], longest) && isCount(suffixes[at], left));
    longest = prefixes[at] + suffixes[at];
    left -= suffixes[at];
  }
}

/** The encodings that are not named here read a byte or more for each step that they take. */
export function checkValues(bytes: Uint8Array, count: number, encoding: Encoding, type: ParquetType): void {
  if (encoding === 'RLE') {
    ensure(type === 'BOOLEAN');
    checkRuns(bytes.subarray(4), 1, count);
  } else if (encoding === 'RLE_DICTIONARY' || encoding === 'PLAIN_DICTIONARY') {
    ensure(type !== 'BOOLEAN');
    // With one entry in the dictionary, a writer may leave the runs out.
    if (bytes.length > 1) checkRuns(bytes.subarray(1), bytes[0], count);
  } else if (encoding === 'DELTA_BYTE_ARRAY') checkPrefixes(bytes, count);
  else if (encoding === 'DELTA_BINARY_PACKED' || encoding === 'DELTA_LENGTH_BYTE_ARRAY') pastDeltas(bytes, count);
}
