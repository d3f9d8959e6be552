import { describe, expect, test } from 'vitest';
import { readProjectSettings } from '../../src/config/project';
import { applyChange } from '../../src/spec/change';
import { hashSpec } from '../../src/spec/hash';
import { activeTerms, type ModelSpec } from '../../src/spec/spec';
import { Folder, HEAD, specOf, TABLE, yaml } from './folder';

const names = (spec: ModelSpec | undefined) => spec && activeTerms(spec).map(({ name }) => name);
const stepOf = (spec: ModelSpec, name: string) => spec.steps[spec.terms.find((term) => term.name === name)!.step];
const withData = (keys: string, rest: string) => `robustlint: 1\ndata: { path: t.csv, ${keys} }\n${rest}\n`;

describe('terms', () => {
  test('come in order: intercept, features, then what each entry adds', async () => {
    const spec = await specOf(`${HEAD}features: [b, kind, a]
basis: [{ type: interaction, columns: [kind, a] }, { type: polynomial }]`);
    expect(names(spec)?.join(' ')).toBe('intercept b kind=v kind=w a kind=v·a kind=w·a b² b·a a²');
  });

  test('a log or a spline stands at the place of its column, which comes back without it', async () => {
    const spec = await specOf(`${HEAD}features: [a, b]
basis: [{ type: log }, { type: spline, columns: [a], knots: 3, degree: 1 }]`);
    expect(names(spec)).toEqual(['intercept', 'spline(a)[1]', 'spline(a)[2]', 'log(b)']);
    expect(stepOf(spec, 'spline(a)[2]')).toMatchObject({ knots: [-1.5, 1, 3.5, 6, 8.5], degree: 1, index: 1 });
    expect(names(applyChange(spec, { kind: 'drop-entry', entry: 1 }))).toEqual(['intercept', 'log(a)', 'log(b)']);
    expect(names(applyChange(spec, { kind: 'drop-entry', entry: 0 }))?.at(-1)).toBe('b');
  });

  test.each([
    ['model: {}', 'affine'],
    ['model: { standardize: false }\nbasis: [{ type: polynomial }]', 'affine'],
    ['model: { standardize: false, ridge: 1 }', 'input'],
    ['model: { standardize: false, intercept: false }', 'input'],
    ['model: { standardize: false }\nbasis: [{ type: interaction, columns: [a, b] }]', 'input'],
  ])('standardising under %j', async (settings, kind) => {
    const step = stepOf(await specOf(`${HEAD}features: [a, b]\n${settings}`), 'a');
    expect(step).toMatchObject(kind === 'affine' ? { kind, shift: 3.5, unit: Math.sqrt(35 / 12) } : { kind });
  });

  test('a constant column is 0, keeps its term under a spline, and is never mutable', async () => {
    const text = withData('target: y, columns: { a: { mutable: true } }', 'features: [a]\nbasis: [{ type: spline }]');
    const spec = await specOf(text, { 't.csv': 'y,a\n1,0.1\n2,0.1\n3,0.1\n' });
    expect(names(spec)).toEqual(['intercept', 'a']);
    expect(stepOf(spec, 'a')).toMatchObject({ shift: 0.1, unit: 1 });
    expect(spec.inputs[0].mutable).toBe(false);
    expect(spec.notes).toEqual([expect.stringContaining('no effect on a')]);
  });

  test('numeric levels sort by value, and may be mixed with text once declared', async () => {
    const text = withData('target: y, columns: { n: { type: categorical } }', 'features: [n]');
    const spec = await specOf(text, { 't.csv': 'y,n\n1,10\n2,9\n3,9.0\n4,2\n' });
    expect(spec.inputs[0].levels).toEqual(['2', '9', '10']);
    expect([...spec.train.inputs[0]]).toEqual([2, 1, 1, 0]);
    expect(names(await specOf(text, { 't.csv': 'y,n\n1,1\n2,2\n3,3+\n' }))).toEqual(['intercept', 'n=2', 'n=3+']);
  });

  test.each([
    [
      '',
      { type: 'rbf', centers: 'fixed', penalty: 'rkhs', degree: 3, coef0: 1, landmarks: undefined, gamma: undefined },
    ],
    [', kernel: ntk', { centers: 'moving', penalty: 'coefficients' }],
    [', kernel: ntk, centers: fixed', { centers: 'fixed', penalty: 'rkhs' }],
  ])('kernel defaults%s', async (keys, kernel) => {
    const spec = await specOf(`${HEAD}features: [a]\nmodel: { family: kernel, ridge: 1${keys} }`);
    expect(spec.kernel).toMatchObject(kernel);
  });
});

