// A tile of f64 or f32 against columns of f64. Addresses count entries, as in triangular.ts.
import { BLOCK, fused, total } from './block';

/** Two neighbouring entries of a tile, as doubles. */
function pair(single: bool, at: usize): v128 {
  return single ? f64x2.promote_low_f32x4(v128.load64_zero(at << 2)) : v128.load(at << 3);
}

function entry(single: bool, at: usize): f64 {
  return single ? f64(load<f32>(at << 2)) : load<f64>(at << 3);
}

/** out −= Lx. Where they are one column, L lies on the diagonal, and x = L⁻¹x. */
export function forwardTile(single: bool, out: usize, l: usize, x: usize, rows: usize): void {
  for (let i: usize = 0; i < rows; i++, l += BLOCK) {
    const count = out == x ? i : BLOCK;
    let even = f64x2.splat(0);
    let odd = even;
    let j: usize = 0;
    for (; j + 4 <= count; j += 4) {
      even = fused(even, pair(single, l + j), v128.load((x + j) << 3));
      odd = fused(odd, pair(single, l + j + 2), v128.load((x + j) << 3, 16));
    }
    let rest = load<f64>((out + i) << 3) - total(f64x2.add(even, odd));
    for (; j < count; j++) rest -= entry(single, l + j) * load<f64>((x + j) << 3);
    store<f64>((out + i) << 3, out == x ? rest * entry(single, l + i) : rest);
  }
}

/** out −= Lᵀx. Where they are one column, L lies on the diagonal, and x = L⁻ᵀx. */
export function backwardTile(single: bool, out: usize, l: usize, x: usize, rows: usize): void {
  for (let i = rows; i-- > 0;) {
    const row = l + i * BLOCK;
    const count = out == x ? i : BLOCK;
    const factor = load<f64>((x + i) << 3) * (out == x ? entry(single, row + i) : 1);
    if (out == x) store<f64>((x + i) << 3, factor);
    let j: usize = 0;
    for (let at = out << 3; j + 2 <= count; j += 2, at += 16) {
      v128.store(at, fused(v128.load(at), pair(single, row + j), f64x2.splat(-factor)));
    }
    if (j < count) store<f64>((out + j) << 3, load<f64>((out + j) << 3) - entry(single, row + j) * factor);
  }
}

/** outᵢ += Σⱼ Tᵢⱼ² */
export function addRowSquares(single: bool, out: usize, tile: usize, rows: usize): void {
  for (let i: usize = 0; i < rows; i++) {
    let even = f64x2.splat(0);
    let odd = even;
    for (const end = tile + BLOCK; tile < end; tile += 4) {
      even = fused(even, pair(single, tile), pair(single, tile));
      odd = fused(odd, pair(single, tile + 2), pair(single, tile + 2));
    }
    store<f64>((out + i) << 3, load<f64>((out + i) << 3) + total(f64x2.add(even, odd)));
  }
}
