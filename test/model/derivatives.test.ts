import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { indices } from '../../src/linalg/matrix';
import { BLOCK, KernelMemory } from '../../src/linalg/memory';
import { piecesAt, splinePieces } from '../../src/model/bspline';
import { allocateFlows, Jacobian } from '../../src/model/jacobian';
import { KernelBlock } from '../../src/model/kernel/block';
import { conjugate, normAndGradient } from '../../src/model/norm';
import { probeAll } from '../../src/model/probe';
import { robustLoss } from '../../src/model/robust-loss';
import { rowData } from '../../src/model/rows';
import { stepValues } from '../../src/model/step-values';
import { Study } from '../../src/model/study';
import { Tape } from '../../src/model/tape';
import { evenKnots } from '../../src/spec/spline';
import { compute, differences, expectNear, FAMILIES, lossAt, lossOf, random, simulate, specOf, sum } from './support';

const forSeeds = (check) =>
  fc.assert(
    fc.asyncProperty(fc.nat(9999), async (seed) => check(random(seed))),
    { seed: 1, numRuns: 20 },
  );

const EVERY_KIND = [
  { kind: 'input', input: 0 },
  { kind: 'input', input: 1 },
  { kind: 'input', input: 2 },
  { kind: 'constant', value: 2 },
  { kind: 'indicator', input: 3, level: 1 },
  { kind: 'affine', of: 0, shift: 1, unit: 3 },
  { kind: 'sum', left: 5, right: 1 },
  { kind: 'difference', left: 3, right: 6 },
  { kind: 'product', left: 7, right: 7 },
  { kind: 'product', left: 8, right: 4 },
  { kind: 'quotient', left: 5, right: 1 },
  { kind: 'power', of: 1, exponent: 1.5 },
  { kind: 'log', of: 1 },
  { kind: 'exp', of: 5 },
  { kind: 'abs', of: 0 },
  { kind: 'product', left: 2, right: 0 },
  { kind: 'impute', of: 15, value: 0.3 },
  { kind: 'spline', of: 0, knots: evenKnots(-1, 1, 4, 3), degree: 3, index: 1, outside: 'linear' },
  { kind: 'spline', of: 0, knots: [-1, -1, -1, 0, 1, 1, 1], degree: 2, index: 3, outside: 'constant' },
  { kind: 'box-cox', of: 1, lambda: -0.7 },
  { kind: 'box-cox', of: 1, lambda: 0 },
  { kind: 'yeo-johnson', of: 0, lambda: 0.4 },
  { kind: 'yeo-johnson', of: 0, lambda: 2 },
  { kind: 'bands', of: 5, edges: [-0.4, 0], closed: 'left', values: [2, 0, -1] },
  { kind: 'product', left: 23, right: 1 },
  { kind: 'gate', left: 23, right: 8 },
];

test('the backward and forward passes through every kind of step agree with finite differences', () =>
  forSeeds(({ uniform, normal, normals }) => {
    // The column with gaps is only a term through the imputer, and one step stands twice.
    const terms = [...indices(EVERY_KIND.length).filter((id) => id !== 2 && id !== 15), 8];
    const mutable = [0, 1, 2].map((input) => ({ input, unit: 0.5 + input }));
    const draws = [
      normal,
      () => 0.5 + uniform(),
      () => (uniform() < 0.3 ? NaN : normal()),
      () => Math.floor(3 * uniform()),
    ];
    const inputs = draws.map((draw) => new Float64Array(BLOCK).map(draw));
    const [space, theta] = [new KernelMemory(), Float64Array.from(normals(terms.length))];
    const tape = new Tape(space, { steps: EVERY_KIND, terms, mutable });
    const jacobian = new Jacobian(tape, allocateFlows(tape), indices(terms.length));
    const [g, u, scale] = [space.columns(3), space.columns(3), space.column()];
    space.floats.set(normals(3 * BLOCK), u);
    space.floats.set(normals(BLOCK), scale);
    tape.load(rowData({ count: BLOCK, inputs, target: inputs[0] }), 0, BLOCK);

    const slopes = mutable.map(({ input, unit }) => {
      const at = (by) =>
        stepValues(
          EVERY_KIND,
          inputs.with(
            input,
            inputs[input].map((x) => x + by * unit),
          ),
          terms,
          BLOCK,
        );
      const [above, below] = [at(1e-6), at(-1e-6)];
      return above.map((values, t) => values.map((value, i) => (value - below[t][i]) / 2e-6));
    });
    jacobian.backward(g, theta)();
    const backward = slopes.flatMap((column) =>
      indices(BLOCK).map((i) => sum(column.map((term, t) => term[i] * theta[t]))),
    );
    expectNear(space.floats.subarray(g, g + 3 * BLOCK), backward, 1e-7);

    const { add, take } = jacobian.forward(u, scale);
    add();
    const along = (t, j, i) => slopes[j][t][i] * space.floats[u + j * BLOCK + i] * space.floats[scale + i];
    expectNear(
      take(),
      terms.map((_, t) => sum([0, 1, 2].flatMap((j) => indices(BLOCK).map((i) => along(t, j, i))))),
      1e-7,
    );
  }));

