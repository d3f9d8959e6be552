import { createContext, Script } from 'node:vm';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { Compressors } from 'hyparquet';
import { compressors, decompressLz4, decompressZstd } from 'hyparquet-compressors';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { ensure, varintReader } from './parquet-bounds';

/** A sound page takes a few hundredths of this. */
const LEAST_MILLISECONDS = 5000;
const BYTES_PER_MILLISECOND = 1000;

const CALL = new Script('unpack()');
let context: object | undefined;

/** For a decoder that goes on past the end of its output, where nothing short of decoding shows that it will. */
function timed(packed: Uint8Array, unpack: () => Uint8Array): Uint8Array {
  const timeout = LEAST_MILLISECONDS + Math.ceil(packed.length / BYTES_PER_MILLISECOND);
  return CALL.runInContext(Object.assign((context ??= createContext()), { unpack }), { timeout }) as Uint8Array;
}

/** Each gives no more than the size in the page's header. hyparquet's own Snappy can be sent round in a circle. */
export const CODECS: Compressors = {
  ...compressors,
  SNAPPY(packed, size) {
    ensure(compressors.SNAPPY && readVarInt(varintReader(packed)) === size);
    return compressors.SNAPPY(packed, size);
  },
  GZIP: (packed, size) => gunzipSync(packed, { maxOutputLength: size }),
  BROTLI: (packed, size) => brotliDecompressSync(packed, { maxOutputLength: size }),
  ZSTD: (packed, size) => timed(packed, () => decompressZstd(packed, new Uint8Array(size))),
  LZ4: (packed, size) => timed(packed, () => decompressLz4(packed, size)),
};
