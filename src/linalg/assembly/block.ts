/** Fifteen cache lines: an odd number keeps a walk across columns from landing in the same cache sets. */
export const BLOCK: usize = 120;
export const COLUMN: usize = BLOCK * 8;

export function total(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

export function fused(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}
