// A table that doubles in a loop would fill the memory long before the script ran out of steps. So a table may grow large
// in one step, as a join to every month makes it, but one that is already far larger than the data may not grow by half again.
import type { Table } from '../../table/table';
import type { Context } from '../values/context';
import { Immutable, refuse } from '../values/value';

const LARGE_MULTIPLE = 4;
const MOST_MULTIPLE = 100;
const FEW_CELLS = 100_000;
const FEW_COLUMNS = 1000;
/** However small the files, one step may give this many times those. */
const MOST_FEW = 25;
/** A row costs something for its label and its line, however narrow the table. */
const LEAST_WIDTH = 5;

/** The rows and the columns of all the files that the run has read. */
export class DataSize extends Immutable {
  readonly typeName = 'module';
  rows = 0;
  columns = 0;
  private readonly counted = new Set<string>();

  /** A file counts again only if another part of it is read. */
  add({ uri, rowCount, header }: Table): void {
    if (this.counted.size === this.counted.add(`${uri} ${rowCount} ${header.length}`).size) return;
    this.rows += rowCount;
    this.columns += header.length;
  }
}

function checkGrowth(sources: readonly number[], size: number, read: number, few: number, unit: string): void {
  const largest = sources.reduce((most, own) => Math.max(most, own), 0);
  const isMultiplied = size >= 1.5 * largest && largest > Math.max(few, LARGE_MULTIPLE * read);
  if (isMultiplied || size > Math.max(largest, MOST_FEW * few, MOST_MULTIPLE * read))
    refuse(`this table grows to ${size} ${unit}, which is too far past the ${read} of its files to follow`);
}

/** Call it before making `count` rows of this `width` from tables of these numbers of rows. */
export function checkHeight(sources: readonly number[], count: number, width: number, context: Context): void {
  checkGrowth(sources, count, context.singleton(DataSize).rows, FEW_CELLS / Math.max(width, LEAST_WIDTH), 'rows');
}

/** The same for columns. */
export function checkWidth(sources: readonly number[], count: number, context: Context): void {
  checkGrowth(sources, count, context.singleton(DataSize).columns, FEW_COLUMNS, 'columns');
}

export function checkSideBySide(tables: readonly { columns: readonly unknown[] }[], context: Context): void {
  const widths = tables.map(({ columns }) => columns.length);
  checkWidth(
    widths,
    widths.reduce((sum, width) => sum + width, 0),
    context,
  );
}
