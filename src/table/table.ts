/** How to read a table. Whatever is left out is found from the file, or is an error if the file is ambiguous. */
export interface TableRequest {
  /**
   * `lenient` reads a table as people save it. `pandas` and `numpy` read it as `read_csv` and `loadtxt` would: their
   * own missing values and types, exact names, and nothing detected.
   */
  conventions: 'lenient' | 'pandas' | 'numpy';
  /** The columns that are needed, which also find the header. Absent means all. */
  columns?: string[];
  /** Columns to keep as text even if they hold numbers. */
  asText?: string[];
  /** One character, or `whitespace`. */
  delimiter?: string;
  decimal?: string;
  /** A character to pass over between the digits of a number. */
  thousands?: string;
  /** Signs to pass over before or after a number, such as `$` and `%`. */
  units?: string[];
  encoding?: string;
  /** Of a workbook: a name, or a place from 0. By default, the first that holds the columns. */
  sheet?: string | number;
  /** False names the columns 1, 2, …; a list names them, and the first row is data. */
  header?: boolean | string[];
  skipRows?: number;
  /** Rows to pass over after `skipRows`, counted as pandas counts `header`: without blank lines and comments. */
  skipFilledRows?: number;
  /** More lines to pass over, from 1. */
  skippedLines?: number[];
  /** Whether to pass over a row with too many cells, and the spaces at the start of a cell. */
  skipsLongRows?: boolean;
  skipsSpaces?: boolean;
  maxRows?: number;
  /** A character that starts a comment. */
  comment?: string;
  /** More spellings of a missing value. */
  missingValues?: (string | number)[];
  /** Whether those are the only ones. */
  onlyListedMissing?: boolean;
}

/** What people write around the digits of a number. */
export interface Dress {
  thousands?: string;
  unit?: string;
}

/** Why a table or a column cannot be used, in words that name the file, the place and the cure. */
export interface TableFault {
  message: string;
  line?: number;
  /** Of numbers that were not read for what is written around their digits. */
  dress?: Dress;
}

interface ColumnBase {
  /** As the request spelt it, else as the file does. */
  name: string;
  /** What is wrong with it. This is an error only for a model that uses the column. */
  fault?: TableFault;
  /** Where a file stores types: pandas' name for the column's, if the cells do not show it, and pandas' label. */
  dtype?: string;
  label?: string | number;
}

export interface NumericColumn extends ColumnBase {
  kind: 'numeric';
  /** In shared memory. NaN where missing. */
  values: Float64Array;
  /** How the cells are written. `boolean` is true/false or yes/no, read as 1 and 0. */
  spelling: 'integer' | 'decimal' | 'boolean';
  isYesNo?: boolean;
}

export interface TextColumn extends ColumnBase {
  kind: 'text';
  /** Indices into `levels`, and −1 where missing. */
  codes: Int32Array;
  /** In order of first appearance. */
  levels: string[];
  /** Of a Parquet column that pandas reads as categorical: every category, in pandas' order. */
  categories?: string[];
  /** Of a workbook's column in which pandas finds numbers beside text: each level's value. */
  values?: (string | number)[];
}

export type TableColumn = NumericColumn | TextColumn;

/** Every row of a file that is not blank. Tables are cached and shared, so nobody changes one. */
export interface Table {
  uri: string;
  sha256: string;
  rowCount: number;
  /** The line on which each row starts, from 1; for Parquet or a workbook, its row number. */
  lines: Uint32Array;
  /** The names of all the file's columns. */
  header: string[];
  /** The requested columns that exist, in the file's order. */
  columns: TableColumn[];
  /** What pandas labels the rows with: columns that the header does not count, or a range. */
  index?: TableColumn[];
  range?: { start: number; step: number; name: string | null };
  /** The sheet that was read, if the workbook has several. */
  sheet?: string;
}

export type TableResult = { table: Table } | { fault: TableFault; absent?: boolean };
