import { BLOCK, COLUMN, fused } from './block';

/** Adds the totals of two accumulators to two neighbouring floats. */
function addTotals(at: usize, a: v128, b: v128): void {
  v128.store(at, f64x2.add(v128.load(at), f64x2.add(f64x2.shuffle(a, b, 0, 2), f64x2.shuffle(a, b, 1, 3))));
}

/** out = Σₖ aₖ · bₖ over `count` columns, row by row */
export function rowDots(out: usize, a: usize, b: usize, count: usize): void {
  for (let row: usize = 0; row < BLOCK; row += 8) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let y = (b + row) << 3;
    for (let x = (a + row) << 3, end = x + count * COLUMN; x < end; x += COLUMN, y += COLUMN) {
      s0 = fused(s0, v128.load(x), v128.load(y));
      s1 = fused(s1, v128.load(x, 16), v128.load(y, 16));
      s2 = fused(s2, v128.load(x, 32), v128.load(y, 32));
      s3 = fused(s3, v128.load(x, 48), v128.load(y, 48));
    }
    const at = (out + row) << 3;
    v128.store(at, s0);
    v128.store(at, s1, 16);
    v128.store(at, s2, 32);
    v128.store(at, s3, 48);
  }
}

/**
 * out[i·stride + j] += aᵢᵀbⱼ, in tiles of 2 × 4: the counts are rounded up to those, and the memory must allow it.
 * With `lower`, tiles wholly above the diagonal are skipped.
 */
export function addDots(
  out: usize,
  stride: usize,
  a: usize,
  aCount: usize,
  b: usize,
  bCount: usize,
  lower: bool,
): void {
  for (let j: usize = 0; j < bCount; j += 4) {
    for (let i: usize = lower ? j : 0; i < aCount; i += 2) {
      let s0 = f64x2.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      let t0 = s0;
      let t1 = s0;
      let t2 = s0;
      let t3 = s0;
      let y = (b << 3) + j * COLUMN;
      for (let x = (a << 3) + i * COLUMN, end = x + COLUMN; x < end; x += 16, y += 16) {
        const first = v128.load(x);
        const second = v128.load(x, COLUMN);
        let other = v128.load(y);
        s0 = fused(s0, first, other);
        t0 = fused(t0, second, other);
        other = v128.load(y, COLUMN);
        s1 = fused(s1, first, other);
        t1 = fused(t1, second, other);
        other = v128.load(y, 2 * COLUMN);
        s2 = fused(s2, first, other);
        t2 = fused(t2, second, other);
        other = v128.load(y, 3 * COLUMN);
        s3 = fused(s3, first, other);
        t3 = fused(t3, second, other);
      }
      const at = (out + i * stride + j) << 3;
      addTotals(at, s0, s1);
      addTotals(at + 16, s2, s3);
      addTotals(at + (stride << 3), t0, t1);
      addTotals(at + (stride << 3) + 16, t2, t3);
    }
  }
}

/**
 * outⱼ = Σₖ matrix[j·stride + k] · aₖ for `outCount` columns, rounded up to even.
 * With `lower`, the matrix is lower triangular and its zeros are skipped.
 */
export function combine(
  out: usize,
  outCount: usize,
  matrix: usize,
  stride: usize,
  a: usize,
  aCount: usize,
  lower: bool,
): void {
  for (let row: usize = 0; row < BLOCK; row += 8) {
    for (let j: usize = 0; j < outCount; j += 2) {
      let s0 = f64x2.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      let t0 = s0;
      let t1 = s0;
      let t2 = s0;
      let t3 = s0;
      let upper = (matrix + j * stride) << 3;
      let next = upper + (stride << 3);
      const count = lower ? min<usize>(j + 2, aCount) : aCount;
      for (let x = (a + row) << 3, end = x + count * COLUMN; x < end; x += COLUMN, upper += 8, next += 8) {
        const first = v128.load64_splat(upper);
        const second = v128.load64_splat(next);
        let other = v128.load(x);
        s0 = fused(s0, first, other);
        t0 = fused(t0, second, other);
        other = v128.load(x, 16);
        s1 = fused(s1, first, other);
        t1 = fused(t1, second, other);
        other = v128.load(x, 32);
        s2 = fused(s2, first, other);
        t2 = fused(t2, second, other);
        other = v128.load(x, 48);
        s3 = fused(s3, first, other);
        t3 = fused(t3, second, other);
      }
      const at = ((out + row) << 3) + j * COLUMN;
      v128.store(at, s0);
      v128.store(at, s1, 16);
      v128.store(at, s2, 32);
      v128.store(at, s3, 48);
      v128.store(at, t0, COLUMN);
      v128.store(at, t1, COLUMN + 16);
      v128.store(at, t2, COLUMN + 32);
      v128.store(at, t3, COLUMN + 48);
    }
  }
}
