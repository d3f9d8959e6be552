import { roundHalfEven } from '../stdlib/formatting';
import { ARITHMETIC, ORDERINGS } from '../stdlib/operators';
import {
  type Cell,
  cellList,
  cellsOf,
  type Column,
  exactCells,
  fixedLeaf,
  numbersOf,
  numeric,
  valuesOf,
} from '../values/column';
import type { Context } from '../values/context';
import { byRule, defined, type Definition, justAbove, justBelow } from '../values/definition';
import { causeOf } from '../values/entry';
import { type Expression, withoutNotes } from '../values/expression';
import type { Rows } from '../values/rows';
import { Constant, known, refuse, type Value } from '../values/value';
import { joinOnLabels, placesOf, sideBySide } from './align';
import { asFrame, bandedColumn, cellValues, constantColumn, fixedColumn, isMovable, ruledColumn } from './build';
import { parseDate } from './dates';
import { withExpression } from './fill';
import { Frame, type Shape } from './frame';
import { checkSteps, inherited, isNullable, nearTieTest, promoted, withoutOverflow } from './storage';

/** Operands brought to the same rows and the same number of columns. */
export interface Broadcast {
  shape: Shape;
  rows: Rows;
  /** For each operand, its columns. */
  sides: Column[][];
}

const REPEAT_LIMIT = 30;
const RANKS: Shape[] = ['frame', 'series', 'matrix', 'vector'];

/** Lines operands up as pandas does, by label, or as NumPy does, by position. Beside two dimensions, one is a row. */
export function broadcast(values: readonly Value[], context: Context, labelled = true): Broadcast {
  const operands = values.map(known).map((value) => (value instanceof Constant ? value : asFrame(value, context)));
  const frames = operands.filter((operand) => operand instanceof Frame);
  const shape =
    RANKS.find((rank) => frames.some((frame) => frame.shape === rank)) ?? refuse('this is not a table or an array');
  const isWide = frames.some((frame) => !frame.isFlat);
  if (isWide && shape === 'series') refuse('a Series beside a matrix is not understood');
  const tallest = Math.max(...frames.map((frame) => (frame.isFlat === isWide ? 0 : frame.count)));
  const tall = frames.filter(
    (frame) => frame.isFlat !== isWide && !(frame.isArray && frame.count === 1 && tallest > 1),
  );
  let lead = tall.reduce((best, frame) =>
    frame.columns.length > best.columns.length || (best.isArray && !frame.isArray) ? frame : best,
  );
  // One column beside a row of several is repeated for each.
  const across = frames.find((frame) => isWide && frame.shape === 'vector')?.count ?? 1;
  if (lead.shape === 'matrix' && lead.columns.length === 1 && across > 1) {
    if (across > REPEAT_LIMIT) refuse('the shapes of these arrays differ');
    lead = lead.with(Array.from({ length: across }, (_, label) => ({ ...lead.only, label })));
  }
  const named = labelled ? tall.filter((frame) => !frame.isArray) : [];
  const joined = named.length > 1 ? joinOnLabels(named, 'sorted') : undefined;
  const blocks = tall.map((frame) =>
    joined && named.includes(frame) ? { rows: joined.rows, columns: joined.parts[named.indexOf(frame)] } : frame,
  );
  const { rows: placed, columns: all } = sideBySide(blocks);
  const rows = {
    ...placed,
    labels: (joined ?? lead).rows.labels,
    labelName: (joined ?? lead).rows.labelName,
    labelType: lead.rows.labelType,
  };
  const pending = [...all];
  const sides = operands.map((operand) => {
    if (operand instanceof Constant) return lead.columns.map(({ label }) => constantColumn(label, operand, rows));
    if (!tall.includes(operand))
      return rowFor(operand, lead).map((value, index) => constantColumn(lead.columns[index].label, value, rows));
    const own = pending.splice(0, operand.columns.length);
    if (own.length === 1 && (operand.isArray || !isWide)) return lead.columns.map(() => own[0]);
    const differs =
      own.length !== lead.columns.length ||
      (named.includes(operand) && own.some(({ label }, index) => label !== lead.columns[index].label));
    return differs ? refuse('these tables have different columns') : own;
  });
  return {
    shape,
    rows,
    sides: sides.map((side) => side.map((column, index) => ({ ...column, label: lead.columns[index].label }))),
  };
}

