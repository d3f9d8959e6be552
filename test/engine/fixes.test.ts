import { describe, expect, test } from 'vitest';
import { Engine } from '../../src/engine/engine';
import { findComparison } from '../../src/protocol/comparison';
import { findingOf, fixesFor, lint, marked } from '../support/lint';
import { CARS, collinear, config, quartic } from '../support/models';
import { tempWorkspace } from '../support/workspace';

const FILE = 'a.model.yaml';
const warnings = ({ findings }) => findings.filter(({ severity }) => severity === 'warning');

const fixAll = async (...call) => (await fixingAll(...call)).fix;

function fixingAll(workspace, others = [], options = {}) {
  const uris = others.map((file) => workspace.uri(file));
  return new Engine({ cache: false }).fixAll(
    workspace.uri(FILE),
    { verify: 'none', ...options },
    workspace.work(),
    uris,
  );
}

const REFERRING = {
  'params.yaml': 'train:\n  degree: 4 # tuned\n  other: 3\n',
  [FILE]: quartic().replace('degree: 4', 'degree: { $ref: "params.yaml#/train/degree" }'),
};

describe('a quick fix', () => {
  test('gives exactly the compared model', async () => {
    const workspace = tempWorkspace({ [FILE]: quartic() });
    const before = await lint(workspace, FILE);
    const finding = findingOf(before, 'basis-sensitivity');
    const fixes = await fixesFor(workspace, finding);
    expect(fixes.map(({ title }) => title)).toEqual(['Use degree 2', 'Ignore basis-sensitivity on this line']);
    workspace.apply(fixes[0]);
    expect(workspace.read(FILE)).toBe(quartic().replace('degree: 4', 'degree: 2'));
    const compared = findComparison(before.models[0], finding.comparison);
    expect((await lint(workspace, FILE)).models[0].sensitivity / compared.sensitivity).toBeCloseTo(1, 6);
  });

  test('marks a feature immutable', async () => {
    const workspace = tempWorkspace({ [FILE]: collinear() });
    const fixes = await fixesFor(workspace, findingOf(await lint(workspace, FILE), 'feature-sensitivity', 's1'));
    expect(fixes.map(({ kind }) => kind)).toEqual(['simplify', 'simplify', 'immutable', 'ignore']);
    workspace.apply(fixes[2]);
    const reaches = (await lint(workspace, FILE)).models[0].features.map(({ name, columns }) => [
      name,
      columns[0].reach,
    ]);
    expect(reaches.filter(([, reach]) => reach === 0).map(([name]) => name)).toEqual(['sex', 's1']);
  });

  test('takes a removed feature out of the basis too', async () => {
    const workspace = tempWorkspace({ [FILE]: collinear('basis: [{ type: polynomial, columns: [bmi, s1] }]') });
    const select = ['feature-sensitivity'];
    const finding = findingOf(await lint(workspace, FILE, { select }), 'feature-sensitivity', 's1');
    workspace.apply((await fixesFor(workspace, finding, { select }))[0]);
    expect(workspace.read(FILE)).not.toContain('s1');
    expect((await lint(workspace, FILE)).models[0].terms).toBe(11);
  });

  test.each(['', 'model: { standardize: false }'])(
    'adds the ridge, and the file gives what was promised %s',
    async (model) => {
      const workspace = tempWorkspace({ [FILE]: collinear(model) });
      const before = await lint(workspace, FILE);
      const fixes = await fixesFor(workspace, findingOf(before, 'feature-sensitivity', 's1'));
      workspace.apply(fixes.find(({ title }) => title.includes('ridge')));
      const [{ attackedLoss, features }] = (await lint(workspace, FILE)).models;
      expect(attackedLoss / findComparison(before.models[0], { kind: 'ridge' }).attackedLoss).toBeCloseTo(1, 9);
      expect(features).toHaveLength(10);
      expect(workspace.read(FILE).includes('standardize: false')).toBe(model !== '');
    },
  );

  test.each([
    [collinear('rules: { missing-ridge: "off" }'), {}],
    [collinear('rules: { missing-ridge: "off" }'), { dashboard: true }],
    [collinear(), { ignore: ['missing-ridge'] }],
  ])('is never a ridge where missing-ridge is turned off %#', async (text, options) => {
    const report = await lint(tempWorkspace({ [FILE]: text }), FILE, options);
    expect(findingOf(report, 'feature-sensitivity', 's1').proposals[0]).toBe('Remove "s1"');
    expect(JSON.stringify(report.findings)).not.toContain('ridge');
  });

  test('replaces a kernel by a linear model', async () => {
    const data = 'data: { path: data/diabetes.csv, target: progression }';
    const model = 'model: { family: kernel, kernel: ntk, ridge: 0.01 } # mine';
    const workspace = tempWorkspace({ [FILE]: config(data, model, 'features: [age, bmi, bp, s3, s5]') });
    workspace.apply((await fixesFor(workspace, findingOf(await lint(workspace, FILE), 'basis-sensitivity')))[0]);
    expect((await lint(workspace, FILE)).models).toMatchObject([{ family: 'linear', ridge: 0, terms: 6 }]);
  });

  test('removes a feature that only repeats another', async () => {
    const data = 'data: { path: data/cars-awkward.csv, target: mpg }';
    const workspace = tempWorkspace({ [FILE]: config(data, 'features: [weight, half_weight, year] # mine') });
    workspace.apply((await fixesFor(workspace, findingOf(await lint(workspace, FILE), 'aliased-term')))[0]);
    expect(workspace.read(FILE)).toContain('features: [weight, year] # mine');
  });

  test('lands, with its finding, in the file that a $ref names', async () => {
    const workspace = tempWorkspace(REFERRING);
    const report = await lint(workspace, FILE);
    const finding = findingOf(report, 'basis-sensitivity');
    expect(finding.place).toMatchObject({ uri: workspace.uri('params.yaml'), range: { start: { line: 2 } } });
    expect(marked(finding)).toMatch(/4$/);
    expect(report.dependencies).toContain(workspace.uri('params.yaml'));
    workspace.apply((await fixesFor(workspace, finding))[0]);
    expect(workspace.read('params.yaml')).toBe('train:\n  degree: 2 # tuned\n  other: 3\n');
    expect(workspace.read(FILE)).toBe(REFERRING[FILE]);
  });

  test('is not offered where the edit would change more than was compared', async () => {
    const spline = '  - { type: spline, columns: [weight], degree: { $ref: "params.yaml#/train/degree" } }\n';
    const workspace = tempWorkspace({ ...REFERRING, [FILE]: REFERRING[FILE] + spline });
    const finding = (await lint(workspace, FILE)).findings.find(({ comparison }) => comparison?.degree);
    expect(await fixesFor(workspace, finding)).toMatchObject([
      { documents: [], withheld: 'the edited file would not give the model that was compared' },
      { kind: 'ignore' },
    ]);
  });

  test('is not offered for a finding that has gone', async () => {
    const workspace = tempWorkspace({ [FILE]: quartic() });
    const finding = findingOf(await lint(workspace, FILE), 'basis-sensitivity');
    workspace.write(FILE, config(CARS, 'features: [weight]'));
    expect(await fixesFor(workspace, finding)).toEqual([]);
  });
});

