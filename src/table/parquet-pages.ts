import { crc32 } from 'node:zlib';
import type { ColumnMetaData, DecodedArray, SchemaTree } from 'hyparquet';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { quoted, TableError } from './fault';
import { checkValues, countPresent, ensure, isCount, varintReader } from './parquet-bounds';
import { CODECS } from './parquet-codecs';

type PageHeader = ReturnType<typeof parquetHeader>;

export interface Page {
  cells: DecodedArray;
  isDictionary: boolean;
}

/** A page's bytes, unpacked into a buffer of their own, so that no decoder can read past them. */
function unpacked(stored: Uint8Array, header: PageHeader, { codec }: ColumnMetaData): Uint8Array {
  const { data_page_header_v2: v2, uncompressed_page_size: size } = header;
  const plain = v2 ? v2.repetition_levels_byte_length + v2.definition_levels_byte_length : 0;
  ensure(isCount(plain, Math.min(size, stored.length)));
  const used = v2?.is_compressed === false ? 'UNCOMPRESSED' : codec;
  const bytes = new Uint8Array(size);
  bytes.set(stored.subarray(0, plain));
  if (size > plain) bytes.set(decompressPage(stored.subarray(plain), size - plain, used, CODECS), plain);
  return bytes;
}

/** Where a data page's definition levels start, and where its values do. */
function partsOf(bytes: Uint8Array, { data_page_header_v2: v2 }: PageHeader, isOptional: boolean): [number, number] {
  if (!v2) return isOptional ? [4, 4 + new DataView(bytes.buffer).getUint32(0, true)] : [0, 0];
  const { repetition_levels_byte_length: start, definition_levels_byte_length: length } = v2;
  ensure(isCount(start, bytes.length) && isCount(length, isOptional ? bytes.length : 0));
  return [start, start + length];
}

/**
 * The pages of one column in one row group, where `schemaPath` is the schema's root and that column, which is not nested.
 * Throws if they do not hold what `chunk` says.
 */
export function* pagesOf(stored: Uint8Array, chunk: ColumnMetaData, schemaPath: SchemaTree[]): Generator<Page> {
  const [{ type }, { element, path }] = [chunk, schemaPath[1]];
  const decoder = {
    pathInSchema: path,
    type,
    element,
    schemaPath,
    codec: 'UNCOMPRESSED',
    parsers: DEFAULT_PARSERS,
  } as const;
  const [reader, isOptional] = [varintReader(stored), element.repetition_type !== 'REQUIRED'];
  let dictionary: DecodedArray | undefined;
  for (let rowsLeft = Number(chunk.num_values); rowsLeft > 0;) {
    const header = parquetHeader(reader);
    ensure(isCount(header.compressed_page_size, stored.length - reader.offset));
    ensure(isCount(header.uncompressed_page_size, Number(chunk.total_uncompressed_size)));
    const packed = stored.subarray(reader.offset, (reader.offset += header.compressed_page_size));
    if (header.crc !== undefined && header.crc !== (crc32(packed) | 0)) {
      const clause = `has a page in column ${quoted(element.name)} that fails its checksum.`;
      throw new TableError(`${clause} Copy the file again from its source, or write it again.`);
    }
    const bytes = unpacked(packed, header, chunk);
    const { data_page_header: v1, data_page_header_v2: v2 } = header;
    const decode = () => {
      const own = { ...header, compressed_page_size: bytes.length };
      return readPage({ view: new DataView(bytes.buffer), offset: 0 }, own, decoder, dictionary, 0).data ?? [];
    };
    if (header.type === 'DICTIONARY_PAGE') {
      ensure(isCount(header.dictionary_page_header?.num_values, bytes.length));
      dictionary = convert(decode(), decoder);
      yield { cells: dictionary, isDictionary: true };
      continue;
    }
    const data = header.type === 'DATA_PAGE_V2' ? v2 : v2 ? undefined : v1;
    ensure(data && isCount(data.num_values, rowsLeft));
    const [levels, values] = partsOf(bytes, header, isOptional);
    const present = isOptional ? countPresent(bytes.subarray(levels, values), data.num_values) : data.num_values;
    ensure(!v2 || v2.num_nulls === data.num_values - present);
    ensure(present === 0 || dictionary !== undefined || !data.encoding.endsWith('_DICTIONARY'));
    checkValues(bytes.subarray(values), present, data.encoding, type);
    const cells = decode();
    // A code that the dictionary lacks gives undefined, which would pass for a missing cell.
    ensure(cells.length === data.num_values && !(Array.isArray(cells) && cells.includes(undefined)));
    rowsLeft -= cells.length;
    yield { cells, isDictionary: false };
  }
}
