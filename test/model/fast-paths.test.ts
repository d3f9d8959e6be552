// Each shortcut against the long way round.
import { describe, expect, test, vi } from 'vitest';
import { featuresAlone, openStudy } from '../../src/analysis/analyse';
import { candidates, changed } from '../../src/analysis/candidates';
import { awaitingConfirmation, confirm } from '../../src/analysis/confirm';
import { prune, pruningOrder } from '../../src/analysis/prune';
import { indices } from '../../src/linalg/matrix';
import { DesignBuilder } from '../../src/model/design';
import { Downdates } from '../../src/model/downdates';
import { Reduction } from '../../src/model/reduction';
import { sampleIndices } from '../../src/model/rows';
import { diagonalFirst, layoutOf } from '../../src/model/terms/layout';
import { ConstantSlopes } from '../../src/model/terms/slopes';
import {
  analysisOf,
  compute,
  expectNear,
  expectSameFigures,
  FAMILIES,
  mapColumns,
  random,
  simulate,
  specOf,
} from './support';
import { sampled } from '../support/draws';

function designOf(spec) {
  const builder = new DesignBuilder(spec);
  const { terms } = builder.add(spec);
  return { design: builder.design, terms };
}

/** The same model with each term divided by 1, which hides that it is a dummy or has a constant slope. */
function disguised(spec) {
  const steps = [...spec.steps, { kind: 'constant', value: 1 }];
  const terms = spec.terms.map((term) =>
    term.intercept
      ? term
      : { ...term, step: steps.push({ kind: 'quotient', left: term.step, right: spec.steps.length }) - 1 },
  );
  return { ...spec, steps, terms };
}

const oneHot = (name, levels, from = 0) =>
  Object.fromEntries(
    indices(Math.max(...levels) + 1)
      .slice(from)
      .map((level) => [`${name}${level}`, levels.map((own) => Number(own === level))]),
  );

/** A factor of 36 levels, one of 5 as ready-made columns, and a flag that is mostly set. */
function withFactors(family, seed, count = 1500) {
  const { uniform } = random(seed + 50);
  const columns = simulate(family, seed, count);
  const draw = (levels) => columns.y.map(() => Math.floor(levels * uniform()));
  const flag = draw(5).map((value) => (value > 0 ? 7 : 3));
  return { ...columns, zone: draw(36).map((level) => `z${level}`), ...oneHot('make', draw(5), 1), flag };
}

const FACTORS = ['a', 'b', 'group', 'zone', 'make1', 'make2', 'make3', 'make4', 'flag'];
const KINDS = ['features', 'basis', 'subset', 'ridge'];