describe('fix all', () => {
  test.each([
    ['a polynomial', quartic('# the end')],
    ['collinear features', collinear('# the end')],
    ['a file with CRLF', collinear('# the end').replaceAll('\n', '\r\n')],
  ])('on %s leaves no warning, and a better model', async (_, text) => {
    const workspace = tempWorkspace({ [FILE]: text });
    const before = await lint(workspace, FILE);
    workspace.apply(await fixAll(workspace));
    const after = await lint(workspace, FILE);
    expect(warnings(after)).toEqual([]);
    const [[old], [fresh]] = [before.models, after.models];
    const [faced] = (await lint(workspace, FILE, { epsilon: (0.05 * old.radius) / fresh.radius })).models;
    expect(faced.attackedLoss).toBeLessThan(old.attackedLoss);
    expect(workspace.read(FILE)).toContain('# the end');
    expect(workspace.read(FILE)).not.toContain('mutable');
    expect(await fixAll(workspace)).toBeUndefined();
  });

  test('keeps one of two columns that repeat each other', async () => {
    const data = 'data: { path: data/breast-cancer.csv, target: concavity }';
    const workspace = tempWorkspace({
      [FILE]: config(data, 'features: [radius, perimeter, texture]', 'attack: { epsilon: 0.2 }'),
    });
    const select = ['feature-sensitivity'];
    expect(warnings(await lint(workspace, FILE, { select })).map(marked)).toEqual(['radius']);
    workspace.apply(await fixAll(workspace, [], { select }));
    expect(workspace.read(FILE).match(/radius|perimeter/g)).toHaveLength(1);
  });

  test('leaves ignored warnings, and what is only information', async () => {
    const ignored = quartic().replace('4\n', '4 # robustlint-ignore basis-sensitivity\n');
    const workspace = tempWorkspace({ [FILE]: ignored });
    expect(await fixAll(workspace, [], { ignore: ['feature-sensitivity'] })).toBeUndefined();
  });

  test('has no ridge to take from ill-conditioned where that would be worse under attack', async () => {
    const data = 'data: { path: data/breast-cancer.csv, target: concavity }';
    const rest = ['attack: { epsilon: 0.0001 }', 'rules: { ill-conditioned: warning }'];
    const workspace = tempWorkspace({ [FILE]: config(data, 'features: [radius, perimeter, texture]', ...rest) });
    const [warning] = warnings(await lint(workspace, FILE));
    expect([warning.rule, warning.proposals, warning.message.includes('ridge')]).toEqual([
      'ill-conditioned',
      [],
      false,
    ]);
    expect(await fixAll(workspace)).toBeUndefined();
  });

  test('skips a value that another model uses, but not a file that it merely reads', async () => {
    const other = (key) =>
      config(
        CARS,
        'features: [weight]',
        `basis: [{ type: polynomial, degree: { $ref: "params.yaml#/train/${key}" } }]`,
      );
    const workspace = tempWorkspace({
      ...REFERRING,
      'same.model.yaml': other('degree'),
      'apart.model.yaml': other('other'),
    });
    const select = ['basis-sensitivity'];
    expect(await fixingAll(workspace, [FILE, 'same.model.yaml'], { select })).toEqual({
      passedOver: ['Did not use degree 2, since another model uses the same value.'],
    });
    workspace.apply(await fixAll(workspace, [FILE, 'apart.model.yaml'], { select }));
    expect(workspace.read('params.yaml')).toContain('degree: 2 # tuned');
  });
});

