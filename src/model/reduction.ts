// Least squares without some of its terms, from H⁻¹ alone: nothing is factored again, and no row is read.
import { whitenAtOnce } from '../linalg/cholesky';
import {
  addTo,
  dot,
  fromRows,
  indices,
  type Matrix,
  picked,
  rowOf,
  select,
  times,
  transposeTimes,
} from '../linalg/matrix';
import { timesTransposed } from '../linalg/product';

/** A least-squares fit, as terms are dropped from it. */
export interface Inverted {
  /** The design's terms that are not aliased. */
  terms: number[];
  theta: Float64Array;
  penalty: Float64Array;
  loss: number;
  /** H⁻¹ */
  inverse: Matrix;
  /** In the model's order. Each is Σ weightsⱼ·termsⱼ, and `square` is its mean square. */
  aliased: { term: number; square: number; weights: Float64Array }[];
}

/**
 * An aliased term's squared residual once a term goes, as a share of its square. Between rounding and a real residual
 * lies the threshold of aliasing, and only a new factorisation can tell on which side.
 */
const RESIDUAL = { rounding: 1e-14, real: 1e-9 };

/** An aliased term that comes back, at the place of a term that goes. */
interface Exchange {
  term: number;
  place: number;
  weights: Float64Array;
}

/** The same function with the term in that place: xₐ = xⱼ/βⱼ, and xₖ less βₖxₐ. In place. */
function exchanged(x: Float64Array, exchanges: readonly Exchange[]): Float64Array {
  for (const { place, weights } of exchanges) {
    const share = x[place] / weights[place];
    addTo(x, weights, -share)[place] = share;
  }
  return x;
}

function exchangesOf({ aliased, inverse }: Inverted, staying: ReadonlySet<number>, gone: readonly number[]) {
  const exchanges: Exchange[] = [];
  let open = gone;
  for (const { term, square, weights: original } of aliased.filter(({ term }) => staying.has(term))) {
    const weights = exchanged(original.slice(), exchanges);
    const residuals = open.map((j) => weights[j] ** 2 / (inverse.data[j * (inverse.rows + 1)] * square) || 0);
    const largest = Math.max(0, ...residuals);
    if (largest <= RESIDUAL.rounding) continue;
    if (largest < RESIDUAL.real) return undefined;
    const place = open[residuals.indexOf(largest)];
    exchanges.push({ term, place, weights });
    open = open.filter((other) => other !== place);
  }
  return { exchanges, open };
}

/**
 * The fit under Rθ = 0, where R reads the coefficients that go. With C the whitening of RH⁻¹Rᵀ times R, the map
 * Π = I − H⁻¹CᵀC gives θ′ = Πθ and H′⁻¹ = ΠH⁻¹Πᵀ, the objective rises by ½‖Cθ‖², and vᵀH⁻¹v falls by ‖CH⁻¹v‖².
 */
export class Reduction {
  readonly terms: number[];
  readonly theta: Float64Array;
  readonly penalty: Float64Array;
  readonly loss: number;
  /** Cθ */
  readonly pull: Float64Array;

  private constructor(
    readonly base: Inverted,
    /** The places in the base of the terms that go. */
    readonly gone: number[],
    /** C, on those places. It is lower triangular where it is square. */
    readonly correction: Matrix,
    /** For each term that is left, its place in the base. One that came back has the place of one that went. */
    readonly places: number[],
    /** Π, as what each coefficient that goes adds to those that are left. */
    readonly transfers: Float64Array[],
    private readonly returned: Map<number, number>,
  ) {
    this.terms = places.map((place) => returned.get(place) ?? base.terms[place]);
    this.theta = this.project(base.theta);
    this.penalty = picked(base.penalty, places);
    this.pull = times(correction, picked(base.theta, gone));
    const penalised = ({ theta, penalty }: Pick<Inverted, 'theta' | 'penalty'>): number =>
      theta.reduce((sum, value, j) => sum + penalty[j] * value * value, 0);
    this.loss = base.loss + (dot(this.pull, this.pull) + penalised(base) - penalised(this)) / 2;
  }

  /** Undefined where rounding would decide which terms are aliased. */
  static of(base: Inverted, staying: ReadonlySet<number>): Reduction | undefined {
    const { terms, inverse } = base;
    const gone = indices(terms.length).filter((place) => !staying.has(terms[place]));
    const { exchanges, open } = exchangesOf(base, staying, gone) ?? {};
    if (!exchanges || !open) return undefined;
    const units = gone.map((place) => new Float64Array(terms.length).fill(1, place, place + 1));
    const images = units.map((unit) => exchanged(unit.slice(), exchanges));
    const constraints = open.map((place) => Float64Array.from(images, (image) => image[place]));
    const block = select(inverse, gone);
    const pushed = constraints.map((row) => times(block, row));
    const products = constraints.map((row) => pushed.map((other) => dot(row, other)));
    const { kept, matrix } = whitenAtOnce(fromRows(products, open.length), 0);
    if (kept.length < open.length) return undefined;
    const stacked = fromRows(constraints, gone.length);
    const rows = open.map((_, k) => transposeTimes(stacked, rowOf(matrix, k)));
    const correction = fromRows(rows, gone.length);

    const places = indices(terms.length).filter((place) => !open.includes(place));
    const transfers = units.map((moved, g) => {
      const shares = transposeTimes(
        correction,
        Float64Array.from(rows, (row) => row[g]),
      );
      gone.forEach((place, k) => addTo(moved, rowOf(inverse, place), -shares[k]));
      return picked(exchanged(moved, exchanges), places);
    });
    const returned = new Map(exchanges.map(({ place, term }) => [place, term]));
    return new Reduction(base, gone, correction, places, transfers, returned);
  }

  /** H′⁻¹b = ΠH⁻¹Πᵀb for each of some reductions of one base, in one product. */
  static solveEach(reductions: readonly Reduction[], sides: readonly Float64Array[]): Float64Array[] {
    if (reductions.length === 0) return [];
    const { inverse } = reductions[0].base;
    const lifted = reductions.map(({ places, gone, transfers }, m) => {
      const padded = new Float64Array(inverse.rows);
      places.forEach((place, j) => (padded[place] = sides[m][j]));
      gone.forEach((place, g) => (padded[place] = dot(transfers[g], sides[m])));
      return padded;
    });
    const images = timesTransposed(fromRows(lifted, inverse.rows), inverse);
    return reductions.map((reduction, m) => reduction.project(rowOf(images, m)));
  }

  /** To drop more terms from. */
  inverted(staying: ReadonlySet<number>): Inverted {
    const { base, terms, theta, penalty, loss, gone, transfers } = this;
    const ofGone = gone.map((place) => this.project(rowOf(base.inverse, place)));
    const rows = this.places.map((place, j) => {
      const row = this.returned.has(place) ? new Float64Array(terms.length) : this.project(rowOf(base.inverse, place));
      ofGone.forEach((other, g) => addTo(row, other, transfers[g][j]));
      return row;
    });
    const back = new Set(this.returned.values());
    const aliased = base.aliased
      .filter(({ term }) => staying.has(term) && !back.has(term))
      .map((entry) => ({ ...entry, weights: this.project(entry.weights) }));
    return { terms, theta, penalty, loss, inverse: fromRows(rows, terms.length), aliased };
  }

  /** Πx */
  private project(x: Float64Array): Float64Array {
    const projected = picked(x, this.places);
    for (const place of this.returned.keys()) projected[this.places.indexOf(place)] = 0;
    for (let g = 0; g < this.gone.length; g++) addTo(projected, this.transfers[g], x[this.gone[g]]);
    return projected;
  }
}
