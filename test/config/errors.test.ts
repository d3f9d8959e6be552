import { describe, expect, test, vi } from 'vitest';
import { Folder, HEAD, TABLE, yaml } from './folder';

const MODEL = `${HEAD}features: [a, b]\n`;
const withData = (keys: string, rest = 'features: [a, b]') =>
  `robustlint: 1\ndata: { path: t.csv, ${keys} }\n${rest}\n`;

async function expectOne(folder: Folder, rule: string, token: string, words: string) {
  const problems = await folder.problems();
  expect(problems).toEqual([[rule, token, expect.stringContaining(words)]]);
}

describe('an error sits on the token and says what to change', () => {
  test.each([
    [`${MODEL}attack: { epsilom: 0.1 }`, 'epsilom', 'Did you mean "epsilon"?'],
    [`${HEAD}featurs: [a]`, 'featurs', 'Did you mean "features"?'],
    [`${MODEL}epsilon: 0.1`, 'epsilon', 'belongs under "attack"'],
    [`${MODEL}model:\n  basis: []`, 'basis', 'top level'],
    [`${MODEL}zzz: 1`, 'zzz', 'The keys here are'],
    [`${MODEL}__proto__: 1`, '__proto__', 'Unknown key'],
    [`${MODEL}attack: { constructor: 1 }`, 'constructor', 'Unknown key'],
    [HEAD, 'robustlint', '"features" is missing'],
    [`${HEAD}features: []`, '[]', 'not an empty list'],
    [`${HEAD}features: a`, 'a', 'a list of column names'],
    [`${HEAD}features: [a, [b]]`, '[b]', 'An item of "features"'],
    [`${HEAD}features: [{ name: g, colums: [a] }]`, 'colums', 'Did you mean "columns"?'],
    [`${HEAD}features: [a, "knid"]`, 'knid', 'Did you mean "kind"?'],
    [`${HEAD}features: [a, y]`, 'y', 'is the target'],
    [`${HEAD}features: [a, Y]`, 'Y', 'is the target'],
    [`${HEAD}features: [a, A]`, 'A', 'twice'],
    [`${HEAD}features: [a, { name: a, columns: [b] }]`, 'a', 'names two features'],
    [MODEL.replace('1', '2'), '2', 'must be 1'],
    [`${MODEL}attack: { norm: 0.5 }`, '0.5', '"norm" must be a number of 1 or more, or inf'],
    [`${MODEL}attack: { epsilon: "0.1" }`, '"0.1"', 'Remove the quotes'],
    [`${MODEL}attack:\n  epsilon: 0,1`, '0,1', 'decimal point'],
    [`${MODEL}attack: { epsilon: .nan }`, '.nan', 'above 0'],
    [`${MODEL}attack:\n  epsilon:\n`, 'epsilon', 'has no value'],
    [`${MODEL}model: { family: logisitc }`, 'logisitc', 'Did you mean "logistic"?'],
    [`${MODEL}model: { delta: 1 }`, 'delta', 'only to a huber model'],
    [`${MODEL}model: { family: huber }`, 'family: huber', 'needs "delta"'],
    [`${MODEL}model: { family: tweedie }`, 'family: tweedie', 'needs "power"'],
    [`${MODEL}model: { family: tweedie, power: 2 }`, '2', 'above 1 and below 2'],
    [`${MODEL}model: { family: tweedie, power: 0.5 }`, '0.5', 'above 1 and below 2'],
    [`${MODEL}model: { family: poisson, power: 1.5 }`, 'power', 'only to a tweedie model'],
    [`${MODEL}model: { family: negative-binomial }`, 'family: negative-binomial', 'needs "dispersion"'],
    [`${MODEL}model: { family: negative-binomial, dispersion: 0 }`, '0', 'above 0'],
    [`${MODEL}model: { family: poisson, link: probit }`, 'link: probit', 'no probit link'],
    [`${MODEL}model: { lasso: -1 }`, '-1', '0 or more'],
    [`${MODEL}model: { family: kernel, ridge: 1, lasso: 1 }`, 'lasso', 'takes no "lasso"'],
    [withData('target: y, trials: b', 'features: [a]'), 'trials', 'only to a logistic model'],
    [withData('target: y, offset: log(c)'), 'log(c)', 'Write "exposure: c"'],
    [`${MODEL}model: { degree: 3 }`, 'degree', 'under "basis"'],
    [`${MODEL}model: { family: kernel }`, 'family: kernel', '"ridge" above 0'],
    [`${MODEL}model: { family: kernel, ridge: 1, coef0: 2 }`, 'coef0', 'polynomial kernel'],
    [`${MODEL}model: { family: kernel, ridge: 1, centers: moving, penalty: rkhs }`, 'penalty: rkhs', 'fixed centres'],
    [`${MODEL}model: { family: kernel, ridge: 1 }\nbasis: [{ type: log }]`, 'basis', 'takes no "basis"'],
    [`${MODEL}model: { family: kernel, ridge: 1, landmarks: 9000 }`, '9000', 'to 5,000'],
    [`${MODEL}smoothing: { sigma: 1, draws: 1e8 }`, 'draws: 1e8', '200 million used cells'],
    [`${MODEL}model: { ridge: null }`, 'null', 'a number of 0 or more'],
    [`${MODEL}attack:\u00a0x`, expect.stringContaining('attack'), 'special space'],
    [`${MODEL}basis: [{ type: poly }]`, 'poly', 'Did you mean "polynomial"?'],
    [`${MODEL}basis: [{ degree: 2 }]`, '{ degree: 2 }', '"type" is missing'],
    [`${MODEL}basis: [polynomial]`, 'polynomial', 'a mapping'],
    [`${MODEL}basis: [{ type: polynomial, degree: 2.5 }]`, '2.5', 'whole number'],
    [`${MODEL}basis: [{ type: polynomial, knots: 4 }]`, 'knots', '"interactionOnly"'],
    [`${MODEL}basis: [{ type: log, columns: [c] }]`, 'c', 'not a column of any feature'],
    [`${HEAD}features: [a, kind]\nbasis: [{ type: spline, columns: [kind] }]`, 'kind', 'is categorical'],
    [`${MODEL}rules: { ill-conditiond: off }`, 'ill-conditiond', 'Did you mean "ill-conditioned"?'],
    [`${MODEL}rules: { ill-conditioned: warn }`, 'warn', 'Did you mean "warning"?'],
    [`${MODEL}rules: { ill-conditioned: { max: 1 } }`, 'max', 'Unknown key'],
    [`${MODEL}rules: { sensitivity-budget: error }`, 'sensitivity-budget', 'needs a "max"'],
    [withData('target: y, positive: 1'), 'positive', 'only to a logistic model'],
    [withData('target: y, columns: { bb: { scale: 1 } }'), 'bb', 'Did you mean "b"?'],
    [withData('target: y, columns: { a: { mutable: maybe } }'), 'maybe', 'true or false'],
    [withData('test: t.csv'), 'data', '"target" is missing'],
    [withData('target: flag, positive: 2', 'features: [a]\nmodel: { family: logistic }'), '2', '"0" and "1"'],
    ['robustlint: 1\ndata: t.csv\nfeatures: [a]', 't.csv', '"path" and "target"'],
    ['robustlint: 1\ndata: no.data.yaml\nfeatures: [a]', 'no.data.yaml', 'no.data.yaml'],
    [`${MODEL}features: [b]`, 'features', 'given twice'],
    [`${MODEL}attack:\n\tnorm: 1`, '\t', 'Use spaces'],
    [`${MODEL}attack: *other`, '*other', 'No anchor'],
    [`${MODEL}---\nrobustlint: 1`, '---', 'second YAML document'],
    [`${MODEL}attack: { $ref: "#/attack" }`, '#/attack', 'cycle'],
    [`${MODEL}attack: { $ref: "#" }`, '#', 'cycle'],
    [`${MODEL}attack: { $ref: "#/featurs" }`, '#/featurs', 'Did you mean "features"?'],
    [`${MODEL}attack: { $ref: "#/data", norm: 1 }`, 'norm', 'Remove "norm"'],
    [`${MODEL}attack: { $ref: "gone.yaml#/a" }`, 'gone.yaml#/a', 'gone.yaml'],
  ])('%#: %s', (text, token, words) => expectOne(yaml(text), 'config', token, words));

  test.each([
    ['m.model.json', '{ "robustlint": 1, features: [] }', 'features', 'double quotes'],
    ['m.model.json', '{ "robustlint": 1, "data": "c:\\data.yaml" }', '"c:\\data.yaml"', 'write / instead'],
    ['m.model.json', '{ "robustlint": 1, "robustlint": 1 }', '"robustlint"', 'given twice'],
    ['m.model.toml', 'robustlint = 1\ndata = cars', 'cars', 'needs quotes'],
    ['m.model.toml', 'robustlint = 1\nrobustlint = 1', 'robustlint', 'multiple times'],
    ['m.model.toml', 'robustlint = 1\nfeatures = ["a"]\n[data]\npath = "t.csv"\ntarget = "yy"', 'yy', '"y"'],
    ['d.data.yaml', 'robustlint: 1\npath: t.csv\ntarget: yy', 'yy', 'Did you mean "y"?'],
    ['d.data.yaml', 'robustlint: 1\npath: t.csv\ntarget: y\nweigth: a', 'weigth', 'Did you mean "weight"?'],
  ])('%#: %s', (name, text, token, words) => expectOne(new Folder({ [name]: text }), 'config', token, words));

  test.each([
    [`${MODEL}attack: { $ref: ../o.txt }`, 'hidden words\nand more hidden words'],
    [`${MODEL}attack: { $ref: ../o.txt }`, 'hidden: 1\nalso hidden: 2'],
    [`${MODEL}attack: { $ref: ../o.txt }`, '# hidden'],
    [`${MODEL}attack: { $ref: ../o.txt }`, '!hidden! [hidden'],
    [`${MODEL}attack: { $ref: "../o.txt#/norm" }`, 'hidden: 1'],
    [`${HEAD}features: [{ $ref: ../o.txt }]`, 'hidden'],
    ['robustlint: 1\ndata: { path: { $ref: ../o.txt }, target: y }\nfeatures: [a]', 'hidden'],
  ])('on the reference, for a file that is not settings, which is not quoted: %#', async (text, outside) => {
    const problems = await yaml(text, { '../o.txt': outside }).problems();
    expect(problems).toEqual([
      ['config', expect.stringMatching(/^\.\.\/o\.txt/), expect.not.stringContaining('hidden')],
    ]);
  });

  test('on the reference, for a whole file from outside the project, but not for one inside', async () => {
    const referring = (path: string) => yaml(`${MODEL}attack: { $ref: ${path} }`, { [path]: '{ "hidden": 1 }' });
    await expectOne(referring('../o.json'), 'config', '../o.json', 'What o.json holds at line 1 cannot be used');
    await expectOne(referring('o.json'), 'config', 'o.json: hidden', 'Unknown key');
  });

  test('in the file that a reference or a data path leads to', async () => {
    const referring = yaml(`${MODEL}attack: { norm: { $ref: "p.json#/n/0" } }`, { 'p.json': '{ "n": [0] }' });
    await expectOne(referring, 'config', 'p.json: 0', '"norm"');
    const shared = yaml('robustlint: 1\ndata: d.data.yaml\nfeatures: [a]', {
      'd.data.yaml': 'robustlint: 1\npath: t.csv\ntarget: z',
    });
    await expectOne(shared, 'config', 'd.data.yaml: z', 'no column "z"');
  });
});

