import { describe, expect, test } from 'vitest';
import { complete } from '../../src/config/assist';
import { stepValues } from '../../src/model/step-values';
import { applyChange } from '../../src/spec/change';
import { sameModel } from '../../src/spec/same-model';
import { activeTerms } from '../../src/spec/spec';
import { Folder, HEAD, specOf, TABLE, yaml } from './folder';

const MODEL = `${HEAD}features: [a, b, kind]\n`;
const section = (columns: string, aim = 'wants: lower') => `gaming: { ${aim}, columns: { ${columns} } }\n`;
const classifier = (family: string, target: string) =>
  `robustlint: 1\ndata: { path: t.csv, target: ${target} }\nmodel: { family: ${family}, ridge: 1 }\nfeatures: [a]\n`;
const project = (columns: string) => ({
  'pyproject.toml': `[tool.robustlint.gaming]\nwants = "higher"\nthreshold = 3\ncolumns = { ${columns} }\n`,
});

describe('an error sits on the token and says what to change', () => {
  test.each([
    [MODEL + section('knid: { to: [u] }'), 'knid', 'Did you mean "kind"?'],
    [MODEL + section('kind: { to: [u, ww] }'), 'ww', 'Did you mean "w"?'],
    [MODEL + section('a: { up: -1 }'), '-1', '0 or more'],
    [MODEL + section('a: { down: -5% }'), '-5%', '0 or more'],
    [MODEL + section('a: { up: lots }'), 'lots', 'such as "20%"'],
    [MODEL + section('a: { up: 1, min: 7, max: 2 }'), '7', 'above "max"'],
    [MODEL + section('a: { up: 1, to: [2] }'), 'up', 'beside "to"'],
    [MODEL + section('a: { to: [many] }'), 'many', 'Give a number'],
    [MODEL + section('a: { to: [] }'), '[]', 'empty'],
    [MODEL + section('kind: { up: 1 }'), 'up', 'categorical'],
    [MODEL + section('a: { up: 1 }, A: { up: 2 }'), 'A', 'twice'],
    [MODEL + section('a: { upp: 1 }'), 'upp', 'Did you mean "up"?'],
    [MODEL + section(''), 'columns', 'names no column'],
    [MODEL + section('a: { up: 1 }', 'wants: less'), 'less', 'lower'],
    [MODEL + section('a: { up: 1 }', 'threshold: 1'), 'gaming', '"wants" is missing'],
    [classifier('logistic', 'flag') + section('a: { up: 1 }', 'wants: lower, threshold: 30'), '30', 'between 0 and 1'],
    [
      classifier('logistic', 'flag') + section('a: { up: 1 }', 'wants: lower, threshold: 1.0'),
      '1.0',
      'between 0 and 1',
    ],
    [classifier('poisson', 'y') + section('a: { up: 1 }', 'wants: lower, threshold: 0'), '0', 'above 0'],
    [classifier('multinomial', 'kind') + section('a: { up: 1 }'), 'gaming', 'multinomial'],
    [`${MODEL}basis: [{ type: bins, columns: [a], edges: [1, 4, 3] }]`, '3', 'rising order'],
    [`${MODEL}basis: [{ type: bins, columns: [kind], edges: [1] }]`, 'kind', 'bins need numbers'],
  ])('%s', async (text, token, words) => {
    expect(await yaml(text).problems()).toEqual([['config', token, expect.stringContaining(words)]]);
  });

  test('in pyproject.toml too', async () => {
    expect(await yaml(MODEL, project('a = { up = 1 }, knid = { to = ["u"] }')).problems()).toEqual([
      ['config', 'pyproject.toml: knid', expect.stringContaining('Did you mean "kind"?')],
    ]);
  });
});