describe('rows', () => {
  test('missing values and weights of 0 go, and statistics come from the rest', async () => {
    const table = 'y,a,w,unused\n1,1,1,\n2,,1,\n?,9,1,\n4,9,0,\n5,3,2,\n';
    const spec = await specOf(withData('target: y, weight: w', 'features: [a]'), { 't.csv': table });
    expect(spec.train.table.dropped).toEqual([
      { reason: 'missing', count: 2, columns: ['y', 'a'] },
      { reason: 'zero-weight', count: 1, columns: ['w'] },
    ]);
    expect([...spec.train.lines]).toEqual([2, 6]);
    expect([...spec.train.weight!]).toEqual([1, 2]);
    expect(stepOf(spec, 'a')).toMatchObject({ shift: 2, unit: 1 });
    expect(spec.inputs[0].mutable).toBe(false);
  });

  test('the column that lacks most values is named first', async () => {
    const table = 'y,a,b\n1,1,1\n2,,1\n3,2,\n4,9,\n5,3,2\n6,4,7\n';
    const spec = await specOf(withData('target: y', 'features: [a, b]'), { 't.csv': table });
    expect(spec.train.table.dropped).toEqual([{ reason: 'missing', count: 3, columns: ['b', 'a'] }]);
  });

  // Level r is all 1. Without it, the rows where t is 1 are all 0.
  const DECIDED = 'y,k,t\n0,p,0\n1,p,0\n0,q,0\n1,q,0\n1,r,1\n1,r,0\n0,p,1\n';
  const TESTED = { 't.csv': DECIDED, 'u.csv': 'y,k,t\n0,p,0\n1,r,0\n1,p,1\n1,new,0\n1,q,2\n' };
  const decidedBy = (model: string) =>
    specOf(withData('target: y, test: u.csv', `features: [k, t]\nmodel: ${model}`), TESTED);

  test('decided levels go until none is left, and take their test rows along', async () => {
    const spec = await decidedBy('{ family: logistic }');
    expect(spec.train.table.dropped).toEqual([{ reason: 'decided-level', count: 3, columns: ['k', 't'] }]);
    expect(spec.inputs[0].levels).toEqual(['p', 'q']);
    expect(spec.test?.table.dropped).toEqual([{ reason: 'unseen-level', count: 3, columns: ['k', 't'] }]);
    expect([...spec.test!.lines]).toEqual([2, 6]);
    expect([...spec.test!.inputs[0]]).toEqual([0, 1]);
  });

  test('a ridge keeps them, and for counts only levels of all 0 are decided', async () => {
    expect((await decidedBy('{ family: logistic, ridge: 1 }')).train.count).toBe(7);
    expect((await decidedBy('{ family: poisson }')).train.count).toBe(7);
    const zeros = { 't.csv': 'y,k\n0,p\n0,p\n0,q\n3,q\n2,r\n' };
    const spec = await specOf(`${HEAD}features: [k]\nmodel: { family: poisson }`, zeros);
    expect([...spec.train.lines]).toEqual([4, 5, 6]);
  });

  test("with every row in use, the arrays are the table's own", async () => {
    const folder = yaml(`${HEAD}features: [a]`);
    const result = await folder.sources.table(folder.uri('t.csv'), { conventions: 'lenient', columns: ['y', 'a'] });
    folder.sources.table = async () => result;
    const { spec } = await folder.model();
    expect(spec.train.inputs[0]).toBe('table' in result && (result.table.columns[1] as { values: unknown }).values);
  });

  test.each([
    ['yes,no,no', '', [1, 0, 0]],
    ['yes,no,no', ', positive: no', [0, 1, 1]],
    ['yes,no,no', ', positive: true', [1, 0, 0]],
    ['1,0,0', ', positive: 0', [0, 1, 1]],
    ['1,0,0', ', positive: yes', [1, 0, 0]],
    ['2.0,10.0,10.0', ', positive: 2.0', [1, 0, 0]],
    ['Male,Female,Female', '', [1, 0, 0]],
    ['Male,Female,Female', ', positive: female', [0, 1, 1]],
  ])('the positive class of %s%s', async (classes, key, expected) => {
    const table = `y,a\n${classes
      .split(',')
      .map((y, i) => `${y},${i}\n`)
      .join('')}`;
    const spec = await specOf(withData(`target: y${key}`, 'features: [a]\nmodel: { family: logistic }'), {
      't.csv': table,
    });
    expect([...spec.train.target]).toEqual(expected);
  });
});

