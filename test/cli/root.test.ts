import { existsSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CARS, NOTEBOOK, project, QUARTIC, QUICK, SCRIPT, SOUND } from './support/project';

/** The root is `in`. `cars.csv` and the other files beside it are outside. */
function fenced(files) {
  const inside = Object.entries({ 'own.csv': CARS, ...files }).map(([name, text]) => [`in/${name}`, text]);
  const cars = project({
    'params.yaml': 'degree: 4 # private\n',
    'out/a.model.yaml': SOUND,
    ...Object.fromEntries(inside),
  });
  for (const name of ['cars.csv', 'params.yaml', 'out']) symlinkSync(`../${name}`, cars.path(`in/${name}`));
  return cars;
}
const own = (text) => text.replace('cars.csv', 'own.csv');
const referring = (path) => own(QUARTIC).replace('4 #', `{ $ref: "${path}#/degree" } #`);

test('no reader goes outside, by a path or by a link, and --fix writes nothing there', () => {
  const files = {
    'a.model.yaml': SOUND,
    'b.model.yaml': SOUND.replace('cars.csv', '../cars.csv'),
    'c.model.yaml': referring('params.yaml'),
    'd.model.yaml': referring('../params.yaml'),
    'e.py': SCRIPT,
    'f.ipynb': NOTEBOOK.replace('cars.csv', '../cars.csv'),
  };
  const cars = fenced(files);
  expect(cars.json('in', ...QUICK).models).toHaveLength(6);
  const { status, models, findings } = cars.json('--root', 'in', '--fix', '--require-analysis', ...QUICK);
  expect([status, models]).toEqual([2, []]);
  expect(findings.map(({ file, message }) => [file, message])).toEqual(
    Object.keys(files).map((name) => [`in/${name}`, expect.stringContaining('outside the --root folder')]),
  );
  expect(cars.read('params.yaml')).toBe('degree: 4 # private\n');
});

test('what is inside is checked and fixed, without the settings and ignores above it', () => {
  const cars = fenced({ 'a.model.yaml': own(QUARTIC), 'b.py': own(SCRIPT) });
  cars.write('.git/HEAD', '');
  cars.write('.gitignore', 'b.py\n');
  cars.write('pyproject.toml', '[tool.robustlint]\nunknown = 1\n');
  symlinkSync('in', cars.path('alias'));
  const { status, fixes } = cars.json('--root', 'alias', '--fix', ...QUICK);
  expect([status, fixes.map(({ file }) => file)]).toEqual([0, ['in/a.model.yaml', 'in/b.py']]);
});

test.each([
  ['check', '../out'],
  ['check', 'out/a.model.yaml'],
  ['check', '--baseline', 'params.yaml'],
  ['check', '--baseline', 'out/new/made.json', '--update-baseline'],
  ['report', '--out', 'out/new/made.html'],
])('refuses %s %s %s', (...call) => {
  const cars = fenced({ 'a.model.yaml': own(SOUND) });
  const result = cars.run([...call, '--root', '.'], { cwd: 'in' });
  expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining('outside the --root folder') });
  expect(existsSync(cars.path('out/new'))).toBe(false);
});
