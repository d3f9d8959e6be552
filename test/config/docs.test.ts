import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { modelJsonSchema } from '../../src/config/json-schema';
import { isDataConfig, isModelConfig } from '../../src/config/names';
import { Folder } from './folder';

const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');
const PAGE = read('../../docs/configs.md');
const FILES = Object.fromEntries(
  Array.from(PAGE.matchAll(/^```\w+ (\S+)\n(.*?)^```/gms), ([, name, text]) => [name, text]),
);

test('every example is named, so that it is run', () => {
  expect(Object.keys(FILES)).toHaveLength(PAGE.split('```').length >> 1);
});

test.each(Object.keys(FILES).filter((name) => isModelConfig(name) || isDataConfig(name)))('%s', async (name) => {
  const folder = new Folder({ [name]: '', ...FILES, 'cars.csv': read('../fixtures/reference/data/cars.csv') });
  const { problems, models, rules } = await folder.read();
  expect(problems).toEqual([]);
  expect(models).toHaveLength(isModelConfig(name) ? 1 : 0);
  expect(rules['missing-basis']).toEqual({ severity: 'off' });
});

test('the page names every key', () => {
  const keys = new Set<string>();
  JSON.stringify(modelJsonSchema().then, (key, value) => {
    if (key === 'properties') for (const name of Object.keys(value)) keys.add(name);
    return key === 'rules' ? undefined : value;
  });
  expect([...keys].filter((key) => !new RegExp(`[\`. ]${key}[\`.:,]`).test(PAGE))).toEqual(['$schema']);
});
