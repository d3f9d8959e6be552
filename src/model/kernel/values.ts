import { indices, type Matrix, zeros } from '../../linalg/matrix';
import { BLOCK, KernelMemory } from '../../linalg/memory';
import type { Kernel } from '../../spec/spec';
import { allocateFlows, Jacobian } from '../jacobian';
import { blocksOf, type Pass } from '../pass';
import type { RowData } from '../rows';
import { type Design, Tape } from '../tape';

/** A kernel with its γ settled, its centres, and the design whose terms are z. */
export interface Basis {
  design: Design;
  kernel: Kernel & { gamma: number };
  centres: Matrix;
}

/** z for some rows, and the entries of ∂z/∂x·D that are not always 0. */
export interface Embedding {
  z: Matrix;
  slopes: { column: number; term: number; values: Float64Array }[];
}

export function embed(design: Design, pass: Pass, chunk: number): Embedding {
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
        z.data[(block * BLOCK + i) * width + j] = space.floats[tape.terms + j * BLOCK + i];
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
export function embedAll(design: Design, rows: RowData): Matrix {
  return embed(design, { rows, chunkRows: rows.count }, 0).z;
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
