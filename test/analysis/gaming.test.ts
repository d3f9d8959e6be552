// The search for claims, held against plain evaluation of the fitted model on seeded random models and limits.
import { describe, expect, test } from 'vitest';
import { gamingDetail } from '../../src/analysis/gaming/detail';
import { openGame } from '../../src/analysis/gaming/measure';
import { stepValues } from '../../src/model/step-values';
import { activeTerms } from '../../src/spec/spec';
import { StepGraph } from '../../src/spec/step';
import { analysisOf, compute, expectNear, FAMILIES, mapColumns, random, simulate, specOf, sum } from '../model/support';
import { draws } from '../support/draws';

const ROWS = 150;
const FEATURES = ['a', 'b', 'c', 'group'];
const ONE_OUTPUT = Object.keys(FAMILIES).filter((name) => name !== 'multinomial');

/** Terms as a script may build them, from the steps of a, b and c. The first list keeps `a` and `c` apart. */
const APART = {
  bands: (add, { a }) => [add({ kind: 'bands', of: a, edges: [-1, 0, 0.1], closed: 'left', values: [2, -1, 5, 0] })],
  'a single value': (add, { a }) => [
    add({ kind: 'bands', of: a, edges: [0, 5e-324], closed: 'left', values: [0, 9, 1] }),
  ],
  cap(add, { c }) {
    const side = (values) => add({ kind: 'bands', of: c, edges: [1.1], closed: 'right', values });
    const [kept, capped] = [c, add({ kind: 'constant', value: 1.1 })].map((right, k) =>
      add({ kind: 'gate', left: side(k ? [0, 1] : [1, 0]), right }),
    );
    return [add({ kind: 'sum', left: kept, right: capped })];
  },
  distance: (add, { a }) => [add({ kind: 'abs', of: add({ kind: 'affine', of: a, shift: 0.3, unit: 2 }) })],
  powers: (add, { a }) => [2, 3, 4].map((exponent) => add({ kind: 'power', of: a, exponent })),
  'banded ratio'(add, { b, c }) {
    const of = add({ kind: 'quotient', left: b, right: c });
    return [add({ kind: 'bands', of, edges: [8, 10, 10.01, 13], closed: 'right', values: [0, 1, -9, 2, 0] })];
  },
  comparison(add, { a, b }) {
    const of = add({ kind: 'difference', left: a, right: add({ kind: 'affine', of: b, shift: 10, unit: 3 }) });
    return [add({ kind: 'bands', of, edges: [0], closed: 'right', values: [0, 1] })];
  },
  'slope by row': (add, { a, b }) => [
    add({ kind: 'product', left: b, right: add({ kind: 'product', left: a, right: a }) }),
  ],
};
const TOGETHER = {
  product: (add, { a, c }) => [add({ kind: 'product', left: a, right: c })],
  wave: (add, { a, c }) => [
    add({ kind: 'exp', of: add({ kind: 'quotient', left: a, right: add({ kind: 'exp', of: c }) }) }),
  ],
};
const BASES = [
  [],
  [{ type: 'spline', columns: ['a'], knots: 4 }],
  [{ type: 'bins', columns: ['c'], edges: [0.8, 1, 1.3] }],
  [{ type: 'polynomial', columns: ['a', 'b'], degree: 3 }],
];

function withTerms(spec, makers) {
  const graph = new StepGraph(spec.steps);
  const [a, b, c] = [0, 1, 2].map((input) => graph.add({ kind: 'input', input }));
  const added = makers.flatMap((make) => make((step) => graph.add(step), { a, b, c }));
  return { ...spec, steps: graph.steps, terms: [...spec.terms, ...added.map((step) => ({ step, name: `#${step}` }))] };
}

/** Ψ by Simpson's rule. */
function normalBelow(x) {
  const weights = Array.from({ length: 2001 }, (_, k) => (k % 2000 === 0 ? 1 : 2 + 2 * (k % 2)));
  return (
    0.5 + (sum(weights.map((w, k) => w * Math.exp(-(((k * x) / 2000) ** 2) / 2))) * x) / 6000 / Math.sqrt(2 * Math.PI)
  );
}

function meanOf({ family, link }, eta) {
  if (family === 'logistic') return link === 'probit' ? normalBelow(eta) : 1 / (1 + Math.exp(-eta));
  return ['linear', 'huber'].includes(family) ? eta : Math.exp(eta);
}

/** η for any columns, from the coefficients that are reported. */
async function linearPredictor(spec) {
  const { coefficients } = await analysisOf(spec);
  const steps = coefficients.map(({ term }) => activeTerms(spec).find(({ name }) => name === term).step);
  return (inputs) => {
    const columns = stepValues(spec.steps, inputs, steps, ROWS);
    return inputs[0].map(
      (_, i) => sum(coefficients.map(({ value }, k) => value * columns[k][i])) + spec.train.offset[i],
    );
  };
}

