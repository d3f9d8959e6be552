// Randomly pivoted Cholesky in blocks, K ≈ FFᵀ: each landmark is drawn in proportion to wᵢeᵢ, where eᵢ = (K − FFᵀ)ᵢᵢ is
// the error that the earlier ones leave. Always taking the largest would spend them all on outliers.
import { whitenAtOnce } from '../../linalg/cholesky';
import { addTo, dot, fromRows, indices, type Matrix, rowOf, select, transpose, zeros } from '../../linalg/matrix';
import { BLOCK } from '../../linalg/memory';
import { timesTransposed } from '../../linalg/product';
import { type ChunkJob, type Compute, sharedFloats } from '../../parallel/compute';
import { borrowShared, returnShared } from '../../parallel/spare';
import { uniforms } from '../seed';
import { KernelBlock } from './block';
import { type Basis, ownValues } from './values';

/** An error below this share of k(z, z) is rounding. */
const EXHAUSTED = 1e-9;

/** A drawn row is passed over where those drawn with it leave less than this share of its error. */
const REDUNDANT = 0.1;

/** F on the rows z. Each block of rows has a run of `most` columns, of which `known` are found. */
interface Factor {
  z: Matrix;
  columns: Float64Array;
  most: number;
  known: number;
}

type Extension = Omit<Basis, 'design'> & Factor & { map: Matrix };

/** Adds the columns `map`·(k, F) to one block of F, with k against the new landmarks, and gives their squares' sums. */
export const LANDMARK_JOB: ChunkJob<Extension, Float64Array> = {
  name: 'landmarks',
  run(extension, chunk) {
    const { z, columns, most, known, map } = extension;
    const block = new KernelBlock(extension);
    const { space } = block;
    const [stored, both, added, squares] = [
      space.store(map),
      space.columns(map.columns),
      space.columns(map.rows),
      space.column(),
    ];
    const own = columns.subarray(chunk * most * BLOCK);
    block.load(z, chunk * BLOCK);
    space.floats.copyWithin(both, block.k, block.k + map.rows * BLOCK);
    space.floats.set(own.subarray(0, known * BLOCK), both + map.rows * BLOCK);
    space.combine(added, stored, both);
    own.set(space.floats.subarray(added, added + map.rows * BLOCK), known * BLOCK);
    space.kernels.rowDots(squares, added, added, map.rows);
    return block.read(squares);
  },
};

/** `most` of these weighted rows, or fewer where no error is left. */
export async function chooseLandmarks(
  kernel: Basis['kernel'],
  rows: Matrix,
  weight: Float64Array,
  most: number,
  compute: Compute,
): Promise<Matrix> {
  const z = { ...rows, data: sharedFloats(rows.data.length) };
  z.data.set(rows.data);
  const blocks = Math.ceil(z.rows / BLOCK);
  const columns = new Float64Array(borrowShared(8 * blocks * most * BLOCK), 0, blocks * most * BLOCK);
  const [own, uniform, chosen] = [ownValues(kernel, z), uniforms(), new Array<number>()];
  const errors = own.slice();
  for (let error: number; (error = dot(weight, errors)) > 0 && chosen.length < most;) {
    const [known, shares] = [chosen.length, errors.map((e, i) => (weight[i] * e) / error)];
    const drawn = draw(shares, Math.min(BLOCK, most - known), uniform());
    const factor = { z, columns, most, known };
    const { kept, map } = pivotOn(drawn, kernel, factor);
    const extension = { ...factor, kernel, centres: select(z, kept, indices(z.columns)), map };
    await compute.each(LANDMARK_JOB, extension, blocks, (squares, chunk) => {
      squares.forEach((square, i) => (errors[chunk * BLOCK + i] -= square));
    });
    // The first that is drawn is kept unless its error was rounding, so each round is rid of one row at least.
    for (const i of [drawn[0], ...kept]) errors[i] = 0;
    errors.forEach((e, i) => (errors[i] = e > EXHAUSTED * own[i] ? e : 0));
    chosen.push(...kept);
  }
  returnShared(columns);
  // A kernel that is 0 everywhere has no pivot, but a model needs a centre.
  return select(z, chosen.length > 0 ? chosen : [0], indices(z.columns));
}

/** Systematic sampling: the rows whose stretch of the shares holds one of `count` evenly spaced points. */
function draw(shares: Float64Array, count: number, offset: number): number[] {
  let reached = offset;
  return indices(shares.length)
    .filter((i) => Math.floor(reached) < Math.floor((reached += count * shares[i])))
    .slice(0, count);
}

/** With G the drawn rows of F, and W whitening K − GGᵀ among them, the new columns are Wk − WGF. */
function pivotOn(
  drawn: number[],
  kernel: Basis['kernel'],
  { z, columns, most, known }: Factor,
): { kept: number[]; map: Matrix } {
  const earlier = zeros(drawn.length, known);
  drawn.forEach((row, i) => {
    const at = Math.floor(row / BLOCK) * most * BLOCK + (row % BLOCK);
    for (let j = 0; j < known; j++) earlier.data[i * known + j] = columns[at + j * BLOCK];
  });
  const centres = select(z, drawn, indices(z.columns));
  const block = new KernelBlock({ kernel, centres });
  block.load(centres, 0);
  const left = fromRows(
    drawn.map((_, j) => block.read(block.k + j * BLOCK)),
    drawn.length,
  );
  addTo(left.data, timesTransposed(earlier, earlier).data, -1);
  const { kept, matrix } = whitenAtOnce(left, REDUNDANT);
  const through = timesTransposed(matrix, transpose(select(earlier, kept, indices(known))));
  const map = zeros(kept.length, kept.length + known);
  kept.forEach((_, i) => {
    rowOf(map, i).set(rowOf(matrix, i));
    addTo(rowOf(map, i).subarray(kept.length), rowOf(through, i), -1);
  });
  return { kept: kept.map((i) => drawn[i]), map };
}
