import { type ColumnMetaData, type FileMetaData, parquetMetadata, parquetSchema, type RowGroup } from 'hyparquet';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import type { Compute } from '../parallel/compute';
import { type ByteSource, Pass } from './bytes';
import { checkCells, quoted, TableError } from './fault';
import { withFault } from './flaw';
import { selectColumns } from './names';
import { syntaxOf } from './number';
import { ensure, isCount, varintReader } from './parquet-bounds';
import { columnBuilder } from './parquet-column';
import { pagesOf } from './parquet-pages';
import { pandasDtype, pandasNote } from './parquet-pandas';
import type { Table, TableColumn, TableRequest } from './table';

/** The footer's length, and the four letters that end the file. */
const TAIL_BYTES = 8;

/** Whatever hyparquet or a check throws is put down to the file. */
async function decoding<Result>(work: () => Result | Promise<Result>, column?: string): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof TableError) throw error;
    const fault =
      column === undefined ? 'is cut short, damaged or encrypted' : `is damaged in column ${quoted(column)}`;
    throw new TableError(`is a Parquet file that ${fault}. Write it again.`);
  }
}

async function bytesAt(source: ByteSource, start: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
  ensure(isCount(start, source.size) && isCount(length, source.size - start));
  const bytes = new Uint8Array(length);
  await source.read(bytes, start);
  return bytes;
}

async function readFooter(source: ByteSource): Promise<FileMetaData> {
  const tail = await bytesAt(source, source.size - TAIL_BYTES, TAIL_BYTES);
  const length = new DataView(tail.buffer).getUint32(0, true) + TAIL_BYTES;
  const footer = await bytesAt(source, source.size - length, length);
  // A trial, since `parquetMetadata` cannot be given a reader that limits the length of numbers.
  deserializeTCompactProtocol(varintReader(footer));
  return parquetMetadata(footer.buffer);
}

/** A row group's chunks by the name of their column, for those that hold one value for each row. */
function chunksOf({ columns, num_rows: rows }: RowGroup): Map<string, ColumnMetaData> {
  ensure(rows >= 0);
  const chunks = columns.flatMap(({ meta_data: chunk, file_path: path }) => (chunk && !path ? chunk : []));
  return new Map(chunks.filter((chunk) => chunk.num_values === rows).map((chunk) => [chunk.path_in_schema[0], chunk]));
}

function storedChunk(source: ByteSource, chunk: ColumnMetaData): Promise<Uint8Array> {
  // Some writers give 0 for the place of a dictionary that is not there.
  const start = Number(chunk.dictionary_page_offset ?? 0) || Number(chunk.data_page_offset);
  return bytesAt(source, start, Number(chunk.total_compressed_size));
}

/** Decodes one page at a time, so that little is held beside the result. */
export async function readParquet(
  uri: string,
  source: ByteSource,
  request: TableRequest,
  compute: Compute,
): Promise<Table> {
  const { schema, header, rowCount, groups, note } = await decoding(async () => {
    const metadata = await readFooter(source);
    const schema = parquetSchema(metadata);
    const header = schema.children.map(({ element }) => element.name);
    const rowCount = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
    ensure(rowCount === Number(metadata.num_rows) && header.every((name) => typeof name === 'string'));
    const groups = metadata.row_groups.filter((group) => Number(group.num_rows) !== 0).map(chunksOf);
    return {
      schema,
      header,
      rowCount,
      groups,
      note: request.conventions === 'pandas' ? pandasNote(metadata) : undefined,
    };
  });
  if (rowCount === 0) throw new TableError('has no rows. Add its rows.');
  const selected = selectColumns(header, request);
  checkCells(rowCount, selected.length);

  const lines = new Uint32Array(rowCount).map((_, row) => row + 1);
  const syntax = syntaxOf(request, ',');
  const columns: TableColumn[] = [];
  for (const chosen of selected) {
    const field = schema.children[chosen.index];
    const { name } = field.element;
    const dtype = note && pandasDtype(field.element, note);
    const builder = columnBuilder(field, chosen, lines, syntax);
    // pandas takes its categories from the dictionaries, the unused ones too.
    const categories = new Set<string>();
    let firstRow = 0;
    for (const chunks of builder.add && chosen.twin === undefined ? groups : []) {
      const pages = await decoding(async () => {
        const chunk = chunks.get(name);
        ensure(chunk);
        return pagesOf(await storedChunk(source, chunk), chunk, [schema, field]);
      }, name);
      for (;;) {
        await compute.checkpoint();
        const page = await decoding(() => pages.next(), name);
        if (page.done) break;
        const { cells, isDictionary } = page.value;
        if (!isDictionary) {
          builder.add?.(cells, firstRow);
          firstRow += cells.length;
        } else if (dtype === 'category') for (const cell of cells) categories.add(String(cell));
      }
    }
    const column = withFault(uri, chosen, builder.finish());
    if (note) column.dtype = dtype;
    // Categories that are not text come back from pandas as plain values.
    if (column.kind === 'text' && dtype === 'category')
      column.categories = [...new Set([...categories, ...column.levels])];
    columns.push(column);
  }
  const sha256 = await new Pass(source).sha256(() => compute.checkpoint());
  const isIndex = (name: string) => note?.index_columns.includes(name) === true;
  const range = note?.index_columns.find((entry) => typeof entry === 'object');
  return {
    uri,
    sha256,
    rowCount,
    lines,
    header: header.filter((name) => !isIndex(name)),
    columns: columns.filter(({ name }) => !isIndex(name)),
    ...(note && { index: columns.filter(({ name }) => isIndex(name)) }),
    ...(range && (range.start !== 0 || range.step !== 1 || range.name) && { range }),
  };
}
