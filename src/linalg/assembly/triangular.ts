// Cholesky on tiles of f64 or f32, whose rows are BLOCK entries apart. The exports count addresses in entries, the rest
// in bytes. Counts are multiples of 4. A factored tile holds 1/Lⱼⱼ on its diagonal, and 0 for a row that is left out.
import { BLOCK } from './block';

/** In single precision, products of smaller entries would be subnormal, which is a hundred times as slow. */
const LEAST_SINGLE: f32 = 1e-15;

function plusProduct<T>(sum: v128, a: v128, b: v128): v128 {
  return v128.add<T>(sum, v128.mul<T>(a, b));
}

/** The sums of neighbouring lanes: first a's, then b's. */
function pairSums<T>(a: v128, b: v128): v128 {
  if (sizeof<T>() == 8) return f64x2.add(f64x2.shuffle(a, b, 0, 2), f64x2.shuffle(a, b, 1, 3));
  return f32x4.add(f32x4.shuffle(a, b, 0, 2, 4, 6), f32x4.shuffle(a, b, 1, 3, 5, 7));
}

/** Takes the totals of four accumulators from four neighbouring entries. */
function subtractTotals<T>(at: usize, a: v128, b: v128, c: v128, d: v128): void {
  if (sizeof<T>() == 8) {
    v128.store(at, f64x2.sub(v128.load(at), pairSums<T>(a, b)));
    v128.store(at, f64x2.sub(v128.load(at, 16), pairSums<T>(c, d)), 16);
  } else v128.store(at, f32x4.sub(v128.load(at), pairSums<T>(pairSums<T>(a, b), pairSums<T>(c, d))));
}

/** outᵢⱼ −= Σₖ aᵢₖbⱼₖ for four j, with k below `depth`, and from about i where a is `upper` triangular. */
function subtractStrip<T>(out: usize, a: usize, b: usize, rows: usize, depth: usize, upper: bool): void {
  const ROW = BLOCK * sizeof<T>();
  for (let i: usize = 0; i < rows; i += 2, out += 2 * ROW, a += 2 * ROW) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let t0 = s0;
    let t1 = s0;
    let t2 = s0;
    let t3 = s0;
    const skipped: usize = upper ? (i & ~3) * sizeof<T>() : 0;
    for (let x = a + skipped, y = b + skipped, end = a + depth * sizeof<T>(); x < end; x += 16, y += 16) {
      const first = v128.load(x);
      const second = v128.load(x, ROW);
      let other = v128.load(y);
      s0 = plusProduct<T>(s0, first, other);
      t0 = plusProduct<T>(t0, second, other);
      other = v128.load(y, ROW);
      s1 = plusProduct<T>(s1, first, other);
      t1 = plusProduct<T>(t1, second, other);
      other = v128.load(y, 2 * ROW);
      s2 = plusProduct<T>(s2, first, other);
      t2 = plusProduct<T>(t2, second, other);
      other = v128.load(y, 3 * ROW);
      s3 = plusProduct<T>(s3, first, other);
      t3 = plusProduct<T>(t3, second, other);
    }
    subtractTotals<T>(out, s0, s1, s2, s3);
    subtractTotals<T>(out + ROW, t0, t1, t2, t3);
  }
}

function entry<T>(tile: usize, i: usize, j: usize): f64 {
  return f64(load<T>(tile + (i * BLOCK + j) * sizeof<T>()));
}

function put<T>(row: usize, j: usize, value: f64): void {
  if (sizeof<T>() == 8) store<f64>(row + (j << 3), value);
  else store<f32>(row + (j << 2), abs(f32(value)) < LEAST_SINGLE ? 0 : f32(value));
}

/** A row that is left out may hold anything, so its 0 must not multiply. */
function divided(value: f64, reciprocal: f64): f64 {
  return reciprocal == 0 ? 0 : value * reciprocal;
}

