import type { Compute } from '../parallel/compute';
import { Body, type NumberCells } from './body';
import {
  afterLines,
  type Blocks,
  type ByteSource,
  gunzipped,
  gunzippedSize,
  inUtf8,
  isGzip,
  notText,
  Pass,
} from './bytes';
import { checkCells, exceedsCells, TableError } from './fault';
import { type Judged, withFault } from './flaw';
import { findLayout, type Layout } from './layout';
import { type Selected, selectColumns } from './names';
import { Form, formOf, type Syntax, syntaxOf } from './number';
import { numericColumn } from './numeric-column';
import { decodeLines, type Dialect } from './records';
import { type SlabSizes, slabsOf } from './slabs';
import type { Table, TableRequest } from './table';
import { textColumn } from './text-column';

const SIZES: SlabSizes = { slab: 4 * 2 ** 20, piece: 192 * 1024 };
const HEAD = { lines: 500, blockBytes: 32 * 1024, enoughBytes: 2 ** 20 };

function isText(textCells: number, numberCells: number, { conventions }: Syntax): boolean {
  return textCells > 0 && conventions !== 'numpy' && (conventions === 'pandas' || textCells >= numberCells);
}

function beginsAsText({ sample, labelCells }: Layout, { index }: Selected, syntax: Syntax, mostRows: number): boolean {
  const forms = sample.slice(0, mostRows).map((cells) => formOf(cells.at(labelCells + index) ?? '', syntax));
  const count = (wanted: Form): number => forms.filter((form) => form === wanted).length;
  return isText(count(Form.Text), forms.length - count(Form.Text) - count(Form.Missing), syntax);
}

function turnedToText({ values, textCells }: NumberCells, syntax: Syntax): boolean {
  return textCells > 0 && isText(textCells, values.filter((value) => !Number.isNaN(value)).length, syntax);
}

/** pandas keeps the cells that come before the named ones. */
function labelColumns({ labelCells }: Layout, { conventions, asText = [] }: TableRequest): Selected[] {
  return Array.from({ length: conventions === 'pandas' ? labelCells : 0 }, (_, place) => {
    const name = `__index_level_${place}__`;
    return { name, index: place - labelCells, asText: asText.includes(name) };
  });
}

/** Reads delimited text: the head for the layout, then the body in parallel. */
export class DelimitedFile {
  constructor(
    private readonly uri: string,
    private readonly source: ByteSource,
    private readonly request: TableRequest,
    private readonly compute: Compute,
    private readonly sizes = SIZES,
  ) {}

  async read(): Promise<Table> {
    const { uri, request, compute } = this;
    const { maxRows = Infinity, skipRows = 0 } = request;
    const head = await this.head();
    const layout = findLayout(head.text, skipRows + 1, request);
    if (request.conventions === 'pandas') await this.checkSkipped(layout.dialect);
    const syntax = syntaxOf(request, layout.dialect.delimiter);
    const selected = [...labelColumns(layout, request), ...selectColumns(layout.header, request)];
    const expectedRows = await this.expectedRows(head.expectedLines, selected.length);

    const readBody = async (pass: Pass, numeric: Selected[], text: Selected[]): Promise<Body> => {
      const body = new Body(layout, syntax, numeric, text);
      const blocks = this.blocks(pass.blocks(), layout.bodyLine - 1);
      await body.read(slabsOf(blocks, layout.bodyLine, this.sizes, layout.dialect), expectedRows, maxRows, compute);
      return body;
    };
    const textual = new Set(
      selected.filter((column) => column.asText || beginsAsText(layout, column, syntax, maxRows)),
    );
    const pass = new Pass(this.source);
    const body = await readBody(
      pass,
      selected.filter((column) => !textual.has(column)),
      [...textual],
    );
    const sha256 = await pass.sha256(() => compute.checkpoint());
    // The spelling of their earlier cells is gone, so these are read again.
    const turned = new Set(body.numeric.filter((cells) => turnedToText(cells, syntax)).map(({ column }) => column));
    const reread = turned.size > 0 ? (await readBody(new Pass(this.source), [], [...turned])).text : [];

    const judged = new Map<Selected, Judged>();
    for (const cells of [...body.numeric.filter(({ column }) => !turned.has(column)), ...body.text, ...reread]) {
      await compute.checkpoint();
      judged.set(
        cells.column,
        'codes' in cells ? textColumn(cells, syntax, body.lines) : numericColumn(cells, body, layout, syntax),
      );
    }
    const columns = [...judged]
      .sort(([a], [b]) => a.index - b.index)
      .map(([chosen, column]) => withFault(uri, chosen, column, layout.headerLine));
    const index = columns.splice(0, labelColumns(layout, request).length);
    const { rowCount, lines } = body;
    return { uri, sha256, rowCount, lines, header: layout.header, columns, ...(index.length > 0 && { index }) };
  }

