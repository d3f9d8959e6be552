import type { Step } from '../spec/step';

type Spline = Extract<Step, { kind: 'spline' }>;

/** From `start` up to the next piece, the value is a polynomial in x − `origin`, highest power first. */
export interface Piece {
  start: number;
  origin: number;
  coefficients: number[];
}

const known = new WeakMap<Spline, Piece[]>();

/** A B-spline over the whole line, continued outside its range as the step says. All pieces have the same length. */
export function splinePieces(spline: Spline): Piece[] {
  const pieces = known.get(spline) ?? findPieces(spline);
  known.set(spline, pieces);
  return pieces;
}

function findPieces(spline: Spline): Piece[] {
  const { knots, degree, index, outside } = spline;
  const last = knots.length - 1 - degree;
  const pieces: Piece[] = [];
  for (let span = Math.max(index, degree); span < Math.min(index + degree + 1, last); span++) {
    if (knots[span] < knots[span + 1])
      pieces.push({ start: knots[span], origin: knots[span], coefficients: onSpan(spline, span) });
  }
  const line = (start: number, origin: number, [value, slope]: number[]): Piece => {
    const coefficients = [...new Array<number>(degree).fill(0), outside === 'linear' ? slope : 0, value];
    return { start, origin, coefficients };
  };
  const [low, high, end] = [knots[degree], knots[last], knots[index + degree + 1]];
  const isAtLow = pieces.at(0)?.start === low;
  return [
    line(-Infinity, low, isAtLow ? piecesAt(pieces, low) : [0, 0]),
    ...pieces,
    // The upper end of the range itself belongs to the last interval.
    end < high
      ? line(end, end, [0, 0])
      : line(high + Math.abs(high) * Number.EPSILON + Number.MIN_VALUE, high, piecesAt(pieces, high)),
  ];
}

/** The value and slope, by Horner's rule. */
export function piecesAt(pieces: readonly Piece[], x: number): [number, number] {
  const piece = pieces.findLast(({ start }) => x >= start);
  if (!piece) return Number.isNaN(x) ? [NaN, NaN] : [0, 0];
  let [value, slope] = [0, 0];
  for (const coefficient of piece.coefficients) {
    slope = slope * (x - piece.origin) + value;
    value = value * (x - piece.origin) + coefficient;
  }
  return [value, slope];
}

/** Cox–de Boor on polynomials: Bᵢ,ₖ = (x − tᵢ)·Bᵢ,ₖ₋₁/(tᵢ₊ₖ − tᵢ) + (tᵢ₊ₖ₊₁ − x)·Bᵢ₊₁,ₖ₋₁/(tᵢ₊ₖ₊₁ − tᵢ₊₁), with 0/0 = 0. */
function onSpan({ knots, degree, index }: Spline, span: number): number[] {
  /** polynomial·(x − root)/width */
  const timesRamp = (polynomial: number[], root: number, width: number): number[] =>
    polynomial.map((entry, n) => (width ? ((polynomial.at(n + 1) ?? 0) + (knots[span] - root) * entry) / width : 0));
  let level = Array.from({ length: degree + 1 }, (_, j) => [
    ...new Array<number>(degree + 1).fill(0),
    Number(index + j === span),
  ]);
  for (let k = 1; k <= degree; k++) {
    level = level.slice(1).map((upper, j) => {
      const i = index + j;
      const falling = timesRamp(upper, knots[i + k + 1], knots[i + 1] - knots[i + k + 1]);
      return timesRamp(level[j], knots[i], knots[i + k] - knots[i]).map((entry, n) => entry + falling[n]);
    });
  }
  return level[0];
}