function limitsOf({ up = 0, down = 0, min = -Infinity, max = Infinity }, value) {
  const [above, below] = [up, down].map((by) =>
    typeof by === 'string' ? (Math.abs(value) * parseFloat(by)) / 100 : by,
  );
  return [Math.min(value, Math.max(value - below, min)), Math.max(value, Math.min(value + above, max))];
}

/** A model of one of the families, in which `a`, `c` and `group` may be misreported, by `width` times a random amount. */
async function randomCase(seed, isCoupled, width = 1) {
  const { uniform } = random(500 + seed);
  const family = ONE_OUTPUT[seed % ONE_OUTPUT.length];
  const chosen = Object.values(APART).filter((_, k) => k === seed % 8 || uniform() < 0.3);
  const columns = {
    a: { up: width * uniform(), down: width * uniform(), max: 1.5 },
    c: { down: `${(width * 45 * uniform()).toFixed(2)}%`, ...(seed % 2 && { up: width * 0.4 }), min: 0.5 },
    group: { to: ['pqr'[seed % 3]] },
  };
  const keys = {
    data: { weight: 'w', offset: 'o' },
    model: { ...FAMILIES[family], ridge: 0.003 },
    features: FEATURES,
    basis: BASES[seed % BASES.length],
    gaming: { wants: uniform() < 0.5 ? 'higher' : 'lower', columns },
  };
  const plain = await specOf(simulate(family, seed, ROWS), keys);
  const spec = withTerms(plain, [...chosen, ...(isCoupled ? Object.values(TOGETHER).slice(0, 1 + (seed % 2)) : [])]);
  const etaOf = await linearPredictor(spec);
  const honest = etaOf(spec.train.inputs).map((eta) => meanOf(spec, eta));
  const [low, high] = honest.toSorted().slice(ROWS / 2 - 1);
  spec.gaming = { ...spec.gaming, threshold: (low + high) / 2 };
  const sign = spec.gaming.wants === 'higher' ? 1 : -1;
  return { spec, columns, etaOf, honest, sign, isYes: (mean) => sign * mean >= sign * spec.gaming.threshold };
}

/** Each row's best prediction, and the columns as it claims them. */
async function bestClaims(spec) {
  const game = await openGame(spec, compute);
  const { value: round } = await game.rounds(game.everyRow()).next();
  const means = await game.play(round, await round.predict());
  return { means, inputs: spec.inputs.map((_, input) => round.search.block.input(input)) };
}

function expectAllowed({ spec, columns }, input, row, claim) {
  const [{ name, levels }, value] = [spec.inputs[input], spec.train.inputs[input][row]];
  if (levels) return expect([levels[value], ...columns[name].to]).toContain(levels[claim]);
  const [low, high] = limitsOf(columns[name] ?? {}, value);
  expect(claim >= low && claim <= high, `${name}: ${claim} in [${low}, ${high}]`).toBe(true);
}

const figuresOf = async (spec) => (await analysisOf(spec, [], { gaming: true })).gaming;
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);

test.each(seeds(draws(16)))('no sampled claim beats one that is called exact: seed %i', async (seed) => {
  const { spec, columns, etaOf, sign } = await randomCase(seed, false);
  const { uniform } = random(seed);
  expect((await figuresOf(spec)).exact).toBe(true);
  const best = (await bestClaims(spec)).inputs;
  const bar = etaOf(best);
  const sample = ({ name, levels }, value) => {
    if (levels) return uniform() < 0.5 ? value : levels.indexOf(columns[name].to[0]);
    const [low, high] = limitsOf(columns[name] ?? {}, value);
    return Math.min(Math.max(low + (1.2 * uniform() - 0.1) * (high - low), low), high);
  };
  for (let draw = 0; draw < 120; draw++) {
    // Most draws keep all the best claims but one, which is the harder test.
    const isDrawn = (input) => draw % 4 === 1 || draw % 4 === input;
    const inputs = spec.train.inputs.map((values, input) =>
      isDrawn(input) ? values.map((value) => sample(spec.inputs[input], value)) : best[input],
    );
    expect(Math.max(...etaOf(inputs).map((eta, row) => sign * (eta - bar[row])))).toBeLessThan(1e-9);
  }
});