test('columns and levels are found as they are elsewhere, and one that the model does not use is no error', async () => {
  const columns = 'B: { up: 20%, down: 2.5, min: 0 }, kind: { to: [W] }, flag: { to: [no] }, c: { up: 1 }';
  const { gaming } = await specOf(`${HEAD}features: [b, kind, flag]\n${section(columns)}`);
  expect(gaming.columns).toMatchObject([
    {
      name: 'b',
      input: 0,
      claims: { up: { amount: 20, isPercent: true }, down: { amount: 2.5, isPercent: false }, min: 0, max: Infinity },
    },
    { name: 'kind', input: 1, claims: { to: [2] } },
    { name: 'flag', input: 2, claims: { to: [0] } },
    { name: 'c', input: undefined },
  ]);
});

test("a project's section is the default, and a config's own replaces it whole", async () => {
  const others = project('a = { up = "10%" }');
  expect((await specOf(MODEL, others)).gaming).toMatchObject({
    wants: 'higher',
    threshold: 3,
    columns: [{ name: 'a' }],
  });
  expect((await specOf(MODEL + section('b: { up: 1 }'), others)).gaming).toMatchObject({
    wants: 'lower',
    threshold: undefined,
    columns: [{ name: 'b' }],
  });
});

test("a project's section for another table leaves the model alone, and says so", async () => {
  const { models, problems } = await yaml(MODEL, project('turnover = { up = 1 }')).read();
  expect(models[0].spec.gaming).toBeUndefined();
  expect(problems).toMatchObject([{ rule: 'unattacked', message: expect.stringContaining('none of the columns') }]);
});

test('keys and columns are completed, in a config and in pyproject.toml', async () => {
  const labels = async (name: string, text: string) => {
    const folder = new Folder({ [name]: text });
    return (await complete(folder.main, text.length, folder.sources)).map(({ label }) => label);
  };
  expect(await labels('m.model.yaml', `${MODEL}gaming:\n  columns:\n    a: { up: 1 }\n    `)).toEqual(['b', 'kind']);
  expect(await labels('pyproject.toml', '[tool.robustlint.gaming]\n')).toEqual(['wants', 'threshold', 'columns']);
  expect(await labels('pyproject.toml', '[tool.robustlint]\n[project]\n')).toEqual([]);
});

test('bins replace a column by a term for each interval above an edge, and it is not mutable', async () => {
  const spec = await specOf(`${HEAD}features: [a, b]\nbasis: [{ type: bins, columns: [a], edges: [2, 4] }]`);
  const terms = activeTerms(spec);
  expect(terms.map(({ name }) => name)).toEqual(['intercept', '2<a≤4', 'a>4', 'b']);
  const values = stepValues(spec.steps, spec.train.inputs, [terms[1].step, terms[2].step], spec.train.count);
  expect(values.map((column) => column.join(''))).toEqual(['001100', '000011']);
  expect(spec.inputs.map(({ mutable }) => mutable)).toEqual([false, true]);
  const replaced = await specOf(
    `${HEAD}features: [a]\nbasis: [{ type: bins, columns: [a], edges: [2] }, { type: log }]`,
  );
  expect(replaced.inputs[0].mutable).toBe(true);
});

test('the quadratic that is proposed leaves out a column of yes and no, and its edit says so', async () => {
  const table = { 't.csv': TABLE.replace(/,1$/gm, ',yes').replace(/,0$/gm, ',no') };
  const text = `${HEAD}features: [a, b, flag]\n`;
  const { spec, edits } = await yaml(text, table).model();
  const [{ location, text: added }] = edits({ kind: 'add-quadratic' });
  const edited = text.slice(0, location.start) + added + text.slice(location.end);
  expect(edited).toContain('columns: [a, b]');
  expect(sameModel(await specOf(edited, table), applyChange(spec, { kind: 'add-quadratic' }))).toBe(true);
});

test('it keeps a column of true and false, as it does one of 0 and 1', async () => {
  const table = { 't.csv': TABLE.replace(/,1$/gm, ',true').replace(/,0$/gm, ',false') };
  const { expandable } = await specOf(`${HEAD}features: [a, b, flag]\n`, table);
  expect(expandable.map(({ name }) => name)).toEqual(['a', 'b', 'flag']);
});