/** One value for each column of `wide`. */
function rowFor(row: Frame, wide: Frame): Constant[] {
  const values = row.isFlat ? cellValues(row) : row.columns.flatMap((column) => cellValues(row.with([column])));
  if (row.shape === 'series') {
    const places = placesOf(
      wide.columns.map(({ label }) => label),
      row.rows,
    );
    return places.includes(-1) || places.length < row.count
      ? refuse('the labels of this Series are not the columns of the table')
      : places.map((place) => values[place]);
  }
  if (values.length === 1) return wide.columns.map(() => values[0]);
  return values.length === wide.columns.length ? values : refuse('the shapes of these arrays differ');
}

/** Gives the column, or one that is unknown if it is refused, which costs nothing until it is used. */
export function orUnknown(column: Pick<Column, 'label'>, context: Context, make: () => Column): Column {
  try {
    return make();
  } catch (error) {
    return { label: column.label, dtype: 'float', expression: { kind: 'unknown', cause: causeOf(error, context) } };
  }
}

export function operate(operator: string, left: Value, right: Value, context: Context): Frame {
  const { shape, rows, sides } = broadcast([left, right], context);
  const result = new Frame(
    shape,
    rows,
    sides[0].map((column, index) => combine(operator, column, sides[1][index], rows)),
  );
  // The cells of a row look like plain numbers here, but have a type of their own.
  const hasRow = [left, right].some((side) => side instanceof Frame && side.isFlat !== result.isFlat);
  return hasRow ? result.map((column) => ({ ...column, storage: inherited(column) })) : result;
}

function constantOf({ expression }: Column): number | undefined {
  const node = withoutNotes(expression);
  return node.kind === 'constant' ? node.value : undefined;
}

function compared(operator: string, a: Cell, b: Cell): boolean {
  const [x, y] = [a, b].map((cell) => (typeof cell === 'boolean' ? Number(cell) : cell));
  const ordering = ORDERINGS.get(operator);
  if (!ordering) return (x !== null && x === y) === (operator === '==');
  if (x === null || y === null) return false;
  return typeof x === typeof y
    ? ordering(x < y ? -1 : Number(x > y))
    : refuse('this compares text with a number', 'TypeError');
}

