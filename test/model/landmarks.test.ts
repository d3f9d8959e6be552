import { describe, expect, test } from 'vitest';
import { hangsOn } from '../../src/analysis/verdict';
import { fromRows, indices, rowOf } from '../../src/linalg/matrix';
import { centreCounts } from '../../src/model/kernel/centres';
import { chooseLandmarks } from '../../src/model/kernel/landmarks';
import { sampled } from '../support/draws';
import { analysisOf, compute, expectNear, expectSameFigures, mapColumns, random, specOf } from './support';

const FEATURES = indices(10).map((j) => `x${j}`);

/** Ten columns that share three sources, and a curved target. */
function tenFeatures(count) {
  const { normal, normals, uniform } = random(3);
  const sources = indices(3).map(() => normals(count));
  const x = FEATURES.map(() => {
    const [a, b, c] = normals(3);
    return indices(count).map(
      (i) => 0.6 * (a * sources[0][i] + b * sources[1][i] + c * sources[2][i]) + 0.7 * normal(),
    );
  });
  const y = x[0].map((first, i) => Math.sin(first) + 0.3 * (x[1][i] ** 2 + x[2][i] + x[3][i]) + 0.5 * normal());
  return { ...Object.fromEntries(FEATURES.map((name, j) => [name, x[j]])), y, w: y.map(() => 0.5 + uniform()) };
}

const TABLE = tenFeatures(2001);

async function analyse(model, { table = TABLE, comparisons = [], ...config } = {}) {
  const spec = await specOf(table, { model: { family: 'kernel', ...model }, features: FEATURES, ...config });
  return analysisOf(spec, comparisons);
}

describe('on ten features, with rows left out one at a time', () => {
  test('one row more than 2,000 hardly moves a figure', async () => {
    const model = { ridge: 0.00005 };
    const before = await analyse(model, { table: mapColumns(TABLE, (values) => values.slice(0, 2000)) });
    const after = await analyse(model);
    expect(after.landmarks).toBeUndefined();
    expectSameFigures(after.figures, before.figures, 0.01);
  });

  test('landmarks are kept where they give the figures of the exact kernel', async () => {
    const [found, exact] = [await analyse({ ridge: 0.02 }), await analyse({ ridge: 0.02, landmarks: 2001 })];
    expect([found.landmarks, exact.landmarks, exact.landmarkError]).toEqual([500, undefined, undefined]);
    for (const key of ['loss', 'heldOutLoss', 'attackedLoss', 'exposure']) {
      expectNear(found.figures[key], exact.figures[key], 0.01, key);
    }
    expectNear(found.figures.sensitivity, exact.figures.sensitivity, 0.025);
  });

  test.each(sampled(['rkhs', 'coefficients']))(
    'the error covers what landmarks miss, with the %s penalty',
    async (penalty) => {
      const settings = { comparisons: ['kernel'], data: { weight: 'w' } };
      const exact = await analyse({ ridge: 0.003, penalty, landmarks: 2001 }, settings);
      for (const landmarks of [100, 300]) {
        const { figures, comparisons, landmarkError } = await analyse({ ridge: 0.003, penalty, landmarks }, settings);
        const missed = 1 - exact.figures.loss / figures.loss;
        expect(landmarkError).toBeGreaterThan(missed);
        expect(landmarkError).toBeLessThan(3 * missed);
        expectNear(exact.figures.heldOutLoss, figures.heldOutLoss, landmarkError);
        expectNear(1 - exact.comparisons[0].gain, 1 - comparisons[0].gain, landmarkError / 2);
        expect(Math.abs(Math.log(comparisons[0].ratio / exact.comparisons[0].ratio))).toBeLessThan(2.5 * landmarkError);
      }
    },
  );

  test('a polynomial kernel takes no more landmarks than it has terms, and is then exact', async () => {
    const model = { ridge: 0.001, kernel: 'polynomial', degree: 2 };
    const [found, exact] = [await analyse(model), await analyse({ ...model, landmarks: 2001 })];
    expect(found.landmarks).toBe(66);
    expect(found.landmarkError).toBeLessThan(1e-3);
    expectSameFigures(found.figures, { ...exact.figures, terms: 66 }, 1e-4);
  });
});

test('a far row among the landmarks does not drown the others', async () => {
  const table = { ...TABLE, x0: TABLE.x0.with(7, 1000) };
  const model = { ridge: 0.001, kernel: 'polynomial', standardize: false };
  const fitted = (landmarks) => analyse({ ...model, landmarks }, { table, features: ['x0', 'x1'] });
  expectNear((await fitted(50)).figures.loss, (await fitted(2001)).figures.loss, 1e-4);
});

test('landmarks reach every cluster of rows, however small, and no row twice', async () => {
  const points = [...new Array(970).fill(0), ...indices(30).map((k) => 10 * (k + 1))];
  const z = fromRows(
    points.map((x) => Float64Array.of(x)),
    1,
  );
  const chosen = await chooseLandmarks({ type: 'rbf', gamma: 1 }, z, new Float64Array(1000).fill(0.001), 40, compute);
  expect(
    indices(chosen.rows)
      .map((i) => rowOf(chosen, i)[0])
      .sort((a, b) => a - b),
  ).toEqual([...new Set(points)]);
});

test.each([
  [{ landmarks: 10 }, 2000, true, [2000]],
  [{ landmarks: 10 }, 2001, true, [10]],
  [{ landmarks: 5000 }, 3000, true, [3000]],
  [{}, 4000, true, [500, 4000]],
  [{}, 4001, true, [500, 1000]],
  [{}, 14_000, true, [500]],
  [{ centers: 'moving' }, 2500, false, [2500]],
  [{ centers: 'moving' }, 2501, false, [500, 1300]],
])('%j on %i rows (dual: %s) tries %j centres', (kernel, rows, isDual, counts) => {
  expect(centreCounts(kernel, rows, isDual)).toEqual(counts);
});

test.each([
  ['features', { ratio: 1.24, gain: -0.2 }, true],
  ['features', { ratio: 1.2, gain: 0.01 }, false],
  ['features', { ratio: 2, gain: 0.042 }, true],
  ['features', { ratio: 2, gain: 0.05 }, false],
  ['features', { gain: 0.04 }, false],
  ['kernel', { ratio: 2, gain: 0.012 }, true],
  ['ridge', { ratio: 1.25, gain: 0.1 }, false],
  ['ridge', { ratio: 2, gain: 0.048 }, true],
])('whether a small error could change the verdict on %s with %j: %s', (kind, figures, could) => {
  expect(hangsOn({ id: { kind }, gainError: 0.02, ...figures }, 0.01)).toBe(could);
});
