import { once } from 'node:events';
import { renameSync, rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { CARS, project, QUARTIC, QUICK, SOUND } from './support/project';

/** Gives a function that reads runs until one matches. A run may also see a file half written, which is no fault. */
function watching(cars, ...paths) {
  const child = cars.start('check', '--watch', '--format', 'json', ...QUICK, ...paths);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return async (matches) => {
    for (;;) {
      const run = JSON.parse((await lines.next()).value);
      if (matches(run)) return run;
    }
  };
}
const hasModels = (names) => (run) => run.models.map(({ file }) => file).join() === names;

test('follows the files that a script finds by a pattern', async () => {
  const lines = CARS.split('\n');
  const part = (from, to) => [lines[0], ...lines.slice(from, to)].join('\n');
  const cars = project({
    'parts/a.csv': part(1, 9),
    'train.py': `import pandas as pd
from pathlib import Path
from sklearn.linear_model import LinearRegression
cars = pd.concat([pd.read_csv(file) for file in sorted(Path("parts").glob("*.csv"))]).dropna()
LinearRegression().fit(cars[["weight"]], cars["mpg"])
`,
  });
  const until = watching(cars, 'train.py');
  expect((await until(() => true)).models).toMatchObject([{ rows: 8 }]);
  cars.write('parts/b.csv', part(1, 6));
  await until(({ models }) => models[0]?.rows === 13);
});

test('follows a config and its table, and agrees with a fresh run', async () => {
  const cars = project({ 'a.model.yaml': QUARTIC });
  const until = watching(cars, 'a.model.yaml');
  expect((await until(() => true)).findings).toMatchObject([{ severity: 'warning' }]);

  cars.write('a.model.yaml', SOUND);
  await until(({ models }) => models[0]?.terms === 3);

  rmSync(cars.path('cars.csv'));
  await until(({ findings }) => findings[0]?.severity === 'error');

  cars.write('next.csv', CARS.split('\n').slice(0, 101).join('\n'));
  renameSync(cars.path('next.csv'), cars.path('cars.csv'));
  const last = await until(({ models }) => models[0]?.rows <= 100);
  expect({ status: 0, ...last }).toEqual(cars.json(...QUICK));
});

test('sees models come and go in a folder, as .gitignore allows', async () => {
  const cars = project({ '.gitignore': 'later/\n' });
  const nested = SOUND.replace('cars.csv', '../cars.csv');
  const until = watching(cars);
  expect((await until(() => true)).models).toEqual([]);

  cars.write('later/b.model.yaml', nested);
  cars.write('new/a.model.yaml', nested);
  await until(hasModels('new/a.model.yaml'));

  cars.write('.gitignore', '');
  await until(hasModels('later/b.model.yaml,new/a.model.yaml'));

  rmSync(cars.path('new'), { recursive: true });
  expect((await until(hasModels('later/b.model.yaml'))).findings).toEqual([]);

  cars.write('new/a.model.yaml', nested);
  await until(hasModels('later/b.model.yaml,new/a.model.yaml'));
});

test('follows a swapped folder, its later writes and its new models', async () => {
  const rows = (count) =>
    CARS.split('\n')
      .slice(0, count + 1)
      .join('\n');
  const config = SOUND.replace('cars.csv', 'data/raw/c.csv').replace('mpg', 'acceleration');
  const cars = project({ 'a.model.yaml': config, 'data/raw/c.csv': rows(50), 'next/raw/c.csv': rows(60) });
  const until = watching(cars);
  await until(({ models }) => models[0]?.rows === 50);

  renameSync(cars.path('data'), cars.path('old'));
  renameSync(cars.path('next'), cars.path('data'));
  await until(({ models }) => models[0]?.rows === 60);
  cars.write('data/raw/c.csv', rows(70));
  await until(({ models }) => models[0]?.rows === 70);
  cars.write('data/raw/b.model.yaml', SOUND.replace('cars.csv', 'c.csv'));
  expect((await until(hasModels('a.model.yaml,data/raw/b.model.yaml'))).findings).toEqual([]);
});

test('ends a burst of saves on the last one', async () => {
  const cars = project({ 'a.model.yaml': QUARTIC });
  const until = watching(cars);
  await until(() => true);
  for (let save = 1; save <= 30; save++) {
    cars.write('a.model.yaml', `${QUARTIC}attack: { epsilon: ${save / 100} }\n`);
    await new Promise((resolve) => setTimeout(resolve, save % 7));
  }
  expect((await until(({ models }) => models[0]?.attack.epsilon === 0.3)).findings).toHaveLength(1);
});

test('stops when nobody reads it', async () => {
  const child = project({ 'a.model.yaml': SOUND }).start('check', '--watch');
  child.stdout.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
});