describe.each([
  ['apart', false],
  ['in one term', true],
])('with the columns %s', (_, isCoupled) => {
  test.each(seeds(draws(10)))('the best claims are allowed, and give the figures: seed %i', async (seed) => {
    const own = await randomCase(seed, isCoupled);
    const { spec, etaOf, honest, isYes } = own;
    const [{ means, inputs }, figures] = [await bestClaims(spec), await figuresOf(spec)];
    inputs.forEach((claims, input) => claims.forEach((claim, row) => expectAllowed(own, input, row, claim)));
    const gamed = etaOf(inputs).map((eta) => meanOf(spec, eta));
    expectNear(means, gamed, 1e-9);
    const weighted = (values) =>
      sum(values.map((value, row) => value * spec.train.weight[row])) / sum(spec.train.weight);
    expectNear([figures.honestMean, figures.mean], [weighted(honest), weighted(gamed)], 1e-9);
    const flipped = seeds(ROWS).filter((row) => !isYes(honest[row]) && isYes(gamed[row]));
    expect(figures).toMatchObject({ refused: ROWS / 2, flipped: flipped.length, exact: !isCoupled });
    expect(figures.flippedPositive).toBe(
      spec.family === 'logistic' ? sum(flipped.map((row) => spec.train.target[row])) : undefined,
    );
  });

  test.each(seeds(draws(10)))(
    'a smallest lie is allowed, flips its row, and has no smaller one: seed %i',
    async (seed) => {
      const own = await randomCase(seed, isCoupled);
      const { spec, columns, etaOf, honest, isYes } = own;
      const { lies, curve, histogram } = await gamingDetail(spec, compute);
      const rowOf = ({ line }) => spec.train.lines.indexOf(line);
      const inputs = spec.train.inputs.map((values) => values.slice());
      for (const lie of lies) {
        for (const { column, claim } of lie.claims) {
          const input = FEATURES.indexOf(column);
          inputs[input][rowOf(lie)] = spec.inputs[input].levels?.indexOf(claim) ?? claim;
          expectAllowed(own, input, rowOf(lie), inputs[input][rowOf(lie)]);
        }
      }
      const eta = etaOf(inputs);
      const predictions = lies.map((lie) => meanOf(spec, eta[rowOf(lie)]));
      expect(lies.length).toBeGreaterThan(0);
      expectNear(
        lies.map(({ prediction }) => prediction),
        predictions,
        1e-9,
      );
      expect(lies.map((lie, k) => [isYes(honest[rowOf(lie)]), isYes(predictions[k])])).toEqual(
        lies.map(() => [false, true]),
      );
      expect(curve.at(-1).value).toBe((await figuresOf(spec)).flipped);
      expect(sum(histogram.map(({ gamed }) => gamed))).toBe(ROWS);

      const { uniform } = random(seed);
      const sized = isCoupled ? [] : lies.filter(({ size }) => size > 0);
      for (let draw = 0; draw < 30; draw++) {
        for (const lie of sized) {
          for (const input of [0, 2]) {
            const value = spec.train.inputs[input][rowOf(lie)];
            const end = limitsOf(columns[FEATURES[input]], value)[Math.floor(2 * uniform())];
            inputs[input][rowOf(lie)] =
              value + Math.min(3 * uniform(), 1) * Math.max(lie.size - 1e-5, 0) * (end - value);
          }
        }
        const smaller = etaOf(inputs);
        expect(sized.filter((lie) => isYes(meanOf(spec, smaller[rowOf(lie)])))).toEqual([]);
      }
    },
  );

  test.each(seeds(draws(10)))('a wider interval never flips fewer: seed %i', async (seed) => {
    const flips = [];
    for (const width of [0, 0.3, 1, 2])
      flips.push((await figuresOf((await randomCase(seed, isCoupled, width)).spec)).flipped);
    expect(flips).toEqual(flips.toSorted((a, b) => a - b));
    expect(flips.at(-1)).toBeGreaterThan(flips[0]);
  });

  test.each(seeds(3))('alone and checked are the figures of a section with those columns: seed %i', async (seed) => {
    const { spec } = await randomCase(seed, isCoupled);
    for (const { name, alone, checked } of (await figuresOf(spec)).columns) {
      for (const [part, isListed] of [
        [alone, (column) => column.name === name],
        [checked, (column) => column.name !== name],
      ]) {
        const own = await figuresOf({
          ...spec,
          gaming: { ...spec.gaming, columns: spec.gaming.columns.filter(isListed) },
        });
        expect(part).toEqual({ flipped: own.flipped, mean: expect.closeTo(own.mean, 6) });
      }
    }
  });
});

