// A = LLᵀ and U = L⁻ᵀ, one column of square tiles at a time. The tiles of a column do not depend on each other, and
// each is computed by the same calls wherever it runs, so the threads never change a bit.
import type { ChunkJob, Compute } from '../parallel/compute';
import { type Address, BLOCK, KernelMemory } from './memory';

/**
 * A symmetric matrix on its way to its factors. Band i holds BLOCK of the rows: first its tiles of A up to the diagonal,
 * which become L's, then its tiles of U from the diagonal on. Rows of A past `size` must be 0 up to a multiple of 4.
 */
export interface Tiles {
  size: number;
  floats: Float64Array;
}

export const bandCount = (size: number): number => Math.ceil(size / BLOCK);

/** The rows of a band, rounded up for the kernels. */
export const bandRows = (size: number, band: number): number => Math.min(BLOCK, 4 * Math.ceil(size / 4) - band * BLOCK);

const tileFloats = (size: number): number => bandRows(size, 0) * BLOCK;

/** Where tile (i, j) of A or L starts, for j ≤ i. Its rows are BLOCK floats apart. */
export const lowerTile = (size: number, i: number, j: number): number =>
  (i * (bandCount(size) + 1) + j) * tileFloats(size);

/** The same in U, for j ≥ i. */
export const upperTile = (size: number, i: number, j: number): number => lowerTile(size, i, j + 1);

export const tilesLength = (size: number): number => lowerTile(size, bandCount(size), 0);

/** Lets the kernels reach tiles. A `slot` holds one tile at a time. */
interface Access {
  space: KernelMemory;
  read(tile: number, slot: number): Address;
  write(tile: number, from: Address): void;
}

/** For tiles outside the kernels' memory. It takes the scratch. */
function byCopying({ size, floats }: Tiles): Access {
  const [space, length] = [KernelMemory.scratch(), tileFloats(size)];
  const slots = space.allocate(3 * length);
  return {
    space,
    read(tile, slot) {
      space.floats.set(floats.subarray(tile, tile + length), slots + slot * length);
      return slots + slot * length;
    },
    write: (tile, from) => floats.set(space.floats.subarray(from, from + length), tile),
  };
}

function factorDiagonal(tiles: Access, size: number, j: number, floors: Float64Array): void {
  const { space } = tiles;
  const own = space.column();
  space.floats.set(floors.subarray(j * BLOCK, (j + 1) * BLOCK), own);
  const at = tiles.read(lowerTile(size, j, j), 0);
  space.kernels.factorTile(at, own, bandRows(size, j));
  tiles.write(lowerTile(size, j, j), at);
}

/** Xᵢⱼ = (Bᵢⱼ − Σₖ XᵢₖLⱼₖᵀ)Lⱼⱼ⁻ᵀ over k < j: X is L and B is A below the diagonal, and elsewhere they are U and I. */
function solveTile(tiles: Access, size: number, i: number, j: number): void {
  const { kernels, floats } = tiles.space;
  const [rows, columns, isLower] = [bandRows(size, i), bandRows(size, j), i > j];
  const tileAt = isLower ? lowerTile : upperTile;
  const out = tiles.read(tileAt(size, i, j), 0);
  if (!isLower) floats.fill(0, out, out + tileFloats(size));
  for (let k = 0; i === j && k < rows; k++) floats[out + k * (BLOCK + 1)] = 1;
  for (let k = isLower ? 0 : i; k < j; k++) {
    const [left, right] = [tiles.read(tileAt(size, i, k), 1), tiles.read(lowerTile(size, j, k), 2)];
    kernels.subtractTile(out, left, right, rows, columns, k === i);
  }
  kernels.substituteTile(out, tiles.read(lowerTile(size, j, j), 1), rows, columns, i === j);
  tiles.write(tileAt(size, i, j), out);
  if (!isLower) return;
  const diagonal = tiles.read(lowerTile(size, i, i), 1);
  kernels.subtractSquare(diagonal, out, rows);
  tiles.write(lowerTile(size, i, i), diagonal);
}

/** Factors tiles that lie at `at` in the kernels' memory. A row is left out where its pivot is at most its floor. */
export function factorInPlace(space: KernelMemory, at: Address, floors: Float64Array): void {
  const [size, access] = [floors.length, { space, read: (tile: number) => at + tile, write: () => undefined }];
  for (let j = 0; j < bandCount(size); j++) {
    factorDiagonal(access, size, j, floors);
    for (let i = 0; i < bandCount(size); i++) solveTile(access, size, i, j);
  }
}

export const TILE_JOB: ChunkJob<Tiles & { column: number }, void> = {
  name: 'tile',
  run(tiles, chunk) {
    // In this order the longest come first, so the threads end together.
    solveTile(byCopying(tiles), tiles.size, (tiles.column + 1 + chunk) % bandCount(tiles.size), tiles.column);
  },
};

/** The same on all threads, for tiles in shared memory. */
export async function factorShared(tiles: Tiles, floors: Float64Array, compute: Compute): Promise<void> {
  for (let column = 0; column < bandCount(tiles.size); column++) {
    factorDiagonal(byCopying(tiles), tiles.size, column, floors);
    await compute.each(TILE_JOB, { ...tiles, column }, bandCount(tiles.size), () => undefined);
  }
}

/** Whether row i passed the pivot test. */
export function isKept({ size, floats }: Tiles, i: number): boolean {
  const band = Math.floor(i / BLOCK);
  return floats[lowerTile(size, band, band) + (i % BLOCK) * (BLOCK + 1)] !== 0;
}
