// The sums of model/tally.ts.
import { COLUMN, fused, total } from './block';

/**
 * scored = weight·factor, but 0 where `held` is −∞ or `unscored` is not 0. Such rows get 1 in `left`, and their total
 * weight is returned.
 */
export function weighScored(scored: usize, left: usize, held: usize, unscored: usize, weight: usize, factor: f64): f64 {
  let sum = f64x2.splat(0);
  for (let i: usize = 0; i < COLUMN; i += 16) {
    const weights = v128.load((weight << 3) + i);
    const isLeft = v128.or(
      f64x2.eq(v128.load((held << 3) + i), f64x2.splat(-Infinity)),
      f64x2.ne(v128.load((unscored << 3) + i), f64x2.splat(0)),
    );
    v128.store((scored << 3) + i, v128.andnot(f64x2.mul(weights, f64x2.splat(factor)), isLeft));
    v128.store((left << 3) + i, v128.and(f64x2.splat(1), isLeft));
    sum = f64x2.add(sum, v128.and(weights, isLeft));
  }
  return total(sum);
}

/** parts = min(scored·max(a, b), cap·copies), and their sum. A loss that overflowed counts as the cap. */
export function cappedSum(parts: usize, a: usize, b: usize, scored: usize, copies: usize, cap: f64): f64 {
  let sum = f64x2.splat(0);
  for (let i: usize = 0; i < COLUMN; i += 16) {
    const weights = v128.load((scored << 3) + i);
    const most = f64x2.mul(v128.load((copies << 3) + i), f64x2.splat(cap));
    // pmin keeps its first operand where the second is NaN.
    const first = f64x2.pmin(most, f64x2.mul(weights, v128.load((a << 3) + i)));
    const second = f64x2.pmin(most, f64x2.mul(weights, v128.load((b << 3) + i)));
    const part = v128.and(f64x2.pmax(first, second), f64x2.ne(weights, f64x2.splat(0)));
    v128.store((parts << 3) + i, part);
    sum = f64x2.add(sum, part);
  }
  return total(sum);
}

/** With d = baseline − parts, and w the weight but 0 where `unscored`: writes Σd, Σd²/c, Σwd/c, Σw and Σw²/c. */
export function sumSavings(
  sums: usize,
  baseline: usize,
  parts: usize,
  weight: usize,
  unscored: usize,
  perCopy: usize,
): void {
  let saved = f64x2.splat(0);
  let savedSquares = saved;
  let savedByWeight = saved;
  let weights = saved;
  let weightSquares = saved;
  for (let i: usize = 0; i < COLUMN; i += 16) {
    const d = f64x2.sub(v128.load((baseline << 3) + i), v128.load((parts << 3) + i));
    const w = v128.and(v128.load((weight << 3) + i), f64x2.eq(v128.load((unscored << 3) + i), f64x2.splat(0)));
    const share = v128.load((perCopy << 3) + i);
    saved = f64x2.add(saved, d);
    savedSquares = fused(savedSquares, f64x2.mul(d, share), d);
    savedByWeight = fused(savedByWeight, f64x2.mul(d, share), w);
    weights = f64x2.add(weights, w);
    weightSquares = fused(weightSquares, f64x2.mul(w, share), w);
  }
  store<f64>(sums << 3, total(saved));
  store<f64>(sums << 3, total(savedSquares), 8);
  store<f64>(sums << 3, total(savedByWeight), 16);
  store<f64>(sums << 3, total(weights), 24);
  store<f64>(sums << 3, total(weightSquares), 32);
}
