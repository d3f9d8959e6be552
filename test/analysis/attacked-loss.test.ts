// The attacked loss and what follows from it, against attacks that are really made.
import { describe, expect, test } from 'vitest';
import { indices } from '../../src/linalg/matrix';
import { Study } from '../../src/model/study';
import { applyChange } from '../../src/spec/change';
import {
  analysisOf,
  compute,
  expectNear,
  FAMILIES,
  mean,
  random,
  simulate,
  specOf,
  standardized,
  sum,
} from '../model/support';
import { sampled } from '../support/draws';

const COLUMNS = ['a', 'b', 'c'];
const LOSSES = {
  linear: (eta, y) => (eta - y) ** 2 / 2,
  logistic: (eta, y) => Math.log1p(Math.exp(eta)) - y * eta,
  poisson: (eta, y) => Math.exp(eta) - y * eta - y + (y && y * Math.log(y)),
};

/** The move of unit p-norm that raises θᵀz most. */
const STEEPEST = {
  2: (slopes) => slopes.map((slope) => slope / Math.hypot(...slopes)),
  inf: (slopes) => slopes.map(Math.sign),
  1: (slopes) => slopes.map((slope) => (Math.abs(slope) === Math.max(...slopes.map(Math.abs)) ? Math.sign(slope) : 0)),
};

/** Each test row's loss once its raw columns are moved by these many standard deviations, predicted afresh. */
function lossesAfter(family, { coefficients }, train, test, columns, moves) {
  const z = columns.map((name, j) => {
    const sd = Math.sqrt(mean(train[name].map((value) => (value - mean(train[name])) ** 2)));
    return standardized(
      test[name].map((value) => value + sd * moves[j]),
      train[name],
    );
  });
  const [intercept, ...slopes] = coefficients.map(({ value }) => value);
  return test.y.map((y, i) => LOSSES[family](intercept + sum(slopes.map((slope, j) => slope * z[j][i])), y));
}

function worstLosses(family, analysis, train, test, columns, norm, reach) {
  const direction = STEEPEST[norm](analysis.coefficients.slice(1).map(({ value }) => value));
  const [up, down] = [reach, -reach].map((by) =>
    lossesAfter(
      family,
      analysis,
      train,
      test,
      columns,
      direction.map((part) => by * part),
    ),
  );
  return up.map((loss, i) => Math.max(loss, down[i]));
}

describe.each(sampled(Object.keys(LOSSES)))('%s', (family) => {
  const [train, unseen] = [simulate(family, 1), simulate(family, 2, 150)];
  const configOf = (attack) => ({ model: FAMILIES[family], features: COLUMNS, test: unseen, attack });

  test.each([2, 'inf', 1])(
    'moving the test rows by the worst change of norm %s gives the attacked loss, at every ε',
    async (norm) => {
      const analysis = await analysisOf(await specOf(train, configOf({ norm })));
      const lossAt = (multiple) =>
        mean(worstLosses(family, analysis, train, unseen, COLUMNS, norm, multiple * 0.05 * analysis.figures.radius));
      expectNear(analysis.figures.attackedLoss, lossAt(1), 1e-10);
      expect(analysis.attackCurve.length).toBeGreaterThan(10);
      for (const { multiple, loss } of analysis.attackCurve) expectNear(loss, lossAt(multiple), 1e-10);
    },
  );

  test('no other move of that size does more harm', async () => {
    const analysis = await analysisOf(await specOf(train, configOf({})));
    const reach = 0.05 * analysis.figures.radius;
    const tried = indices(400).map((seed) => {
      const moves = STEEPEST[2](random(seed).normals(3)).map((part) => reach * part);
      return lossesAfter(family, analysis, train, unseen, COLUMNS, moves);
    });
    const found = mean(unseen.y.map((_, i) => Math.max(...tried.map((losses) => losses[i]))));
    expect(found).toBeLessThanOrEqual(analysis.figures.attackedLoss);
    expectNear(found, analysis.figures.attackedLoss, 0.005);
  });

  test('the gain and its standard error are those of the rows, with both models under an attack of one size', async () => {
    const spec = await specOf(train, configOf({}));
    const own = await analysisOf(spec, ['features']);
    const comparison = own.comparisons.find(({ id }) => id.name === 'b');
    const other = await analysisOf(applyChange(spec, comparison.change));
    const reach = 0.05 * own.figures.radius;
    const ours = worstLosses(family, own, train, unseen, COLUMNS, 2, reach);
    const saved = worstLosses(family, other, train, unseen, ['a', 'c'], 2, reach).map((loss, i) => ours[i] - loss);
    expectNear(comparison.gain, mean(saved) / mean(ours), 1e-6);
    expectNear(comparison.gainError, Math.sqrt(sum(saved.map((each) => (each - mean(saved)) ** 2))) / sum(ours), 1e-6);
  });

  test.each([300, 12_000])('on %i rows, the two models do alike at the break-even ε', async (count) => {
    const table = simulate(family, 3, count);
    const config = { model: FAMILIES[family], features: COLUMNS };
    const { comparisons } = await analysisOf(await specOf(table, config), ['features']);
    const crossing = comparisons.filter(({ breakEven }) => breakEven);
    expect(crossing).not.toEqual([]);
    for (const { id, breakEven } of crossing) {
      const gainAt = async (epsilon) =>
        (await analysisOf(await specOf(table, { ...config, attack: { epsilon } }), ['features'])).comparisons.find(
          (other) => other.id.name === id.name,
        ).gain;
      expect(await gainAt(0.99 * breakEven)).toBeLessThan(0);
      expect(await gainAt(1.01 * breakEven)).toBeGreaterThan(0);
    }
  });
});

