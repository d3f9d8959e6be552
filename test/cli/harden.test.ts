import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project as newProject, SCRIPT, SOUND } from './support/project';

const harden = (project, file, out, ...more) => project.run(['harden', file, '--out', out, ...more]);

test('it says what is gained and what it costs, gives the same bytes again, and replaces its own file', () => {
  const project = newProject({ 'a.model.yaml': SOUND });
  const { status, stdout } = harden(project, 'a.model.yaml', 'out/m.json', '--epsilon', '0.3');
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(
      /^Wrote out.m.json.\nOn 5 folds, RMSE under attack is [\d.]+ against [\d.]+ for the plain model \([\d.]+ against [\d.]+ on clean rows\).\n$/,
    ),
  ]);
  const first = project.read('out/m.json');
  const { losses } = JSON.parse(first);
  expect(losses.hardened.attackedLoss).toBeLessThan(losses.plain.attackedLoss);
  expect(losses.hardened.heldOutLoss).toBeGreaterThan(losses.plain.heldOutLoss);
  // For three terms on 398 rows, five folds and leaving one out must nearly agree.
  const [model] = project.json('--epsilon', '0.3').models;
  expect(losses.plain.attackedLoss / model.attackedLoss).toBeCloseTo(1, 1);

  harden(project, 'a.model.yaml', 'out/m.json');
  expect(project.read('out/m.json')).not.toBe(first);
  harden(project, 'a.model.yaml', 'out/m.json', '--epsilon', '0.3');
  expect(project.read('out/m.json')).toBe(first);
});

test.each([
  [`${SOUND}model: { family: kernel, ridge: 0.1 }`, 'does not cover kernel models'],
  [`${SOUND.replace('mpg', 'origin')}model: { family: multinomial }`, 'does not cover multinomial models'],
  [`${SOUND}attack: { wasserstein: 2 }`, 'wasserstein: inf'],
  [SOUND.replace('year', 'yaer'), 'a.model.yaml:3:20: '],
])('it says why it cannot, and writes nothing: %#', (text, words) => {
  const project = newProject({ 'a.model.yaml': text });
  expect(harden(project, 'a.model.yaml', 'm.py')).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
  expect(existsSync(project.path('m.py'))).toBe(false);
});

test("it never overwrites the user's own file", () => {
  const project = newProject({ 'train.py': SCRIPT });
  expect(harden(project, 'train.py', 'train.py')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('left alone'),
  });
  expect(harden(project, 'train.py', 'cars.csv').stderr).toContain('must end in .json or .py');
  expect(project.read('train.py')).toBe(SCRIPT);
});

test('among several models it asks which', () => {
  const project = newProject({ 'train.py': `${SCRIPT}LinearRegression().fit(cars[['year']], cars['mpg'])\n` });
  expect(harden(project, 'train.py', 'm.json').stderr).toContain(
    '--model: 1 for train.py, line 7; 2 for train.py, line 8.',
  );
  expect(harden(project, 'train.py', 'm.json', '--model', '2').status).toBe(0);
  expect(JSON.parse(project.read('m.json')).terms.map(({ term }) => term)).toEqual(['intercept', 'year']);
});