export function combine(operator: string, a: Column, b: Column, rows: Rows): Column {
  const eachCell = (rule: (x: Cell, y: Cell) => Cell, dtype?: Column['dtype'], definition = byRule([a, b], rule)) => {
    const others = valuesOf(b, rows);
    const cells = valuesOf(a, rows).map((cell, index) => rule(cell, others[index]));
    return defined(fixedColumn(a.label, cells, rows, [a, b], dtype), definition);
  };
  const spreadsNA = [a, b].some(({ storage }) => isNullable(storage?.name));
  const truths = (rule: (x: Cell, y: Cell) => Cell, definition?: Definition) => ({
    ...eachCell(rule, 'bool', definition),
    storage: spreadsNA ? { name: 'boolean' } : undefined,
  });
  if (operator === '==' || operator === '!=' || ORDERINGS.has(operator)) {
    if (ORDERINGS.has(operator) && (a.categories ?? b.categories)) refuse('the order of categories is not understood');
    const dated = (cell: Cell) =>
      typeof cell === 'string' && (a.dtype === 'datetime' || b.dtype === 'datetime') ? parseDate(cell) : cell;
    if ([a, b].some(({ storage }) => storage?.name === 'date')) refuse('comparing `date` objects is not understood');
    // NumPy rounds a plain number to float32 too, so the same number written twice stays the same.
    const isLiteral =
      [a, b].some(
        (side) =>
          side.storage?.name === 'float32' &&
          !side.storage.isInherited &&
          withoutNotes(side.expression).kind === 'leaf',
      ) && [a, b].some((side) => constantOf(side) !== undefined);
    const isNearTie = nearTieTest([a, b]);
    const areNumbers = [a, b].every(({ dtype }) => dtype === 'int' || dtype === 'float');
    const rule = (x: Cell, y: Cell) => {
      if (spreadsNA && (x === null || y === null)) return null;
      if (typeof x === 'number' && typeof y === 'number' && isNearTie(x, y) && !(isLiteral && x === y))
        refuse('the rounding of `float32` decides this comparison');
      return compared(operator, dated(x), dated(y));
    };
    return truths(rule, areNumbers ? threshold(operator, a, b, spreadsNA) : undefined);
  }
  if (a.dtype === 'bool' && b.dtype === 'bool' && ['&', '*', '|', '+', '^'].includes(operator)) {
    // Kleene's logic: one side decides `&` and `|`, even if the other is missing.
    const decisive = { '&': false, '|': true }[operator];
    return truths((x, y) => {
      if (x === null || y === null) return decisive !== undefined && (x ?? y) === decisive ? decisive : null;
      return operator === '^' ? x !== y : '&*'.includes(operator) ? x && y : x || y;
    });
  }
  if (['&', '|', '^'].includes(operator) && (a.dtype !== 'int' || b.dtype !== 'int'))
    refuse(`\`${operator}\` on these columns is not understood`);
  if ([a, b].some((side) => side.dtype === 'object' && valuesOf(side, rows).some((cell) => typeof cell === 'string'))) {
    if (operator !== '+') refuse(`\`${operator}\` on text is not understood`);
    return {
      ...eachCell((x, y) => (x === null || y === null ? null : `${String(x)}${String(y)}`), 'object'),
      storage: inherited(a, b),
    };
  }
  const isWhole = [a, b].every(({ dtype }) => dtype === 'int' || dtype === 'bool') && operator !== '/';
  // The difference of two long whole numbers lies in the digits that a double lacks.
  if (isWhole && (operator === '+' || operator === '-'))
    for (const side of [a, b]) exactCells(side, cellsOf(side, rows));
  const dtype = [a, b].some((side) => side.dtype === 'object') ? 'object' : isWhole ? 'int' : 'float';
  const isSquared = operator === '**' && a.dtype === 'bool' && isWhole;
  const storage = isSquared ? { name: 'int8', isInherited: true } : promoted([a, b], dtype);
  const expression = smooth(operator, numeric(a, rows), numeric(b, rows), constantOf(a), constantOf(b));
  if (!expression) {
    const rule = ARITHMETIC.get(operator);
    if (!rule || (operator === '**' && [a, b].some(isMovable)))
      refuse(`\`${operator}\` on these columns is not understood`);
    if (operator !== '**' && valuesOf(b, rows).includes(0)) refuse('this divides by zero');
    const result = eachCell((x, y) => (x === null || y === null ? null : rule(Number(x), Number(y))), dtype);
    return withoutOverflow({ ...result, storage }, rows);
  }
  const result = { ...withExpression(a, expression, dtype), storage };
  return storage || operator.includes('*') ? withoutOverflow(result, rows) : result;
}

/** a < b depends only on the side of 0 on which a − b lies. */
function threshold(operator: string, a: Column, b: Column, spreadsNA: boolean): Definition {
  const isFlipped = constantOf(a) !== undefined && constantOf(b) === undefined;
  const [own, bound] = isFlipped ? [b, constantOf(a)] : [a, constantOf(b)];
  const edge = bound ?? 0;
  const difference: Expression = { kind: 'difference', left: a.expression, right: b.expression };
  const rule = (x: Cell) =>
    spreadsNA && x === null ? null : isFlipped ? compared(operator, edge, x) : compared(operator, x, edge);
  const edges = [justBelow(edge), edge].filter((at) => rule(at) !== rule(justAbove(at)));
  return byRule([bound === undefined ? { expression: difference, dtype: 'float' } : own], rule, edges);
}

