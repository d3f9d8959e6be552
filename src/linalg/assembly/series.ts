// Two values at a time, to double precision. The losses are mostly these, and the library's take one at a time.
import { fused } from './block';

/** ln 2 in two parts, the first short enough that its multiples are exact. */
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;

/** Adding 2⁵² leaves a small whole number in the low bits, and 1023 is the exponent's bias. */
const TWO_TO_52: f64 = 4503599627370496;
const TO_EXPONENT: f64 = TWO_TO_52 + 1023;

/** The series' coefficients, lowest first. V8 loads a number faster than it builds a constant vector. */
const EXPONENTIAL = memory.data<f64>([
  1,
  1,
  1.0 / 2,
  1.0 / 6,
  1.0 / 24,
  1.0 / 120,
  1.0 / 720,
  1.0 / 5040,
  1.0 / 40320,
  1.0 / 362880,
  1.0 / 3628800,
  1.0 / 39916800,
  1.0 / 479001600,
  1.0 / 6227020800,
  1.0 / 87178291200,
  1.0 / 1307674368000,
]);
const LOGARITHM = memory.data<f64>([
  2,
  2.0 / 3,
  2.0 / 5,
  2.0 / 7,
  2.0 / 9,
  2.0 / 11,
  2.0 / 13,
  2.0 / 15,
  2.0 / 17,
  2.0 / 19,
  2.0 / 21,
  2.0 / 23,
  2.0 / 25,
  2.0 / 27,
  2.0 / 29,
  2.0 / 31,
]);

/** a + bx + cx² + dx³ for the four coefficients at `at` */
function cubic(at: usize, x: v128, square: v128): v128 {
  const low = fused(v128.load64_splat(at), x, v128.load64_splat(at, 8));
  return fused(low, square, fused(v128.load64_splat(at, 16), x, v128.load64_splat(at, 24)));
}

/** A polynomial of 16 coefficients, by Estrin's scheme. */
function series(table: usize, x: v128): v128 {
  const square = f64x2.mul(x, x);
  const fourth = f64x2.mul(square, square);
  const low = fused(inline.always(cubic(table, x, square)), fourth, inline.always(cubic(table + 32, x, square)));
  const high = fused(inline.always(cubic(table + 64, x, square)), fourth, inline.always(cubic(table + 96, x, square)));
  return fused(low, f64x2.mul(fourth, fourth), high);
}

/** eˣ, as 2ᵏeʳ with |r| ≤ ½ ln 2, and Taylor's series to r¹⁵. It levels off at e^±700. */
export function exponential(x: v128): v128 {
  const exponent = f64x2.pmax(f64x2.pmin(x, f64x2.splat(700)), f64x2.splat(-700));
  const k = f64x2.nearest(f64x2.mul(exponent, f64x2.splat(Math.LOG2E)));
  const r = fused(fused(exponent, k, f64x2.splat(-LN2_HIGH)), k, f64x2.splat(-LN2_LOW));
  return f64x2.mul(inline.always(series(EXPONENTIAL, r)), i64x2.shl(f64x2.add(k, f64x2.splat(TO_EXPONENT)), 52));
}

/** log(1 + x) for 0 ≤ x ≤ 1, as 2(s + s³/3 + … + s³¹/31) with s = x/(2 + x) ≤ ⅓. */
export function logOnePlus(x: v128): v128 {
  const s = f64x2.div(x, f64x2.add(x, f64x2.splat(2)));
  return f64x2.mul(s, inline.always(series(LOGARITHM, f64x2.mul(s, s))));
}

/** log x for a normal x > 0, as k ln 2 + log m with x = 2ᵏm and 1 ≤ m < 2. It is finite at 0, so that 0·log 0 is 0. */
export function logarithm(x: v128): v128 {
  const ones = f64x2.splat(1);
  const k = f64x2.sub(v128.or(i64x2.shr_u(x, 52), f64x2.splat(TWO_TO_52)), f64x2.splat(TO_EXPONENT));
  const m = v128.or(v128.and(x, i64x2.splat(0xfffffffffffff)), ones);
  return fused(fused(logOnePlus(f64x2.sub(m, ones)), k, f64x2.splat(LN2_LOW)), k, f64x2.splat(LN2_HIGH));
}

/** The Chebyshev coefficients of (t + 5)·R(t) in u = (t − 5)/(t + 5), highest first. */
const MILLS = memory.data<f64>([
  -9.388069136947026e-16, 1.2094286091906465e-15, 2.369054606339966e-14, -2.267253181994824e-14, -6.192628267806253e-13,
  7.116261233426692e-13, 1.6931861387628094e-11, -3.396099140347166e-11, -4.702612503635878e-10, 1.8216467239028026e-9,
  1.1672253441654395e-8, -9.471226425550921e-8, -1.075491741115436e-7, 4.165069376460427e-6, -1.7441640986188533e-5,
  -7.528550840431418e-5, 0.0014946108965619613, -0.011475514073056178, 0.06101538640490704, -0.25267101020189897,
  0.8511076451912901, -2.369067605650879, 2.7196852387678243,
]);
const MILLS_TERMS: usize = 23;

/** Mills' ratio R(t) = Ψ(−t)/ψ(t) of the normal distribution, for t ≥ 0, by Clenshaw's recurrence. */
export function millsRatio(t: v128): v128 {
  const shifted = f64x2.add(t, f64x2.splat(5));
  const u = f64x2.div(f64x2.sub(t, f64x2.splat(5)), shifted);
  const twice = f64x2.add(u, u);
  let last = f64x2.splat(0);
  let before = last;
  for (let k: usize = 0; k < MILLS_TERMS; k++) {
    const next = fused(f64x2.sub(v128.load64_splat(MILLS + (k << 3)), before), twice, last);
    before = last;
    last = next;
  }
  return f64x2.div(f64x2.sub(last, f64x2.mul(u, before)), shifted);
}