describe('one-hot blocks and constant slopes give the figures of dense terms', () => {
  const cases = [
    ...Object.entries(FAMILIES).map(([family, model]) => [family, family, { model }]),
    [
      'a ridge, weights and an offset',
      'poisson',
      { model: { family: 'poisson', ridge: 0.01 }, data: { weight: 'w', offset: 'o' } },
    ],
    [
      'a basis',
      'logistic',
      { model: { family: 'logistic' }, basis: [{ type: 'polynomial', degree: 2, columns: ['a', 'b'] }] },
    ],
    ['test rows and another norm', 'linear', { test: withFactors('linear', 2, 400), attack: { norm: 'inf' } }],
    ['smoothing', 'linear', { smoothing: { sigma: 0.1, draws: 2 } }],
  ];

  test.each(sampled(cases))('%s', async (_, family, config) => {
    const spec = await specOf(withFactors(family, 1), { features: FACTORS, ...config });
    const [fast, plain] = [designOf(spec), designOf(disguised(spec))];
    expect(diagonalFirst(fast.design, fast.terms)).toBeDefined();
    expect(plain.design.dummies).toBeUndefined();
    expect(ConstantSlopes.of(plain.design).covers(plain.terms)).toBe(false);

    const [got, want] = [
      await analysisOf(spec, KINDS, { conditioning: true }),
      await analysisOf(disguised(spec), KINDS, { conditioning: true }),
    ];
    expectSameFigures(got.figures, want.figures, 1e-6);
    expect(got.comparisons.map(({ id, change }) => [id, change])).toEqual(
      want.comparisons.map(({ id, change }) => [id, change]),
    );
    got.comparisons.forEach((comparison, k) => expectSameFigures(comparison, want.comparisons[k], 1e-6, `${k}`));
    for (const key of ['value', 'aif'])
      expectNear(
        got.coefficients.map((entry) => entry[key]),
        want.coefficients.map((entry) => entry[key]),
        1e-6,
        key,
      );
    expectNear(got.amplification?.value ?? 1, want.amplification?.value ?? 1, 1e-6);
  });

  test.each(['linear', 'poisson'])('retraining a %s model', async (family) => {
    const spec = await specOf(withFactors(family, 1), { model: { family }, features: FACTORS });
    const measured = async (model) =>
      (await confirm(model, await analysisOf(model), 'all', compute)).figures.verified.sensitivity;
    expectNear(await measured(spec), await measured(disguised(spec)), 1e-4);
  });

  test('ready-made columns of one factor make one block, unless a test row is in two of them', async () => {
    const columns = {
      ...simulate('linear', 3),
      ...oneHot(
        'make',
        indices(300).map((row) => row % 40),
        1,
      ),
    };
    const features = ['a', ...Object.keys(columns).filter((name) => name.startsWith('make'))];
    const blocks = async (config) =>
      layoutOf(designOf(await specOf(columns, { features, ...config })).design).blocks.length;
    expect(await blocks({})).toBe(1);
    const test = { ...columns, make21: columns.make20 };
    expect(await blocks({ test })).toBe(2);
    const spec = await specOf(columns, { features, test });
    expectSameFigures((await analysisOf(spec)).figures, (await analysisOf(disguised(spec))).figures, 1e-9);
  });
});

/** Fitted by itself, and attacked as the model of this study is. */
async function fromScratch(spec, { radius }) {
  return (await openStudy(spec, [], compute, radius)).own.figures;
}

/** 70 correlated columns, of which few matter, and two factors. */
function manyColumns(seed, count = 400) {
  const { normal, normals, uniform } = random(seed);
  const sources = indices(5).map(() => normals(count));
  const columns = Object.fromEntries(
    indices(70).map((j) => [`x${j}`, sources[j % 5].map((value) => value + 0.5 * normal())]),
  );
  const [group, kind] = [4, 3].map((levels) => sources[0].map(() => `g${Math.floor(levels * uniform())}`));
  const y = group.map((level, i) => columns.x0[i] - columns.x6[i] + Number(level === 'g1') + normal());
  return {
    ...columns,
    group,
    kind,
    y,
    w: y.map(() => 0.5 + uniform()),
    n: y.map(() => 1 + Math.floor(3 * uniform())),
    o: normals(count),
  };
}

const MANY = [...indices(70).map((j) => `x${j}`), 'group', 'kind'];
const FEW = ['x0', 'x1', 'x5', 'x6', 'x10', 'x11', 'group', 'kind'];

/** With a sum of two columns, and all the levels of a factor beside the intercept. */
function withRepeats(columns) {
  const levels = oneHot(
    'kind',
    columns.kind.map((level) => Number(level[1])),
  );
  return { ...columns, ...levels, both: columns.x1.map((value, i) => value + columns.x5[i]) };
}
const REPEATS = ['x0', 'x1', 'x5', 'both', 'x6', 'x10', 'x11', 'x15', 'x16', 'kind0', 'kind1', 'kind2'];

describe('least squares without a feature follows from the full fit', () => {
  test.each([
    ['plain', { features: FEW }],
    ['a ridge and weights', { features: FEW, model: { ridge: 0.1 }, data: { weight: 'w' } }],
    ['a basis', { features: FEW, basis: [{ type: 'polynomial', degree: 2, columns: ['x0', 'x1', 'x5'] }] }],
    ['aliased terms that come back', { features: REPEATS }],
  ])('%s', async (_, config) => {
    const spec = await specOf(withRepeats(manyColumns(1)), config);
    const reductions = vi.spyOn(Reduction, 'of');
    const { study, others } = await openStudy(spec, candidates(spec, ['features']), compute);
    expect(reductions.mock.results.filter(({ value }) => value)).toHaveLength(config.features.length);
    reductions.mockRestore();
    for (const { id, spec: other, assessment } of others)
      expectSameFigures(assessment.figures, await fromScratch(other, study), 1e-8, id.name);
  });
});

