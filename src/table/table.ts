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
  encoding?: string;
  /** False names the columns 1, 2, …; a list names them, and the first row is data. */
  header?: boolean | string[];
  skipRows?: number;
  /** Rows to pass over after `skipRows`, counted as pandas counts `header`: without blank lines and comments. */
  skipFilledRows?: number;
  maxRows?: number;
  /** A character that starts a comment. */
  comment?: string;
  /** More spellings of a missing value. */
  missingValues?: (string | number)[];
}

/** Why a table or a column cannot be used, in words that name the file, the place and the cure. */
export interface TableFault {
  message: string;
  line?: number;
}

interface ColumnBase {
  /** As the request spelt it, else as the file does. */
  name: string;
  /** What is wrong with it. This is an error only for a model that uses the column. */
  fault?: TableFault;
}

export interface NumericColumn extends ColumnBase {
  kind: 'numeric';
  /** In shared memory. NaN where missing. */
  values: Float64Array;
  /** How the cells are written. `boolean` is true/false or yes/no, read as 1 and 0. */
  spelling: 'integer' | 'decimal' | 'boolean';
}

export interface TextColumn extends ColumnBase {
  kind: 'text';
  /** Indices into `levels`, and −1 where missing. */
  codes: Int32Array;
  /** In order of first appearance. */
  levels: string[];
  /** Of a Parquet column that pandas reads as categorical: every category, in pandas' order. */
  categories?: string[];
}

export type TableColumn = NumericColumn | TextColumn;

/** Every row of a file that is not blank. Tables are cached and shared, so nobody changes one. */
export interface Table {
  uri: string;
  sha256: string;
  rowCount: number;
  /** The line on which each row starts, from 1; for Parquet, its row number. */
  lines: Uint32Array;
  /** The names of all the file's columns. */
  header: string[];
  /** The requested columns that exist, in the file's order. */
  columns: TableColumn[];
}

export type TableResult = { table: Table } | { fault: TableFault; absent?: boolean };
