// Shared memory is freed only once every thread has collected its garbage, so large pieces are used again.

/** A kernel fit holds two pieces at once. */
const MOST_SPARES = 2;

let spares: WeakRef<ArrayBufferLike>[] = [];

/** At least this many zero bytes, a multiple of 8, that every thread can reach. */
export function borrowShared(bytes: number): ArrayBufferLike {
  const used = spares.map((spare) => spare.deref()).find((buffer) => buffer && buffer.byteLength >= bytes);
  if (!used) return new SharedArrayBuffer(bytes);
  spares = spares.filter((spare) => spare.deref() !== used);
  new Float64Array(used, 0, bytes / 8).fill(0);
  return used;
}

/** Not after work on it was cancelled, since another thread may still be at that. */
export function returnShared({ buffer }: ArrayBufferView): void {
  spares = [new WeakRef(buffer), ...spares].slice(0, MOST_SPARES);
}