test('a gamma model of levels alone leaves each row out exactly, also in a level of two rows', async () => {
  const { a, y } = simulate('gamma', 4, 40);
  const group = y.map((_, i) => (i < 2 ? 'rare' : 'usual'));
  [y[0], y[1]] = [9, 0.5];
  const spec = await specOf({ a, group, y }, { model: FAMILIES.gamma, features: ['a', 'group'] });
  const levels = applyChange(spec, { kind: 'drop-features', names: ['a'] });
  const study = new Study(spec, compute);
  await study.open([levels]);
  const [, { figures }] = await study.assess([spec, levels]);
  // Where leaving a row out raises the mean, the plain Newton step is taken: η + (1 − r)/(n − r) with r = y/mean.
  const losses = y.map((value, i) => {
    const peers = y.filter((_, k) => group[k] === group[i]);
    const [ratio, rest] = [value / mean(peers), (sum(peers) - value) / (peers.length - 1)];
    const held = ratio > 1 ? rest : mean(peers) * Math.exp((1 - ratio) / (peers.length - ratio));
    return value / held - 1 - Math.log(value / held);
  });
  expectNear(figures.heldOutLoss, mean(losses), 1e-9);
});

describe('the best ridge', () => {
  const RIDGES = indices(49).map((k) => 10 ** (k / 4 - 5));
  const twins = (family, count, unit) => {
    const table = simulate(family, 5, count);
    const noise = random(6).normals(count);
    return { ...table, b: table.b.map((x) => unit * x), twin: table.a.map((x, i) => unit * (x + 0.03 * noise[i])) };
  };

  test.each([
    ['linear', 200, {}, 1],
    ['logistic', 200, { ridge: 1e-4 }, 1],
    ['linear', 200, { standardize: false }, 1000],
    ['linear', 6000, {}, 1],
    ['poisson', 6000, {}, 1],
  ])('of a %s model on %i rows with %j is within 1% of the best of a fine grid', async (family, count, model, unit) => {
    const table = twins(family, count, unit);
    const configOf = (more) => ({
      model: { ...FAMILIES[family], ...model, ...more },
      features: ['a', 'b', 'twin'],
      attack: { epsilon: 0.3 },
    });
    const found = (await analysisOf(await specOf(table, configOf()), ['ridge'])).comparisons[0];
    const lossWith = async (ridge) => (await analysisOf(await specOf(table, configOf({ ridge })))).figures.attackedLoss;
    expectNear(found.attackedLoss, await lossWith(found.change.ridge), 1e-7);
    for (const ridge of RIDGES) expect(found.attackedLoss).toBeLessThan(1.01 * (await lossWith(ridge)));
  });
});