describe('as people type it', () => {
  const CLEAN = `${HEAD}features: [a, b]\nmodel: { ridge: 0.001, intercept: false }\nattack: { norm: inf }\n`;
  const REST = CLEAN.slice(HEAD.length);
  test.each([
    ['m.model.yaml', CLEAN.replace('0.001', '1e-3').replace('inf', '.inf').replace('false', 'no')],
    ['m.model.yml', `\ufeff---\n${CLEAN}basis:\n# - { type: log }\nsmoothing: null\n---\n`.replaceAll('\n', '\r\n')],
    ['m.model.yaml', CLEAN.replaceAll('\n', '\t\r')],
    ['m.model.yaml', CLEAN.replace('t.csv', 'sub\\..\\t.csv')],
    ['m.model.yaml', CLEAN.replace('t.csv', '".\\t.csv"')],
    ['m.model.yaml', `robustlint: 1\ndata:\n  <<: [{ path: t.csv, target: a }]\n  target: y\n${REST}`],
    ['m.model.yaml', `robustlint: 1\ndata: { $ref: d/d.data.toml }\n${REST}`],
    ['m.model.yaml', `robustlint: 1\ndata: d/d.data.toml\n${REST.replace('b]', '{ $ref: "p.yaml#/via/a~1b/1" }]')}`],
    [
      'm.model.json',
      `// ours\n{"robustlint": 1, "data": "d/d.data.toml", /* two */ "features": ["a", "b",],
      "model": {"ridge": 1e-3, "intercept": false}, "attack": {"norm": "inf"}, "$schema": "x"}`,
    ],
    [
      'm.model.toml',
      `robustlint = 1\nfeatures = ['a', "b"]\nattack.norm = inf\ndata = { path = '.\\t.csv', target = "y" }
      [model]\n\tridge = 1e-3\n\tintercept = false`,
    ],
  ])('%#: %s', async (name, text) => {
    const others = {
      'd/d.data.toml': 'robustlint = 1\npath = "../t.csv"\ntarget = "y"',
      'p.yaml': 'real: { a/b: [a, b] }\nvia: { $ref: "#/real" }',
    };
    const { spec } = await new Folder({ [name]: text, ...others }).model();
    expect(hashSpec(spec)).toBe(hashSpec(await specOf(CLEAN)));
  });

  test('a name is its text, whatever it looks like', async () => {
    const text = withData(
      'target: 1, columns: { __proto__: { scale: 2 }, 2020: { mutable: off } }',
      'features: [2020, 1.50, 007, null, __proto__]',
    );
    const spec = await specOf(text, {
      't.csv': '1,2020,1.50,007,null,__proto__\n1,1,1,1,1,1\n2,2,2,2,2,2\n3,3,3,3,3,3\n',
    });
    expect(names(spec)).toEqual(['intercept', '2020', '1.50', '007', 'null', '__proto__']);
    expect([spec.inputs[0].mutable, spec.inputs[4].scale]).toEqual([false, 2]);
  });
});

