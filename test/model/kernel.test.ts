import { Matrix, solve } from 'ml-matrix';
import { test } from 'vitest';
import {
  analysisOf,
  differences,
  expectSameFigures,
  mapColumns,
  mean,
  simulate,
  specOf,
  standardized,
  sum,
} from './support';

const FEATURES = ['a', 'b', 'c'];
const RIDGE = 0.01;
const dot = (a, b) => sum(a.map((value, j) => value * b[j]));
const KERNELS = {
  rbf: (a, b) => Math.exp(-sum(a.map((value, j) => (value - b[j]) ** 2)) / 3),
  polynomial: (a, b) => (dot(a, b) / 3 + 1) ** 3,
  ntk(a, b) {
    const cosine = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
    return (dot(a, b) * (Math.PI - (cosine > 1 - 1e-9 ? 0 : Math.acos(cosine)))) / (2 * Math.PI);
  },
};

/** Kernel regression by the book, and trained once more on rows that were attacked at a tiny ε. */
function plainKernel(train, test, { kernel, centers, penalty }) {
  const pointsOf = (table) =>
    new Matrix(FEATURES.map((name) => standardized(table[name], train[name]))).transpose().to2DArray();
  const [z, w] = [pointsOf(train), train.w.map((weight) => weight / sum(train.w))];
  const centre = dot(w, train.y);
  const gram = (rows, centres = z) => new Matrix(rows.map((a) => centres.map((b) => KERNELS[kernel](a, b))));
  const [k, y] = [gram(z), Matrix.columnVector(train.y.map((value) => value - centre))];
  // The small multiple of I picks one θ where K is singular; all of them give the same function.
  const penaltyMatrix = (penalty === 'rkhs' ? k.clone().add(Matrix.eye(z.length).mul(1e-8)) : Matrix.eye(z.length)).mul(
    RIDGE,
  );
  const hessian = (v) => v.transpose().mulRowVector(w).mmul(v).add(penaltyMatrix);
  const fit = (v) => solve(hessian(v), v.transpose().mulRowVector(w).mmul(y));
  const theta = fit(k);
  const residuals = (v, targets) =>
    v
      .mmul(theta)
      .to1DArray()
      .map((eta, i) => eta + centre - targets[i]);
  const ownGradient = (point, target) => differences((at) => residuals(gram([at]), [target])[0] ** 2 / 2, point);
  const totalLoss = (rows) =>
    dot(
      w,
      residuals(gram(rows, rows), train.y).map((r) => (r * r) / 2),
    );
  const gradients = z.map((point, i) =>
    centers === 'fixed' ? ownGradient(point, train.y[i]) : differences((at) => totalLoss(z.with(i, at)) / w[i], point),
  );
  const [radius, tiny] = [mean(z.map((point) => Math.hypot(...point))), 1e-6];
  const moved = z.map((point, i) =>
    point.map((x, j) => x + (tiny * radius * gradients[i][j]) / Math.hypot(...gradients[i])),
  );
  const change = fit(gram(moved, centers === 'fixed' ? z : moved))
    .sub(theta)
    .mul(0.05 / tiny);

  const judged = test ?? train;
  const [v, weights] = [gram(pointsOf(judged)), judged.w.map((weight) => weight / sum(judged.w))];
  const leverage = test ? undefined : k.mmul(solve(hessian(k), k)).diag();
  const sizes = (test ? pointsOf(test).map((point, i) => ownGradient(point, test.y[i])) : gradients).map((g) =>
    Math.hypot(...g),
  );
  const misses = residuals(v, judged.y).map((r, i) => Math.abs(r) / (1 - (leverage ? w[i] * leverage[i] : 0)));
  const heldOutLoss = dot(
    weights,
    misses.map((miss) => miss ** 2 / 2),
  );
  const exposure = 0.05 * radius * dot(weights, sizes);
  const slopes = pointsOf(judged).map((point) =>
    Math.hypot(...differences((at) => residuals(gram([at]), [0])[0], point)),
  );
  const attacked = misses.map((miss, i) => (miss + 0.05 * radius * slopes[i]) ** 2 / 2);
  return {
    terms: z.length,
    radius,
    loss: dot(
      w,
      residuals(k, train.y).map((r) => (r * r) / 2),
    ),
    heldOutLoss,
    attackedLoss: centers === 'moving' && !test ? heldOutLoss + exposure : dot(weights, attacked),
    exposure,
    sensitivity: dot(
      weights,
      v
        .mmul(change)
        .to1DArray()
        .map((move) => (move * move) / 2),
    ),
  };
}

test.each(
  [
    { kernel: 'rbf', centers: 'fixed', penalty: 'rkhs' },
    { kernel: 'polynomial', centers: 'fixed', penalty: 'rkhs' },
    { kernel: 'rbf', centers: 'fixed', penalty: 'coefficients' },
    { kernel: 'rbf', centers: 'moving', penalty: 'coefficients' },
    { kernel: 'ntk', centers: 'moving', penalty: 'coefficients' },
  ].flatMap((model) => [
    [model, 'training'],
    [model, 'test'],
  ]),
)('%o on %s rows agrees with a plain refit on slightly attacked rows', async (model, rows) => {
  const [train, test] = [simulate('linear', 5, 40), rows === 'test' ? simulate('linear', 6, 25) : undefined];
  const spec = await specOf(train, {
    test,
    data: { weight: 'w' },
    model: { family: 'kernel', ridge: RIDGE, ...model },
    features: FEATURES,
  });
  expectSameFigures((await analysisOf(spec)).figures, plainKernel(train, test, model), 1e-4);
});

test.each([
  ['rbf', {}],
  ['polynomial', {}],
  ['ntk', { centers: 'fixed' }],
])('the %s kernel gives the same figures on rows of several blocks in any order', async (kernel, more) => {
  const train = simulate('linear', 7, 250);
  const [forwards, backwards] = await Promise.all(
    [train, mapColumns(train, (values) => values.toReversed())].map(async (table) => {
      const model = { family: 'kernel', ridge: RIDGE, kernel, ...more };
      return (await analysisOf(await specOf(table, { data: { weight: 'w' }, model, features: FEATURES }))).figures;
    }),
  );
  expectSameFigures(forwards, backwards, 1e-9);
});

test('raw columns far from 0 cost the rbf kernel no digits', async () => {
  const near = simulate('linear', 7, 100);
  const figuresOf = async (table) => {
    const model = { family: 'kernel', ridge: RIDGE, standardize: false };
    return (await analysisOf(await specOf(table, { model, features: FEATURES }))).figures;
  };
  expectSameFigures(await figuresOf({ ...near, a: near.a.map((value) => value + 1e7) }), await figuresOf(near), 1e-7);
});

// The last ridge is about the least at which 1,000 rows are factored in single precision.
test.each([
  [0.01, 0.3, 1e-6],
  [0.000091, 0.005, 1e-5],
])('single precision with ridge %d and gamma %d keeps the figures to %d', async (ridge, gamma, tolerance) => {
  // A row that counts twice is the same as its two copies, and 500 rows are factored in double precision.
  const train = { ...simulate('linear', 7, 500), n: new Array(500).fill(2) };
  const config = { model: { family: 'kernel', ridge, gamma }, features: FEATURES };
  const double = await analysisOf(await specOf(train, { ...config, data: { count: 'n' } }));
  const single = await analysisOf(
    await specOf(
      mapColumns(train, (values) => [...values, ...values]),
      config,
    ),
  );
  expectSameFigures(single.figures, { ...double.figures, terms: 1000 }, tolerance);
});
