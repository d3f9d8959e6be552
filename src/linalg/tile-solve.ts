// What factored tiles give. Both take the scratch, and sum in double precision whatever the tiles hold.
import { indices } from './matrix';
import { BLOCK, KernelMemory } from './memory';
import { byCopying } from './tile-access';
import { bandCount, bandRows, lowerTile, type Tiles, upperTile } from './tiles';

/** A⁻¹b = L⁻ᵀL⁻¹b, by substitution. */
export function solveTiles(tiles: Tiles, b: Float64Array): Float64Array {
  const [space, { size }, isSingle] = [KernelMemory.scratch(), tiles, tiles.floats instanceof Float32Array];
  const bands = indices(bandCount(size));
  const [x, access] = [space.columns(bands.length), byCopying(space, tiles)];
  const read = (i: number, j: number) => access.read(lowerTile(size, i, j), 0);
  space.floats.set(b, x);
  for (const i of bands) {
    for (let j = 0; j <= i; j++) {
      space.kernels.forwardTile(isSingle, x + i * BLOCK, read(i, j), x + j * BLOCK, bandRows(size, i));
    }
  }
  for (const i of bands.toReversed()) {
    for (let j = i; j >= 0; j--) {
      space.kernels.backwardTile(isSingle, x + j * BLOCK, read(i, j), x + i * BLOCK, bandRows(size, i));
    }
  }
  return space.floats.slice(x, x + size);
}

/** (A⁻¹)ᵢᵢ = Σⱼ Uᵢⱼ² */
export function inverseDiagonal(tiles: Tiles): Float64Array {
  const [space, { size }, isSingle] = [KernelMemory.scratch(), tiles, tiles.floats instanceof Float32Array];
  const [sums, access] = [space.columns(bandCount(size)), byCopying(space, tiles)];
  for (let i = 0; i < bandCount(size); i++) {
    for (let j = i; j < bandCount(size); j++) {
      space.kernels.addRowSquares(isSingle, sums + i * BLOCK, access.read(upperTile(size, i, j), 0), bandRows(size, i));
    }
  }
  return space.floats.slice(sums, sums + size);
}