describe('a table that cannot serve', () => {
  const LOGISTIC = 'model: { family: logistic }\nfeatures: [a, kind]';
  test.each([
    [MODEL.replace('t.csv', 'gone.csv'), TABLE, 'data', 'gone.csv', 'gone.csv'],
    [MODEL, TABLE.replace('30', '30 kg'), 'data', 'b', '30 kg'],
    [withData('target: y, missing: error'), TABLE.replace('30', 'NA'), 'data', 'path: t.csv', 'line 3'],
    [withData('target: y, weight: c'), TABLE.replace('0.9', '-0.9'), 'data', 'c', 'line 4: the weight "c" is -0.9'],
    [withData('target: y, count: c'), TABLE, 'data', 'c', 'line 2: the count "c" is 0.5, and must be a whole number'],
    [
      withData('target: y, exposure: flag'),
      TABLE,
      'data',
      'flag',
      'line 2: the exposure "flag" is 0, and must be above',
    ],
    [
      withData('target: y, trials: b', LOGISTIC),
      TABLE.replace('30', '30.5'),
      'data',
      'b',
      'line 3: the number of trials "b" is 30.5',
    ],
    [
      withData('target: y, trials: b', LOGISTIC),
      TABLE.replace('50', '4'),
      'data',
      'y',
      'line 5: the number of successes "y" is 5, and cannot be more than the 4',
    ],
    [withData('target: y, offset: kind'), TABLE, 'data', 'kind', 'is the offset, but holds "v"'],
    [MODEL, 'y,a,b\n1,,2\n2,3,\n', 'data', 'path: t.csv', 'no complete row'],
    [MODEL, 'y,a,b\n1,,2\n2,,3\n', 'data', 'path: t.csv', 'no value at all for "a"'],
    [withData('target: kind'), TABLE, 'ill-posed', 'target: kind', 'multinomial'],
    [withData('target: y', LOGISTIC), TABLE, 'ill-posed', 'target: y', 'needs two classes'],
    [withData('target: y', LOGISTIC), 'y,a,kind\n1,1,u\n1,2,v\n', 'ill-posed', 'target: y', 'in every row'],
    [withData('target: y', LOGISTIC), 'y,a,kind\n0,1,u\n1,2,v\n1,3,v\n', 'ill-posed', 'kind', 'ridge'],
    [withData('target: y', LOGISTIC), 'y,a,kind\n0,1,u\n1,2,v\nx,3,v\n', 'data', 'y', 'line 4'],
  ])('%#', (text, table, rule, token, words) => expectOne(yaml(text, { 't.csv': table }), rule, token, words));

  test('a test table without a column, or with no level in common', async () => {
    const text = withData('target: y, test: u.csv', 'features: [a, kind]');
    await expectOne(yaml(text, { 'u.csv': 'y,a\n1,2\n' }), 'data', 'kind', 'u.csv has no column');
    await expectOne(yaml(text, { 'u.csv': 'y,a,kind\n1,2,U\n' }), 'data', 'test: u.csv', 'no training row');
  });
});

