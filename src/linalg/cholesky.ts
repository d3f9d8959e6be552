import { type Compute, type Pace, serialCompute } from '../parallel/compute';
import { returnShared } from '../parallel/spare';
import { lowerTimes, lowerTransposeTimes } from './lower';
import { diagonal, indices, type Matrix, select, zeros } from './matrix';
import { BLOCK, KernelMemory } from './memory';
import { factorInPlace, factorShared } from './tile-factor';
import { bandCount, isKept, lowerEntry, sharedTiles, type Tiles, tilesLength, upperTile } from './tiles';

/** The inverse Cholesky factor W = L⁻¹ of the kept rows and columns of a symmetric A, so that A⁻¹ = WᵀW. */
export interface Whitening {
  kept: number[];
  /** Lower triangular. */
  matrix: Matrix;
  /** maxᵢ ‖Wᵢ‖² after equilibration: about the condition number, and so the factor by which rounding has grown. */
  growth: number;
}

/** Up to this size a factorisation takes about as long as two chunks of other work, and runs without a break. */
const QUICK_SIZE = 720;

/**
 * Factors in order. A row is left out where its pivot, the squared residual on the earlier rows that were kept, is at
 * most `floor` of its diagonal entry. Reads only the lower triangle. Given a `Compute`, a large one uses its threads.
 */
export async function whiten(matrix: Matrix, floor: number, pace: Pace | Compute): Promise<Whitening> {
  if (matrix.rows <= QUICK_SIZE) {
    if (matrix.rows > 2 * BLOCK) await pace.checkpoint();
    return whitenAtOnce(matrix, floor);
  }
  const tiles = sharedTiles(matrix.rows, 'double');
  copyLower(matrix, tiles);
  return whitenTiles(tiles, floor, 'each' in pace ? pace : serialCompute(pace));
}

/** The same for a matrix in shared tiles, which it uses up. */
export async function whitenTiles(tiles: Tiles, floor: number, compute: Compute): Promise<Whitening> {
  const squares = new Float64Array(tiles.size).map((_, i) => tiles.floats[lowerEntry(tiles.size, i, i)]);
  await factorShared(tiles, floorsOf(squares, floor), 'L and U', compute);
  const whitening = whiteningOf(tiles, squares);
  returnShared(tiles.floats);
  return whitening;
}

/** The same bytes without a break, as a chunk needs. It takes the scratch. */
export function whitenAtOnce(matrix: Matrix, floor: number): Whitening {
  const [space, size, squares] = [KernelMemory.scratch(), matrix.rows, diagonal(matrix)];
  const at = space.allocate(tilesLength(size));
  copyLower(matrix, { size, floats: space.floats.subarray(at) });
  factorInPlace(space, at, floorsOf(squares, floor));
  return whiteningOf({ size, floats: space.floats.subarray(at) }, squares);
}

/** A⁻¹b = Wᵀ(Wb) */
export function solve(whitening: Matrix, b: Float64Array): Float64Array {
  return lowerTransposeTimes(whitening, lowerTimes(whitening, b));
}

function floorsOf(squares: Float64Array, floor: number): Float64Array {
  return squares.map((square) => floor * square);
}

function copyLower({ data }: Matrix, { size, floats }: Tiles): void {
  for (let i = 0; i < size; i++) {
    for (let from = 0; from <= i; from += BLOCK) {
      floats.set(data.subarray(i * size + from, i * size + Math.min(i + 1, from + BLOCK)), lowerEntry(size, i, from));
    }
  }
}

/** W = Uᵀ */
function whiteningOf(tiles: Tiles, squares: Float64Array): Whitening {
  const { size, floats } = tiles;
  const whole = zeros(size, size);
  const { data } = whole;
  let growth = 1;
  for (let band = 0; band < bandCount(size); band++) {
    const rowSquares = new Float64Array(Math.min(BLOCK, size - band * BLOCK));
    for (let from = 0; from <= band * BLOCK; from += BLOCK) {
      const tile = upperTile(size, from / BLOCK, band);
      for (let k = 0, i = band * BLOCK; k < rowSquares.length; k++, i++) {
        let sum = 0;
        for (let j = from, at = tile + k, end = Math.min(i + 1, from + BLOCK); j < end; j++, at += BLOCK) {
          const entry = floats[at];
          data[i * size + j] = entry;
          if (entry !== 0) sum += entry * squares[j] * entry;
        }
        rowSquares[k] += sum;
      }
    }
    growth = Math.max(growth, ...rowSquares);
  }
  const kept = indices(size).filter((i) => isKept(tiles, i));
  return { kept, matrix: kept.length < size ? select(whole, kept) : whole, growth };
}