function smooth(
  operator: string,
  left: Expression,
  right: Expression,
  first?: number,
  second?: number,
): Expression | undefined {
  const isPlain = second !== undefined && Number.isFinite(second);
  switch (operator) {
    case '+':
      return isPlain ? { kind: 'affine', of: left, shift: 0 - second, unit: 1 } : { kind: 'sum', left, right };
    case '-':
      return isPlain ? { kind: 'affine', of: left, shift: second, unit: 1 } : { kind: 'difference', left, right };
    case '*':
      return { kind: 'product', left, right };
    case '/':
      return isPlain && second !== 0
        ? { kind: 'affine', of: left, shift: 0, unit: second }
        : { kind: 'quotient', left, right };
    case '**':
      if (isPlain)
        return second === 1
          ? left
          : second === 0
            ? { kind: 'constant', value: 1 }
            : { kind: 'power', of: left, exponent: second };
      // cˣ = exp(x ln c)
      return first !== undefined && first > 0
        ? { kind: 'exp', of: { kind: 'product', left: right, right: { kind: 'constant', value: Math.log(first) } } }
        : undefined;
    default:
      return undefined;
  }
}

export function invert(frame: Frame): Frame {
  return frame.map((column) => {
    if (column.dtype !== 'bool') refuse('`~` on numbers is not understood');
    return { ...tested(column, frame.rows, (cell) => (cell === null ? null : !cell)), storage: column.storage };
  });
}

/** A column of truth values, one for each cell. */
export function tested(column: Column, rows: Rows, test: (cell: Cell) => boolean | null, edges?: number[]): Column {
  return ruledColumn(column, rows, test, { dtype: 'bool', edges });
}

/** `isna`, or else `notna`. */
export function missingTest(column: Column, rows: Rows, isMissing: boolean): Column {
  const test = (cell: Cell) => (cell === null) === isMissing;
  const result = fixedColumn(column.label, cellList(cellsOf(column, rows)).map(test), rows, [column], 'bool');
  return defined(result, byRule([column], test, []));
}

export function absolute(column: Column, rows: Rows): Column {
  if (column.dtype === 'bool') return column;
  const result = { ...withExpression(column, { kind: 'abs', of: numeric(column, rows) }), storage: column.storage };
  return result.storage ? withoutOverflow(result, rows) : result;
}

/** Rounding is a loss of precision, not an encoding, so the column goes on moving with what was rounded. */
export function rounded(column: Column, rows: Rows, round: (value: number) => number, dtype = column.dtype): Column {
  const values = numbersOf(column, rows);
  const left = numeric(column, rows);
  checkSteps(column, values, round);
  const errors = values.map((value) => (Number.isFinite(value) ? round(value) - value : 0));
  if (errors.every((error) => error === 0)) return withExpression(column, left, dtype);
  // A constant that is held as a value plus its error would vary in its last digit.
  const isConstant = values.every((value) => round(value) === round(values[0]));
  if (isConstant || !isMovable({ ...column, expression: left }))
    return {
      ...bandedColumn(column, rows, undefined, round, dtype),
      storage: inherited(column),
    };
  return withExpression(
    column,
    { kind: 'sum', left, right: fixedLeaf(String(column.label), errors, rows, [column]) },
    dtype,
  );
}

/** As NumPy rounds. */
export function toDecimals(decimals: number): (value: number) => number {
  const scale = 10 ** Math.abs(decimals);
  return (value) => (decimals < 0 ? roundHalfEven(value / scale) * scale : roundHalfEven(value * scale) / scale);
}