test('counted rows give the figures of the table written out, and one lie for each line', async () => {
  const table = simulate('logistic', 1, 60);
  const [trials, positives] = [table.y.map((_, i) => 2 + (i % 3)), table.y.map((y, i) => y + (i % 2))];
  const full = mapColumns(table, (values, name) =>
    values.flatMap((value, i) => seeds(trials[i]).map((copy) => (name === 'y' ? Number(copy < positives[i]) : value))),
  );
  const keys = {
    model: { family: 'logistic' },
    features: FEATURES,
    gaming: { wants: 'lower', threshold: 0.4, columns: { a: { down: 1 }, b: { up: '10%' } } },
  };
  const spec = await specOf({ ...table, trials, y: positives }, { ...keys, data: { trials: 'trials' } });
  const [counted, written] = [await figuresOf(spec), await figuresOf(await specOf(full, keys))];
  const rounded = (figures) => JSON.stringify(figures, (_, value) => value?.toFixed?.(7) ?? value);
  expect(rounded(counted)).toBe(rounded(written));
  expect(counted.flippedPositive).toBeGreaterThan(0);
  const lines = (await gamingDetail(spec, compute)).lies.map(({ line }) => line);
  expect(new Set(lines).size).toBe(lines.length);
});

test('an exposure that is understated by a fifth loses a fifth of the premium', async () => {
  const gaming = { wants: 'lower', columns: { w: { down: '20%' } } };
  const keys = { data: { exposure: 'w' }, model: { family: 'poisson' }, features: FEATURES, gaming };
  expect(await figuresOf(await specOf(simulate('poisson', 2), keys))).toMatchObject({
    share: expect.closeTo(0.2, 12),
    exact: true,
  });
});

test('a missing cell that the model fills in stays as it is', async () => {
  const gaming = { wants: 'higher', columns: { a: { up: 1 } } };
  const plain = await specOf(simulate('linear', 3, ROWS), { features: ['b', 'a'], gaming });
  const graph = new StepGraph(plain.steps);
  const step = graph.add({ kind: 'impute', of: graph.add({ kind: 'input', input: 1 }), value: 0 });
  const gappy = plain.train.inputs[1].map((value, row) => (row % 3 === 0 ? NaN : value));
  const spec = {
    ...plain,
    steps: graph.steps,
    terms: plain.terms.with(2, { step, name: 'a' }),
    train: { ...plain.train, inputs: plain.train.inputs.with(1, gappy) },
  };
  const { gaming: figures, coefficients } = await analysisOf(spec, [], { gaming: true });
  expectNear(figures.mean - figures.honestMean, (2 / 3) * coefficients[2].value, 1e-9);
});

test('an interval that reaches the log of 0 is followed to its edge, and the figure is a finite bound', async () => {
  const table = simulate('poisson', 4, ROWS);
  const figuresAt = async (c, wants, down) =>
    figuresOf(
      await specOf(
        { ...table, c },
        {
          model: { family: 'poisson' },
          features: ['c'],
          basis: [{ type: 'log' }],
          gaming: { wants, columns: { c: { down } } },
        },
      ),
    );
  const rising = table.a.map(Math.exp);
  const [near, beyond] = [await figuresAt(rising, 'lower', '99%'), await figuresAt(rising, 'lower', '150%')];
  expect([near.exact, beyond.exact, beyond.hasGaps]).toEqual([true, false, true]);
  expect(beyond.mean).toBeLessThan(near.mean);
  const steep = await figuresAt(
    table.a.map((a) => Math.exp(-a / 200)),
    'higher',
    '100%',
  );
  expect([steep.exact, Number.isFinite(steep.share), steep.mean > 1e50]).toEqual([false, true, true]);
});

test('a kernel: its claims give its predictions, and come close to the best of a grid', async () => {
  const table = simulate('linear', 5, 60);
  const columns = { a: { up: 0.5, down: 0.5 }, c: { down: '30%' } };
  const keys = { model: { family: 'kernel', ridge: 0.01 }, features: ['a', 'b', 'c'] };
  const spec = await specOf(table, { ...keys, gaming: { wants: 'higher', columns } });
  const { means, inputs } = await bestClaims(spec);
  const [a, b, c] = inputs.map((values) => [...values]);
  // As a test table whose targets are the reported predictions, the claims must leave no error.
  const claimed = await specOf(table, { ...keys, test: { a, b, c, y: [...means] } });
  expect((await analysisOf(claimed)).figures.heldOutLoss).toBeLessThan(1e-18);

  const grid = seeds(49).flatMap((point) =>
    table.a.map((value, row) => ({
      a: value - 0.5 + (point % 7) / 6,
      b: table.b[row],
      c: table.c[row] * (1 - 0.05 * Math.floor(point / 7)),
      y: 0,
    })),
  );
  const test = mapColumns(grid[0], (_, name) => grid.map((row) => row[name]));
  const honest = { wants: 'higher', columns: { a: {} } };
  const game = await openGame(await specOf(table, { ...keys, test, gaming: honest }), compute);
  const onGrid = [];
  for await (const { predict } of game.rounds(game.everyRow())) onGrid.push(...(await predict()));
  expect(Math.max(...onGrid.map((mean, k) => mean - means[k % 60]))).toBeLessThan(1e-3);
  expect((await figuresOf(spec)).exact).toBe(false);
});