describe('limits', () => {
  const laughs = Array.from({ length: 9 }, (_, i) => `k${i + 1}: &k${i + 1} [${`*k${i}, `.repeat(9)}]`).join('\n');
  const fanOut = Array.from({ length: 9 }, (_, i) => `k${i + 1}: [${`{ $ref: "#/k${i}" }, `.repeat(9)}]`).join('\n');
  const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

  test.each([
    ['size', 'm.model.yaml', `${MODEL}#${'x'.repeat(2 ** 20)}`, '1 MB'],
    ['aliases', 'm.model.yaml', `${MODEL}k0: &k0 [a]\n${laughs}`, '100 alias expansions'],
    ['references', 'm.model.yaml', `${MODEL}k0: [${'a, '.repeat(2000)}]\n${fanOut}`, '1 MB'],
    ...[65, 100_000].flatMap((depth) => [
      [`YAML, ${depth} deep`, 'm.model.yaml', `${MODEL}basis: ${nested(depth)}`, '64 levels deep'],
      [`JSON, ${depth} deep`, 'm.model.json', `{ "robustlint": 1, "basis": ${nested(depth)} }`, '64 levels deep'],
      [`TOML, ${depth} deep`, 'm.model.toml', `robustlint = 1\nbasis = ${nested(depth)}`, '64 levels deep'],
    ]),
  ])('%s', async (_, name, text, words) => {
    const { problems } = await new Folder({ [name]: text }).read(false);
    expect(problems.map(({ message }) => message)).toEqual([expect.stringContaining(words)]);
  });

  test('too many terms are refused unread where the config shows it, and else from the first rows', async () => {
    const shown = yaml(`${MODEL}basis: [{ type: polynomial, degree: 1e9, columns: [a, b] }]`);
    const unread = vi.spyOn(shown.sources, 'table');
    await expectOne(shown, 'config', 'degree: 1e9', 'limit of 5,000');
    expect(unread).not.toHaveBeenCalled();

    const implied = yaml(`${MODEL}basis: [{ type: polynomial, degree: 99 }]`);
    const glimpsed = vi.spyOn(implied.sources, 'table');
    await expectOne(implied, 'config', 'degree: 99', '5,050 terms');
    expect(glimpsed.mock.calls.map(([, { maxRows }]) => maxRows)).toEqual([500]);
  });

  test('a categorical column is not counted as a factor', async () => {
    const { spec } = await yaml(`${HEAD}features: [a, kind]\nbasis: [{ type: polynomial, degree: 200 }]`).model();
    expect(spec.terms).toHaveLength(203);
  });

  test('levels and classes count', async () => {
    const rows = (count: number) => Array.from({ length: count }, (_, i) => `k${i},${i},${i % 7}\n`).join('');
    const table = { 't.csv': `id,a,y\n${rows(5001)}` };
    await expectOne(yaml(`${HEAD}features: [a, id]`, table), 'config', 'id', '5,001 levels');
    const classes = withData('target: id', 'features: [a]\nmodel: { family: multinomial }');
    await expectOne(yaml(classes, table), 'config', 'target: id', 'for each of 5,001 classes');
  });
});

test("another tool's file is passed over in a scan, and is an error when named", async () => {
  for (const text of ['{ "Name": "robustlint" }', '{ broken', '', `[${'1,'.repeat(2 ** 20)}1]`]) {
    const folder = new Folder({ 'part.model.json': text });
    expect(await folder.read(false)).toMatchObject({ recognised: false, problems: [] });
    expect((await folder.problems())[0][2]).toMatch(/"robustlint": 1|1 MB/);
  }
});