test('B-splines sum to 1 on their range, at both ends too', () => {
  for (const knots of [evenKnots(2, 5, 4, 3), [2, 2, 2, 2, 3, 3, 5, 5, 5, 5]]) {
    for (const x of [2, 2.4, 3, 4.9, 5]) {
      const values = indices(6).map(
        (index) => piecesAt(splinePieces({ knots, degree: 3, index, outside: 'linear' }), x)[0],
      );
      expectNear(sum(values), 1, 1e-14);
    }
  }
});

test.each(['linear', 'huber', 'logistic', 'probit', 'poisson', 'gamma', 'tweedie', 'negative-binomial'])(
  'ℓ′ and ℓ″ of %s agree with finite differences',
  (name) =>
    forSeeds(({ uniform, normal }) => {
      const [eta, y] = [2 * normal(), FAMILIES[name].family === 'logistic' ? Math.round(uniform()) : 3 * uniform()];
      const at = (point) => lossAt(lossOf(FAMILIES[name]), point, y);
      const [slope] = differences(([point]) => at(point).value, [eta]);
      const [curvature] = differences(([point]) => at(point).slope, [eta]);
      expectNear([at(eta).slope, at(eta).curvature], [slope, curvature], 1e-7);
    }),
);

test.each([
  ['tweedie', (mean, y) => y ** 0.6 / (-0.4 * 0.6) + (y * mean ** -0.4) / 0.4 + mean ** 0.6 / 0.6],
  [
    'negative-binomial',
    (mean, y) => (y && y * Math.log(y / mean)) - (y + 1 / 0.7) * Math.log((1 + 0.7 * y) / (1 + 0.7 * mean)),
  ],
])('the %s loss is half the unit deviance, at a target of 0 too', (name, halfDeviance) => {
  for (const [eta, y] of [-12, -1, 0.3, 4, 30].flatMap((eta) => [0, 0.25, 3, 900].map((y) => [eta, y]))) {
    expectNear(lossAt(lossOf(FAMILIES[name]), eta, y).value, halfDeviance(Math.exp(eta), y), 1e-10, `${eta} ${y}`);
  }
});

// −log Ψ(η) and its slope, from SciPy's log_ndtr.
test.each([
  [-30, 454.32124395634327, -30.033259667436372],
  [-6, 20.73676894997471, -6.158482604544618],
  [-1.2, 2.1622175060437394, -1.6875520248651859],
  [0, 0.6931471805599453, -0.7978845608028654],
  [0.4, 0.42247637022777607, -0.5618827037969628],
  [3, 0.0013508099647481925, -0.004437839042125666],
  [8, 6.220960574271742e-16, -5.052271083536886e-15],
  [25, 3.056696706382561e-138, -7.653929736419546e-137],
])('the probit loss keeps its digits at η = %d', (eta, value, slope) => {
  const [won, lost] = [lossAt(lossOf(FAMILIES.probit), eta, 1), lossAt(lossOf(FAMILIES.probit), -eta, 0)];
  expectNear([won.value / value, won.slope / slope, lost.value / value, -lost.slope / slope], [1, 1, 1, 1], 1e-12);
});

test('the logistic loss keeps its digits from one tail to the other', () => {
  for (const eta of [-690, -80, -20.5, -3, -0.35, -1e-9, 0, 0.01, 0.7, 1.04, 9, 45, 600]) {
    const { value, slope, curvature } = lossAt(lossOf(FAMILIES.logistic), eta, 0);
    expectNear(value / Math.log1p(Math.exp(eta)), 1, 2e-15);
    expectNear(slope * (1 + Math.exp(-eta)), 1, 2e-15);
    expectNear(curvature * (2 + 2 * Math.cosh(eta)), 1, 2e-15);
  }
});

