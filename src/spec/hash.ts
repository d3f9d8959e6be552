import { createHash } from 'node:crypto';
import { digest } from './digest';
import type { ModelSpec } from './spec';

const LOCATION_KEYS = new Set(['places', 'location', 'degreeLocation', 'notes']);

/** Equal for specs that differ only in where they are written. */
export function hashSpec(spec: ModelSpec): string {
  const text = JSON.stringify(spec, (key, value: unknown) => {
    if (LOCATION_KEYS.has(key)) return undefined;
    if (key === 'knots') return digest(value as number[]);
    return value instanceof Float64Array || value instanceof Uint32Array ? digest(value) : value;
  });
  return createHash('sha256').update(text).digest('base64');
}
