import type { DropReason, TableReport } from '../protocol/report';

/** A reason, found in one column, to leave rows out. */
export interface RowTest {
  column: string;
  fails: (row: number) => boolean;
}

/** The rows of a table that are still in, and why the others are not. */
export class RowChoice {
  /** Undefined while all are, so that the table's own arrays serve uncopied. */
  rows: Uint32Array | undefined;
  readonly dropped: TableReport['dropped'] = [];

  /** With `copies`, each row counts as that many, and those that count as none were never there. */
  constructor(
    private readonly total: number,
    private readonly copies?: Float64Array,
  ) {
    if (copies?.includes(0)) this.rows = Uint32Array.from(copies.keys()).filter((row) => copies[row] !== 0);
  }

  get count(): number {
    return this.rows?.length ?? this.total;
  }

  forEach(visit: (row: number) => void): void {
    const { rows, count } = this;
    for (let i = 0; i < count; i++) visit(rows ? rows[i] : i);
  }

  /** Leaves out the rows that fail any test, and gives the columns that failed some, those that failed most first. */
  drop(reason: DropReason, tests: readonly RowTest[]): string[] {
    if (tests.length === 0) return [];
    const failed = new Uint8Array(this.total);
    const hitsOf = new Map<string, number>();
    for (const { column, fails } of tests) {
      let hits = 0;
      this.forEach((row) => {
        if (fails(row)) hits += failed[row] = 1;
      });
      if (hits > 0) hitsOf.set(column, (hitsOf.get(column) ?? 0) + hits);
    }
    if (hitsOf.size === 0) return [];
    const columns = [...hitsOf].sort(([, a], [, b]) => b - a).map(([column]) => column);

    const kept = new Uint32Array(this.count);
    let [count, lost] = [0, 0];
    this.forEach((row) => {
      const copies = this.copies?.[row] ?? 1;
      if (!failed[row]) kept[count++] = row;
      else lost += Number.isNaN(copies) ? 1 : copies;
    });
    this.rows = kept.subarray(0, count);
    this.dropped.push({ reason, count: lost, columns });
    return columns;
  }
}
