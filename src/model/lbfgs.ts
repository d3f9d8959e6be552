import { addTo, dot } from '../linalg/matrix';

export interface Point {
  x: Float64Array;
  value: number;
  gradient: Float64Array;
}

/** A step, the change of the gradient over it, and their product. */
export interface Pair {
  step: Float64Array;
  change: Float64Array;
  curvature: number;
}

const MEMORY = 40;
const MOST_STEPS = 1000;
const MOST_BACKTRACKS = 12;
const SUFFICIENT_DECREASE = 1e-4;

/** L-BFGS with backtracking. It ends after three steps in a row that each gain less than `tolerance`. */
export async function lbfgs(
  evaluate: (x: Float64Array) => Promise<Point>,
  start: Float64Array,
  tolerance: number,
): Promise<Float64Array | undefined> {
  let here = await evaluate(start);
  let pairs: Pair[] = [];
  for (let steps = 0, idle = 0; steps < MOST_STEPS && Number.isFinite(here.value); steps++) {
    const next = await backtrack(evaluate, here, descent(here.gradient, pairs), tolerance);
    idle = next && here.value - next.value >= tolerance ? 0 : idle + 1;
    if (idle === 3 || (!next && pairs.length === 0)) return (next ?? here).x;
    if (!next) pairs = [];
    else {
      pairs = withPair(pairs, here, next);
      here = next;
    }
  }
  return undefined;
}

/** With the step between two points too, if the function curves upwards along it. */
export function withPair(pairs: Pair[], from: Omit<Point, 'value'>, to: Omit<Point, 'value'>): Pair[] {
  const [step, change] = [addTo(to.x.slice(), from.x, -1), addTo(to.gradient.slice(), from.gradient, -1)];
  const curvature = dot(step, change);
  return curvature > 0 ? [...pairs.slice(1 - MEMORY), { step, change, curvature }] : pairs;
}

/** The two-loop recursion: an inverse Hessian, `initial`, corrected by the pairs and applied to a gradient. */
export function inverseTimes(
  gradient: Float64Array,
  pairs: readonly Pair[],
  initial: (x: Float64Array) => Float64Array,
): Float64Array {
  const direction = gradient.slice();
  const weights = pairs.toReversed().map(({ step, change, curvature }) => {
    const weight = dot(step, direction) / curvature;
    addTo(direction, change, -weight);
    return weight;
  });
  const scaled = initial(direction);
  pairs.forEach(({ step, change, curvature }, k) =>
    addTo(scaled, step, weights[pairs.length - 1 - k] - dot(change, scaled) / curvature),
  );
  return scaled;
}

function descent(gradient: Float64Array, pairs: readonly Pair[]): Float64Array {
  const last = pairs.at(-1);
  const scale = last ? last.curvature / dot(last.change, last.change) : 1;
  return inverseTimes(gradient, pairs, (x) => x.map((entry) => entry * scale)).map((entry) => -entry);
}

/** Armijo's rule, shortening by quadratic interpolation. Undefined where no step worth taking is left. */
async function backtrack(
  evaluate: (x: Float64Array) => Promise<Point>,
  here: Point,
  direction: Float64Array,
  tolerance: number,
): Promise<Point | undefined> {
  const slope = dot(here.gradient, direction);
  for (let length = 1, tries = 0; tries < MOST_BACKTRACKS && slope < 0; tries++) {
    const next = await evaluate(addTo(here.x.slice(), direction, length));
    const rise = next.value - here.value;
    if (rise <= SUFFICIENT_DECREASE * length * slope) return next;
    length *= Math.min(0.5, Math.max(0.1, (-slope * length) / (2 * (rise - slope * length)) || 0));
    if (-slope * length < tolerance / 100) break;
  }
  return undefined;
}
