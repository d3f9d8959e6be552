// A = LLᵀ and U = L⁻ᵀ, one column of tiles at a time. The tiles of a column do not depend on each other, and each is
// computed by the same calls wherever it runs, so the threads never change a bit.
import type { ChunkJob, Compute } from '../parallel/compute';
import { type Address, BLOCK, KernelMemory } from './memory';
import { byCopying, type TileAccess } from './tile-access';
import { bandCount, bandRows, lowerTile, type Tiles, upperTile } from './tiles';

function factorDiagonal(tiles: TileAccess, j: number, floors: Float64Array): void {
  const { space, size, floats } = tiles;
  space.floats.set(floors.subarray(j * BLOCK, (j + 1) * BLOCK), tiles.floors);
  const at = tiles.read(lowerTile(size, j, j), 0);
  space.kernels.factorTile(floats instanceof Float32Array, at, tiles.floors, bandRows(size, j));
  tiles.write(lowerTile(size, j, j), at);
}

/** Xᵢⱼ = (Bᵢⱼ − Σₖ XᵢₖLⱼₖᵀ)Lⱼⱼ⁻ᵀ over k < j: X is L and B is A below the diagonal, and elsewhere they are U and I. */
function solveTile(tiles: TileAccess, i: number, j: number): void {
  const { size, floats } = tiles;
  const { kernels } = tiles.space;
  const [rows, columns, isLower, isSingle] = [
    bandRows(size, i),
    bandRows(size, j),
    i > j,
    floats instanceof Float32Array,
  ];
  const tileAt = isLower ? lowerTile : upperTile;
  const out = tiles.read(tileAt(size, i, j), 0);
  for (let k = 0; i === j && k < rows; k++) floats[out + k * (BLOCK + 1)] = 1;
  for (let k = isLower ? 0 : i; k < j; k++) {
    const [left, right] = [tiles.read(tileAt(size, i, k), 1), tiles.inBand(j, k)];
    kernels.subtractTile(isSingle, out, left, right, rows, columns, k === i);
  }
  kernels.substituteTile(isSingle, out, tiles.inBand(j, j), rows, columns, i === j);
  tiles.write(tileAt(size, i, j), out);
  if (!isLower) return;
  const diagonal = tiles.read(lowerTile(size, i, i), 1);
  kernels.subtractSquare(isSingle, diagonal, out, rows);
  tiles.write(lowerTile(size, i, i), diagonal);
}

/** Finds L and U of tiles that lie at `at` in the kernels' memory. A row is left out where its pivot is at most its floor. */
export function factorInPlace(space: KernelMemory, at: Address, floors: Float64Array): void {
  const size = floors.length;
  const access: TileAccess = {
    size,
    space,
    floors: space.column(),
    floats: space.floats,
    read: (tile) => at + tile,
    inBand: (i, j) => at + lowerTile(size, i, j),
    write: () => undefined,
  };
  for (let j = 0; j < bandCount(size); j++) {
    factorDiagonal(access, j, floors);
    for (let i = 0; i < bandCount(size); i++) solveTile(access, i, j);
  }
}

export const TILE_JOB: ChunkJob<Tiles & { column: number }, void> = {
  name: 'tile',
  run(tiles, chunk) {
    const access = KernelMemory.scratchFor(tiles, (space) => byCopying(space, tiles, tiles.column + 1));
    // L's come first, and then U's from the longest, so the threads end together.
    solveTile(access, (tiles.column + 1 + chunk) % bandCount(tiles.size), tiles.column);
  },
};

/** The same on all threads, for shared tiles. L alone is half the work. */
export async function factorShared(
  tiles: Tiles,
  floors: Float64Array,
  wanted: 'L' | 'L and U',
  compute: Compute,
): Promise<void> {
  const bands = bandCount(tiles.size);
  for (let column = 0; column < bands; column++) {
    factorDiagonal(byCopying(KernelMemory.scratch(), tiles), column, floors);
    await compute.each(TILE_JOB, { ...tiles, column }, wanted === 'L' ? bands - column - 1 : bands, () => undefined);
  }
}
