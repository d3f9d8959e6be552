import { createHash } from 'node:crypto';

type Numbers = Float64Array | Uint32Array | number[];

const digests = new WeakMap<Numbers, string>();

/** A short stand-in for a column or a knot vector. Remembered, since many steps and specs share each one. */
export function digest(values: Numbers): string {
  const known =
    digests.get(values) ??
    createHash('sha256')
      .update(Array.isArray(values) ? Float64Array.from(values) : values)
      .digest('base64');
  digests.set(values, known);
  return known;
}
