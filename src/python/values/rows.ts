import type { Location } from '../../text/location';
import type { Cells, Level } from './expression';
import { refuse, type Unknown } from './value';

/** The rows that leaves are laid out on: those of a file, or of a join. */
export interface Base {
  count: number;
  /** Absent for data written in the script. `path` is the argument that named the file. */
  file?: { uri: string; sha256: string; lines: Uint32Array; path: Location };
}

/** The rows of a table, in order. Nobody changes them. */
export interface Rows {
  base: Base;
  /** Each row's place in the base. */
  positions: Int32Array;
  /** The pandas index, one label for each row. Absent means 0, 1, 2, … */
  labels?: Cells;
  /** The name of the index. */
  labelName?: Level;
  /** Set where the rows are known but their order is not. */
  disorder?: Unknown;
}

export function sequence(count: number): Int32Array {
  return new Int32Array(count).map((_, index) => index);
}

export function allRows(base: Base): Rows {
  return { base, positions: sequence(base.count) };
}

/** The rows at these places, which keep their labels. It refuses if their order is not known. */
export function takeRows(rows: Rows, picks: ArrayLike<number>): Rows {
  return rows.disorder ? refuse(rows.disorder) : keepRows(rows, picks);
}

/** As `takeRows`, for rows that were picked by what they hold and not by where they are. */
export function keepRows(rows: Rows, picks: ArrayLike<number>): Rows {
  const positions = new Int32Array(picks.length).map((_, index) => rows.positions[picks[index]]);
  return { ...rows, positions, labels: rows.labels ? takeCells(rows.labels, picks) : Float64Array.from(picks) };
}

export function unlabelled({ base, positions, disorder }: Rows): Rows {
  return { base, positions, disorder };
}

/** Whether they are the same rows of the same base in the same order, whatever their labels. */
export function sameRows(a: Rows, b: Rows): boolean {
  if (a.base !== b.base || a.positions.length !== b.positions.length) return false;
  return a.positions === b.positions || a.positions.every((position, index) => position === b.positions[index]);
}

/** A pick of −1 gives a missing cell. */
export function takeCells(cells: Cells, picks: ArrayLike<number>): Cells {
  if (cells instanceof Float64Array) {
    return new Float64Array(picks.length).map((_, index) => (picks[index] < 0 ? NaN : cells[picks[index]]));
  }
  const codes = new Int32Array(picks.length).map((_, index) => (picks[index] < 0 ? -1 : cells.codes[picks[index]]));
  return { codes, levels: cells.levels };
}
