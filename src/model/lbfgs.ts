import { addTo, dot } from '../linalg/matrix';

export interface Point {
  x: Float64Array;
  value: number;
  gradient: Float64Array;
}

interface Pair {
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
      const [step, change] = [addTo(next.x.slice(), here.x, -1), addTo(next.gradient.slice(), here.gradient, -1)];
      const curvature = dot(step, change);
      if (curvature > 0) pairs = [...pairs.slice(1 - MEMORY), { step, change, curvature }];
      here = next;
    }
  }
  return undefined;
}

/** The two-loop recursion. */
function descent(gradient: Float64Array, pairs: readonly Pair[]): Float64Array {
  const direction = gradient.map((slope) => -slope);
  const weights = pairs.toReversed().map(({ step, change, curvature }) => {
    const weight = dot(step, direction) / curvature;
    addTo(direction, change, -weight);
    return weight;
  });
  const last = pairs.at(-1);
  const scaled = last ? direction.map((entry) => (entry * last.curvature) / dot(last.change, last.change)) : direction;
  pairs.forEach(({ step, change, curvature }, k) =>
    addTo(scaled, step, weights[pairs.length - 1 - k] - dot(change, scaled) / curvature),
  );
  return scaled;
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
