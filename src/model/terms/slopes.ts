import type { Design } from '../tape';
import type { Coefficients } from './block';

/** A row of J: the mutable columns that a step depends on, each with D times its slope in it. */
type Row = readonly (readonly [column: number, slope: number])[];

const scaled = (row: Row, factor: number): Row => row.map(([column, slope]) => [column, slope * factor]);

const known = new WeakMap<Design, ConstantSlopes>();

/** J where it is the same for every row, as it is without a basis. Then so are g and u, and no pass has to find them. */
export class ConstantSlopes {
  /** Undefined for a step whose slopes vary. */
  private readonly rows: (Row | undefined)[] = [];

  private constructor(private readonly design: Design) {
    const { rows } = this;
    const columnOf = new Map(design.mutable.map(({ input, unit }, column) => [input, [column, unit] as const]));
    for (const step of design.steps) {
      const [a, b] = 'left' in step ? [rows[step.left], rows[step.right]] : ['of' in step ? rows[step.of] : [], []];
      const source = step.kind === 'input' ? columnOf.get(step.input) : undefined;
      if (source) rows.push([source]);
      else if (!a || !b) rows.push(undefined);
      else if (step.kind === 'affine') rows.push(scaled(a, 1 / step.unit));
      else if (step.kind === 'sum' || step.kind === 'difference') rows.push(merged(a, b, step.kind === 'sum' ? 1 : -1));
      else rows.push(a.length + b.length === 0 ? [] : undefined);
    }
  }

  static of(design: Design): ConstantSlopes {
    const slopes = known.get(design) ?? new ConstantSlopes(design);
    known.set(design, slopes);
    return slopes;
  }

  /** Whether J is constant on these terms. The other methods are only for such. */
  covers(terms: readonly number[]): boolean {
    return terms.every((term) => this.rows[this.design.terms[term]]);
  }

  moves(term: number): boolean {
    return this.rowOf(term).length > 0;
  }

  /** g = Jᵀθ */
  gradient({ terms, theta }: Coefficients): Float64Array {
    const g = new Float64Array(this.design.mutable.length);
    for (let j = 0; j < terms.length; j++) for (const entry of this.rowOf(terms[j])) g[entry[0]] += entry[1] * theta[j];
    return g;
  }

  /** Ju */
  along(terms: readonly number[], u: Float64Array): Float64Array {
    const moves = new Float64Array(terms.length);
    for (let j = 0; j < terms.length; j++) for (const entry of this.rowOf(terms[j])) moves[j] += entry[1] * u[entry[0]];
    return moves;
  }

  private rowOf(term: number): Row {
    return this.rows[this.design.terms[term]] ?? [];
  }
}

function merged(left: Row, right: Row, sign: number): Row {
  const sums = new Map(left);
  for (const [column, slope] of right) sums.set(column, (sums.get(column) ?? 0) + sign * slope);
  return [...sums];
}
