import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openStudy } from '../../src/analysis/analyse';
import { draftConfig, targetCandidates } from '../../src/config/init';
import { readConfig } from '../../src/config/read';
import { serialCompute } from '../../src/parallel/compute';
import { Folder } from './folder';

function csv(columns: Record<string, (row: number) => unknown>, rows = 120): string {
  const lines = Array.from({ length: rows }, (_, row) => Object.values(columns).map((cell) => cell(row)));
  return [Object.keys(columns).map((name) => `"${name}"`), ...lines].join('\n');
}

const compute = serialCompute();

/** Drafts a config, and holds it to being read and fitted without a problem. */
async function draft(table: string, target?: string, name = 'my table.v2.csv') {
  const folder = new Folder({ [name]: table });
  const drafted = await draftConfig(folder.main, { target }, { sources: folder.sources, compute });
  if ('fault' in drafted) throw new Error(drafted.fault);
  folder.buffers.set(drafted.uri, drafted.text);
  const { models, problems } = await readConfig(drafted.uri, folder.sources, { named: true });
  expect(problems).toEqual([]);
  expect(await openStudy(models[0].spec, [], compute)).not.toHaveProperty('illPosed');
  return { ...drafted, spec: models[0].spec };
}

const wave = (row: number) => Math.sin(row).toFixed(3);

test('it leaves out what cannot be a feature, says why, and quotes odd names', async () => {
  const { uri, text, spec } = await draft(
    csv({
      customerId: (row) => (row * 7919) % 1000,
      no: (row) => row + 1,
      source: () => 'web',
      remark: (row) => `note ${row}`,
      rare: (row) => (row % 4 ? '' : wave(row)),
      size: (row) => (row === 5 ? '3+' : row % 9),
      'a: #b': wave,
      yes: (row) => 'uvw'[row % 3],
      price: (row) => wave(row * row),
    }),
  );
  expect(uri).toMatch(/my%20table\.v2\.model\.yaml$/);
  expect(spec.features.map(({ name }) => name)).toEqual(['a: #b', 'yes']);
  expect(spec.target.name).toBe('price');
  for (const reason of [
    '"customerId" looks like an ID',
    '"no" looks like an ID',
    '"source" is the same',
    '"remark" is text with 120 different values',
    '"rare" is missing in 75%',
    '"size" cannot be read',
  ]) {
    expect(text).toContain(`#   ${reason}`);
  }
});

test.each([
  ['linear', (row: number) => 40 + (row % 17)],
  ['logistic', (row: number) => (row % 3 ? 'ham' : 'spam')],
  ['multinomial', (row: number) => 'uvw'[row % 3]],
  ['poisson', (row: number) => [0, 0, 1, 0, 2, 7][row % 6]],
  ['linear', (row: number) => [0, 0, 900, 0, 2100, 17000][row % 6]],
])('it picks %s', async (family, outcome) => {
  expect((await draft(csv({ Out: outcome, x: wave }), 'out')).spec.family).toBe(family);
});

test.each([
  ['poisson', (row: number) => Number(row % 7 === 0)],
  ['tweedie', (row: number) => [0, 0, 900, 0, 2100, 17000][row % 6]],
  ['gamma', (row: number) => 100.5 + (row % 9)],
])('it takes a column called exposure as one, and picks %s', async (family, claims) => {
  const { spec } = await draft(csv({ x: wave, claims, Exposure: (row) => 0.1 + (row % 10) / 10 }));
  expect([spec.family, spec.target.name, spec.features.map(({ name }) => name)]).toEqual([family, 'claims', ['x']]);
  expect(spec.train.offset[0]).toBe(Math.log(0.1));
});

test('it sees a missing header, and takes years for names', async () => {
  expect((await draft('1.5,7,3\n2.5,4,9\n0.5,5,4\n3.5,9,1\n')).spec.train.count).toBe(4);
  expect((await draft('2019,2020,2021\n2.5,4,9\n0.5,5,4\n3.5,9,1\n')).spec.target.name).toBe('2021');
});

test.each([
  ['a missing value', '1,?,3\n2.5,4,9\n0.5,5,4\n3.5,9,1\n1.5,2,2\n'],
  ['decimal commas', '1,5;7;3\n2,5;4;9\n0,5;5;4\n3,5;9;1\n1,5;2;2\n'],
  ['a level', 'u,1,3\nv,4,9\nu,5,4\nv,9,1\nu,2,2\n'],
])('a first row with %s is data', async (_, table) => {
  expect((await draft(table)).text).toContain('header: false');
});

test('a header may leave its first column unnamed, also beside only one other', async () => {
  const { main, sources } = new Folder({ 't.csv': ',co2\n1958-03-29,316.1\n1958-04-05,317.3\n1958-04-12,317.6\n' });
  expect(await targetCandidates(main, undefined, sources)).toEqual({ names: ['co2'] });
  expect(await draftConfig(main, {}, { sources, compute })).toEqual({
    fault: expect.stringContaining('without a name'),
  });
});

