import { indices, type Matrix, rowOf, transpose, zeros } from '../../linalg/matrix';
import { BLOCK, KernelMemory } from '../../linalg/memory';
import type { Kernel } from '../../spec/spec';
import { allocateFlows, Jacobian } from '../jacobian';
import { blocksOf, type Pass } from '../pass';
import { type RowData, sampleRows } from '../rows';
import { type Design, Tape } from '../tape';

/** z is the design's terms, less the `origin` if there is one. */
export interface Coordinates {
  design: Design;
  origin?: Float64Array;
}

/** A kernel with its γ settled, and its centres. */
export interface Basis extends Coordinates {
  kernel: Kernel & { gamma: number };
  centres: Matrix;
}

/** z for some rows, and the entries of ∂z/∂x·D that are not always 0. */
export interface Embedding {
  z: Matrix;
  slopes: { column: number; term: number; values: Float64Array }[];
}

export function embed({ design, origin }: Coordinates, pass: Pass, chunk: number): Embedding {
  const [space, blocks, width] = [KernelMemory.scratch(), blocksOf(pass, chunk), design.terms.length];
  const tape = new Tape(space, design);
  const [flows, out, ones] = [allocateFlows(tape), space.columns(width), space.filled(1)];
  const jacobians = design.mutable.map((_, column) => new Jacobian(tape, flows, indices(width), column));
  const programs = jacobians.map((jacobian) => jacobian.slopes(out, ones));
  const z = zeros(
    blocks.reduce((sum, { count }) => sum + count, 0),
    width,
  );
  const slopes = jacobians.map(({ moving }, column) =>
    moving.map((term) => ({ column, term, values: new Float64Array(z.rows) })),
  );
  blocks.forEach(({ from, count }, block) => {
    tape.load(pass.rows, from, count);
    design.terms.forEach((_, j) => {
      for (let i = 0; i < count; i++)
        z.data[(block * BLOCK + i) * width + j] = space.floats[tape.terms + j * BLOCK + i] - (origin?.[j] ?? 0);
    });
    programs.forEach((findSlopes, column) => {
      findSlopes();
      slopes[column].forEach(({ values }, k) =>
        values.set(space.floats.subarray(out + k * BLOCK, out + k * BLOCK + count), block * BLOCK),
      );
    });
  });
  return { z, slopes: slopes.flat() };
}

/** z alone, for rows that are few enough to hold at once. */
export function embedAll(coordinates: Coordinates, rows: RowData): Matrix {
  return embed(coordinates, { rows, chunkRows: rows.count }, 0).z;
}

/** About the terms' medians. ‖a‖² + ‖b‖² − 2aᵀb loses its digits far from the origin, and for rbf any origin will do. */
export function middleOf(design: Design, rows: RowData): Float64Array {
  const terms = transpose(embedAll({ design }, sampleRows(rows, BLOCK)));
  return Float64Array.from(indices(terms.rows), (j) => rowOf(terms, j).sort()[terms.columns >> 1]);
}

/** A view of some rows. */
export function rowsOf({ columns, data }: Matrix, from: number, to: number): Matrix {
  return { rows: to - from, columns, data: data.subarray(from * columns, to * columns) };
}

/** ‖zᵢ‖² */
export function rowSquares({ rows, columns, data }: Matrix): Float64Array {
  const squares = new Float64Array(rows);
  for (let i = 0, at = 0; i < rows; i++) for (let j = 0; j < columns; j++, at++) squares[i] += data[at] * data[at];
  return squares;
}

/** k(zᵢ, zᵢ), which bounds the other values. It is not finite where ‖zᵢ‖² is not. */
export function ownValues({ type, gamma, coef0, degree }: Basis['kernel'], z: Matrix): Float64Array {
  return rowSquares(z).map((square) => {
    if (type === 'rbf') return Number.isFinite(square) ? 1 : NaN;
    return type === 'polynomial' ? (gamma * square + coef0) ** degree : square / 2;
  });
}
