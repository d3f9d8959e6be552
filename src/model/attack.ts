import { addTo, fromRows } from '../linalg/matrix';
import { BLOCK } from '../linalg/memory';
import type { Compute } from '../parallel/compute';
import { activeTerms, type ModelSpec, rowsWrittenOut } from '../spec/spec';
import { summarizeCounted } from '../spec/statistics';
import { slopedOperandsOf } from '../spec/step';
import { normAndGradient } from './norm';
import { blockJob, type Pass, passOver } from './pass';
import { loadColumn, noisyCopies, type RowData, rowData } from './rows';
import { stepsBehind } from './step-values';
import type { Design } from './tape';

const knownColumns = new WeakMap<ModelSpec, Design['mutable']>();

/** The inputs that the attacker can move and the model reads, each with its D. */
export function mutableColumns(spec: ModelSpec): Design['mutable'] {
  const columns = knownColumns.get(spec) ?? findMutableColumns(spec);
  knownColumns.set(spec, columns);
  return columns;
}

function findMutableColumns(spec: ModelSpec): Design['mutable'] {
  const { steps, inputs, train, attack } = spec;
  const needed = stepsBehind(
    steps,
    activeTerms(spec).map(({ step }) => step),
    slopedOperandsOf,
  );
  const isRead = new Uint8Array(inputs.length);
  steps.forEach((step, id) => needed[id] && step.kind === 'input' && (isRead[step.input] = 1));
  const columns: Design['mutable'] = [];
  inputs.forEach(({ mutable, scale }, input) => {
    const sd = mutable && isRead[input] ? summarizeCounted(train.inputs[input], train.copies).sd : 0;
    if (sd > 0) columns.push({ input, unit: scale ?? (attack.scale === 'standard' ? sd : 1) });
  });
  return columns;
}

/** The rows that a model is fitted on: the training rows, or under smoothing their noisy copies. */
export function fittedRows(spec: ModelSpec, rows = rowData(spec.train)): RowData {
  return spec.smoothing ? noisyCopies(rows, spec.smoothing, mutableColumns(spec)) : rows;
}

interface RadiusPass extends Pass {
  norm: number;
  columns: { input: number; unit: number; centre: number; hasGaps: boolean }[];
  /** For each model, 1 for each column that it has and else 0. */
  masks: number[][];
}

/** Up to this p, Σ|z|ᵖ cannot overflow, so all the models' sums are one product. */
const LARGEST_PLAIN_NORM = 12;

/** Σᵢ ‖(xᵢ − centre)/D‖ₚ for each model. A missing cell adds nothing. */
export const RADIUS_JOB = blockJob<RadiusPass, Float64Array>('radius', ({ norm, columns, masks, rows }, space) => {
  const [sizes, powers, present] = [space.columns(columns.length), space.columns(masks.length), space.column()];
  const selection = space.store(fromRows(masks, columns.length));
  const [sums, row] = [space.matrix(1, masks.length), new Float64Array(columns.length)];
  const add = (from: number, count: number): void => {
    const { kernels, floats } = space;
    floats.fill(1, present, present + count).fill(0, present + count, present + BLOCK);
    if (rows.copies) floats.set(rows.copies.subarray(from, from + count), present);
    columns.forEach(({ input, unit, centre, hasGaps }, j) => {
      const at = sizes + j * BLOCK;
      loadColumn(space, at, rows.inputs[input], from, count);
      kernels.affine(at, at, centre, 1 / unit);
      if (hasGaps) for (let i = at; i < at + BLOCK; i++) floats[i] ||= 0;
      if (norm === 2) kernels.multiply(at, at, at);
      else if (norm <= LARGEST_PLAIN_NORM)
        for (let i = at; i < at + BLOCK; i++) floats[i] = Math.abs(floats[i]) ** norm;
    });
    if (norm <= LARGEST_PLAIN_NORM) space.combine(powers, selection, sizes);
    masks.forEach((mask, m) => {
      const at = powers + m * BLOCK;
      if (norm === 2) kernels.squareRoot(at, at);
      else if (norm <= LARGEST_PLAIN_NORM) for (let i = at; i < at + BLOCK; i++) floats[i] **= 1 / norm;
      else {
        for (let i = 0; i < BLOCK; i++) {
          for (let j = 0; j < row.length; j++) row[j] = mask[j] * floats[sizes + j * BLOCK + i];
          floats[at + i] = normAndGradient(row, norm, 0);
        }
      }
      floats[sums.at + m] += kernels.dot(at, present);
    });
  };
  return { add, take: () => space.take(sums).data };
});

/** ρ of each model. They share the rows and attack of `widest`, and have no mutable column that it lacks. */
export async function radii(widest: ModelSpec, specs: readonly ModelSpec[], compute: Compute): Promise<number[]> {
  const { attack, train } = widest;
  if (attack.budget === 'absolute' || mutableColumns(widest).length === 0) return specs.map(() => 1);
  const sets = specs.map(mutableColumns);
  const columns = mutableColumns(widest).map((column) => {
    const { mean, count } = summarizeCounted(train.inputs[column.input], train.copies);
    return { ...column, centre: attack.scale === 'standard' ? mean : 0, hasGaps: count < train.count };
  });
  const masks = sets.map((set) => {
    const has = new Set(set.map(({ input }) => input));
    return columns.map(({ input }) => Number(has.has(input)));
  });
  const pass = passOver(rowData(train), columns.length * specs.length * (attack.norm === 2 ? 1 : 30));
  const sums = new Float64Array(specs.length);
  await compute.each(RADIUS_JOB, { ...pass, norm: attack.norm, columns, masks }, pass.chunks, (part) =>
    addTo(sums, part),
  );
  return Array.from(sums, (sum) => sum / rowsWrittenOut(train));
}
