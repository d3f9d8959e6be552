import { readdirSync, readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { dataJsonSchema, modelJsonSchema } from '../../src/config/json-schema';
import { HEAD } from './folder';

const compile = (schema: object) =>
  new Ajv({ allowUnionTypes: true, keywords: ['allowComments'] }).compile(JSON.parse(JSON.stringify(schema)));
const [isModel, isData] = [compile(modelJsonSchema()), compile(dataJsonSchema())];

test('the reference configs pass', () => {
  const folder = new URL('../fixtures/reference/cases/', import.meta.url);
  const names = readdirSync(folder).filter((name) => name.endsWith('.yaml'));
  const passing = names.filter((name) =>
    (name.includes('.data.') ? isData : isModel)(parse(readFileSync(new URL(name, folder), 'utf8'))),
  );
  expect(passing).toEqual(names);
  expect(names.length).toBeGreaterThan(10);
});

test.each([
  ['features: { $ref: p.yaml }', true],
  ['features: [2020, { $ref: p.yaml }, { name: g, columns: [{ $ref: p.yaml }] }]', true],
  ['features: [a]\nbasis: [{ type: { $ref: p.yaml }, degree: { $ref: p.yaml } }]', true],
  ['features: [a]\nrules: { aliased-term: off, sensitivity-budget: { max: { $ref: p.yaml } } }\nbasis:', true],
  ['features: []', false],
  ['features: [a]\nattack: { epsilom: 1 }', false],
  ['features: [a]\nattack: { norm: 0.5 }', false],
  ['features: [a]\nbasis: [{ type: log, degree: 2 }]', false],
])('%j', (text, valid) => expect(isModel(parse(HEAD + text))).toBe(valid));

test("column settings are checked, and other tools' files are not", () => {
  const data = (settings: unknown) => isData({ robustlint: 1, path: 't.csv', target: 'y', columns: { a: settings } });
  expect([data({ $ref: 'p' }), data({ scale: { $ref: 'p' } }), data({ scale: 0 }), data({ x: 1 })]).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(isModel({ ClassName: 'Part' })).toBe(true);
});

test('every key has a description', () => {
  const undescribed: string[] = [];
  JSON.stringify(modelJsonSchema().then, (key, value) => {
    const properties: Record<string, { description?: string }> = key === 'properties' ? value : {};
    undescribed.push(...Object.keys(properties).filter((name) => !properties[name].description));
    return value;
  });
  expect(undescribed).toEqual([]);
});

test("the editor's JSON service is told to allow comments, which is how a finding is ignored", () => {
  for (const schema of [modelJsonSchema(), dataJsonSchema()]) expect(schema.allowComments).toBe(true);
});
