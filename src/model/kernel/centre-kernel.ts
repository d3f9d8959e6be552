// K between the centres, written straight into the tiles in which it is factored.
import { BLOCK } from '../../linalg/memory';
import { bandCount, lowerEntry, sharedTiles, type Tiles } from '../../linalg/tiles';
import type { ChunkJob, Compute } from '../../parallel/compute';
import { KernelBlock } from './block';
import { type Basis, rowsOf } from './values';

/** K's directions below this share of its largest eigenvalue are rounding. */
export const NEGLIGIBLE = 1e-11;

type Filling = Omit<Basis, 'design'> & { tiles: Tiles; scales: Float64Array; shift: number };

/** One column of tiles. */
export const KERNEL_TILES_JOB: ChunkJob<Filling, void> = {
  name: 'kernel-tiles',
  run({ kernel, centres, tiles: { size, floats }, scales, shift }, chunk) {
    const first = chunk * BLOCK;
    const block = new KernelBlock({ kernel, centres: rowsOf(centres, first, size) });
    const { space, k } = block;
    const blockScales = space.column();
    block.load(centres, first);
    block.write(blockScales, scales.subarray(first, first + BLOCK));
    // The block's column for centre i is row i of a tile.
    for (let i = first, column = k; i < size; i++, column += BLOCK) {
      space.kernels.multiply(column, column, blockScales);
      space.kernels.affine(column, column, 0, scales[i]);
      if (i < first + BLOCK) space.floats[column + i - first] += shift;
    }
    for (let i = first; i < size; i += BLOCK) {
      const rows = space.floats.subarray(k + (i - first) * BLOCK, k + (Math.min(size, i + BLOCK) - first) * BLOCK);
      floats.set(rows, lowerEntry(size, i, first));
    }
  },
};

/** SKS + shift·I, for the diagonal S of `scales`. */
export async function kernelTiles(
  { kernel, centres }: Basis,
  form: { scales: Float64Array; shift: number; precision: 'single' | 'double' },
  compute: Compute,
): Promise<Tiles> {
  const tiles = sharedTiles(centres.rows, form.precision);
  await compute.each(KERNEL_TILES_JOB, { kernel, centres, tiles, ...form }, bandCount(tiles.size), () => undefined);
  return tiles;
}

/**
 * K + τI, whose inverse passes over K's negligible directions as a pseudo-inverse would, without its eigenvectors. Landmarks
 * seek out far rows, whose values would drown the others', so each has a τ in proportion to its own.
 */
export async function shiftedKernel(basis: Basis, between: 'rows' | 'landmarks', compute: Compute): Promise<Tiles> {
  const scales = new Float64Array(basis.centres.rows).fill(1);
  const tiles = await kernelTiles(basis, { scales, shift: 0, precision: 'double' }, compute);
  const largest = between === 'rows' ? largestRowSum(tiles) : undefined;
  for (let i = 0; i < tiles.size; i++) {
    const at = lowerEntry(tiles.size, i, i);
    tiles.floats[at] += NEGLIGIBLE * (largest ?? tiles.floats[at]);
  }
  return tiles;
}

/** maxᵢ Σⱼ |Kᵢⱼ|, which bounds the largest eigenvalue. */
function largestRowSum({ size, floats }: Tiles): number {
  const sums = new Float64Array(size);
  for (let i = 0; i < size; i++) {
    for (let from = 0; from <= i; from += BLOCK) {
      for (let j = from, at = lowerEntry(size, i, from); j < Math.min(i + 1, from + BLOCK); j++, at++) {
        sums[i] += Math.abs(floats[at]);
        if (j < i) sums[j] += Math.abs(floats[at]);
      }
    }
  }
  return Math.max(...sums);
}
