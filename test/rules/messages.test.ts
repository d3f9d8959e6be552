import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toldApart } from '../../src/protocol/format';
import { compared } from '../../src/rules/compared';
import { fewLandmarks } from '../../src/rules/few-landmarks';
import { findingOf, lint, marked } from '../support/lint';
import { CARS, config, quartic } from '../support/models';
import { tempWorkspace } from '../support/workspace';

const check = (text, options, files = {}) =>
  lint(tempWorkspace({ 'a.model.yaml': text, ...files }), 'a.model.yaml', options);
const AWKWARD = 'data: { path: data/cars-awkward.csv, target: mpg }';

describe('a comparison', () => {
  /** The remark on a least-squares model whose RMSE under attack is 2, for the comparison given. */
  function say(comparison, analysis = {}) {
    const spec = { family: 'linear', attack: { epsilon: 0.05 } };
    const subject = {
      spec,
      analysis: { figures: { heldOutLoss: 1.5, attackedLoss: 2 }, comparisons: [], ...analysis },
    };
    const usual = {
      change: {},
      verdict: 'warning',
      stands: true,
      ratio: 4,
      gain: 0.4,
      gainError: 0.1,
      confirmation: 'skipped',
    };
    const phrases = { culprit: 'smoothing', wayOut: 'remove it', title: 'Remove smoothing' };
    return compared(subject, { ...usual, heldOutLoss: 2, attackedLoss: 1.125, ...comparison }, phrases);
  }

  const retrained = (verifiedRatio, sampleRows) => ({
    confirmation: 'retrained',
    verifiedRatio,
    verified: { sampleRows },
  });
  const hint = { verdict: 'hint', stands: undefined };

  test.each([
    [
      {},
      {},
      '4× as sensitive (predicted), and worse under attack: RMSE is 2.00 against 1.50 without it (1.73 against 2.00 on clean rows).',
    ],
    [{}, { landmarks: 500 }, '(predicted from 500 landmarks)'],
    [{ confirmation: 'not-converged' }, {}, '4× as sensitive (predicted)'],
    [{ confirmation: 'pending' }, {}, 'Smoothing makes this model worse under attack: '],
    [retrained(2), {}, '2× as sensitive, and worse'],
    [retrained(2, 20000), {}, '2× as sensitive (measured on a sample of 20,000 rows)'],
    [retrained(1.249), {}, 'Smoothing makes this model worse under attack: '],
    [
      { ...hint, attackedLoss: 1.998 },
      {},
      'too uncertain to act on: RMSE under attack is 2.000 against 1.999 without it',
    ],
    [{ ...hint, attackedLoss: 1.99999 }, {}, 'is about 2.00 either way'],
    [{ ...hint, gain: -1, attackedLoss: 4.5 }, {}, 'it earns its place: RMSE under attack is 2.00 against 3.00'],
    [
      {
        stands: undefined,
        settledBy: [
          { kind: 'basis', entry: 0, degree: 2 },
          { kind: 'features', name: 'x' },
        ],
      },
      {},
      'Using degree 2 and dropping "x" settles this too.',
    ],
  ])('%j %j says: %s', (comparison, analysis, words) => {
    expect(say(comparison, analysis).message).toContain(words);
  });

  test('gives the break-even point in its details', () => {
    expect(say({ breakEven: 0.0123 }).details.join()).toContain('ε = 0.012:');
  });

  test('words no rounding as a gain', () => {
    expect(say({ gain: 4.7e-18, gainError: 2e-17 }).details[0]).toMatch(
      /the change makes no difference to the loss\.$/,
    );
  });

  test('never shows two numbers that look equal as different', () => {
    const size = fc.double({ min: 1e-12, max: 1e12, noNaN: true });
    const property = fc.property(size, fc.double({ min: 0, max: 0.01, noNaN: true }), (value, excess) => {
      const pair = toldApart(value * (1 + excess), value)?.map((text) => Number(text.replaceAll(',', '')));
      if (pair) expect(pair[0]).toBeGreaterThan(pair[1]);
      else expect(excess).toBeLessThan(0.0011);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe('few-landmarks', () => {
  function say({ centers = 'fixed', count = 3000, source = 'config' }, landmarkError, ratio = 1) {
    const spec = { kernel: { centers }, train: { count }, places: {} };
    const comparisons = [{ id: { kind: 'features', name: 'age' }, ratio, gain: 0, gainError: 0 }];
    const remarks = fewLandmarks.check({ spec, source, analysis: { landmarks: 500, landmarkError, comparisons } });
    return remarks.map(({ message, advice }) => `${message} ${advice}`).join();
  }

  test('is silent where the error is small and no verdict is close', () => expect(say({}, 0.04)).toBe(''));

  test.each([
    [{}, 0.01, 1.24, 'up to 1% lower, which could change the verdict on "age". Set landmarks to 3000 for the exact'],
    [{ count: 9000 }, 0.3, 1, 'up to 30% lower, which could change any verdict. Raise landmarks for'],
    [{ centers: 'moving' }, 0, 1, '500 landmarks in place of its 3,000 rows: they do not move with the rows'],
    [{ source: 'python' }, 0.3, 1, 'Set landmarks, in a model config, to 3000'],
  ])('%j with an error of %d and a ratio of %d', (model, error, ratio, text) => {
    expect(say(model, error, ratio)).toContain(text);
  });
});

describe('dominant-rows', () => {
  const table = (rows) =>
    `x,y\n${Array.from({ length: rows }, (_, i) => `${i === 7 ? 900 : i % 10},${(i * 7) % 13}`).join('\n')}\n`;
  const model = config('data: { path: t.csv, target: y }', 'features: [x]');

  test('names the value, and links to its line', async () => {
    const finding = findingOf(await check(model, {}, { 't.csv': table(100) }), 'dominant-rows');
    expect(finding.message).toMatch(/^On line 9 of t.csv, "x" is 900, /);
    expect(marked(finding)).toContain('t.csv');
    expect(finding.related).toMatchObject([
      { place: { uri: expect.stringMatching(/t.csv$/), range: { start: { line: 9 } } } },
    ]);
  });

  test.each([
    ['usa', true],
    ['USA.', true],
    ['ＵＳＡ', true],
    ['UK', false],
  ])('a level %s beside USA is named: %s', async (level, isNamed) => {
    const rows = Array.from({ length: 20 }, (_, i) => `${i},${(i * 7) % 13},${i === 3 ? level : 'USA'}`);
    const files = { 't.csv': ['x,y,origin', ...rows].join('\n') };
    const { findings } = await check(model.replace('[x]', '[x, origin]'), { select: ['dominant-rows'] }, files);
    const start = `On line 5 of t.csv, "origin" is "${level}", which counts as another level than "USA".`;
    expect(findings.map(({ message }) => message.slice(0, start.length))).toEqual(isNamed ? [start] : []);
  });

  test('needs 100 rows', async () => {
    expect((await check(model, { select: ['dominant-rows'] }, { 't.csv': table(99) })).findings).toEqual([]);
  });
});

describe('dropped-rows', () => {
  const table = (gaps) =>
    `x,y\n${Array.from({ length: 50 }, (_, i) => `${i < gaps ? '' : i},${(i * 7) % 13}`).join('\n')}\n`;

  test.each([
    [1, 'information', '1 of 50 rows of t.csv (2%) was left out for missing values in "x"'],
    [10, 'information', '10 of 50 rows'],
    [11, 'warning', '11 of 50 rows'],
  ])('%i of 50 is %s', async (gaps, severity, words) => {
    const report = await check(
      config('data: { path: t.csv, target: y }', 'features: [x]'),
      {},
      { 't.csv': table(gaps) },
    );
    expect(findingOf(report, 'dropped-rows')).toMatchObject({ severity, message: expect.stringContaining(words) });
  });

  test('speaks of the test table at its own path', async () => {
    const text = config('data: { path: t.csv, test: u.csv, target: y }', 'features: [x]');
    const finding = findingOf(await check(text, {}, { 't.csv': table(0), 'u.csv': table(3) }), 'dropped-rows');
    expect(marked(finding)).toContain('u.csv');
    expect(finding.message).toContain('3 of 50 test rows');
  });
});

describe('aliased-term', () => {
  test('blames a feature that adds nothing, and not the polynomial of it', async () => {
    const text = config(AWKWARD, 'features: [weight, half_weight, wheels, year]', 'basis: [{ type: polynomial }]');
    const { findings } = await check(text, { select: ['aliased-term'] });
    expect(findings.map((finding) => [marked(finding), finding.message])).toEqual([
      ['half_weight', expect.stringContaining('exact combination')],
      ['wheels', expect.stringContaining('same value in every row')],
    ]);
  });

  test('blames the entry whose terms repeat', async () => {
    const text = config(CARS, 'features: [cylinders]', 'basis: [{ type: polynomial, degree: 6 }]');
    expect(findingOf(await check(text), 'aliased-term').message).toMatch(
      /^The degree 6 polynomial has 2 terms that only repeat/,
    );
  });
});

test('feature-sensitivity names the column that a feature nearly repeats, and links to it', async () => {
  const data = 'data: { path: data/breast-cancer.csv, target: concavity }';
  const report = await check(config(data, 'features: [radius, perimeter, texture]'));
  const [radius, perimeter] = ['radius', 'perimeter'].map((name) => findingOf(report, 'feature-sensitivity', name));
  expect(radius.message).toContain('nearly repeats "perimeter"');
  expect(radius.related.map(({ place }) => place)).toEqual([perimeter.place]);
});

test('ill-conditioned sits on the entry whose terms cancel, else on the features', async () => {
  expect(findingOf(await check(quartic()), 'ill-conditioned').place.range.start.line).toBe(6);
  const text = config(
    'data: { path: data/breast-cancer.csv, target: concavity }',
    'features: [radius, perimeter, texture]',
  );
  const finding = findingOf(await check(text), 'ill-conditioned');
  expect(finding.place.range.start.line).toBe(3);
  expect(finding.message).toMatch(/^The terms "(radius|perimeter)" and "(radius|perimeter)" nearly cancel/);
});
