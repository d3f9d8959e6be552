import { stepValues } from '../../model/step-values';
import { operandsOf, StepGraph } from '../../spec/step';
import { byLookup } from './definition';
import {
  type Cells,
  type ColumnType,
  type Dtype,
  type Expression,
  type Leaf,
  type Level,
  lowering,
  withoutNotes,
} from './expression';
import { type Rows, sequence, takeCells } from './rows';
import { Constant, refuse } from './value';

/** Nobody changes a column. Its rows are those of the table that holds it. */
export interface Column extends ColumnType {
  /** Its pandas label. In an array it only serves messages. */
  label: string | number;
  expression: Expression;
}

/** Null is missing. */
export type Cell = Level | null;

/** One cell as a Python value. It remembers its place, so that a list of them can become a column again. */
export class CellValue extends Constant {
  constructor(
    cell: Cell,
    readonly place: { column: Column; rows: Rows; index: number },
  ) {
    super(cell ?? NaN, undefined, place.column.dtype === 'float');
  }
}

/** The column's values, one for each row. It refuses an unknown column. */
export function cellsOf({ expression }: Pick<Column, 'expression'>, rows: Rows): Cells {
  const node = withoutNotes(expression);
  return node.kind === 'leaf' ? takeCells(node.cells, rows.positions) : computed([node], rows)[0];
}

/** The values of several expressions, whose common parts are worked out once. */
export function computed(expressions: readonly Expression[], rows: Rows): Float64Array[] {
  const [graph, leaves] = [new StepGraph(), new Map<Leaf, number>()];
  const lower = lowering(graph, (leaf) => {
    if (!leaves.has(leaf)) leaves.set(leaf, leaves.size);
    return leaves.get(leaf) ?? 0;
  });
  const ids = expressions.map(lower);
  const inputs = [...leaves.keys()].map((leaf) => {
    const cells = takeCells(leaf.cells, rows.positions);
    return cells instanceof Float64Array ? cells : new Float64Array(cells.codes);
  });
  const isRounded: boolean[] = [];
  for (const step of graph.steps)
    isRounded.push(step.kind === 'log' || step.kind === 'exp' || operandsOf(step).some((id) => isRounded[id]));
  const columns = stepValues(graph.steps, inputs, ids, rows.positions.length);
  return columns.map((values, k) => (isRounded[ids[k]] ? values.map(snapped) : values));
}

/** log₁₀ x and 2ˣ are held as ln x / ln 10 and exp(x ln 2), which miss the whole numbers that NumPy hits exactly. */
function snapped(value: number): number {
  const whole = Math.round(value);
  return Math.abs(value - whole) <= 2 ** -47 * Math.abs(whole) ? whole : value;
}

export function cellList(cells: Cells): Cell[] {
  const list: Cell[] = [];
  if (cells instanceof Float64Array) for (const value of cells) list.push(Number.isNaN(value) ? null : value);
  else for (const code of cells.codes) list.push(code < 0 ? null : cells.levels[code]);
  return list;
}

export function checkClear({ label, vague }: Omit<Column, 'expression'>): void {
  if (vague) refuse(`the column \`${label}\` ${vague}`);
}

/** Refuses cells that cannot be told apart as Python tells them, which a key or a level needs. */
export function exactCells(column: Omit<Column, 'expression'>, cells: Cells): Cells {
  checkClear(column);
  // They are held as the numbers that they spell.
  if (column.storage?.name === 'numerals')
    refuse(`the column \`${column.label}\` holds numbers as text, so convert it to float first`);
  const isLong =
    column.dtype !== 'float' &&
    cells instanceof Float64Array &&
    cells.some((value) => Math.abs(value) > Number.MAX_SAFE_INTEGER && Number.isFinite(value));
  return isLong
    ? refuse(`the column \`${column.label}\` holds whole numbers that are too long to compare exactly`)
    : cells;
}

/** The column's values as Python would show them, so a `bool` column gives true and false. */
export function valuesOf(column: Column, rows: Rows): Cell[] {
  return pythonValues(column, cellsOf(column, rows));
}

function pythonValues(column: Omit<Column, 'expression'>, held: Cells): Cell[] {
  const cells = cellList(exactCells(column, held));
  return column.dtype === 'bool' ? cells.map((cell) => (cell === null ? null : Boolean(cell))) : cells;
}

/** Truth values become 1 and 0, except among the cells of an `object` column. */
export function packCells(cells: readonly Cell[], dtype?: Dtype): Cells {
  const keepsTruths = dtype === 'object' || dtype === 'category';
  if (!cells.some((cell) => typeof cell === 'string' || (keepsTruths && typeof cell === 'boolean')))
    return new Float64Array(cells.map((cell) => Number(cell ?? NaN)));
  const levels = new Map<Level, number>();
  const codes = cells.map((cell) => {
    if (cell === null || Number.isNaN(cell)) return -1;
    if (!levels.has(cell)) levels.set(cell, levels.size);
    return levels.get(cell) ?? -1;
  });
  return { codes: new Int32Array(codes), levels: [...levels.keys()] };
}

/** The number that Python's `float` reads from text, if it reads one. */
export function parseNumber(text: string): number | undefined {
  const word = text.trim().toLowerCase();
  if (/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/.test(word)) return Number(word);
  if (/^[+-]?inf(inity)?$/.test(word)) return word.startsWith('-') ? -Infinity : Infinity;
  return /^[+-]?nan$/.test(word) ? NaN : undefined;
}

