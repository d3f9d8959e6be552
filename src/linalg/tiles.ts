import { borrowShared } from '../parallel/spare';
import { BLOCK } from './memory';

/**
 * A symmetric A on its way to A = LLᵀ and U = L⁻ᵀ, in square tiles. Band i holds BLOCK of the rows: first its tiles of A
 * up to the diagonal, which become L's, then its tiles of U from the diagonal on. L's diagonal is held as 1/Lᵢᵢ.
 */
export interface Tiles {
  size: number;
  floats: Float64Array | Float32Array;
}

export const bandCount = (size: number): number => Math.ceil(size / BLOCK);

/** The rows of a band, rounded up for the kernels. */
export const bandRows = (size: number, band: number): number => Math.min(BLOCK, 4 * Math.ceil(size / 4) - band * BLOCK);

export const tileLength = (size: number): number => bandRows(size, 0) * BLOCK;

/** Where tile (i, j) of A or L starts, for j ≤ i. Its rows are BLOCK floats apart. */
export const lowerTile = (size: number, i: number, j: number): number =>
  (i * (bandCount(size) + 1) + j) * tileLength(size);

/** The same in U, for j ≥ i. */
export const upperTile = (size: number, i: number, j: number): number => lowerTile(size, i, j + 1);

export const tilesLength = (size: number): number => lowerTile(size, bandCount(size), 0);

/** Where entry (i, j) of A or L is, for j ≤ i. */
export const lowerEntry = (size: number, i: number, j: number): number =>
  lowerTile(size, Math.floor(i / BLOCK), Math.floor(j / BLOCK)) + (i % BLOCK) * BLOCK + (j % BLOCK);

/** Zeros in borrowed memory, which every thread can reach. */
export function sharedTiles(size: number, precision: 'single' | 'double'): Tiles {
  const length = tilesLength(size);
  if (precision === 'single') return { size, floats: new Float32Array(borrowShared(4 * length), 0, length) };
  return { size, floats: new Float64Array(borrowShared(8 * length), 0, length) };
}

/** Whether row i passed the pivot test. */
export function isKept({ size, floats }: Tiles, i: number): boolean {
  return floats[lowerEntry(size, i, i)] !== 0;
}