describe('an ignored feature', () => {
  const IGNORE = '# robustlint-ignore feature-sensitivity';
  const NAMES = ['weight', 'displacement', 'horsepower', 'cylinders', 'acceleration', 'year'];
  const listing = (item, comment = '') => NAMES.map((name, index) => (index === 0 ? comment : '') + item(name));
  const yaml = (comment) =>
    config(CARS, 'attack: { epsilon: 0.2 }', 'features:', ...listing((name) => `  - ${name}`, comment));
  const script = (first) =>
    [
      'import pandas as pd',
      'from sklearn.linear_model import LinearRegression',
      "cars = pd.read_csv('data/cars.csv').dropna()",
      'columns = [',
      first,
      ...NAMES.slice(1).map((name) => `    '${name}',`),
      ']',
      "LinearRegression().fit(cars[columns], cars['mpg'])",
      '',
    ].join('\n');
  const notebook = (source) => JSON.stringify({ cells: [{ cell_type: 'code', source }], nbformat: 4 });
  const json = (comment) =>
    `{ "robustlint": 1, "data": { "path": "data/cars.csv", "target": "mpg" }, "features": [\n${listing((name) => `  "${name}"`, comment).join(',\n')}\n] }`;
  const OWN = "    'weight',";
  const FILES = [
    [FILE, yaml(`  ${IGNORE}\n`), yaml().replace('  - weight\n', '')],
    [
      'crlf.model.yaml',
      ...[yaml(`  ${IGNORE} by law\n`), yaml().replace('  - weight\n', '')].map((text) =>
        text.replaceAll('\n', '\r\n'),
      ),
    ],
    ['a.model.json', json(`  /* ${IGNORE.slice(2)} */\n`), json().replace('  "weight",\n', '')],
    ['above.py', script(`    ${IGNORE}\n${OWN}`), script(OWN).replace(`${OWN}\n`, '')],
    ['beside.py', script(`${OWN}  ${IGNORE}`), script(OWN).replace(`${OWN}\n`, '')],
    ['a.ipynb', notebook(script(`${OWN}  ${IGNORE}`)), notebook(script(OWN).replace(`${OWN}\n`, ''))],
  ];
  const options = { verify: 'none', epsilon: 0.2, select: ['feature-count'] };
  const fixing = (workspace, file, accepted) =>
    new Engine({ cache: false }).fixAll(workspace.uri(file), options, workspace.work(), [], accepted);

  test.each(FILES)('stays in %s, though another warning would remove it', async (file, text) => {
    const workspace = tempWorkspace({ [file]: text, [`bare.${file}`]: text.replace('robustlint-ignore', 'remark') });
    expect((await fixing(workspace, `bare.${file}`)).fix.title).toContain('"weight"');
    expect((await fixing(workspace, file)).fix?.title ?? '').not.toContain('"weight"');
  });

  test('stays if a baseline holds its finding, and an accepted warning is not fixed', async () => {
    const workspace = tempWorkspace({ [FILE]: yaml() });
    const { passedOver } = await fixing(workspace, FILE, ['feature-sensitivity/weight']);
    expect(passedOver).toEqual([expect.stringMatching(/since the baseline holds the finding on "weight"/)]);
    expect(await fixing(workspace, FILE, ['feature-count/subset'])).toEqual({ passedOver: [] });
  });

  test.each(FILES)('takes its comment along when it is removed on request from %s', async (file, before, after) => {
    const workspace = tempWorkspace({ [file]: before });
    const removal = [{ kind: 'drop-features', names: ['weight'] }];
    const engine = new Engine({ cache: false });
    workspace.apply((await engine.whatIf(`${workspace.uri(file)}#0`, removal, options, workspace.work())).fix);
    expect(workspace.read(file)).toBe(after);
  });
});

