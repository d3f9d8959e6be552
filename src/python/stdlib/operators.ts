import { checkSize, hashOf, listFrom, PyDict, PyList } from '../values/containers';
import type { Context } from '../values/context';
import { asBoolean, asInteger, asString } from '../values/convert';
import { joinText } from '../values/text';
import { Constant, known, PyObject, refuse, type Value } from '../values/value';
import { percentFormat } from './formatting';

export const ARITHMETIC: ReadonlyMap<string, (a: number, b: number) => number> = new Map([
  ['+', (a: number, b: number) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['//', (a, b) => Math.round((a - remainder(a, b)) / b)],
  ['%', remainder],
  ['**', (a, b) => a ** b],
  ['&', (a, b) => Number(BigInt(a) & BigInt(b))],
  ['|', (a, b) => Number(BigInt(a) | BigInt(b))],
  ['^', (a, b) => Number(BigInt(a) ^ BigInt(b))],
  ['<<', (a, b) => a * 2 ** b],
  ['>>', (a, b) => Math.floor(a / 2 ** b)],
]);

/** It has the sign of the divisor. */
function remainder(a: number, b: number): number {
  const rest = a % b;
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest;
}

/** Each takes the sign of a − b, which is NaN where they are not ordered. */
export const ORDERINGS: ReadonlyMap<string, (sign: number) => boolean> = new Map([
  ['<', (sign: number) => sign < 0],
  ['<=', (sign) => sign <= 0],
  ['>', (sign) => sign > 0],
  ['>=', (sign) => sign >= 0],
]);

function isNumber(value: Value): value is Constant & { value: number | boolean } {
  return value instanceof Constant && (typeof value.value === 'number' || typeof value.value === 'boolean');
}

function isText(value: Value): value is Constant & { value: string } {
  return value instanceof Constant && typeof value.value === 'string';
}

export function areEqual(first: Value, second: Value): boolean {
  const [a, b] = [known(first), known(second)];
  if (isNumber(a) && isNumber(b)) return Number(a.value) === Number(b.value);
  if (a instanceof Constant && b instanceof Constant) return a.value === b.value;
  if (a === b) return true;
  if (a instanceof PyList && b instanceof PyList) {
    if (a.typeName !== b.typeName || a.items.length !== b.items.length) return false;
    const hashes = (list: PyList) => (list.typeName === 'set' ? list.items.map(hashOf).sort().join() : hashOf(list));
    return hashes(a) === hashes(b) || ([a, b].every(isFlat) ? false : refuse('this comparison is not understood'));
  }
  const isPlain = (value: Value) =>
    value instanceof Constant ||
    value instanceof PyList ||
    (value instanceof PyObject && value.typeName === 'function');
  return isPlain(a) && isPlain(b) ? false : refuse('this comparison is not understood');
}

function isFlat(list: PyList): boolean {
  return list.items.every((item) => item instanceof Constant) && (list.typeName === 'set' || !list.unordered);
}

/** The sign of a − b. */
export function order(first: Value, second: Value): number {
  const [a, b] = [known(first), known(second)];
  if (isNumber(a) && isNumber(b)) return Number(a.value) === Number(b.value) ? 0 : Number(a.value) - Number(b.value);
  if (isText(a) && isText(b)) return a.value < b.value ? -1 : Number(a.value > b.value);
  if (a instanceof PyObject && b instanceof PyObject && a.sortKey && b.sortKey) return order(a.sortKey(), b.sortKey());
  if (!(a instanceof PyList && b instanceof PyList) || a.unordered) refuse('these values cannot be ordered');
  const index = a.items.findIndex((item, place) => place < b.items.length && !areEqual(item, b.items[place]));
  return index < 0 ? a.items.length - b.items.length : order(a.items[index], b.items[index]);
}

function contains(container: Constant | PyObject, item: Value, context: Context): boolean {
  if (isText(container)) return container.value.includes(asString(item));
  if (container instanceof PyDict) return container.get(item) !== undefined;
  const answer = container instanceof PyObject ? container.operate?.('in', item, true, context) : undefined;
  return answer
    ? asBoolean(answer)
    : context.items(container).some((other) => asBoolean(binary('==', item, other, context)));
}

function isSame(a: Constant | PyObject, b: Constant | PyObject): boolean {
  if (!(a instanceof Constant && b instanceof Constant)) {
    return [a, b].some((side) => side instanceof Constant && Number.isNaN(side.value))
      ? refuse('`is` here is not understood')
      : a === b;
  }
  return Number.isNaN(a.value) && Number.isNaN(b.value) ? refuse('`is` here is not understood') : a.value === b.value;
}

export function binary(operator: string, left: Value, right: Value, context: Context): Value {
  const [a, b] = [known(left), known(right)];
  if (operator === 'is' || operator === 'is not') return new Constant(isSame(a, b) === (operator === 'is'));
  if (operator === 'in' || operator === 'not in') return new Constant(contains(b, a, context) === (operator === 'in'));
  if (isText(a) && operator === '%') return percentFormat(a, b);
  const custom =
    (a instanceof PyObject ? a.operate?.(operator, b, false, context) : undefined) ??
    (b instanceof PyObject ? b.operate?.(operator, a, true, context) : undefined);
  if (custom) return custom;
  if (operator === '==' || operator === '!=') return new Constant(areEqual(a, b) === (operator === '=='));
  const ordering = ORDERINGS.get(operator);
  if (ordering) return new Constant(ordering(order(a, b)));
  const result = isNumber(a) && isNumber(b) ? onNumbers(operator, a, b) : onSequences(operator, a, b);
  return result ?? refuse(`\`${operator}\` on these values is not understood`);
}

function onNumbers(operator: string, a: Constant, b: Constant): Constant | undefined {
  const [x, y] = [Number(a.value), Number(b.value)];
  if (y === 0 && ['/', '//', '%'].includes(operator)) refuse('this divides by zero', 'ZeroDivisionError');
  const result = ARITHMETIC.get(operator)?.(x, y);
  if (result === undefined) return undefined;
  if ('&|^'.includes(operator) && typeof a.value === 'boolean' && typeof b.value === 'boolean')
    return new Constant(result === 1);
  const isFloat = a.isFloat || b.isFloat || operator === '/' || (operator === '**' && y < 0);
  if (!isFloat && !Number.isSafeInteger(result)) refuse('this number is too large to follow');
  return new Constant(result, undefined, isFloat);
}

function onSequences(operator: string, a: Value, b: Value): Value | undefined {
  if (operator === '*' && isNumber(a)) return onSequences(operator, b, a);
  if (operator === '*' && isNumber(b) && (isText(a) || a instanceof PyList)) {
    const [count, length] = [Math.max(0, asInteger(b)), isText(a) ? a.value.length : a.items.length];
    checkSize(count * length);
    if (isText(a)) return new Constant(a.value.repeat(count));
    return listFrom(
      Array.from({ length: count * length }, (_, index) => a.items[index % length]),
      [a],
      a.typeName,
    );
  }
  if (operator === '+' && isText(a) && isText(b)) return joinText([a, b]);
  if (operator === '|' && a instanceof PyDict && b instanceof PyDict) return new PyDict([...a.pairs(), ...b.pairs()]);
  if (!(a instanceof PyList && b instanceof PyList)) return undefined;
  if (a.typeName === 'set' || b.typeName === 'set') return setOperation(operator, a.items, b.items);
  return operator === '+' ? listFrom([...a.items, ...b.items], [a, b], a.typeName) : undefined;
}

export function setOperation(operator: string, a: Value[], b: Value[]): PyList | undefined {
  if (operator === '|') return new PyList([...a, ...b], 'set');
  if (operator !== '-' && operator !== '&') return undefined;
  const others = new Set(b.map(hashOf));
  return new PyList(
    a.filter((item) => others.has(hashOf(item)) === (operator === '&')),
    'set',
  );
}

export function unary(operator: string, value: Value, context: Context): Value {
  if (operator === 'not') return new Constant(!asBoolean(value));
  const operand = known(value);
  // `~` on a truth value depends on whether it is NumPy's or Python's.
  if (isNumber(operand) && operator !== '~') {
    return new Constant(
      operator === '-' ? 0 - Number(operand.value) : Number(operand.value),
      undefined,
      operand.isFloat,
    );
  }
  return (
    (operand instanceof PyObject ? operand.unary?.(operator, context) : undefined) ??
    refuse(`\`${operator}\` on this value is not understood`)
  );
}
