// A kernel model's k(a, b), and the α and β in ∇ₐk = α·b + β·a. Each of `count` columns belongs to one centre b, and holds
// aᵀb for a block of rows a, which k replaces. `rowSquares` is the column of ‖a‖², and `centreSquares` lists ‖b‖².
import { COLUMN, fused } from './block';

/** 2^(j/256). With it a series to the fourth power gives exp to double precision, which halves the time of a pass. */
const POWERS = memory.data(256 * 8);
for (let j: usize = 0; j < 256; j++) store<f64>(POWERS + (j << 3), Math.exp((f64(j) * Math.LN2) / 256));
const STEP: f64 = Math.LN2 / 256;

/** Adding this rounds to a whole number, which it leaves in the low bits. */
const ROUNDING: f64 = 6755399441055744;

/** exp levels off here, since products of smaller values would be subnormal, which is a hundred times as slow. */
const LEAST_EXPONENT: f64 = -300;

/** exp(−γ‖a − b‖²), for which α = −β = 2γk. */
export function radialKernel(k: usize, count: usize, rowSquares: usize, centreSquares: usize, gamma: f64): void {
  const perDistance = f64x2.splat(-gamma / STEP);
  for (let j: usize = 0; j < count; j++) {
    const square = v128.load64_splat((centreSquares + j) << 3);
    for (let i: usize = 0, at = (k << 3) + j * COLUMN; i < COLUMN; i += 16, at += 16) {
      const product = v128.load(at);
      const distance = f64x2.sub(f64x2.add(v128.load((rowSquares << 3) + i), square), f64x2.add(product, product));
      const steps = f64x2.mul(f64x2.pmax(distance, f64x2.splat(0)), perDistance);
      v128.store(at, f64x2.pmax(steps, f64x2.splat(LEAST_EXPONENT / STEP)));
    }
  }
  for (let at = k << 3, end = at + count * COLUMN; at < end; at += 16) {
    const steps = v128.load(at);
    const whole = f64x2.add(steps, f64x2.splat(ROUNDING));
    const r = f64x2.mul(f64x2.sub(steps, f64x2.sub(whole, f64x2.splat(ROUNDING))), f64x2.splat(STEP));
    const first = v128.load64_splat(POWERS + ((i32x4.extract_lane(whole, 0) & 255) << 3));
    const both = v128.load64_lane(POWERS + ((i32x4.extract_lane(whole, 2) & 255) << 3), first, 1);
    const power = i64x2.add(both, i64x2.shl(i64x2.shr_u(whole, 8), 52));
    const higher = fused(f64x2.splat(1.0 / 2), r, fused(f64x2.splat(1.0 / 6), r, f64x2.splat(1.0 / 24)));
    v128.store(at, fused(power, power, fused(r, f64x2.mul(r, r), higher)));
  }
}

/** (γ aᵀb + coef0)^degree, for which β = 0. */
export function polynomialKernel(k: usize, alpha: usize, count: usize, gamma: f64, coef0: f64, degree: f64): void {
  for (let i: usize = 0; i < count * COLUMN; i += 16) {
    const base = fused(f64x2.splat(coef0), v128.load((k << 3) + i), f64x2.splat(gamma));
    let lower = f64x2.splat(1);
    for (let left = u64(degree - 1), power = base; left > 0; left >>= 1, power = f64x2.mul(power, power)) {
      if (left & 1) lower = f64x2.mul(lower, power);
    }
    v128.store((k << 3) + i, f64x2.mul(lower, base));
    v128.store((alpha << 3) + i, f64x2.mul(lower, f64x2.splat(degree * gamma)));
  }
}

/** aᵀb (π − angle)/(2π) */
export function tangentKernel(
  k: usize,
  alpha: usize,
  beta: usize,
  count: usize,
  rowSquares: usize,
  centreSquares: usize,
): void {
  for (let j: usize = 0, at: usize = 0; j < count; j++) {
    for (let i: usize = 0; i < COLUMN; i += 8, at += 8) {
      const product = load<f64>((k << 3) + at);
      const square = load<f64>((rowSquares << 3) + i);
      const cosine = product == 0 ? 0 : product / Math.sqrt(square * load<f64>((centreSquares + j) << 3));
      const isParallel = Math.abs(cosine) > 1 - 1e-12;
      const openness = isParallel ? f64(cosine > 0) / 2 : 0.5 - Math.acos(cosine) / (2 * Math.PI);
      const turn = isParallel ? 0 : cosine / (2 * Math.PI * Math.sqrt(1 - cosine * cosine));
      store<f64>((k << 3) + at, product * openness);
      store<f64>((alpha << 3) + at, openness + turn);
      store<f64>((beta << 3) + at, turn == 0 ? 0 : (-turn * product) / square);
    }
  }
}
