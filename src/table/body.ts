import type { Compute } from '../parallel/compute';
import { checkCells, TableError } from './fault';
import type { Layout } from './layout';
import type { Selected } from './names';
import type { Syntax } from './number';
import { PARSE_PIECE, type PieceInput, type PieceRows, type Tally } from './piece';
import type { Piece, Slab } from './slabs';

export interface NumberCells extends Tally {
  column: Selected;
  values: Float64Array;
}

export interface TextCells {
  column: Selected;
  codes: Int32Array;
  /** The code of each cell as it is written, missing values too. */
  dictionary: Map<string, number>;
}

type Shared<Values> = (new (buffer: SharedArrayBuffer) => Values) & { BYTES_PER_ELEMENT: number };

/** The rows below the header, gathered into columns. */
export class Body {
  rowCount = 0;
  lastRow: string[] = [];
  lines: Uint32Array = new Uint32Array();
  readonly numeric: NumberCells[];
  readonly text: TextCells[];

  constructor(
    private readonly layout: Layout,
    private readonly syntax: Syntax,
    numeric: Selected[],
    text: Selected[],
  ) {
    this.numeric = numeric.map((column) => ({ column, values: new Float64Array(), examples: [], textCells: 0 }));
    this.text = text.map((column) => ({ column, codes: new Int32Array(), dictionary: new Map() }));
  }

  /** `expectedRows` should err high: memory that is never written costs nothing, while growing costs a copy. */
  async read(slabs: AsyncGenerator<Slab, undefined>, expectedRows: number, mostRows: number, compute: Compute) {
    let next = slabs.next();
    try {
      for (let slab; this.rowCount < mostRows && (slab = (await next).value);) {
        const { bytes, pieces } = slab;
        // The next slab is read and hashed while the other threads parse this one. Its errors wait their turn.
        (next = slabs.next()).catch(() => undefined);
        // Rows past `mostRows` must not affect a column's type, so then each piece waits for the one before.
        for (const batch of mostRows === Infinity ? [pieces] : pieces.map((piece) => [piece])) {
          if (this.rowCount < mostRows) await this.parse(bytes, batch, expectedRows, mostRows, compute);
        }
      }
    } finally {
      await slabs.return(undefined);
    }
    this.lines = this.lines.subarray(0, this.rowCount);
    for (const cells of this.numeric) cells.values = cells.values.subarray(0, this.rowCount);
    for (const cells of this.text) cells.codes = cells.codes.subarray(0, this.rowCount);
  }

  private async parse(bytes: Uint8Array, batch: Piece[], expectedRows: number, mostRows: number, compute: Compute) {
    let end = this.rowCount;
    const pieces = batch.map((piece) => ({ ...piece, firstRow: (end += piece.lineCount) - piece.lineCount }));
    checkCells(Math.min(end, mostRows), this.numeric.length + this.text.length);
    if (end > this.lines.length) this.grow(Math.max(end, expectedRows, 2 * this.lines.length));
    const { dialect, width, labelCells } = this.layout;
    const input: PieceInput = {
      bytes,
      pieces,
      mostRows: mostRows - this.rowCount,
      dialect,
      syntax: this.syntax,
      width,
      lines: this.lines,
      numeric: this.numeric.map(({ column, values }) => ({ position: labelCells + column.index, values })),
      text: this.text.map(({ column, codes }) => ({ position: labelCells + column.index, codes })),
    };
    await compute.each(PARSE_PIECE, input, pieces.length, (output, chunk) => {
      if ('error' in output) throw new TableError(output.error, output.line);
      this.append(output, pieces[chunk].firstRow);
    });
  }

  private grow(rows: number): void {
    const larger = <Values extends Float64Array | Int32Array | Uint32Array>(Type: Shared<Values>, old: Values) => {
      const values = new Type(new SharedArrayBuffer(rows * Type.BYTES_PER_ELEMENT));
      values.set(old.subarray(0, this.rowCount));
      return values;
    };
    this.lines = larger<Uint32Array>(Uint32Array, this.lines);
    for (const cells of this.numeric) cells.values = larger<Float64Array>(Float64Array, cells.values);
    for (const cells of this.text) cells.codes = larger<Int32Array>(Int32Array, cells.codes);
  }

  /** A piece had room for one row to each line, so blank lines before it leave a gap to close. */
  private append({ rowCount, tallies, levels, lastRow }: PieceRows, from: number): void {
    const to = this.rowCount;
    if (from !== to) {
      for (const array of [this.lines, ...this.numeric.map(({ values }) => values)]) {
        array.copyWithin(to, from, from + rowCount);
      }
    }
    for (const [index, cells] of this.numeric.entries()) {
      cells.textCells += tallies[index].textCells;
      tallies[index].examples.forEach((example, form) => (cells.examples[form] ??= example));
    }
    for (const [index, { codes, dictionary }] of this.text.entries()) {
      const recoded = levels[index].map(
        (level) => dictionary.get(level) ?? dictionary.set(level, dictionary.size).size - 1,
      );
      for (let row = 0; row < rowCount; row++) codes[to + row] = recoded[codes[from + row]];
    }
    if (rowCount > 0) this.lastRow = lastRow;
    this.rowCount += rowCount;
  }
}