describe('pruning drops what fits from scratch would', () => {
  const classes = (columns) => ({ ...columns, y: columns.y.map((value) => Number(value > 0)) });
  test.each([
    ['by downdates, over several panels', true, manyColumns(2), { features: MANY }],
    [
      'by downdates, with a ridge, weights and an offset',
      true,
      manyColumns(3),
      { features: MANY, model: { ridge: 0.02 }, data: { weight: 'w', offset: 'o' } },
    ],
    [
      'by downdates, with counted rows',
      true,
      manyColumns(4),
      { features: FEW, data: { count: 'n' }, attack: { norm: 1 } },
    ],
    ['by downdates, on test rows', true, manyColumns(5), { features: MANY, test: manyColumns(6, 150) }],
    ['by reductions, with aliased terms', false, withRepeats(manyColumns(7)), { features: REPEATS }],
    [
      'by reductions, with a basis',
      false,
      manyColumns(8),
      { features: MANY.slice(0, 20), basis: [{ type: 'polynomial', degree: 2, columns: ['x0', 'x1', 'x5'] }] },
    ],
    ['by warm starts', false, classes(manyColumns(9)), { features: MANY.slice(0, 20), model: { family: 'logistic' } }],
  ])('%s', async (_, byDowndates, columns, config) => {
    const spec = await specOf(columns, config);
    const opened = await openStudy(spec, candidates(spec, ['features']), compute);
    const attempts = vi.spyOn(Downdates.prototype, 'attempt');
    const dropped = await prune(opened.study, opened.own, featuresAlone(opened));
    const losses = attempts.mock.settledResults.map(({ value }) => value);
    attempts.mockRestore();
    expect(losses.length > 0).toBe(byDowndates);

    let [names, left] = [[], opened.own.figures.attackedLoss];
    for (const [k, { name }] of pruningOrder(featuresAlone(opened)).entries()) {
      const other = changed(spec, { kind: 'drop-features', names: [...names, name] });
      const { attackedLoss } = await fromScratch(other, opened.study);
      if (byDowndates) expectNear(losses[k], attackedLoss, 1e-9, name);
      if (attackedLoss < left * (1 - 1e-9)) [names, left] = [[...names, name], attackedLoss];
    }
    expect(names.length).toBeGreaterThan(1);
    expect(dropped).toEqual(names);
  });
});

test.each([
  ['poisson', 0],
  ['logistic', 1],
])('a dummy whose %s targets are all %i is blamed, as Newton’s method blames it', async (family, end) => {
  const columns = withFactors(family, 4);
  const read = await specOf(columns, { model: { family }, features: FACTORS });
  // The readers leave such rows out, so they turn up only in a sample or a fold.
  const target = read.train.target.map((value, row) => (columns.make3[row] ? end : value));
  const spec = { ...read, train: { ...read.train, target } };
  const [fast, plain] = [await openStudy(spec, [], compute), await openStudy(disguised(spec), [], compute)];
  expect(fast.illPosed.message).toContain('make3');
  expect(fast).toEqual(plain);
});

test('retraining takes all the rows where its sample leaves a level without a claim', async () => {
  const columns = mapColumns(simulate('poisson', 1, 21_000), (values) => [...values]);
  const sampled = new Set(sampleIndices(21_000, 20_000));
  const [inside, outside] = [true, false].map((isIn) => indices(21_000).filter((row) => sampled.has(row) === isIn));
  for (const row of [...inside.slice(0, 5), ...outside.slice(0, 5)]) {
    columns.group[row] = 'rare';
    columns.y[row] = sampled.has(row) ? 0 : 2;
  }
  const spec = await specOf(columns, { model: { family: 'poisson' }, features: ['a', 'b', 'group'] });
  const { figures } = await confirm(spec, awaitingConfirmation(spec, await analysisOf(spec)), 'all', compute);
  expect(Object.keys(figures.verified)).toEqual(['sensitivity']);
  expectNear(figures.verified.sensitivity, figures.sensitivity, 0.3);
});
