import { type Column, numeric, valuesOf } from '../values/column';
import type { Context } from '../values/context';
import { defined } from '../values/definition';
import type { Call } from '../values/entry';
import type { Dtype } from '../values/expression';
import type { Rows } from '../values/rows';
import { refuse, type Value } from '../values/value';
import { broadcast, operate } from './arithmetic';
import { boxed } from './build';
import { keepingType } from './dtypes';
import { chosen } from './fill';
import { Frame } from './frame';
import { holdsNA, promoted, withoutNA, withoutOverflow } from './storage';

/** With `kept`, the side whose type the result keeps, it follows pandas. Without, it follows NumPy. */
export function where(condition: Value, yes: Value, no: Value, context: Context, kept?: 'yes' | 'no'): Frame {
  const { shape, rows, sides } = broadcast([no, yes, condition], context, kept !== undefined);
  const columns = sides[2].map((mask, index) => {
    const [own, other] = [sides[1][index], sides[0][index]];
    const cells = valuesOf(mask, rows);
    if (cells.includes(null) && (kept || holdsNA(mask, rows))) refuse('the condition is missing on some rows');
    const result = chosen(
      cells.map((cell) => cell === null || Boolean(cell)),
      own,
      other,
      rows,
      [mask],
    );
    const typed = kept
      ? keepingType(kept === 'yes' ? own : other, result, rows)
      : commonType(result, [own, other], rows);
    return defined(typed, { kind: 'choice', of: [mask, own, other] });
  });
  return new Frame(shape, rows, columns);
}

/** NumPy gives a choice between two arrays the type that holds both, whichever cells it takes. */
function commonType(result: Column, sides: Column[], rows: Rows): Column {
  const has = (...dtypes: Dtype[]) => sides.some(({ dtype }) => dtypes.includes(dtype));
  if (has('datetime')) refuse('a choice among dates is not understood');
  if (sides.some((side) => side.dtype === 'bool' && holdsNA(side, rows)))
    refuse('a choice among truth values with gaps gives Python objects, so fill the gaps first');
  if (has('object', 'category')) return boxed(result, rows);
  const dtype = has('float') || sides.some((side) => holdsNA(side, rows)) ? 'float' : has('int') ? 'int' : 'bool';
  const storage = promoted(sides.map(withoutNA), dtype);
  const expression = dtype === 'bool' ? result.expression : numeric(result, rows);
  return withoutOverflow({ label: result.label, expression, dtype, storage }, rows);
}

export function clipped(frame: Frame, low: Value | undefined, high: Value | undefined, call: Call): Frame {
  const bounded = (current: Frame, operator: string, bound?: Value) =>
    bound ? where(beyond(current, operator, bound, call.context), bound, current, call.context, 'no') : current;
  const result = bounded(bounded(frame, '<', low), '>', high);
  // Where the bounds cross, NumPy takes the upper one, and pandas may swap them.
  const crossed = low && high && !frame.isArray ? beyond(result, '<', low, call.context) : undefined;
  return crossed?.columns.some((column) => valuesOf(column, crossed.rows).includes(true))
    ? refuse('the lower bound is above the upper one')
    : result;
}

/** Where a bound applies. A tie changes nothing, so neither a rounding nor `pd.NA` matters here. */
export function beyond(frame: Frame, operator: string, bound: Value, context: Context): Frame {
  const plain = (side: Frame) => side.map((column) => ({ ...column, storage: undefined }));
  return operate(operator, plain(frame), bound instanceof Frame ? plain(bound) : bound, context);
}
