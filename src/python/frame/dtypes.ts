import {
  type Cell,
  checkClear,
  type Column,
  INTERVAL_COMMA,
  numbersOf,
  numeric,
  packCells,
  sortedLevels,
  spread,
  underNotes,
  valuesOf,
} from '../values/column';
import { oneOrMany } from '../values/convert';
import { edgesAround } from '../values/definition';
import { Builtin } from '../values/entry';
import { type Dtype, type Expression, nodesOf, withoutNotes } from '../values/expression';
import type { Rows } from '../values/rows';
import { floatText } from '../values/text';
import { Constant, Immutable, known, refuse, type Value } from '../values/value';
import { variantOf } from './align';
import { rounded, tested } from './arithmetic';
import { boxed, ruledColumn } from './build';
import { recoded, withExpression } from './fill';
import type { Frame } from './frame';
import { checkSingle, fitsIn, inherited, isNullable, isSingle, isStorage, lacksNaN, withoutOverflow } from './storage';

const NAMES: [RegExp, (Dtype | 'str')[]][] = [
  [/^(u?int(8|16|32|64)|int(eger|_)?|U?Int(8|16|32|64))$/, ['int']],
  [/^(float(ing|32|64)?|Float(32|64)|double)$/, ['float']],
  [/^(bool_?|boolean)$/, ['bool']],
  [/^(object_?|O)$/, ['object']],
  [/^(str_?|string)$/, ['str']],
  [/^category$/, ['category']],
  [/^datetime(64)?(\[\w+\])?$/, ['datetime']],
  [/^number$/, ['int', 'float']],
];

const SHOWN: Record<Dtype, string> = {
  int: 'int64',
  float: 'float64',
  bool: 'bool',
  object: 'object',
  category: 'category',
  datetime: 'datetime64[ns]',
};

export function typeName(given: Value): string {
  const value = known(given);
  if (value instanceof DtypeValue) return value.text();
  const name =
    value instanceof Builtin ? value.name.replace(/^.*\./, '') : value instanceof Constant ? value.value : undefined;
  return typeof name === 'string' ? name : refuse('this type is not understood');
}

function kindsOf(name: string): (Dtype | 'str')[] {
  return NAMES.find(([pattern]) => pattern.test(name))?.[1] ?? refuse(`the type \`${name}\` is not understood`);
}

export function knownDtype(column: Column): Dtype {
  const node = withoutNotes(column.expression);
  checkClear(column);
  return node.kind === 'unknown' ? refuse(node.cause) : column.dtype;
}

/** What `str(column.dtype)` gives. Text is taken to be `object`, as authors expect and as it was before pandas 3. */
function dtypeName(column: Column): string {
  const { storage, label } = column;
  if (storage?.isInherited)
    refuse(`the exact type of \`${label}\` is not known, since it is made from \`${storage.name}\``);
  return storage && isStorage(storage.name) ? storage.name : SHOWN[knownDtype(column)];
}

function isOfKind(column: Column, name: string): boolean {
  const dtype = knownDtype(column);
  const kinds = kindsOf(name);
  if (dtype !== 'object') return kinds.includes(dtype);
  if (kinds.includes('object')) return column.storage?.name !== 'string';
  return kinds.includes('str') && isText(column);
}

/** Whether pandas would hold it as `str`, and not as `object`. */
export function isText({ expression, storage }: Column): boolean {
  const node = withoutNotes(expression);
  if (node.kind !== 'leaf' || !('levels' in node.cells) || storage?.name === 'date') return false;
  return node.cells.levels.every((level) => typeof level === 'string');
}

/** `column.dtype == name`. */
export function hasType(column: Column, name: string): boolean {
  if (!isOfKind(column, name)) return false;
  if (/^(number|integer|floating|string|datetime.*)$/.test(name))
    refuse(`comparing a type with \`${name}\` is not understood`);
  if (column.dtype === 'object') return true;
  return dtypeName(column) === (isStorage(name) ? name : SHOWN[column.dtype]);
}

/** `select_dtypes` goes by kind where it is given no width, and takes a nullable type for the plain one beneath. */
function isSelected(column: Column, name: string): boolean {
  if (!isOfKind(column, name)) return false;
  if (
    /^(number|integer|floating|float)$/.test(name) ||
    (column.dtype !== 'int' && column.dtype !== 'float' && column.dtype !== 'bool')
  )
    return true;
  if (isNullable(name)) refuse(`selecting the type \`${name}\` is not understood`);
  const own = dtypeName(column).toLowerCase().replace('boolean', 'bool');
  return name === 'int' ? /^int(32|64)$/.test(own) : own === (isStorage(name) ? name : SHOWN[column.dtype]);
}

