import { BLOCK, COLUMN, fused, total } from './block';

/** out = (a − shift) · factor */
export function affine(out: usize, a: usize, shift: f64, factor: f64): void {
  const shifts = f64x2.splat(shift);
  const factors = f64x2.splat(factor);
  a <<= 3;
  for (let at = out << 3, end = at + COLUMN; at < end; at += 32, a += 32) {
    v128.store(at, f64x2.mul(f64x2.sub(v128.load(a), shifts), factors));
    v128.store(at, f64x2.mul(f64x2.sub(v128.load(a, 16), shifts), factors), 16);
  }
}

export function copy(out: usize, a: usize): void {
  affine(out, a, 0, 1);
}

export function fill(out: usize, value: f64): void {
  const values = f64x2.splat(value);
  for (let at = out << 3, end = at + COLUMN; at < end; at += 32) {
    v128.store(at, values);
    v128.store(at, values, 16);
  }
}

/** out = a · b, row by row */
export function multiply(out: usize, a: usize, b: usize): void {
  a <<= 3;
  b <<= 3;
  for (let at = out << 3, end = at + COLUMN; at < end; at += 32, a += 32, b += 32) {
    v128.store(at, f64x2.mul(v128.load(a), v128.load(b)));
    v128.store(at, f64x2.mul(v128.load(a, 16), v128.load(b, 16)), 16);
  }
}

/** outₖ = aₖ · scale, row by row, for a run of `count` columns */
export function scaleRows(out: usize, a: usize, count: usize, scale: usize): void {
  for (let k: usize = 0; k < count * BLOCK; k += BLOCK) multiply(out + k, a + k, scale);
}

/** out += a · b, row by row */
export function addProduct(out: usize, a: usize, b: usize): void {
  a <<= 3;
  b <<= 3;
  for (let at = out << 3, end = at + COLUMN; at < end; at += 32, a += 32, b += 32) {
    v128.store(at, fused(v128.load(at), v128.load(a), v128.load(b)));
    v128.store(at, fused(v128.load(at, 16), v128.load(a, 16), v128.load(b, 16)), 16);
  }
}

/** out += a · factor */
export function addScaled(out: usize, a: usize, factor: f64): void {
  const factors = f64x2.splat(factor);
  a <<= 3;
  for (let at = out << 3, end = at + COLUMN; at < end; at += 32, a += 32) {
    v128.store(at, fused(v128.load(at), v128.load(a), factors));
    v128.store(at, fused(v128.load(at, 16), v128.load(a, 16), factors), 16);
  }
}

/** out = a + b · factor */
export function plusScaled(out: usize, a: usize, b: usize, factor: f64): void {
  const factors = f64x2.splat(factor);
  a <<= 3;
  b <<= 3;
  for (let at = out << 3, end = at + COLUMN; at < end; at += 32, a += 32, b += 32) {
    v128.store(at, fused(v128.load(a), v128.load(b), factors));
    v128.store(at, fused(v128.load(a, 16), v128.load(b, 16), factors), 16);
  }
}

export function squareRoot(out: usize, a: usize): void {
  a <<= 3;
  for (let at = out << 3, end = at + COLUMN; at < end; at += 16, a += 16) v128.store(at, f64x2.sqrt(v128.load(a)));
}

/** out = a in the rows where `where` is not 0 */
export function copyWhere(out: usize, a: usize, where: usize): void {
  const zeros = f64x2.splat(0);
  a <<= 3;
  where <<= 3;
  for (let at = out << 3, end = at + COLUMN; at < end; at += 16, a += 16, where += 16) {
    v128.store(at, v128.bitselect(v128.load(a), v128.load(at), f64x2.ne(v128.load(where), zeros)));
  }
}

/** aᵀb of two columns */
export function dot(a: usize, b: usize): f64 {
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  b <<= 3;
  for (let at = a << 3, end = at + COLUMN; at < end; at += 64, b += 64) {
    s0 = fused(s0, v128.load(at), v128.load(b));
    s1 = fused(s1, v128.load(at, 16), v128.load(b, 16));
    s2 = fused(s2, v128.load(at, 32), v128.load(b, 32));
    s3 = fused(s3, v128.load(at, 48), v128.load(b, 48));
  }
  return total(f64x2.add(f64x2.add(s0, s1), f64x2.add(s2, s3)));
}

/** out = sign(a), and 0 where |a| is at most `floor` */
export function signs(out: usize, a: usize, floor: f64): void {
  const floors = f64x2.splat(floor);
  a <<= 3;
  for (let at = out << 3, end = at + COLUMN; at < end; at += 16, a += 16) {
    const values = v128.load(a);
    const unit = v128.or(v128.and(values, f64x2.splat(-0.0)), f64x2.splat(1));
    v128.store(at, v128.and(unit, f64x2.gt(f64x2.abs(values), floors)));
  }
}

/** out = 1/a, and 0 where a is at most `floor` */
export function reciprocals(out: usize, a: usize, floor: f64): void {
  const floors = f64x2.splat(floor);
  a <<= 3;
  for (let at = out << 3, end = at + COLUMN; at < end; at += 16, a += 16) {
    const values = v128.load(a);
    v128.store(at, v128.andnot(f64x2.div(f64x2.splat(1), values), f64x2.le(values, floors)));
  }
}

/** out = 1 where a equals `value`, else 0 */
export function equals(out: usize, a: usize, value: f64): void {
  a <<= 3;
  for (let at = out << 3, end = at + COLUMN; at < end; at += 16, a += 16) {
    v128.store(at, v128.and(f64x2.splat(1), f64x2.eq(v128.load(a), f64x2.splat(value))));
  }
}

/**
 * A piecewise polynomial and its slope, by Horner's rule. Each of the table's `count` rows holds a piece's start, its
 * origin, and its `length` coefficients from the highest power.
 */
export function piecewise(out: usize, slopes: usize, a: usize, table: usize, count: usize, length: usize): void {
  const stride = (length + 2) << 3;
  for (let i: usize = 0; i < COLUMN; i += 8) {
    const x = load<f64>((a << 3) + i);
    let piece = table << 3;
    for (let k: usize = 1; k < count; k++) piece += stride * usize(x >= load<f64>((table << 3) + k * stride));
    const offset = x - load<f64>(piece, 8);
    let value: f64 = 0;
    let slope: f64 = 0;
    for (let at = piece + 16; at < piece + stride; at += 8) {
      slope = slope * offset + value;
      value = value * offset + load<f64>(at);
    }
    store<f64>((out << 3) + i, value);
    store<f64>((slopes << 3) + i, slope);
  }
}

/** Runs `count` instructions of four floats each, as program.ts writes them. */
export function run(program: usize, count: usize): void {
  for (let at = program << 3, end = at + 32 * count; at < end; at += 32) {
    const operation = load<i32>(at);
    const out = load<usize>(at, 4);
    const a = load<usize>(at, 8);
    const b = load<usize>(at, 12);
    if (operation == 0) addScaled(out, a, load<f64>(at, 16));
    else if (operation == 1) store<f64>(out << 3, load<f64>(out << 3) + dot(a, b));
    else if (operation == 2) multiply(out, a, b);
    else if (operation == 3) addProduct(out, a, b);
    else if (operation == 4) affine(out, a, load<f64>(at, 24), load<f64>(at, 16));
    else fill(out, load<f64>(at, 16));
  }
}
