import type { DropReason, TableReport } from '../protocol/report';
import { gather } from '../spec/statistics';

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

  constructor(private readonly total: number) {}

  get count(): number {
    return this.rows?.length ?? this.total;
  }

  forEach(visit: (row: number) => void): void {
    const { rows, count } = this;
    for (let i = 0; i < count; i++) visit(rows ? rows[i] : i);
  }

  /** Leaves out the rows that fail any test, and gives the columns that failed some. */
  drop(reason: DropReason, tests: readonly RowTest[]): string[] {
    if (tests.length === 0) return [];
    const failed = new Uint8Array(this.total);
    const columns = new Set<string>();
    for (const { column, fails } of tests) {
      let hits = 0;
      this.forEach((row) => {
        if (fails(row)) hits += failed[row] = 1;
      });
      if (hits > 0) columns.add(column);
    }
    if (columns.size === 0) return [];

    const [kept, before] = [new Uint32Array(this.count), this.count];
    let count = 0;
    this.forEach((row) => {
      if (!failed[row]) kept[count++] = row;
    });
    this.rows = kept.subarray(0, count);
    const earlier = this.dropped.at(-1)?.reason === reason ? this.dropped.pop() : undefined;
    this.dropped.push({
      reason,
      count: (earlier?.count ?? 0) + before - count,
      columns: [...new Set([...(earlier?.columns ?? []), ...columns])],
    });
    return [...columns];
  }

  take(values: Float64Array): Float64Array {
    return this.rows ? gather(values, this.rows) : values;
  }
}