/** What `column.dtype` gives. */
export class DtypeValue extends Immutable {
  readonly typeName = 'dtype';

  constructor(readonly column: Column) {
    super();
  }

  override text(): string {
    return dtypeName(this.column);
  }

  override attribute(name: string): Value | undefined {
    if (name === 'name') return new Constant(this.text());
    return name === 'kind'
      ? new Constant(
          this.isUnsigned()
            ? 'u'
            : { int: 'i', float: 'f', bool: 'b', object: 'O', category: 'O', datetime: 'M' }[knownDtype(this.column)],
        )
      : undefined;
  }

  override operate(operator: string, other: Value): Value | undefined {
    return operator === '==' || operator === '!='
      ? new Constant(hasType(this.column, typeName(other)) === (operator === '=='))
      : undefined;
  }

  private isUnsigned(): boolean {
    return this.column.dtype === 'int' && /^u/i.test(this.text());
  }
}

export function columnsOfTypes(frame: Frame, include?: Value, exclude?: Value): Column[] {
  const matches = (column: Column, types: Value) => oneOrMany(types).some((type) => isSelected(column, typeName(type)));
  return frame.columns.filter(
    (column) => (!include || matches(column, include)) && !(exclude && matches(column, exclude)),
  );
}

export function numericColumns({ columns }: Frame): Column[] {
  return columns.filter((column) => ['int', 'float', 'bool'].includes(knownDtype(column)));
}

/** A cell as `str` shows it. */
export function cellText(cell: Cell, dtype: Dtype): string {
  if (cell === null) return 'nan';
  if (typeof cell === 'boolean') return cell ? 'True' : 'False';
  return typeof cell === 'number' && dtype === 'float' ? floatText(cell) : String(cell).replace(INTERVAL_COMMA, ', ');
}

/** `astype`. */
export function converted(column: Column, rows: Rows, name: string): Column {
  const kinds = kindsOf(name);
  if (withoutNotes(column.expression).kind === 'unknown') return column;
  if (/^float32$/i.test(name)) checkSingle(column, rows);
  const result = ofKind(column, rows, name, kinds);
  // The rounding of float32 outlasts the type.
  const lasting = isSingle(column) && result.dtype !== 'int' && result.dtype !== 'bool' ? inherited(column) : undefined;
  return { ...result, storage: isStorage(name) ? { name } : lasting };
}

function ofKind(column: Column, rows: Rows, name: string, kinds: (Dtype | 'str')[]): Column {
  if (kinds.length > 1 || kinds[0] === 'datetime' || column.dtype === 'datetime')
    refuse(`converting to \`${name}\` is not understood`);
  switch (kinds[0]) {
    case 'float':
      return withExpression(column, numeric(column, rows), 'float');
    case 'int': {
      const values = numbersOf(column, rows);
      if (!isNullable(name) && values.some(Number.isNaN))
        refuse(`some values of \`${column.label}\` are missing`, 'ValueError');
      if (!values.every(fitsIn(name))) refuse(`some values of \`${column.label}\` do not fit \`${name}\``);
      return rounded(column, rows, Math.trunc, 'int');
    }
    case 'bool':
      if (name !== 'boolean' && lacksNaN(column) && valuesOf(column, rows).includes(null))
        refuse('the truth of a missing value is not known');
      return column.dtype === 'bool'
        ? column
        : tested(
            column,
            rows,
            (cell) => (cell === null ? (name === 'boolean' ? null : true) : Boolean(cell)),
            edgesAround([0]),
          );
    case 'category':
      return column.categories
        ? column
        : { ...boxed(column, rows), dtype: 'category', categories: sortedLevels(valuesOf(column, rows)) };
    case 'str': {
      checkSignOfZero(column, rows);
      const cells = valuesOf(column, rows);
      // Before pandas 3 a missing cell became the text "nan"; now it stays missing.
      const textOf = (cell: Cell) => (cell === null ? null : cellText(cell, column.dtype));
      const texts = cells.map(textOf);
      if (
        column.dtype !== 'int' &&
        column.dtype !== 'float' &&
        cells.some((cell) => typeof cell === 'number' && Number.isInteger(cell)) &&
        cells.some((cell) => typeof cell === 'number' && !Number.isInteger(cell))
      )
        refuse(`the text of the numbers in \`${column.label}\` is not known`);
      const node = withoutNotes(column.expression);
      if (node.kind === 'leaf' && node.raw && (column.dtype === 'int' || column.dtype === 'float')) {
        // It is still the file's column, and often goes back to numbers once its text has been tidied.
        return withExpression(
          column,
          underNotes(column.expression, variantOf(node, spread(packCells(texts), rows))),
          'object',
        );
      }
      return column.dtype === 'object'
        ? { ...recoded(column, rows, textOf), dtype: 'object' }
        : ruledColumn(column, rows, textOf, { dtype: 'object' });
    }
    default:
      return boxed(column, rows);
  }
}

