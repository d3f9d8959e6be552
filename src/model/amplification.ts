import { largestEigen } from '../linalg/eigen';
import { lowerTimes, lowerTransposeTimes } from '../linalg/lower';
import { indices, type Matrix, mirrorLower, times, zeros } from '../linalg/matrix';
import type { Compute } from '../parallel/compute';
import { summarizeCounted } from '../spec/statistics';
import { narrowed } from './design';
import { Losses } from './family';
import type { Fit } from './fitter';
import { type Objective, probeAll } from './probe';
import { blockJob } from './pass';
import { Responses } from './rows';
import { TermBlock } from './terms/block';
import { rowWidth } from './terms/layout';
import { type TermPass, termPass } from './terms/marks';
import { ConstantSlopes } from './terms/slopes';

type SlopePass = Objective & TermPass & { theta: Float64Array };

interface SlopeGram {
  terms: number[];
  gram: Matrix;
}

/** For each mutable column, Σ wᵢℓ″ᵢ jᵢjᵢᵀ over its column j of J, among the terms that move with it. */
export const SLOPE_GRAM_JOB = blockJob<SlopePass, SlopeGram[]>('slope-gram', (pass, space) => {
  const { design, rows } = pass;
  const all = indices(design.terms.length);
  const [block, responses] = [new TermBlock(space, pass), new Responses(space)];
  const losses = new Losses(space, pass.family, responses);
  const [run, eta, root] = [space.columns(rowWidth(design)), space.columns(1), space.column()];
  const predict = block.times(eta, [{ terms: all, theta: pass.theta }]);
  const parts = design.mutable.map((_, column) => {
    const jacobian = block.jacobian(all, column);
    const terms = jacobian.moving;
    return { terms, findSlopes: jacobian.slopes(run, root), sums: space.matrix(terms.length, terms.length) };
  });
  return {
    add(from, count) {
      block.load(from, count);
      responses.load(rows, from, count);
      predict();
      losses.at(eta);
      space.kernels.multiply(root, responses.weight, losses.curvature);
      space.kernels.squareRoot(root, root);
      for (const { findSlopes, sums } of parts) {
        findSlopes();
        space.addGram(sums, run);
      }
    },
    take: () => parts.map(({ terms, sums }) => ({ terms, gram: mirrorLower(space.take(sums)) })),
  };
});

/**
 * κ = λmax(H⁻¹G) with G = Σ wᵢℓ″ᵢ JᵢJᵢᵀ and D = the sds (Theorem 5.3), on the objective's rows. `steepest` is the
 * combination x of the fit's terms that reaches it, with xᵀHx = 1.
 */
export async function amplificationOf(
  { design: whole, family, rows }: Objective,
  fit: Fit,
  compute: Compute,
): Promise<{ value: number; steepest: Float64Array }> {
  const { whitening, terms, member } = fit;
  const { inputs, copies } = member.spec.train;
  const mutable = whole.mutable.map(({ input }) => ({ input, unit: summarizeCounted(inputs[input], copies).sd }));
  const design = { ...narrowed(whole, terms), mutable };
  const timesSlopes = await slopeProduct({ design, family, rows }, fit, compute);
  const apply = (x: Float64Array): Float64Array =>
    lowerTimes(whitening, timesSlopes(lowerTransposeTimes(whitening, x)));
  const { value, vector } = await largestEigen(apply, terms.length, compute);
  return { value, steepest: lowerTransposeTimes(whitening, vector) };
}

/** x ↦ Gx, for a design of just the fit's terms. */
async function slopeProduct(objective: Objective, { theta }: Fit, compute: Compute) {
  const { design, family, rows } = objective;
  const [terms, slopes, width] = [indices(theta.length), ConstantSlopes.of(design), rowWidth(design)];
  if (slopes.covers(terms)) {
    const [{ meanCurvature }] =
      family.solver === 'least-squares'
        ? [{ meanCurvature: 1 }]
        : await probeAll(objective, [{ terms, theta }], compute);
    return (x: Float64Array) => slopes.along(terms, slopes.gradient({ terms, theta: x })).map((y) => y * meanCurvature);
  }
  const [pass, sums] = [termPass(design, rows, width * (20 + width / 4)), zeros(terms.length, terms.length)];
  await compute.each(SLOPE_GRAM_JOB, { ...objective, ...pass, theta }, pass.chunks, (parts) => {
    for (const { terms: moving, gram } of parts) {
      moving.forEach((row, i) =>
        moving.forEach((column, j) => (sums.data[row * terms.length + column] += gram.data[i * moving.length + j])),
      );
    }
  });
  return (x: Float64Array) => times(sums, x);
}
