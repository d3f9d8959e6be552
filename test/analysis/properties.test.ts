import fc from 'fast-check';
import { Matrix, solve } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { complexity, figuresBeside } from '../../src/analysis/explore';
import { indices } from '../../src/linalg/matrix';
import { fittedRows } from '../../src/model/attack';
import { idText } from '../../src/protocol/comparison';
import { applyChange } from '../../src/spec/change';
import { NO_PENALTY } from '../../src/spec/spec';
import {
  analysisOf,
  compute,
  expectNear,
  expectSameFigures,
  FAMILIES,
  mapColumns,
  mean,
  random,
  simulate,
  specOf,
  standardized,
  sum,
} from '../model/support';
import { sampled } from '../support/draws';

const ALL = ['features', 'basis', 'subset', 'ridge', 'quadratic'];

const configs = (family) =>
  fc.record({
    seed: fc.nat(9999),
    data: fc.constantFrom({}, { weight: 'w' }),
    model: fc.constantFrom(0, 0.02).map((ridge) => ({ ...FAMILIES[family], ridge })),
    features: fc.constant(['a', 'b', 'c', 'group']),
    basis: fc.subarray(
      [
        { type: 'polynomial', degree: 3, columns: ['a', 'b'] },
        { type: 'log', columns: ['c'] },
        { type: 'interaction', columns: ['b', 'group'] },
      ],
      { maxLength: 2 },
    ),
    attack: fc.record({ norm: fc.constantFrom(1, 2, 3, 'inf'), wasserstein: fc.constantFrom('inf', 2, 1) }),
  });

const forConfigs = (family, check) =>
  fc.assert(
    fc.asyncProperty(configs(family), ({ seed, ...config }) => check(simulate(family, seed), config, seed)),
    { seed: 1, numRuns: 8, endOnFailure: true },
  );

async function expectSameAnalysis(tables, config) {
  const [one, other] = await Promise.all(tables.map(async (table) => analysisOf(await specOf(table, config), ALL)));
  expectSameFigures(one.figures, other.figures, 1e-7);
  expect(one.comparisons.map(({ id, verdict }) => [id, verdict])).toEqual(
    other.comparisons.map(({ id, verdict }) => [id, verdict]),
  );
  one.comparisons.forEach((comparison, k) =>
    expectSameFigures(comparison, other.comparisons[k], 1e-7, idText(comparison.id)),
  );
}

describe.each(sampled(Object.keys(FAMILIES)))('%s', (family) => {
  test('each comparison has the figures of that model fitted alone from scratch', () =>
    forConfigs(family, async (table, config) => {
      const spec = await specOf(table, config);
      const { comparisons, figures } = await analysisOf(spec, ALL);
      expect(comparisons.length).toBeGreaterThanOrEqual(4);
      for (const comparison of comparisons) {
        const other = applyChange(spec, comparison.change);
        // Alone it has a radius of its own, so ε is scaled to give it an attack of the same size.
        const scale = figures.radius / comparison.radius;
        const alone = (await analysisOf({ ...other, attack: { ...other.attack, epsilon: 0.05 * scale } })).figures;
        const unscaled = { ...alone, exposure: alone.exposure / scale, sensitivity: alone.sensitivity / scale ** 2 };
        expectSameFigures(comparison, unscaled, 1e-6, idText(comparison.id));
      }
    }));

  test('the order of the rows changes nothing', () =>
    forConfigs(family, (table, config, seed) => {
      const keys = random(seed + 1).normals(300);
      const order = indices(300).sort((i, j) => keys[i] - keys[j]);
      return expectSameAnalysis([table, mapColumns(table, (values) => order.map((i) => values[i]))], config);
    }));

  test("a column's unit changes nothing", () =>
    forConfigs(family, (table, config) =>
      expectSameAnalysis(
        [table, { ...table, a: table.a.map((x) => 1e6 * x + 3e7), b: table.b.map((x) => x / 2540) }],
        config,
      ),
    ));
});

const leastSquares = (rows, y) => solve(new Matrix(rows), Matrix.columnVector(y)).to1DArray();
const apply = (row, theta) => sum(row.map((value, j) => value * theta[j]));

test('leave-one-out equals really leaving each row out, and passes over the only row of a level', async () => {
  const table = simulate('linear', 1, 60);
  table.group = table.group.map((_, i) => (i === 7 ? 'rare' : 'usual'));
  const usual = indices(60).filter((i) => i !== 7);
  const row = (i) => [1, table.a[i], table.b[i]];
  const errors = usual.map((out) => {
    const rest = usual.filter((i) => i !== out);
    return (
      (apply(
        row(out),
        leastSquares(
          rest.map(row),
          rest.map((i) => table.y[i]),
        ),
      ) -
        table.y[out]) **
        2 /
      2
    );
  });
  const { figures } = await analysisOf(await specOf(table, { features: ['a', 'b', 'group'] }));
  expectNear(figures.heldOutLoss, mean(errors), 1e-10);
});

