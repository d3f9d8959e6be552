/** Halvings of the unit interval that place a turning point. Its height is then right to twice as many bits. */
const HALVINGS = 30;

/** Finds the highest point on [0, 1] of polynomials of one degree, each given by its values at the nodes. */
export class PeakFinder {
  /** Chebyshev–Lobatto: 0, 1 and the points between that keep interpolation stable. */
  readonly nodes: number[];
  /** For the polynomial and each derivative: its coefficients in u = 2x − 1, lowest power first. */
  private readonly derivatives: Float64Array[];
  private readonly lagrange: number[][];
  private roots: Float64Array;
  private spare: Float64Array;

  constructor(private readonly degree: number) {
    const places = Array.from({ length: degree + 1 }, (_, k) => -Math.cos((Math.PI * k) / degree));
    this.nodes = places.map((u) => (u + 1) / 2);
    // Πⱼ (u − uⱼ)/(uₖ − uⱼ) over j ≠ k
    this.lagrange = places.map((own) =>
      places
        .filter((other) => other !== own)
        .reduce((p, other) => [...p, 0].map((c, n) => ((n > 0 ? p[n - 1] : 0) - other * c) / (own - other)), [1]),
    );
    this.derivatives = places.map((_, order) => new Float64Array(degree + 1 - order));
    [this.roots, this.spare] = [new Float64Array(degree + 1), new Float64Array(degree + 1)];
  }

  /** The highest turning point of the polynomial through `values[k][row]`, or 0 if it has none. */
  peak(values: readonly Float64Array[], row: number): number {
    const { degree, derivatives, lagrange } = this;
    const own = derivatives[0].fill(0);
    for (let k = 1; k <= degree; k++) {
      const rise = values[k][row] - values[0][row];
      for (let n = 1; n <= degree; n++) own[n] += rise * lagrange[k][n];
    }
    let bend = 0;
    for (let n = 2; n <= degree; n++) bend += n * Math.abs(own[n]);
    // Nearly every row ends here: the slope in the middle outweighs all that the higher powers can add to it.
    if (!(bend > Math.abs(own[1]))) return 0;

    const count = this.findTurningPoints();
    let best = -1;
    for (let k = 0; k < count; k++) if (horner(own, this.roots[k]) > horner(own, best)) best = this.roots[k];
    return (best + 1) / 2;
  }

  /** Each derivative is monotone between the roots of the next, so its own roots can be bisected. */
  private findTurningPoints(): number {
    const { degree, derivatives } = this;
    for (let order = 1; order < degree; order++) {
      for (let n = 0; n <= degree - order; n++) derivatives[order][n] = (n + 1) * derivatives[order - 1][n + 1];
    }
    let count = 0;
    for (let order = degree - 1; order >= 1; order--) {
      const [bounds, roots] = [this.roots, this.spare];
      let found = 0;
      for (let k = 0; k <= count; k++) {
        const root = rootBetween(derivatives[order], k > 0 ? bounds[k - 1] : -1, k < count ? bounds[k] : 1);
        if (!Number.isNaN(root)) roots[found++] = root;
      }
      this.roots = roots;
      this.spare = bounds;
      count = found;
    }
    return count;
  }
}

function horner(coefficients: Float64Array, u: number): number {
  let value = 0;
  for (let n = coefficients.length - 1; n >= 0; n--) value = value * u + coefficients[n];
  return value;
}

/** NaN where the sign does not change. */
function rootBetween(coefficients: Float64Array, low: number, high: number): number {
  const rises = horner(coefficients, high) > 0;
  if (horner(coefficients, low) > 0 === rises) return NaN;
  for (let k = 0; k < HALVINGS; k++) {
    const middle = (low + high) / 2;
    if (horner(coefficients, middle) > 0 === rises) high = middle;
    else low = middle;
  }
  return (low + high) / 2;
}
