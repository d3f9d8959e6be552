/** Fixes every sample of rows, and the noise of smoothing. */
export const SEED = 2020;

/** Uniform on (0, 1): a Weyl sequence through MurmurHash3's finaliser. Each `stream` gives its own. */
export function uniforms(stream = 0): () => number {
  let state = scramble(SEED + scramble(stream));
  return () => (scramble((state = (state + 0x9e3779b9) | 0)) + 0.5) / 2 ** 32;
}

function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return (word ^ (word >>> 16)) >>> 0;
}