test('smoothing fits the noisy rows and is judged on the clean ones', async () => {
  const table = simulate('linear', 2, 200);
  const spec = await specOf(table, { features: ['a', 'b'], smoothing: { sigma: 0.5, draws: 5 } });
  const noisy = fittedRows(spec);
  const rowsOf = (columns) =>
    new Matrix([
      [...columns[0]].fill(1),
      standardized([...columns[0]], table.a),
      standardized([...columns[1]], table.b),
    ]).transpose();
  const [v, clean] = [rowsOf(noisy.inputs), rowsOf([table.a, table.b]).to2DArray()];
  const rows = v.to2DArray();
  expect(rows.length).toBe(1000);
  expectNear(Math.sqrt(mean(rows.map((row, i) => (row[2] - clean[Math.floor(i / 5)][2]) ** 2))), 0.5, 0.1);

  const theta = leastSquares(rows, [...noisy.target]);
  const [slope, radius] = [Math.hypot(theta[1], theta[2]), mean(clean.map((row) => Math.hypot(row[1], row[2])))];
  const r = rows.map((row, i) => apply(row, theta) - noisy.target[i]);
  const phi = theta.map(
    (value, j) =>
      (j > 0 ? (value / slope) * mean(r.map(Math.abs)) : 0) +
      slope * mean(rows.map((row, i) => row[j] * Math.sign(r[i]))),
  );
  const inverseTimes = (vector) => solve(v.transpose().mmul(v).div(1000), Matrix.columnVector(vector)).to1DArray();
  const residuals = clean.map((row, i) => apply(row, theta) - table.y[i]);
  const misses = clean.map((row, i) => Math.abs(residuals[i]) / (1 - apply(row, inverseTimes(row)) / 200));
  const expected = {
    terms: 3,
    radius,
    loss: mean(r.map((value) => (value * value) / 2)),
    heldOutLoss: mean(misses.map((miss) => miss ** 2 / 2)),
    attackedLoss: mean(misses.map((miss) => (miss + 0.05 * radius * slope) ** 2 / 2)),
    exposure: 0.05 * radius * slope * mean(residuals.map(Math.abs)),
    sensitivity: mean(clean.map((row) => (0.05 * radius * apply(row, inverseTimes(phi))) ** 2 / 2)),
  };
  expectSameFigures((await analysisOf(spec)).figures, expected, 1e-9);
});

test('levels without a finite coefficient, and unseen ones, give the figures of tables without those rows', async () => {
  const [train, test] = [simulate('poisson', 3), simulate('poisson', 4, 80)];
  const withLevel = (table, level) =>
    mapColumns(table, (values, name) => [...values, ...[0, 1].map((i) => ({ group: level, y: 0 })[name] ?? values[i])]);
  const config = { features: ['a', 'b', 'group'], model: { family: 'poisson' } };
  const awkward = await specOf(withLevel(train, 'empty'), {
    ...config,
    test: withLevel(withLevel(test, 'empty'), 'unseen'),
  });
  expect([awkward.train.count, awkward.test.count]).toEqual([300, 80]);
  expectSameFigures(
    (await analysisOf(awkward)).figures,
    (await analysisOf(await specOf(train, { ...config, test }))).figures,
    1e-12,
  );
});

describe('badly conditioned terms', () => {
  const { uniform, normal } = random(9);
  const x = indices(400).map(() => 2 * uniform() - 1);
  const y = x.map((value) => Math.sin(3 * value) + 0.1 * normal());
  const chebyshevLoss = (degree) => {
    const rows = x.map((value) => indices(degree + 1).map((k) => Math.cos(k * Math.acos(value))));
    const theta = leastSquares(rows, y);
    return mean(rows.map((row, i) => (apply(row, theta) - y[i]) ** 2 / 2));
  };

  test('degree 19 has the loss of the same functions in an orthogonal basis', async () => {
    const { figures } = await analysisOf(
      await specOf({ x, y }, { features: ['x'], basis: [{ type: 'polynomial', degree: 19 }] }),
    );
    expect(figures.terms).toBe(20);
    expectNear(figures.loss, chebyshevLoss(19), 1e-9);
  });

  test('raw powers of a year lose nothing, and their coefficients are reported as written', async () => {
    const year = x.map((value) => 1990 + 8 * value);
    const config = { features: ['year'], basis: [{ type: 'polynomial', degree: 3 }] };
    const raw = {
      ...(await specOf({ year, y }, { ...config, model: { standardize: false, ridge: 1 } })),
      penalty: NO_PENALTY,
    };
    const { figures, coefficients } = await analysisOf(raw);
    expectSameFigures(figures, (await analysisOf(await specOf({ year, y }, config))).figures, 1e-9);
    const predict = (at) => sum(coefficients.map(({ value }, k) => value * at ** k));
    expectNear(mean(year.map((at, i) => (predict(at) - y[i]) ** 2 / 2)), chebyshevLoss(3), 1e-6);
  });

  test('a ridge far below the size of raw powers gives the loss of no ridge', async () => {
    const weight = x.map((value) => 3000 + 1500 * value);
    const config = {
      features: ['weight'],
      basis: [{ type: 'polynomial', degree: 8 }],
      model: { standardize: false, ridge: 1e-30 },
    };
    expectNear((await analysisOf(await specOf({ weight, y }, config))).figures.loss, chebyshevLoss(8), 1e-7);
  });
});

test('the curves and a what-if agree with the comparisons', async () => {
  const spec = await specOf(simulate('linear', 5), {
    features: ['a', 'b', 'c'],
    basis: [{ type: 'polynomial', degree: 3 }],
  });
  const { comparisons, figures } = await analysisOf(spec, ALL);
  const quadratic = comparisons.find(({ id }) => id.degree === 2);
  const { degrees, pruning } = await complexity(spec, compute);
  expect(degrees.map(({ degree, terms }) => [degree, terms])).toEqual([
    [1, 4],
    [2, 10],
    [3, 20],
    [4, 35],
    [5, 56],
  ]);
  expectSameFigures(degrees[1], quadratic, 1e-9);
  expectSameFigures(degrees[2], figures, 1e-9);
  expect(pruning.map(({ features }) => features)).toEqual([2, 1]);
  expectNear(
    (await figuresBeside(spec, applyChange(spec, quadratic.change), compute)).figures.attackedLoss,
    quadratic.attackedLoss,
    1e-9,
  );
});
