import { solve } from '../linalg/cholesky';
import { type Lower, quadraticForm } from '../linalg/lower';
import { addTo, dot, type Matrix } from '../linalg/matrix';
import { type Family, hasIdentityLink } from './family';
import { inverseTimes, type Pair, withPair } from './lbfgs';
import type { Asking } from './lockstep';
import type { Answer, Probe } from './probe';

/** Minimise the loss + ½ Σ penaltyⱼ θⱼ² + tiltᵀθ of one model. */
export interface Problem<Question> {
  family: Family;
  penalty: Float64Array;
  /** λ₁·sign(θⱼ): the lasso, once the signs are known. */
  tilt: Float64Array;
  /** Σ wᵢvᵢvᵢᵀ, which gives a step's size as the change in η. */
  gram: Lower;
  /** A loss at or below this means that the model predicts its target exactly. */
  exactLoss: number;
  probe: (theta: Float64Array, hessian?: Probe['hessian']) => Question;
  /** Whitens the Hessian at θ; undefined where it is singular. */
  factor(theta: Float64Array, hessian: Matrix, damping: number): Asking<Question, Answer, Matrix | undefined>;
}

export interface Optimum {
  theta: Float64Array;
  /** Of H at θ. */
  whitening: Matrix;
  /** From the last probe, whose θ differs only by rounding. */
  answer: Answer;
}

export type Failure = { failure: 'exact' } | { failure: 'diverged'; step: Float64Array };

export const MOST_STEPS = 200;
export const MOST_HALVINGS = 40;
/** As changes in η, over its natural unit. */
const CONVERGED = 1e-7;
const NEAR = 1e-5;
export const LEAST_DAMPING = 1e-6;

/**
 * Newton's method with step halving. Given a factor, it keeps it with BFGS's corrections while the steps shrink fast
 * (for least squares, always), but it ends only on the model's own Hessian. Convergence is judged by η and not by the
 * gradient, which also vanishes as separated classes run off to infinity.
 */
export async function* minimise<Question>(
  problem: Problem<Question>,
  start: Float64Array,
  given?: Matrix,
): Asking<Question, Answer, Optimum | Failure> {
  const { family, penalty, tilt } = problem;
  const objective = (theta: Float64Array, { loss }: Answer): number =>
    theta.reduce((sum, value, j) => sum + (penalty[j] * value * value) / 2 + tilt[j] * value, loss);
  // Huber starts as reweighted least squares, since Newton cannot move a term whose rows all lie beyond delta.
  let damping = family.solver === 'reweighted' ? 1 : 0;
  let [theta, whitening, lastSize] = [start, given, Infinity];
  let step: Float64Array = start;
  let pairs: Pair[] = [];
  let last: { x: Float64Array; gradient: Float64Array } | undefined;
  let answer = yield problem.probe(theta, given ? undefined : { damping });

  for (let iteration = 0; iteration < MOST_STEPS && Number.isFinite(answer.loss); iteration++) {
    if (answer.loss <= problem.exactLoss) return { failure: 'exact' };
    const isOwn = answer.hessian.rows > 0;
    if (isOwn) whitening = yield* problem.factor(theta, answer.hessian, damping);
    if (!whitening) break;
    const here = { x: theta, gradient: answer.gradient.map((slope, j) => slope + penalty[j] * theta[j] + tilt[j]) };
    pairs = isOwn || !last || family.solver === 'least-squares' ? [] : withPair(pairs, last, here);
    step = inverseTimes(here.gradient, pairs, solve.bind(undefined, whitening));
    last = here;
    const size = changeInEta(problem.gram, step) / (hasIdentityLink(family) ? Math.sqrt(2 * answer.loss) : 1);
    const stalled = size < NEAR && size > lastSize / 2;
    if ((size <= CONVERGED || stalled) && (isOwn || family.solver === 'least-squares')) {
      theta = addTo(theta.slice(), step, -1);
      if (damping === 0)
        return { theta, whitening, answer: { ...answer, loss: answer.loss - dot(answer.gradient, step) } };
      answer = yield problem.probe(theta, {});
      whitening = yield* problem.factor(theta, answer.hessian, 0);
      return whitening ? { theta, whitening, answer } : { failure: 'diverged', step };
    }

    // Steps that keep their size but gain less than rounding are on their way to infinity.
    const isRunaway = size > 0.9 * lastSize && dot(here.gradient, step) < Number.EPSILON * answer.loss;
    if (isRunaway && isOwn && !penalty.some(Boolean)) break;

    const rate = isOwn ? size : Math.min(size / lastSize, 1);
    const nearlyDone = size * (iteration === 0 ? 1 : rate) <= CONVERGED / 2;
    const refresh = family.solver !== 'least-squares' && (!given || damping > 0 || nearlyDone || rate > 0.5);
    const before = objective(theta, answer);
    const from = theta;
    damping &&= Math.max(damping / 10, LEAST_DAMPING);
    for (let halvings = 0; ; halvings++) {
      if (halvings > MOST_HALVINGS) return { failure: 'diverged', step };
      theta = addTo(from.slice(), step, -(0.5 ** halvings));
      answer = yield problem.probe(theta, refresh || halvings > 0 ? { damping } : undefined);
      // Near the optimum the loss changes by less than its rounding.
      if (size < NEAR || objective(theta, answer) <= before) break;
      damping = Math.min(damping * 10, 1);
    }
    lastSize = size;
  }
  return { failure: 'diverged', step };
}

/** √(Σ wᵢ ‖vᵢᵀstep‖²) */
export function changeInEta(gram: Lower, step: Float64Array): number {
  let squares = 0;
  for (let from = 0; from < step.length; from += gram.rows)
    squares += quadraticForm(gram, step.subarray(from, from + gram.rows));
  return Math.sqrt(Math.abs(squares));
}
