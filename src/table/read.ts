import type { Compute } from '../parallel/compute';
import { type ByteSource, startsWith } from './bytes';
import { DelimitedFile } from './delimited';
import { faultIn, fileName, TableError } from './fault';
import { refuseOtherFormats } from './other-formats';
import type { TableRequest, TableResult } from './table';

/** Throws only what `source` and `compute` throw. */
export async function readTable(
  uri: string,
  source: ByteSource,
  request: TableRequest,
  compute: Compute,
): Promise<TableResult> {
  compute.progress(`Reading ${fileName(uri)}`);
  try {
    await refuseOtherFormats(source);
    // A script's library is told the format, and does not look.
    const mustBeWorkbook = request.conventions === 'lenient' ? undefined : request.sheet !== undefined;
    if (await startsWith(source, 'PK\x03\x04')) {
      if (mustBeWorkbook === false)
        throw new TableError('is a workbook or a zip archive. Unpack it, or use read_excel.');
      const { readWorkbook } = await import('./workbook');
      return { table: await readWorkbook(uri, source, request, compute) };
    }
    if (mustBeWorkbook) throw new TableError('is not an .xlsx workbook. Save it as one.');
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
