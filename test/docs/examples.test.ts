import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { isLintable } from '../../src/engine/files';
import { findingOf, fixesFor, lint, marked } from '../support/lint';
import { ROOT, tempWorkspace, Workspace } from '../support/workspace';

const examples = new Workspace(join(ROOT, 'examples'));
const check = (file, verify = 'warnings') => lint(examples, file, { verify });

test('the README lists every example', () => {
  const files = readdirSync(examples.folder, { recursive: true }).filter((file) => isLintable(examples.uri(file)));
  const listed = [...examples.read('README.md').matchAll(/^\| `(\S+\.(?:yaml|py|ipynb))`/gm)].map(([, file]) =>
    basename(file),
  );
  expect(listed.sort()).toEqual(files.map((file) => basename(file)).sort());
});

test.each([
  ['cars.model.yaml', 'Use degree 2'],
  ['python/train.py', 'Use degree 3'],
])('%s is warned about its degree, and the fix is: %s', async (file, title) => {
  const finding = findingOf(await check(file), 'basis-sensitivity');
  expect([finding.severity, marked(finding)]).toEqual(['warning', expect.stringMatching(/4$/)]);
  expect((await fixesFor(examples, finding))[0].title).toBe(title);
});

test('the notebook is warned about one of two collinear terms, which settles the other', async () => {
  const report = await check('python/diabetes.ipynb');
  expect(findingOf(report, 'feature-sensitivity', 's1')).toMatchObject({ severity: 'warning', place: { cell: 3 } });
  expect(findingOf(report, 'feature-sensitivity', 's2').message).toContain('Dropping "s1" settles this too.');
});

test('the scorecard as a script gives the figures of its config', async () => {
  const [fromConfig, fromScript] = [await check('gaming/scorecard.model.yaml'), await check('gaming/scorecard.py')].map(
    ({ models }) => JSON.stringify(models[0].gaming.figures, (_, value) => value?.toPrecision?.(7) ?? value),
  );
  expect(fromScript).toBe(fromConfig);
});

test.each([
  ['too-simple', 'missing-basis', 'information'],
  ['feature-count', 'feature-count', 'warning'],
  ['collinear', 'ill-conditioned', 'information'],
  ['smoothing', 'smoothing-sensitivity', 'warning'],
  ['kernel', 'basis-sensitivity', 'warning'],
])('%s gives %s', async (name, rule, severity) => {
  expect(findingOf(await check(`theory/${name}.model.yaml`), rule).severity).toBe(severity);
});

test('influence: the prediction is within 5% of what retraining measures', async () => {
  const [model] = (await check('theory/influence.model.yaml', 'all')).models;
  expect(Math.abs(model.sensitivity / model.verified.sensitivity - 1)).toBeLessThan(0.05);
});

test('residuals: sensitivity is within 5% of the closed form', async () => {
  const [{ sensitivity, radius, attack, coefficients }] = (await check('theory/residuals.model.yaml')).models;
  const rows = examples
    .read('data/diabetes.csv')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map(Number));
  const mean = (of) => rows.reduce((sum, row) => sum + of(row), 0) / rows.length;
  const centre = mean((row) => row[0]);
  const sd = Math.sqrt(mean((row) => (row[0] - centre) ** 2));
  const [intercept, slope] = coefficients.map(({ value }) => value);
  const residual = mean((row) => Math.abs(intercept + (slope * (row[0] - centre)) / sd - row[10]));
  expect(Math.abs(sensitivity / (0.5 * (attack.epsilon * radius * residual) ** 2) - 1)).toBeLessThan(0.05);
});

test('wasserstein: the attack adds over three times as much loss as when each row has its own budget', async () => {
  const file = 'theory/wasserstein.model.yaml';
  const plain = tempWorkspace({ [file]: examples.read(file).replace('wasserstein: 1', 'wasserstein: inf') });
  const [[pooled], [apart]] = [(await check(file)).models, (await lint(plain, file)).models];
  expect(pooled.exposure / apart.exposure).toBeGreaterThan(3);
});