describe('what if', () => {
  const ask = (workspace, changes) =>
    new Engine({ cache: false }).whatIf(`${workspace.uri(FILE)}#0`, changes, { verify: 'none' }, workspace.work());

  test('gives the figures of several changes, and one fix that makes them', async () => {
    const workspace = tempWorkspace({ [FILE]: quartic('# the end') });
    const result = await ask(workspace, [
      { kind: 'drop-features', names: ['acceleration'] },
      { kind: 'set-degree', entry: 0, degree: 3 },
      { kind: 'set-ridge', ridge: 0.01 },
    ]);
    expect(result.fix.documents).toHaveLength(1);
    workspace.apply(result.fix);
    const [model] = (await lint(workspace, FILE)).models;
    expect(model).toMatchObject({ terms: 20, ridge: 0.01, rows: result.rows });
    expect(result.figures.sensitivity / model.sensitivity).toBeCloseTo(1, 8);
    expect(result.figures.attackedLoss / model.attackedLoss).toBeCloseTo(1, 8);
    expect(workspace.read(FILE)).toContain('# the end');
  });

  test('agrees with the comparison, on the same rows', async () => {
    const workspace = tempWorkspace({ [FILE]: quartic() });
    const compared = (await lint(workspace, FILE)).models[0].comparisons.find(({ id }) => id.name === 'horsepower');
    const result = await ask(workspace, [compared.change]);
    expect(result.likeForLike.attackedLoss / compared.attackedLoss).toBeCloseTo(1, 6);
  });

  test('says why a change has no answer', async () => {
    const workspace = tempWorkspace({ [FILE]: config(CARS, 'features: [weight, origin]') });
    expect((await ask(workspace, [{ kind: 'drop-features', names: ['weight'] }])).error).toMatch(/mutable/);
    expect((await ask(workspace, [{ kind: 'drop-entry', entry: 3 }])).error).toMatch(/cannot be made/);
  });
});