/** `fresh`, which is `old` with some cells changed, in the type that pandas keeps it in. It never narrows a type. */
export function keepingType(old: Column, fresh: Column, rows: Rows): Column {
  if (fresh === old || withoutNotes(fresh.expression).kind === 'unknown') return fresh;
  if (fresh.storage?.name === 'numerals' && old.dtype === 'object') return fresh;
  if (old.dtype === 'datetime' || fresh.dtype === 'datetime') {
    return old.dtype === fresh.dtype ? fresh : refuse('mixing dates with other values is not understood');
  }
  const cells = valuesOf(fresh, rows);
  const holds = (type: string) => cells.some((cell) => typeof cell === type);
  const { categories } = old;
  if (categories) {
    const isWithin = cells.every((cell) => cell === null || categories.includes(cell));
    return isWithin ? { ...fresh, dtype: 'category', categories } : refuse('this value is not one of the categories');
  }
  const plain = { label: fresh.label, expression: fresh.expression, storage: inherited(old) };
  const hasGaps = cells.includes(null) && !isNullable(old.storage?.name);
  if (old.dtype === 'bool' && !holds('number') && !holds('string') && !hasGaps)
    return {
      ...ruledColumn({ ...fresh, label: old.label }, rows, (cell) => cell, { dtype: 'bool' }),
      storage: old.storage,
    };
  if (old.dtype === 'object' || old.dtype === 'bool' || holds('string') || holds('boolean'))
    return {
      ...boxed(fresh, rows),
      storage: old.dtype === 'object' && !(old.storage?.name === 'string' && holds('number')) ? old.storage : undefined,
    };
  const isWhole = old.dtype === 'int' && !hasGaps && cells.every((cell) => cell === null || Number.isInteger(cell));
  return withoutOverflow({ ...plain, dtype: isWhole ? 'int' : 'float' }, rows);
}

/** The columns of one array, which has one type. Truth values stay what they are beside numbers, as in `values`. */
export function ofOneType(columns: readonly Column[]): Column[] {
  const numbers = columns.filter(({ dtype }) => dtype === 'int' || dtype === 'float');
  const dtype = numbers.some((column) => column.dtype === 'float') ? 'float' : 'int';
  const isAlike = numbers.every(
    (column) => column.dtype === dtype && column.storage?.name === numbers[0].storage?.name,
  );
  const storage =
    numbers.every((column) => column.storage) || numbers.some(isSingle) ? inherited(...numbers) : undefined;
  return columns.map((column) => (isAlike || !numbers.includes(column) ? column : { ...column, dtype, storage }));
}

/** As text, −0.0 is not 0.0. Which of them a rounding or a product gives is not followed. */
export function checkSignOfZero(column: Column, rows: Rows): void {
  if (column.dtype !== 'float') return;
  const isSigned = (expression: Expression) =>
    nodesOf(expression).some((node) =>
      node.kind === 'constant'
        ? node.value < 0
        : node.kind === 'leaf' &&
          node.cells instanceof Float64Array &&
          node.cells.some((value) => value < 0 || Object.is(value, -0)),
    );
  const node = withoutNotes(column.expression);
  const zeros = numbersOf(column, rows).filter((value) => value === 0);
  const isDoubtful =
    node.kind === 'leaf' ? zeros.some((zero) => Object.is(zero, -0)) : zeros.length > 1 && isSigned(node);
  if (isDoubtful) refuse(`the text of a zero in \`${column.label}\` may be "-0.0"`);
}
