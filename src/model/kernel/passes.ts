import { addTo, type Matrix, mirrorLower, rowOf, zeros } from '../../linalg/matrix';
import { type Address, BLOCK } from '../../linalg/memory';
import { CHUNK_WORK } from '../../linalg/product';
import type { ChunkJob, Compute } from '../../parallel/compute';
import type { Pass } from '../pass';
import { type RowData, weightsOf } from '../rows';
import { KernelBlock } from './block';
import { type Basis, embed } from './values';

export type KernelPass = Basis & Pass;

/** With a `map`, each row also costs a product with that. A chunk is long enough to be worth laying out. */
export function kernelPass(basis: Basis, rows: RowData, map?: Matrix): KernelPass & { chunks: number } {
  const work = basis.centres.rows * (60 + 4 * basis.centres.columns) + (map?.data.length ?? 0);
  const chunkRows = BLOCK * Math.min(64, Math.max(2, Math.floor(CHUNK_WORK / (BLOCK * work))));
  return { ...basis, rows, chunkRows, chunks: Math.ceil(rows.count / chunkRows) };
}

export const KERNEL_PREDICT_JOB: ChunkJob<KernelPass & { theta: Float64Array }, Float64Array> = {
  name: 'kernel-predict',
  run(pass, chunk) {
    const { z } = embed(pass, pass, chunk);
    const [block, predictions] = [new KernelBlock(pass), new Float64Array(z.rows)];
    for (let from = 0; from < z.rows; from += BLOCK) {
      block.load(z, from);
      predictions.set(block.times(pass.theta), from);
    }
    return predictions;
  },
};

/** Kθ, with K between these rows and the centres. */
export async function kernelTimes(
  basis: Basis,
  rows: RowData,
  theta: Float64Array,
  compute: Compute,
): Promise<Float64Array> {
  const [pass, result] = [kernelPass(basis, rows), new Float64Array(rows.count)];
  await compute.each(KERNEL_PREDICT_JOB, { ...pass, theta }, pass.chunks, (part, chunk) =>
    result.set(part, chunk * pass.chunkRows),
  );
  return result;
}

export const KERNEL_SUM_JOB: ChunkJob<KernelPass & { v: Float64Array }, Float64Array> = {
  name: 'kernel-sum',
  run(pass, chunk) {
    const { z } = embed(pass, pass, chunk);
    const [block, sums] = [new KernelBlock(pass), new Float64Array(pass.centres.rows)];
    const v = pass.v.subarray(chunk * pass.chunkRows).subarray(0, z.rows);
    for (let from = 0; from < z.rows; from += BLOCK) {
      block.load(z, from);
      addTo(sums, block.transposeTimes(v.subarray(from, from + BLOCK)));
    }
    return sums;
  },
};

/** Kᵀv */
export async function kernelTransposeTimes(
  basis: Basis,
  rows: RowData,
  v: Float64Array,
  compute: Compute,
): Promise<Float64Array> {
  const [pass, sums] = [kernelPass(basis, rows), new Float64Array(basis.centres.rows)];
  await compute.each(KERNEL_SUM_JOB, { ...pass, v }, pass.chunks, (part) => addTo(sums, part));
  return sums;
}

/** Gives the columns of the features φ = `map`·k for the rows that the block holds at the time. */
export function featuresOf({ space, k }: KernelBlock, map: Matrix): () => Address {
  const [stored, features] = [space.store(map), space.columns(map.rows)];
  let isLower = true;
  for (let i = 0; isLower && i < map.rows; i++) {
    const row = rowOf(map, i);
    for (let j = i + 1; j < row.length; j++) isLower &&= row[j] === 0;
  }
  return () => {
    space.combine(features, stored, k, isLower ? 'lower' : undefined);
    return features;
  };
}

/** Σ wᵢφᵢφᵢᵀ and Σ wᵢφᵢyᵢ */
export interface Moments {
  gram: Matrix;
  moments: Float64Array;
}

export const KERNEL_GRAM_JOB: ChunkJob<KernelPass & { map?: Matrix }, Moments> = {
  name: 'kernel-gram',
  run(pass, chunk) {
    const { z } = embed(pass, pass, chunk);
    const [block, size] = [new KernelBlock(pass), pass.map?.rows ?? pass.centres.rows];
    const { space } = block;
    const findFeatures = pass.map ? featuresOf(block, pass.map) : () => block.k;
    const [gram, moments, roots, targets] = [
      space.matrix(size, size),
      space.matrix(1, size),
      space.column(),
      space.columns(1),
    ];
    for (let from = 0, first = chunk * pass.chunkRows; from < z.rows; from += BLOCK, first += BLOCK) {
      const root = weightsOf(pass.rows, first, Math.min(BLOCK, z.rows - from)).map(Math.sqrt);
      block.load(z, from);
      block.write(roots, root);
      block.write(
        targets,
        root.map((entry, i) => entry * pass.rows.target[first + i]),
      );
      const features = findFeatures();
      for (let at = features; at < features + size * BLOCK; at += BLOCK) space.kernels.multiply(at, at, roots);
      space.addGram(gram, features);
      space.addDots(moments, targets, features);
    }
    return { gram: space.take(gram), moments: space.take(moments).data };
  },
};

/** Of the features `map`·k, or of k itself. */
export async function kernelMoments(
  basis: Basis,
  rows: RowData,
  map: Matrix | undefined,
  compute: Compute,
): Promise<Moments> {
  const size = map?.rows ?? basis.centres.rows;
  // Each chunk hands back a whole Gram matrix, which takes more rows to be worth it.
  const chunkRows = 2 * kernelPass(basis, rows, map).chunkRows;
  const [gram, moments] = [zeros(size, size), new Float64Array(size)];
  await compute.each(KERNEL_GRAM_JOB, { ...basis, rows, chunkRows, map }, Math.ceil(rows.count / chunkRows), (part) => {
    addTo(gram.data, part.gram.data);
    addTo(moments, part.moments);
  });
  return { gram: mirrorLower(gram), moments };
}
