import { createHash } from 'node:crypto';
import type { ModelSpec } from './spec';

const LOCATION_KEYS = new Set(['places', 'location', 'degreeLocation', 'notes']);
const digests = new WeakMap<NodeJS.TypedArray, string>();

function digest(values: NodeJS.TypedArray): string {
  const known = digests.get(values) ?? createHash('sha256').update(values).digest('base64');
  digests.set(values, known);
  return known;
}

/** Equal for specs that differ only in where they are written. */
export function hashSpec(spec: ModelSpec): string {
  const text = JSON.stringify(spec, (key, value: unknown) => {
    if (LOCATION_KEYS.has(key)) return undefined;
    return value instanceof Float64Array || value instanceof Uint32Array ? digest(value) : value;
  });
  return createHash('sha256').update(text).digest('base64');
}