test('locations cover names without quotes, and follow references', async () => {
  const folder = yaml(
    `${HEAD}features: ["a", { name: 'g', columns: [b, c] }]
basis:
  - { type: polynomial, degree: 4 }
  - type: polynomial
    degree: { $ref: "p.toml#/train/order" }`,
    { 'p.toml': '[train]\norder = 3 # tuned' },
  );
  const { features, basis, places } = (await folder.model()).spec;
  expect(features.map(({ location }) => folder.marked(location))).toEqual(['a', 'g']);
  expect(features[1].inputs).toEqual([1, 2]);
  expect(basis.map(({ degreeLocation }) => folder.marked(degreeLocation))).toEqual(['degree: 4', 'p.toml: order = 3']);
  expect(basis.map(({ location }) => folder.marked(location))).toEqual([
    '{ type: polynomial, degree: 4 }',
    'type: polynomial',
  ]);
  expect([places.model, places.features, places.path].map((at) => folder.marked(at))).toEqual([
    'robustlint',
    'features',
    'path: t.csv',
  ]);
});

describe('[tool.robustlint]', () => {
  const PROJECT = `[tool.robustlint]
exclude = ["old", "/scratch/*.py", "*.draft.model.yaml"]
attack = { norm = "inf", epsilon = 0.2 }
columns = { a = { mutable = false, scale = 3 }, elsewhere = { mutable = false } }
[tool.robustlint.rules]
aliased-term = "off"
sensitivity-budget = { max = 0.1 }`;

  test('gives defaults, key by key, from the nearest file that has the section', async () => {
    const folder = new Folder({
      'sub/m.model.yaml': withData(
        'target: y, columns: { A: { mutable: true } }',
        'features: [a]\nattack: { epsilon: 0.1 }\nrules: { sensitivity-budget: warning, dropped-rows: off }',
      ),
      'sub/t.csv': TABLE,
      'sub/pyproject.toml': '[project]\ndependencies = ["robustlint"]',
      'pyproject.toml': PROJECT,
    });
    const { models, rules } = await folder.read();
    expect(models[0].spec.attack).toMatchObject({ norm: Infinity, epsilon: 0.1, budget: 'relative' });
    expect(models[0].spec.inputs[0]).toEqual({ name: 'a', mutable: true, scale: 3 });
    expect(rules).toEqual({
      'aliased-term': { severity: 'off' },
      'dropped-rows': { severity: 'off' },
      'sensitivity-budget': { severity: 'warning', max: 0.1 },
    });
  });

  test.each([
    ['old/a b/train.py', true],
    ['x/old/train.py', true],
    ['scratch/a.py', true],
    ['x/scratch/a.py', false],
    ['older/train.py', false],
  ])('exclude: %s', async (file, excluded) => {
    const folder = new Folder({ 'pyproject.toml': PROJECT });
    expect((await readProjectSettings(folder.uri(file), folder.sources)).excluded).toBe(excluded);
  });

  test('an excluded config is read only when named', async () => {
    const folder = new Folder({ 'a.draft.model.yaml': `${HEAD}features: [a]`, 'pyproject.toml': PROJECT });
    expect([(await folder.read(false)).recognised, (await folder.read(true)).models.length]).toEqual([false, 1]);
  });

  test('a fault in it is reported there', async () => {
    const folder = yaml(`${HEAD}features: [a]`, { 'pyproject.toml': '[tool.robustlint]\nexlude = []' });
    expect(await folder.problems()).toEqual([
      ['config', 'pyproject.toml: exlude', expect.stringContaining('"exclude"')],
    ]);
  });
});
