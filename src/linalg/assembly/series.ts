// Two values at a time, to double precision. The logistic loss is mostly these, and the library's take one at a time.
import { fused } from './block';

/** ln 2 in two parts, the first short enough that its multiples are exact. */
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;

/** Adding 2⁵² leaves a small whole number in the low bits, and 1023 is the exponent's bias. */
const TO_EXPONENT: f64 = 4503599627370496 + 1023;

/** a + bx + cx² + dx³ */
function cubic(x: v128, a: f64, b: f64, c: f64, d: f64): v128 {
  return fused(fused(f64x2.splat(a), x, f64x2.splat(b)), f64x2.mul(x, x), fused(f64x2.splat(c), x, f64x2.splat(d)));
}

/** e^−x for x ≥ 0, as 2ᵏeʳ with |r| ≤ ½ ln 2, and Taylor's series to r¹⁵. It stops falling at e^−700. */
export function decay(x: v128): v128 {
  const exponent = f64x2.neg(f64x2.pmin(x, f64x2.splat(700)));
  const k = f64x2.nearest(f64x2.mul(exponent, f64x2.splat(Math.LOG2E)));
  const r = fused(fused(exponent, k, f64x2.splat(-LN2_HIGH)), k, f64x2.splat(-LN2_LOW));
  const fourth = f64x2.mul(f64x2.mul(r, r), f64x2.mul(r, r));
  let sum = cubic(r, 1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200, 1.0 / 1307674368000);
  sum = fused(cubic(r, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800), fourth, sum);
  sum = fused(cubic(r, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040), fourth, sum);
  sum = fused(cubic(r, 1, 1, 1.0 / 2, 1.0 / 6), fourth, sum);
  return f64x2.mul(sum, i64x2.shl(f64x2.add(k, f64x2.splat(TO_EXPONENT)), 52));
}

/** log(1 + x) for 0 ≤ x ≤ 1, as 2(s + s³/3 + … + s³¹/31) with s = x/(2 + x) ≤ ⅓. */
export function logOnePlus(x: v128): v128 {
  const s = f64x2.div(x, f64x2.add(x, f64x2.splat(2)));
  const t = f64x2.mul(s, s);
  const fourth = f64x2.mul(f64x2.mul(t, t), f64x2.mul(t, t));
  let sum = cubic(t, 2.0 / 25, 2.0 / 27, 2.0 / 29, 2.0 / 31);
  sum = fused(cubic(t, 2.0 / 17, 2.0 / 19, 2.0 / 21, 2.0 / 23), fourth, sum);
  sum = fused(cubic(t, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15), fourth, sum);
  sum = fused(cubic(t, 2, 2.0 / 3, 2.0 / 5, 2.0 / 7), fourth, sum);
  return f64x2.mul(s, sum);
}
