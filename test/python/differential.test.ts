import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sampled } from '../support/draws';
import { ROOT, Workspace } from '../support/workspace';
import { figuresOf, readIn } from './scripts';

const FOLDER = join(ROOT, 'test/python');
const recorded: Record<string, { rows: number; loss: number; test?: { rows: number; loss: number } }[]> = JSON.parse(
  readFileSync(join(FOLDER, 'recorded.json'), 'utf8'),
).scripts;

test('every script is recorded', () => {
  const scripts = readdirSync(join(FOLDER, 'scripts')).filter((file) => file.endsWith('.py'));
  expect(Object.keys(recorded).sort()).toEqual(scripts.sort());
});

test.each(sampled(Object.entries(recorded)))('%s gives the fits of the real libraries', async (script, fits) => {
  const { models, problems } = await readIn(new Workspace(ROOT), `test/python/scripts/${script}`);
  expect(problems, problems.at(0)?.message).toEqual([]);
  expect(models.map(({ spec }) => spec.train.count)).toEqual(fits.map(({ rows }) => rows));
  for (const [index, { spec }] of models.entries()) {
    const [want, got] = [fits[index], await figuresOf(spec)];
    expect(Math.abs(got.loss / want.loss - 1), `loss of fit ${index + 1}`).toBeLessThan(1e-6);
    if (!want.test) continue;
    expect(spec.test?.count).toBe(want.test.rows);
    expect(Math.abs(got.heldOutLoss / want.test.loss - 1), `test loss of fit ${index + 1}`).toBeLessThan(1e-6);
  }
});
