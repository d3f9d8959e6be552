import { PyList } from './containers';
import { Constant, known, refuse, type Scalar, type Value } from './value';

/** Each of these refuses another kind of value. `what` names the value in the reason. */
export function asScalar(value: Value, what = 'this value'): Scalar {
  const constant = known(value);
  return constant instanceof Constant ? constant.value : refuse(`${what} is not a plain number or text`);
}

export function asNumber(value: Value, what = 'this value'): number {
  const scalar = asScalar(value, what);
  return typeof scalar === 'number' || typeof scalar === 'boolean' ? Number(scalar) : refuse(`${what} is not a number`);
}

export function asInteger(value: Value, what = 'this value'): number {
  const number = asNumber(value, what);
  return Number.isInteger(number) ? number : refuse(`${what} is not a whole number`);
}

export function asString(value: Value, what = 'this value'): string {
  const scalar = asScalar(value, what);
  return typeof scalar === 'string' ? scalar : refuse(`${what} is not text`);
}

/** Python's truth. */
export function asBoolean(value: Value): boolean {
  const now = known(value);
  if (now instanceof Constant) return Boolean(now.value) || Number.isNaN(now.value);
  return now.truth?.() ?? now.size?.() !== 0;
}

/** A path, from text or a `pathlib` object. */
export function asPath(value: Value): string {
  const path = known(value);
  return !(path instanceof Constant) && path.typeName === 'Path' && path.text
    ? path.text()
    : asString(path, 'the path');
}

/** The items of a list or tuple, or else the value alone. */
export function oneOrMany(value: Value): Value[] {
  const many = known(value);
  return many instanceof PyList ? many.items : [many];
}