  private async *blocks(stored: Blocks, skippedLines: number): Blocks {
    const plain = (await isGzip(this.source)) ? gunzipped(stored) : stored;
    for await (const block of afterLines(inUtf8(plain, this.request.encoding ?? 'utf-8'), skippedLines)) yield block;
  }

  /** The first lines, and how many the whole file would have at their rate. */
  private async head(): Promise<{ text: string; expectedLines: number }> {
    const { skipRows = 0, encoding = 'utf-8' } = this.request;
    const blocks = this.blocks(new Pass(this.source).blocks(HEAD.blockBytes), skipRows);
    const sizes = { slab: HEAD.blockBytes, piece: HEAD.blockBytes };
    let [text, lines, bytes] = ['', 0, 0];
    reading: for await (const slab of slabsOf(blocks, skipRows + 1, sizes)) {
      for (const { start, end, firstLine, lineCount } of slab.pieces) {
        text += decodeLines(slab.bytes.subarray(start, end), firstLine);
        [lines, bytes] = [lines + lineCount, bytes + end - start];
        if ((lines > HEAD.lines || bytes > HEAD.enoughBytes) && lines > 2) break reading;
      }
    }
    // UTF-16 without a byte order mark is valid UTF-8, with a zero after each letter.
    if (text.slice(0, 3).includes('\0')) throw notText(encoding);
    const plainSize = (await isGzip(this.source)) ? await gunzippedSize(this.source) : this.source.size;
    return { text, expectedLines: (lines * plainSize) / Math.max(bytes, 1) };
  }

  /** pandas skips rows, which are the same as lines only until a cell spans several. */
  private async checkSkipped(dialect: Dialect): Promise<void> {
    const { skipRows = 0, skippedLines = [] } = this.request;
    const last = skippedLines.reduce((most, line) => Math.max(most, line), skipRows);
    if (last === 0) return;
    const sizes = { slab: HEAD.blockBytes, piece: HEAD.blockBytes };
    for await (const { pieces } of slabsOf(this.blocks(new Pass(this.source).blocks(), 0), 1, sizes, dialect)) {
      for (const { firstLine, openLine = Infinity } of pieces) {
        if (openLine <= last)
          throw new TableError('a cell spans lines among those to skip. Delete those rows instead.', openLine);
        if (firstLine > last) return;
      }
    }
  }

  /** A file that looks too large has its lines counted, so that it is refused before any column is allocated. */
  private async expectedRows(expectedLines: number, columns: number): Promise<number> {
    const { maxRows = Infinity, skipRows = 0 } = this.request;
    const expected = Math.min(Math.ceil(1.25 * expectedLines), maxRows);
    if (!exceedsCells(expected, columns)) return expected;
    let lines = 0;
    for await (const { pieces } of slabsOf(
      this.blocks(new Pass(this.source).blocks(), skipRows),
      skipRows + 1,
      SIZES,
    )) {
      await this.compute.checkpoint();
      for (const { lineCount } of pieces) lines += lineCount;
      checkCells(Math.min(lines - 1, maxRows), columns);
    }
    return Math.min(lines, maxRows);
  }
}
