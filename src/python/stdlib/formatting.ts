import { checkSize, PyDict, PyList } from '../values/containers';
import { asNumber } from '../values/convert';
import { asText, joinText, padExponent, reprOf, sliceText } from '../values/text';
import { Constant, known, refuse, type Value } from '../values/value';

/** One field of an f-string or of `format`. */
export function formatted(given: Value, format: string, conversion?: string): Constant {
  const value = conversion ? (conversion === 's' ? asText(given) : new Constant(reprOf(given))) : known(given);
  if (format === '') return asText(value);
  const match =
    /^(?:(.)?([<>]))?(0)?(\d*)(?:\.(\d{1,2}))?([dfse]?)$/.exec(format) ?? refuse('this format is not understood');
  const [fill, align, zero, width, digits, type] = [1, 2, 3, 4, 5, 6].map((group) => match.at(group));
  let text = String(asText(value).value);
  if (type === 'f') text = fixed(asNumber(value), Number(digits ?? 6));
  else if (type === 'e') text = padExponent(asNumber(value).toExponential(Number(digits ?? 6)));
  else if (type === 'd') text = String(Math.trunc(asNumber(value)));
  else if (digits) refuse('this format is not understood');
  checkSize(Number(width));
  const isLeft = align ? align === '<' : value instanceof Constant && typeof value.value === 'string';
  if (zero && text.startsWith('-')) return new Constant(`-${text.slice(1).padStart(Number(width) - 1, '0')}`);
  const filler = fill ?? zero ?? ' ';
  return new Constant(isLeft ? text.padEnd(Number(width), filler) : text.padStart(Number(width), filler));
}

/** Python rounds an exact half to the even digit, and JavaScript rounds it up. */
function fixed(value: number, digits: number): string {
  const isHalf = Math.abs(value * 2 ** (digits + 1)) % 2 === 1;
  return (isHalf ? roundHalfEven(value * 10 ** digits) / 10 ** digits : value).toFixed(digits);
}

export function roundHalfEven(value: number): number {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

export function pythonRound(value: number, digits: number): number {
  if (digits < 0) return roundHalfEven(value / 10 ** -digits) * 10 ** -digits;
  return digits > 20 ? value : Number(fixed(value, digits));
}

function substituted(template: Constant, field: RegExp, replace: (match: RegExpExecArray) => Constant): Constant {
  const parts: Constant[] = [];
  let copied = 0;
  for (const match of String(template.value).matchAll(field)) {
    parts.push(sliceText(template, copied, match.index), replace(match));
    copied = match.index + match[0].length;
  }
  return joinText([...parts, sliceText(template, copied, Infinity)]);
}

/** `str.format`. */
export function braceFormat(template: Constant, positional: Value[], keywords: ReadonlyMap<string, Value>): Constant {
  let next = 0;
  return substituted(template, /\{\{|\}\}|\{([^{}!:]*)(?:!([rs]))?(?::([^{}]*))?\}|[{}]/g, (match) => {
    if (match[0] === '{{' || match[0] === '}}') return new Constant(match[0][0]);
    const name = match.at(1) ?? refuse('this format is not understood');
    const value = /^\d*$/.test(name) ? positional.at(name === '' ? next++ : Number(name)) : keywords.get(name);
    return formatted(value ?? refuse('this format is not understood'), match.at(3) ?? '', match.at(2));
  });
}

/** `template % values`. */
export function percentFormat(template: Constant, values: Value): Constant {
  const pending = values instanceof PyList && values.typeName === 'tuple' ? [...values.items] : [values];
  return substituted(template, /%(?:\((\w+)\))?(\d*(?:\.\d+)?)(.)/g, (match) => {
    const [name, size, type] = [match.at(1), match[2], match[3]];
    if (type === '%') return new Constant('%');
    const value =
      (name && values instanceof PyDict ? values.get(name) : pending.shift()) ?? refuse('this format lacks a value');
    if (type === 's' || type === 'r') return formatted(value, size && `>${size}`, type);
    return formatted(value, size + type.replace('i', 'd'));
  });
}
