import type { Location } from '../../text/location';
import type { Cells, ColumnType, Level } from './expression';
import { refuse, type Unknown } from './value';

/** The rows that leaves are laid out on: those of a file, or of a join. */
export interface Base {
  count: number;
  /** Absent for data written in the script. `path` is the argument that named the file. */
  file?: { uri: string; sha256: string; lines: Uint32Array; columns: readonly string[]; path: Location };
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
  /** Of the column that the index was made from. */
  labelType?: ColumnType;
  /** Set where the rows are known but their order is not. */
  disorder?: Unknown;
}

export function sequence(count: number): Int32Array {
  const places = new Int32Array(count);
  for (let index = 0; index < count; index++) places[index] = index;
  return places;
}

/** The positions that are those of a whole base, whose cells need no copy. Nobody changes them. */
const wholeBases = new WeakSet<ArrayLike<number>>();

export function allRows(base: Base): Rows {
  const positions = sequence(base.count);
  wholeBases.add(positions);
  return { base, positions };
}

function gathered<T extends Float64Array | Int32Array>(from: T, picks: ArrayLike<number>, into: T, missing: number): T {
  for (let index = 0; index < into.length; index++) into[index] = picks[index] < 0 ? missing : from[picks[index]];
  return into;
}

/** The rows at these places, which keep their labels. It refuses if their order is not known. */
export function takeRows(rows: Rows, picks: ArrayLike<number>): Rows {
  return rows.disorder ? refuse(rows.disorder) : keepRows(rows, picks);
}

/** As `takeRows`, for rows that were picked by what they hold and not by where they are. */
export function keepRows(rows: Rows, picks: ArrayLike<number>): Rows {
  const positions = gathered(rows.positions, picks, new Int32Array(picks.length), -1);
  return { ...rows, positions, labels: rows.labels ? takeCells(rows.labels, picks) : new Float64Array(picks) };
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
  if (wholeBases.has(picks) && picks.length === (cells instanceof Float64Array ? cells : cells.codes).length)
    return cells;
  if (cells instanceof Float64Array) return gathered(cells, picks, new Float64Array(picks.length), NaN);
  return { codes: gathered(cells.codes, picks, new Int32Array(picks.length), -1), levels: cells.levels };
}

export function rowsWhere(rows: Rows, keeps: (index: number) => boolean): Rows {
  return keepRows(
    rows,
    sequence(rows.positions.length).filter((index) => keeps(index)),
  );
}
