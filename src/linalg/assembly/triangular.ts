// Cholesky on tiles, whose rows are BLOCK floats apart. Counts are multiples of 4. A factored tile holds 1/Lⱼⱼ on its
// diagonal, and 0 for a row that is left out.
import { BLOCK, COLUMN, fused } from './block';

function subtractTotals(at: usize, a: v128, b: v128): void {
  v128.store(at, f64x2.sub(v128.load(at), f64x2.add(f64x2.shuffle(a, b, 0, 2), f64x2.shuffle(a, b, 1, 3))));
}

/** outᵢⱼ −= Σₖ aᵢₖbⱼₖ for four j, with k below `depth`, and from i where a is `upper` triangular. In bytes. */
function subtractStrip(out: usize, a: usize, b: usize, rows: usize, depth: usize, upper: bool): void {
  for (let i: usize = 0; i < rows; i += 2, out += 2 * COLUMN, a += 2 * COLUMN) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let t0 = s0;
    let t1 = s0;
    let t2 = s0;
    let t3 = s0;
    const skipped: usize = upper ? i << 3 : 0;
    for (let x = a + skipped, y = b + skipped, end = a + (depth << 3); x < end; x += 16, y += 16) {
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
    subtractTotals(out, s0, s1);
    subtractTotals(out + 16, s2, s3);
    subtractTotals(out + COLUMN, t0, t1);
    subtractTotals(out + COLUMN + 16, t2, t3);
  }
}

/** A row that is left out may hold anything, so its 0 must not multiply. */
function divided(value: f64, reciprocal: f64): f64 {
  return reciprocal == 0 ? 0 : value * reciprocal;
}

/** xⱼ = (xⱼ − Σₖ Lⱼₖxₖ)/Lⱼⱼ within four columns, for each of some rows. In bytes. */
function substituteStrip(x: usize, l: usize, rows: usize): void {
  for (const end = x + rows * COLUMN; x < end; x += COLUMN) {
    const x0 = divided(load<f64>(x), load<f64>(l));
    const x1 = divided(load<f64>(x, 8) - x0 * load<f64>(l, COLUMN), load<f64>(l, COLUMN + 8));
    const x2 = divided(
      load<f64>(x, 16) - x0 * load<f64>(l, 2 * COLUMN) - x1 * load<f64>(l, 2 * COLUMN + 8),
      load<f64>(l, 2 * COLUMN + 16),
    );
    const earlier = x0 * load<f64>(l, 3 * COLUMN) + x1 * load<f64>(l, 3 * COLUMN + 8);
    store<f64>(x, x0);
    store<f64>(x, x1, 8);
    store<f64>(x, x2, 16);
    store<f64>(
      x,
      divided(load<f64>(x, 24) - earlier - x2 * load<f64>(l, 3 * COLUMN + 16), load<f64>(l, 3 * COLUMN + 24)),
      24,
    );
  }
}

/** out −= ABᵀ, where A may be `upper` triangular. */
export function subtractTile(out: usize, a: usize, b: usize, rows: usize, columns: usize, upper: bool): void {
  for (let j: usize = 0; j < columns; j += 4) {
    subtractStrip((out + j) << 3, a << 3, (b + j * BLOCK) << 3, rows, BLOCK, upper);
  }
}

/** out −= AAᵀ, in the lower triangle. */
export function subtractSquare(out: usize, a: usize, rows: usize): void {
  for (let j: usize = 0; j < rows; j += 4) {
    const strip = (a + j * BLOCK) << 3;
    subtractStrip((out + j * BLOCK + j) << 3, strip, strip, rows - j, BLOCK, false);
  }
}

/** X = XL⁻ᵀ, where X may be `upper` triangular. */
export function substituteTile(x: usize, l: usize, rows: usize, columns: usize, upper: bool): void {
  for (let j: usize = 0; j < columns; j += 4) {
    const count = upper ? j + 4 : rows;
    subtractStrip((x + j) << 3, x << 3, (l + j * BLOCK) << 3, count, j, upper);
    substituteStrip((x + j) << 3, (l + j * BLOCK + j) << 3, count);
  }
}

/** A = LLᵀ in place, without each row whose pivot Lᵢᵢ² is at most its entry of `floors`. */
export function factorTile(a: usize, floors: usize, rows: usize): void {
  for (let j: usize = 0; j < rows; j += 4) {
    const strip = (a + j * BLOCK) << 3;
    const corner = strip + (j << 3);
    subtractStrip(corner, strip, strip, rows - j, j, false);
    for (let i: usize = 0; i < 4; i++) {
      const row = corner + i * COLUMN;
      for (let k: usize = 0; k <= i; k++) {
        const above = corner + k * COLUMN;
        let rest = load<f64>(row + (k << 3));
        for (let m: usize = 0; m < k; m++) rest -= load<f64>(row + (m << 3)) * load<f64>(above + (m << 3));
        if (k < i) rest = divided(rest, load<f64>(above + (k << 3)));
        else rest = rest > max<f64>(0, load<f64>((floors + j + i) << 3)) ? 1 / Math.sqrt(rest) : 0;
        store<f64>(row + (k << 3), rest);
      }
    }
    substituteStrip(corner + 4 * COLUMN, corner, rows - j - 4);
  }
}