test.each([1, 1.5, 2, 7, Infinity])('the gradient of the %d-norm agrees with finite differences', (q) =>
  forSeeds(({ normals }) => {
    const norm = (g) =>
      q === Infinity ? Math.max(...g.map(Math.abs)) : sum(g.map((x) => Math.abs(x) ** q)) ** (1 / q);
    const g = normals(4);
    const u = Float64Array.from(g);
    expectNear(normAndGradient(u, q, 0), norm(g), 1e-14);
    expectNear(u, differences(norm, g), 1e-7);
  }),
);

test('entries tied to nine digits share the largest-entry norm, and rounding has no sign', () => {
  const [tied, noisy] = [Float64Array.of(2, -2 - 1e-12, 1), Float64Array.of(3, -1e-15)];
  normAndGradient(tied, Infinity, 0);
  normAndGradient(noisy, 1, 1e-9);
  expectNear(tied, [0.5, -0.5, 0], 1e-9);
  expect([...noisy]).toEqual([1, 0]);
});

test.each(['rbf', 'polynomial', 'ntk'])('the gradient of the %s kernel agrees with finite differences', (type) =>
  forSeeds(({ normals }) => {
    const [a, b, row] = [normals(3), normals(3), (x) => ({ rows: 1, columns: 3, data: Float64Array.from(x) })];
    const block = new KernelBlock({ kernel: { type, gamma: 0.3, coef0: 1, degree: 3 }, centres: row(b) });
    const at = (x) => {
      block.load(row(x), 0);
      return block;
    };
    const one = Float64Array.of(1);
    expectNear(
      at(a).gradients(one).data,
      differences((x) => at(x).times(one)[0], a),
      1e-6,
    );
  }),
);

async function fitted(family, config) {
  const spec = await specOf(simulate(family, 1), {
    features: ['a', 'b', 'group'],
    model: FAMILIES[family],
    data: { weight: 'w' },
    ...config,
  });
  const study = new Study(spec, compute);
  await study.open();
  const shift = random(2).normal;
  return {
    ...study.fit,
    objective: study.fitterFor(spec).objective,
    theta: study.fit.theta.map((x) => x + 0.1 * shift()),
  };
}

function neighbours(theta) {
  return Array.from(theta).flatMap((value, j) => [1e-6, -1e-6].map((by) => theta.with(j, value + by)));
}

const slopesOf = (values) => indices(values.length / 2).map((j) => (values[2 * j] - values[2 * j + 1]) / 2e-6);

describe.each(Object.keys(FAMILIES))('%s', (family) => {
  test('the gradient and Hessian of the mean loss agree with finite differences', async () => {
    const { objective, terms, theta } = await fitted(family, { basis: [{ type: 'polynomial' }] });
    const [here] = await probeAll(objective, [{ terms, theta, hessian: {} }], compute);
    const near = await probeAll(
      objective,
      neighbours(theta).map((at) => ({ terms, theta: at })),
      compute,
    );
    expectNear(here.gradient, slopesOf(near.map(({ loss }) => loss)), 1e-7);
    expectNear(
      here.hessian.data,
      Array.from(theta).flatMap((_, j) => slopesOf(near.map(({ gradient }) => gradient[j]))),
      1e-7,
    );
  });
});

test.each([
  ['linear', 2, []],
  ['logistic', Infinity, []],
  ['poisson', 1, []],
  ['gamma', 3, []],
  ['tweedie', 2, []],
  ['negative-binomial', 2, []],
  ['probit', 2, []],
  ['linear', 2, [{ type: 'polynomial' }]],
  ['logistic', Infinity, [{ type: 'polynomial' }]],
])('the gradient of the robust %s loss under norm %d agrees with finite differences', async (family, norm, basis) => {
  const { objective, theta } = await fitted(family, { basis });
  // Four Frank–Wolfe steps reach the worst point only where the move is small against the curvature.
  const task = {
    ...objective,
    q: conjugate(norm),
    reach: basis.length ? 0.01 : 0.2,
    softness: { loss: 0.01, norm: 0.1 },
  };
  const near = await Promise.all(neighbours(theta).map((at) => robustLoss({ ...task, theta: at }, compute)));
  expectNear((await robustLoss({ ...task, theta }, compute)).gradient, slopesOf(near.map(({ value }) => value)), 1e-5);
});
