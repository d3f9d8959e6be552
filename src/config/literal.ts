import type { Format } from './names';

export type Literal = string | number | boolean | Literal[] | { [key: string]: Literal };

/** Text that every YAML version reads as a string, between brackets too. */
function isPlainYaml(text: string): boolean {
  return (
    /^([\p{L}_]|\.\.?\/)([\p{L}\p{N}_./ ()-]*[\p{L}\p{N}_)])?$/u.test(text) &&
    !/^(true|false|yes|no|on|off|null)$/i.test(text)
  );
}

/** Whether a choice that the schema offers is written without quotes in every format. */
export function isLiteral(choice: string): boolean {
  return /^(true|false|1)$/.test(choice);
}

export function writeKey(key: string, format: Format): string {
  return format === 'toml' && /^[\w-]+$/.test(key) ? key : writeValue(key, format);
}

export function writePair(key: string, value: Literal, format: Format): string {
  return `${writeKey(key, format)}${format === 'toml' ? ' = ' : ': '}${writeValue(value, format)}`;
}

/** On one line. */
export function writeValue(value: Literal, format: Format): string {
  if (typeof value === 'string')
    return format === 'yaml' && (isPlainYaml(value) || /^[\d.]+%$/.test(value)) ? value : JSON.stringify(value);
  // PyYAML, which may read the same file, takes 1e-7 for a string and 1.0e-7 for a number.
  if (typeof value !== 'object') return String(value).replace(/^(-?\d)e/, '$1.0e');
  if (Array.isArray(value)) return `[${value.map((item) => writeValue(item, format)).join(', ')}]`;
  const pairs = Object.entries(value).map(([key, item]) => writePair(key, item, format));
  return `{ ${pairs.join(', ')} }`;
}
