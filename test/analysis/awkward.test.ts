import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../../src/analysis/analyse';
import { confirm, isRetrainable } from '../../src/analysis/confirm';
import { complexity } from '../../src/analysis/explore';
import { compute, FAMILIES, readingOf, simulate } from '../model/support';
import { draws } from '../support/draws';

const TROUBLES = {
  none: (table) => table,
  repeated: (table) => ({ ...table, b: table.a }),
  constant: (table) => ({ ...table, a: table.a.map(() => 7) }),
  twoValued: (table) => ({ ...table, a: table.a.map(Math.sign) }),
  huge: (table) => ({ ...table, a: table.a.map((x) => 1e12 * x), b: table.b.map((x) => 1e-12 * x) }),
  typo: (table) => ({ ...table, b: table.b.with(1, 1e7) }),
  rareLevels: (table) => ({
    ...table,
    group: table.group.map((level, i) => (i < 4 ? `only ${i >> 1}${i && 1}` : level)),
  }),
  heavyRow: (table) => ({ ...table, w: table.w.with(2, 1e6) }),
};

const KERNELS = ['rbf', 'polynomial', 'ntk'].map((kernel) => ({ family: 'kernel', kernel }));

const cases = fc.record({
  seed: fc.nat(9999),
  rows: fc.constantFrom(5, 12, 40, 121),
  trouble: fc.constantFrom(...Object.keys(TROUBLES)),
  model: fc.constantFrom(...Object.values(FAMILIES), ...KERNELS),
  options: fc.record({ ridge: fc.constantFrom(0, 1e-8, 0.1, 1e4), intercept: fc.boolean(), standardize: fc.boolean() }),
  basis: fc.constantFrom([], [{ type: 'polynomial', degree: 3 }], [{ type: 'spline', columns: ['b'], degree: 1 }]),
  attack: fc.record({
    norm: fc.constantFrom(1, 1.01, 2, 50, 'inf'),
    wasserstein: fc.constantFrom('inf', 'inf', 1, 1.001),
  }),
  more: fc.constantFrom({}, {}, { smoothing: { sigma: 0.3, draws: 2 } }),
  hasTest: fc.boolean(),
});

function notFinite(value, path = '') {
  if (typeof value === 'number') return Number.isFinite(value) ? [] : [path];
  return Object.entries(value instanceof Object ? value : {}).flatMap(([key, entry]) =>
    notFinite(entry, `${path}/${key}`),
  );
}

test('an awkward model gives finite figures or a reason, and never an exception', async () => {
  let analysed = 0;
  const property = fc.asyncProperty(
    cases,
    async ({ seed, rows, trouble, model, options, basis, attack, more, hasTest }) => {
      const table = TROUBLES[trouble](simulate(model.family, seed, rows));
      const config = { model: { ...model, ...options }, basis: model.kernel ? [] : basis, attack, ...more };
      const test = hasTest ? simulate(model.family, seed + 1, 9) : undefined;
      const { models } = await readingOf(table, {
        ...config,
        test,
        data: { weight: 'w' },
        features: ['a', 'b', 'group'],
      });
      for (const { spec } of models) {
        const comparisons = ['features', 'basis', 'kernel', 'smoothing', 'subset', 'ridge', 'quadratic'];
        const { analysis, illPosed } = await analyse(
          spec,
          { comparisons, reported: comparisons, conditioning: true, rows: true },
          compute,
        );
        expect(illPosed?.message ?? '').not.toMatch(/NaN|undefined|Infinity/);
        if (illPosed) continue;
        analysed++;
        const isDue = isRetrainable(spec) && analysis.comparisons.some(({ stands }) => stands);
        const confirmed = isDue ? await confirm(spec, analysis, 'warnings', compute) : analysis;
        expect(notFinite([confirmed, await complexity(spec, compute)])).toEqual([]);
        expect(analysis.figures.heldOutLoss).toBeGreaterThan(0);
      }
    },
  );
  await fc.assert(property, { seed: 2, numRuns: draws(210), endOnFailure: true });
  expect(analysed).toBeGreaterThan(draws(100));
});
