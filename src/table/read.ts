import type { Compute } from '../parallel/compute';
import { type ByteSource, startsWith } from './bytes';
import { DelimitedFile } from './delimited';
import { faultIn, fileName, TableError } from './fault';
import type { TableRequest, TableResult } from './table';

/** Files that people take for tables, by their first bytes. */
const OTHER_FORMATS = [
  ['PK\x03\x04', 'an Excel workbook or a zip archive'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook'],
  ['version https://git-lfs', 'a Git LFS pointer, whose content "git lfs pull" fetches'],
];

/** Throws only what `source` and `compute` throw. */
export async function readTable(
  uri: string,
  source: ByteSource,
  request: TableRequest,
  compute: Compute,
): Promise<TableResult> {
  compute.progress(`Reading ${fileName(uri)}`);
  try {
    for (const [magic, format] of OTHER_FORMATS) {
      if (await startsWith(source, magic))
        throw new TableError(`is ${format}. A table must be delimited text or Parquet.`);
    }
    if (await startsWith(source, 'PAR1')) {
      const { readParquet } = await import('./parquet');
      return { table: await readParquet(uri, source, request, compute) };
    }
    return { table: await new DelimitedFile(uri, source, request, compute).read() };
  } catch (error) {
    if (error instanceof TableError) return { fault: faultIn(uri, error.message, error.line) };
    throw error;
  }
}
