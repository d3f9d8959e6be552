import { type Address, BLOCK, type KernelMemory } from '../linalg/memory';
import { sharedFloats } from '../parallel/compute';
import type { Rows } from '../spec/spec';
import { gather, summarize } from '../spec/statistics';
import { uniforms } from './seed';

/** The numbers of some rows, as the threads get them. */
export type RowData = Pick<Rows, 'count' | 'inputs' | 'target' | 'copies' | 'weight' | 'offset'> & {
  totalWeight: number;
};

export function rowData({ count, inputs, target, copies, weight, offset }: Omit<RowData, 'totalWeight'>): RowData {
  return {
    count,
    inputs,
    target,
    copies,
    weight,
    offset,
    totalWeight: weight ? summarize(weight).mean * count : count,
  };
}

/** wᵢ, which sum to 1. */
export function weightsOf(rows: RowData, from = 0, count = rows.count): Float64Array {
  return new Float64Array(count).map((_, i) => (rows.weight ? rows.weight[from + i] : 1) / rows.totalWeight);
}

/** The weight of one of each row's copies, which is what leaving a row out takes away. */
export function copyWeightsOf(rows: RowData, from = 0, count = rows.count): Float64Array {
  return weightsOf(rows, from, count).map((weight, i) => weight / (rows.copies?.[from + i] ?? 1));
}

export function pickRows({ inputs, target, copies, weight, offset }: RowData, rows: ArrayLike<number>): RowData {
  return rowData({
    count: rows.length,
    inputs: inputs.map((values) => gather(values, rows)),
    target: gather(target, rows),
    copies: copies && gather(copies, rows),
    weight: weight && gather(weight, rows),
    offset: offset && gather(offset, rows),
  });
}

/** A fixed sample of row numbers, in order: selection sampling (Knuth's Algorithm S). */
export function sampleIndices(count: number, size: number): number[] {
  const uniform = uniforms();
  const chosen: number[] = [];
  for (let i = 0; i < count; i++) if (uniform() * (count - i) < size - chosen.length) chosen.push(i);
  return chosen;
}

export function sampleRows(rows: RowData, size: number): RowData {
  return rows.count > size ? pickRows(rows, sampleIndices(rows.count, size)) : rows;
}

/** `draws` copies of each row, with noise sigma·unit·N(0, 1) on the given inputs. */
export function noisyCopies(
  rows: RowData,
  { sigma, draws }: { sigma: number; draws: number },
  mutable: readonly { input: number; unit: number }[],
): RowData {
  const noisy = pickRows(
    rows,
    new Uint32Array(rows.count * draws).map((_, i) => i / draws),
  );
  for (const { input, unit } of mutable) {
    const [values, uniform] = [noisy.inputs[input], uniforms(input + 1)];
    for (let i = 0; i < values.length; i++) {
      // Box–Muller
      values[i] += sigma * unit * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
    }
  }
  return noisy;
}

export function constantColumn(count: number, value: number): Float64Array {
  return sharedFloats(count).fill(value);
}

/** Copies one block of a column. A short block is filled with its first value, so that every row stays finite. */
export function loadColumn(
  { floats }: KernelMemory,
  at: Address,
  values: Float64Array,
  from: number,
  count: number,
): void {
  floats.set(values.subarray(from, from + count), at);
  if (count < BLOCK) floats.fill(values[from], at + count, at + BLOCK);
}

/** The weights, targets, offsets and copies of the current block. The rows that fill a short block have weight 0. */
export class Responses {
  readonly weight: Address;
  readonly target: Address;
  readonly offset: Address;
  readonly copies: Address;
  /** 1 over `copies`. */
  readonly perCopy: Address;

  constructor(private readonly space: KernelMemory) {
    [this.weight, this.target, this.offset] = [space.column(), space.column(), space.column()];
    [this.copies, this.perCopy] = [space.filled(1), space.filled(1)];
  }

  load({ weight, target, offset, copies, totalWeight }: RowData, from: number, count: number): void {
    const { space } = this;
    if (weight) loadColumn(space, this.weight, weight, from, count);
    else space.kernels.fill(this.weight, 1);
    space.kernels.affine(this.weight, this.weight, 0, 1 / totalWeight);
    if (count < BLOCK) space.view(this.weight).fill(0, count);
    loadColumn(space, this.target, target, from, count);
    if (offset) loadColumn(space, this.offset, offset, from, count);
    if (!copies) return;
    loadColumn(space, this.copies, copies, from, count);
    space.kernels.reciprocals(this.perCopy, this.copies, 0);
  }
}