test.each([
  ['three classes', { x: (row) => row + 0.5, z: wave, y: (row) => (row < 40 ? 'u' : 'vw'[row % 2]) }],
  ['two, by a number', { x: (row) => row + 0.5, y: (row) => Number(row < 40) }],
  ['two, by a level', { x: wave, kind: (row) => 'uv'[row % 2], y: (row) => row % 2 }],
])('it adds a ridge where classes are separable: %s', async (_, columns) => {
  expect((await draft(csv(columns))).text).toMatch(/ridge: 0.01 # Without one: The classes.* separa/);
});

test('it adds no ridge that is not needed', async () => {
  expect((await draft(csv({ x: wave, y: (row) => row % 2 }))).text).not.toContain('ridge');
});

test('it leaves out numbers that measure nothing, and keeps those that only have such a name', async () => {
  const spread = (row: number, range: number) => (row * row * 7919 + row * 31) % range;
  const labels = {
    'Customer Number': (row) => 10_000 + spread(row >> 1, 80_000),
    Kundennr: (row) => 500 + spread(row, 9000),
    shuffled: (row) => 5001 + ((row * 7) % 120),
    phone: (row) => 5_550_000 + spread(row, 9999),
    contact: (row) => 4_155_550_000 + spread(row, 999_999),
    ZipCode: (row) => `0${2100 + spread(row, 40)}`,
    opened: (row) => 20_200_101 + 100 * (row % 12) + (row % 28),
    start_date: (row) => 44_000 + spread(row, 900),
    closed: (row) => `2021-03-1${row % 9}`,
  };
  const measures = {
    income: (row) => 20_000 + spread(row, 70_001),
    number_of_accounts: (row) => row % 7,
    phone_calls: (row) => spread(row, 41),
    year: (row) => 1900 + row,
    days_to_date: (row) => spread(row, 367),
  };
  const { spec, text } = await draft(csv({ ...labels, ...measures, y: wave }));
  expect(spec.features.map(({ name }) => name)).toEqual(Object.keys(measures));
  for (const name of Object.keys(labels)) expect(text).toContain(`"${name}" looks like`);
});

test('it writes the keys for money and percentages, but takes no letter for a unit', async () => {
  const price = (row: number) => `"$${(row * 97.5).toLocaleString('en-US')}"`;
  const { spec } = await draft(csv({ rate: (row) => `${row % 13}.5%`, size: (row) => `${row}k`, price }));
  expect(spec.features.map(({ name }) => name)).toEqual(['rate']);
  expect([spec.train.inputs[0][11], spec.train.target[31]]).toEqual([11.5, 3022.5]);
});

test('it refuses a target that is absent or cannot be predicted, and ranks the others', async () => {
  const { main, sources } = new Folder({ 't.csv': csv({ label: (row) => row % 2, x: wave, z: wave, same: () => 1 }) });
  expect(await draftConfig(main, { target: 'lable' }, { sources, compute })).toEqual({
    fault: expect.stringContaining('Did you mean "label"?'),
  });
  expect(await draftConfig(main, { target: 'same' }, { sources, compute })).toEqual({
    fault: expect.stringContaining('same in every row'),
  });
  expect(await targetCandidates(main, undefined, sources)).toEqual({ names: ['label', 'z', 'x', 'same'] });
});

test('a telling name is a likelier target than the last column', async () => {
  const { target } = await draft(csv({ BAD: (row) => Number(row % 7 === 0), loan: wave, debt: (row) => row % 11 }));
  expect(target).toBe('BAD');
});

test.each([
  ['levels', (row: number) => ['red', 'null?', '"a, b"'][row % 3], ['a, b', 'null?', 'red']],
  ['two numbers', (row: number) => (row % 3 ? 1 : 2), [1, 2]],
  ['yes and no', (row: number) => (row % 3 ? 'yes' : 'no'), [0, 1]],
  ['a level that only incomplete rows have', (row: number) => (row === 0 ? 'odd' : 'uv'[row % 2]), ['u', 'v']],
])('a table with no number to attack gets a gaming section: %s', async (_, colour, levels) => {
  const size = (row: number) => (row === 0 ? '' : 'SML'[(row >> 2) % 3]);
  const { spec } = await draft(csv({ colour, size, label: (row) => Number(row % 7 < 3) }));
  const [
    {
      name,
      input,
      claims: { to },
    },
  ] = spec.gaming.columns;
  expect([name, to.map((value) => spec.inputs[input].levels?.[value] ?? value)]).toEqual(['colour', levels]);
});

test('with three classes and no number to attack, nothing could be measured', async () => {
  const size = (row: number) => (row === 5 ? '3+' : row % 9);
  await expect(draft(csv({ colour: (row) => 'uv'[row % 2], size, label: (row) => 'abc'[row % 3] }))).rejects.toThrow(
    /no numeric feature to attack.* 3 classes of "label".*"size" cannot be read.*line 7/,
  );
});

const DATA = new URL('../fixtures/reference/data/', import.meta.url);
test.each(readdirSync(DATA).filter((name) => name.endsWith('.csv')))('a draft for %s has a model', async (name) => {
  const { spec } = await draft(readFileSync(new URL(name, DATA), 'utf8'), undefined, name);
  expect(spec.features.length).toBeGreaterThan(0);
});