/** xⱼ = (xⱼ − Σₖ Lⱼₖxₖ)/Lⱼⱼ within four columns, for each of some rows. */
function substituteStrip<T>(x: usize, l: usize, rows: usize): void {
  for (let i: usize = 0; i < rows; i++, x += BLOCK * sizeof<T>()) {
    const x0 = divided(entry<T>(x, 0, 0), entry<T>(l, 0, 0));
    const x1 = divided(entry<T>(x, 0, 1) - x0 * entry<T>(l, 1, 0), entry<T>(l, 1, 1));
    const x2 = divided(entry<T>(x, 0, 2) - x0 * entry<T>(l, 2, 0) - x1 * entry<T>(l, 2, 1), entry<T>(l, 2, 2));
    const earlier = x0 * entry<T>(l, 3, 0) + x1 * entry<T>(l, 3, 1) + x2 * entry<T>(l, 3, 2);
    put<T>(x, 3, divided(entry<T>(x, 0, 3) - earlier, entry<T>(l, 3, 3)));
    put<T>(x, 2, x2);
    put<T>(x, 1, x1);
    put<T>(x, 0, x0);
  }
}

/** Where entry (i, j) of a tile is, in bytes. */
function at<T>(tile: usize, i: usize, j: usize): usize {
  return (tile + i * BLOCK + j) * sizeof<T>();
}

function subtractTileOf<T>(out: usize, a: usize, b: usize, rows: usize, columns: usize, upper: bool): void {
  for (let j: usize = 0; j < columns; j += 4) {
    subtractStrip<T>(at<T>(out, 0, j), at<T>(a, 0, 0), at<T>(b, j, 0), rows, BLOCK, upper);
  }
}

function subtractSquareOf<T>(out: usize, a: usize, rows: usize): void {
  for (let j: usize = 0; j < rows; j += 4) {
    subtractStrip<T>(at<T>(out, j, j), at<T>(a, j, 0), at<T>(a, j, 0), rows - j, BLOCK, false);
  }
}

function substituteTileOf<T>(x: usize, l: usize, rows: usize, columns: usize, upper: bool): void {
  for (let j: usize = 0; j < columns; j += 4) {
    const count = upper ? j + 4 : rows;
    subtractStrip<T>(at<T>(x, 0, j), at<T>(x, 0, 0), at<T>(l, j, 0), count, j, upper);
    substituteStrip<T>(at<T>(x, 0, j), at<T>(l, j, j), count);
  }
}

function factorTileOf<T>(a: usize, floors: usize, rows: usize): void {
  for (let j: usize = 0; j < rows; j += 4) {
    const corner = at<T>(a, j, j);
    subtractStrip<T>(corner, at<T>(a, j, 0), at<T>(a, j, 0), rows - j, j, false);
    for (let i: usize = 0; i < 4; i++) {
      for (let k: usize = 0; k <= i; k++) {
        let rest = entry<T>(corner, i, k);
        for (let m: usize = 0; m < k; m++) rest -= entry<T>(corner, i, m) * entry<T>(corner, k, m);
        if (k < i) rest = divided(rest, entry<T>(corner, k, k));
        else rest = rest > max<f64>(0, load<f64>((floors + j + i) << 3)) ? 1 / Math.sqrt(rest) : 0;
        put<T>(at<T>(a, j + i, j), k, rest);
      }
    }
    substituteStrip<T>(at<T>(a, j + 4, j), corner, rows - j - 4);
  }
}

/** out −= ABᵀ, where A may be `upper` triangular. */
export function subtractTile(
  single: bool,
  out: usize,
  a: usize,
  b: usize,
  rows: usize,
  columns: usize,
  upper: bool,
): void {
  if (single) subtractTileOf<f32>(out, a, b, rows, columns, upper);
  else subtractTileOf<f64>(out, a, b, rows, columns, upper);
}

/** out −= AAᵀ, in the lower triangle. */
export function subtractSquare(single: bool, out: usize, a: usize, rows: usize): void {
  if (single) subtractSquareOf<f32>(out, a, rows);
  else subtractSquareOf<f64>(out, a, rows);
}

/** X = XL⁻ᵀ, where X may be `upper` triangular. */
export function substituteTile(single: bool, x: usize, l: usize, rows: usize, columns: usize, upper: bool): void {
  if (single) substituteTileOf<f32>(x, l, rows, columns, upper);
  else substituteTileOf<f64>(x, l, rows, columns, upper);
}

/** A = LLᵀ in place, without each row whose pivot Lᵢᵢ² is at most its entry of `floors`, which are f64. */
export function factorTile(single: bool, a: usize, floors: usize, rows: usize): void {
  if (single) factorTileOf<f32>(a, floors, rows);
  else factorTileOf<f64>(a, floors, rows);
}