/** The column as arithmetic may use it. Text that spells numbers on these rows becomes them; other text is refused. */
export function numeric(column: Column, rows: Rows): Expression {
  const node = withoutNotes(column.expression);
  checkClear(column);
  if (column.dtype === 'datetime') refuse(`the column \`${column.label}\` holds dates`);
  if (node.kind !== 'leaf' || node.cells instanceof Float64Array) return column.expression;
  const { codes, levels } = node.cells;
  const numbers = levels.map((level) => (typeof level === 'string' ? parseNumber(level) : Number(level)));
  const stray = rows.positions.find((position) => codes[position] >= 0 && numbers[codes[position]] === undefined);
  if (stray !== undefined) {
    refuse(`the column \`${column.label}\` holds text, such as "${String(levels[codes[stray]])}"`, 'ValueError');
  }
  const leaf = numericLeaves.get(node) ?? { ...node, cells: Float64Array.from(codes, (code) => numbers[code] ?? NaN) };
  numericLeaves.set(node, leaf);
  return underNotes(column.expression, leaf);
}

/** So that a column is one input, however often it is converted. */
const numericLeaves = new WeakMap<Leaf, Leaf>();

/** `inner`, under the notes that `expression` starts with. */
export function underNotes(expression: Expression, inner: Expression): Expression {
  return expression.kind === 'note' ? { ...expression, of: underNotes(expression.of, inner) } : inner;
}

export function numbersOf(column: Column, rows: Rows): Float64Array {
  const cells = cellsOf({ expression: numeric(column, rows) }, rows);
  return cells instanceof Float64Array ? cells : refuse(`the column \`${column.label}\` holds text`);
}

/** Lays out cells, one for each of `rows`, on the whole base. */
export function spread(cells: Cells, rows: Rows): Cells {
  const picks = new Int32Array(rows.base.count).fill(-1);
  const values = cells instanceof Float64Array ? cells : cells.codes;
  rows.positions.forEach((position, index) => {
    if (picks[position] >= 0 && !Object.is(values[picks[position]], values[index])) {
      refuse('a row that is repeated gets different values');
    }
    picks[position] = index;
  });
  return takeCells(cells, picks);
}

/** An immutable leaf with these cells, one for each of `rows`. */
export function fixedLeaf(name: string, cells: Cells, rows: Rows, sources: readonly Column[]): Leaf {
  const expressions = sources.map((source) => source.expression);
  return { kind: 'leaf', name, cells: spread(cells, rows), raw: false, sources: expressions };
}

/** Tells the intervals that `cut` gives from text that looks the same, since they sort as numbers. */
export const INTERVAL_COMMA = ',\u202f';

/** The distinct values that are not missing, in Python's order. */
export function sortedLevels(cells: readonly Cell[]): Level[] {
  const levels = [...new Set(cells)].filter((cell) => cell !== null);
  if (new Set(levels.map((level) => typeof level)).size > 1) {
    refuse('a column mixes text, numbers or truth values, which cannot be sorted');
  }
  const lowEdge = (level: Level) => parseNumber(String(level).slice(1, String(level).indexOf(INTERVAL_COMMA))) ?? 0;
  if (String(levels.at(0)).includes(INTERVAL_COMMA)) return levels.sort((a, b) => lowEdge(a) - lowEdge(b));
  return levels.sort((a, b) => (a < b ? -1 : Number(a > b)));
}

/**
 * One indicator for each of `levels`, where null is the level of missing cells. Any other cell is 0 in all, but with
 * `isStrict` the library would predict nothing from it.
 */
export function oneHot(column: Column, rows: Rows, levels: readonly Cell[], isStrict = false): Expression[] {
  const codeOf = new Map(levels.map((level, code) => [plainCell(level), code]));
  const codes = new Int32Array(valuesOf(column, rows).map((cell) => codeOf.get(plainCell(cell)) ?? levels.length));
  const names = [...levels.map((level) => level ?? 'nan'), ...(codes.includes(levels.length) ? ['(other)'] : [])];
  const of = fixedLeaf(String(column.label), { codes, levels: names }, rows, [column]);
  of.definition = byLookup(column, levels, (cell) => codeOf.get(plainCell(cell)) ?? (isStrict ? null : levels.length));
  return levels.map((_, level) => ({ kind: 'indicator', of, level }));
}

export function labelCells(rows: Rows): Cells {
  return rows.labels ?? new Float64Array(sequence(rows.positions.length));
}

export function labelsOf(rows: Rows): Cell[] {
  const { labelType: type, labelName = 'index' } = rows;
  const cells = labelCells(rows);
  return type ? pythonValues({ ...type, label: String(labelName) }, cells) : cellList(cells);
}

/** The rows, with this column for their index. */
export function indexedBy(column: Column, rows: Rows): Rows {
  const { label, dtype, categories, storage, vague } = column;
  const labelName = /^(Unnamed: |__index_level_)\d/.test(String(label)) ? undefined : label;
  return { ...rows, labels: cellsOf(column, rows), labelName, labelType: { dtype, categories, storage, vague } };
}

/** The rows under labels that the script gives. */
export function relabelled(rows: Rows, labels: readonly Cell[]): Rows {
  return { ...rows, labels: packCells(labels, 'object'), labelName: undefined, labelType: undefined };
}

/** In a comparison or a lookup, true is 1. */
export function plainCell(cell: Cell): Cell {
  return typeof cell === 'boolean' ? Number(cell) : cell;
}

export function hasGaps(column: Column, rows: Rows): boolean {
  const cells = cellsOf(column, rows);
  return cells instanceof Float64Array ? cells.some(Number.isNaN) : cells.codes.includes(-1);
}
