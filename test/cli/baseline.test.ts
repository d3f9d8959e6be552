import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NOTEBOOK, project, QUARTIC, QUICK, SCRIPT, SOUND } from './support/project';

const USE = [...QUICK, '--baseline', 'base.json'];
const UPDATE = [...USE, '--update-baseline'];

function accepted(files) {
  const cars = project(files);
  expect(cars.check(...UPDATE).status).toBe(0);
  return cars;
}
const recorded = (cars) => JSON.parse(cars.read('base.json')).findings.map(({ file }) => file);

test('outlives new figures, moved lines, another checkout and another current folder', () => {
  const base = accepted({ 'a.model.yaml': QUARTIC, 'train.py': SCRIPT, 'study.ipynb': NOTEBOOK }).read('base.json');
  const clone = project({
    'base.json': `\ufeff${base.replaceAll('\n', '\r\n')}`,
    'a.model.yaml': `# moved\n${QUARTIC.replace('degree: 4', 'degree: 5')}`,
    'train.py': `\n\n${SCRIPT}`,
    'study.ipynb': NOTEBOOK,
    'sub/keep': '',
  });
  const { status, stdout } = clone.run(['check', '..', ...QUICK, '--baseline', '../base.json'], { cwd: 'sub' });
  expect(stdout).toContain('no new findings.\nThe baseline holds back 3 findings.');
  expect(status).toBe(0);
});

test('lets through a new model, another rule, and a finding that grew graver', () => {
  const cars = accepted({ 'a.model.yaml': `${QUARTIC}rules: { basis-sensitivity: information }\n` });
  expect(cars.json(...USE).findings).toEqual([]);
  expect(cars.json(...USE, '--select', 'dropped-rows').findings).toMatchObject([{ rule: 'dropped-rows' }]);
  cars.write('a.model.yaml', QUARTIC);
  cars.write('b.model.yaml', QUARTIC);
  expect(cars.json(...USE).findings.map(({ file }) => file)).toEqual(['a.model.yaml', 'b.model.yaml']);
});

test('never holds an error', () => {
  const cars = project({ 'a.model.yaml': SOUND.replace('weight', 'wieght') });
  expect([cars.check(...UPDATE).status, cars.check(...USE).status]).toEqual([2, 2]);
  expect(recorded(cars)).toEqual([]);
});

test('an update drops what is mended or deleted, and keeps what it did not check', () => {
  const names = ['broken', 'deleted', 'mended', 'unnamed'].map((name) => `${name}.model.yaml`);
  const cars = accepted(Object.fromEntries(names.map((name) => [name, QUARTIC])));
  cars.check('--baseline', 'base.json', '--update-baseline', '--select', 'aliased-term');
  expect(recorded(cars)).toEqual(names);

  cars.write('broken.model.yaml', `${QUARTIC}oops: 1\n`);
  rmSync(cars.path('deleted.model.yaml'));
  cars.write('mended.model.yaml', SOUND);
  cars.check(...UPDATE, 'broken.model.yaml', 'mended.model.yaml');
  expect(recorded(cars)).toEqual(['broken.model.yaml', 'unnamed.model.yaml']);
});

test.each([
  ['<<<<<<< HEAD', 'not JSON'],
  ['{ "name": "my-package" }', 'some other file'],
  ['{ "format": "robustlint-baseline", "version": 2 }', 'only version 1'],
  ['{ "format": "robustlint-baseline", "version": 1, "findings": [null] }', 'finding 1 needs a file'],
])('%s is refused and left alone', (text, why) => {
  const cars = project({ 'a.model.yaml': QUARTIC, 'base.json': text });
  expect(cars.check(...UPDATE)).toMatchObject({ status: 2, stderr: expect.stringContaining(why) });
  expect(cars.read('base.json')).toBe(text);
});

test('an absent baseline is an error that names the cure', () => {
  expect(project().check(...USE)).toMatchObject({ status: 2, stderr: expect.stringContaining('--update-baseline') });
});
