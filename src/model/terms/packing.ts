import { indices, type Matrix, zeros } from '../../linalg/matrix';
import type { Design } from '../tape';
import { layoutOf } from './layout';

/** A model with at least this share of the dense columns takes them all as they lie, which spares copying its own. */
const NEARLY_ALL = 0.9;

/**
 * The entries of a symmetric matrix on one model's terms that a row can touch, as a lower triangle in the columns u:
 * a square for the dense columns, then a row for each mark. As u² = u·1, a mark's diagonal entry is that of the ones.
 */
export class Packing {
  /** Among the layout's. */
  readonly dense: number[];
  /** For each column u, where its row begins, and how long it is. */
  readonly starts: number[] = [];
  private readonly lengths: number[];
  readonly size: number = 0;
  /** Of each term. */
  private readonly columns: number[];
  private readonly heights: number[];
  private readonly bases: number[];

  constructor(design: Design, terms: readonly number[]) {
    const layout = layoutOf(design);
    const [all, placed] = [layout.dense.length, terms.map((term) => layout.terms[term])];
    const own = placed.map(({ column }) => column).filter((column) => column < all);
    if (layout.blocks.length > 0) own.push(all - 1);
    this.dense = own.length >= NEARLY_ALL * all ? indices(all) : own;
    const { length } = this.dense;
    const placeOf = new Map(this.dense.map((column, place) => [column, place]));
    this.columns = placed.map(({ column }) => placeOf.get(column) ?? column - all + length);
    this.heights = placed.map(({ height }) => height);
    this.bases = placed.map(({ base }) => base);
    this.lengths = [...this.dense.map((_, u) => u + 1), ...layout.earlier.map((count) => length + count)];
    for (const row of this.lengths) {
      this.starts.push(this.size);
      this.size += Math.max(row, length);
    }
  }

  /** Σ wᵢvᵢvᵢᵀ from the same sums in the columns u. */
  unpack(sums: Float64Array): Matrix {
    const { columns, heights, bases } = this;
    const { length } = columns;
    const matrix = zeros(length, length);
    const { data } = matrix;
    this.eachPair((a, b, at) => (data[a * length + b] = data[b * length + a] = heights[a] * heights[b] * sums[at]));
    const weight = sums[this.withOnes(this.dense.length - 1)];
    const shares = columns.map((u, b) => heights[b] * sums[this.withOnes(u)] + (bases[b] * weight) / 2);
    bases.forEach((base, a) => {
      for (let b = 0; base !== 0 && b < length; b++) {
        data[a * length + b] += base * shares[b];
        data[b * length + a] += base * shares[b];
      }
    });
    return matrix;
  }

  /** The coefficient of each product of two columns u in vᵀAv. */
  pack({ data }: Matrix): Float64Array {
    const { columns, heights, bases } = this;
    const [{ length }, form] = [columns, new Float64Array(this.size)];
    const bothWays = (a: number, b: number): number => data[a * length + b] + data[b * length + a];
    this.eachPair((a, b, at) => (form[at] += (heights[a] * heights[b] * bothWays(a, b)) / (a === b ? 2 : 1)));
    const ofOnes = this.withOnes(this.dense.length - 1);
    bases.forEach((base, a) => {
      for (let b = 0; base !== 0 && b < length; b++) {
        form[this.withOnes(columns[b])] += base * bothWays(a, b) * heights[b];
        form[ofOnes] += (base * bothWays(a, b) * bases[b]) / 2;
      }
    });
    return form;
  }

  /** Visits once each pair of terms that can share a row, with the place of their columns' entry. */
  private eachPair(visit: (a: number, b: number, at: number) => unknown): void {
    const { columns, starts, lengths } = this;
    // The terms of each column, as a chain from the last.
    const [lastOf, before] = [new Int32Array(starts.length).fill(-1), new Int32Array(columns.length)];
    columns.forEach((u, a) => ([before[a], lastOf[u]] = [lastOf[u], a]));
    columns.forEach((u, a) => {
      for (let v = 0, end = Math.min(lengths[u], u); v < end; v++)
        for (let b = lastOf[v]; b >= 0; b = before[b]) visit(a, b, starts[u] + v);
      for (let b = a; b >= 0; b = before[b]) visit(a, b, starts[u] + Math.min(u, this.dense.length - 1));
    });
  }

  /** Where the entry of a column and the ones lies. */
  private withOnes(u: number): number {
    const ones = this.dense.length - 1;
    return this.starts[Math.max(u, ones)] + Math.min(u, ones);
  }
}
