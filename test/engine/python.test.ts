import { describe, expect, test } from 'vitest';
import { Engine } from '../../src/engine/engine';
import { mergeFindings } from '../../src/protocol/merge';
import { findingOf, fixesFor, lint, marked } from '../support/lint';
import { tempWorkspace } from '../support/workspace';

const FILE = 'train.py';
const HEAD = `import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

cars = pd.read_csv("data/cars.csv").dropna()
X = cars[["horsepower", "weight", "acceleration", "year"]]
y = cars["mpg"]
`;
const polynomial = (degree) =>
  `make_pipeline(StandardScaler(), PolynomialFeatures(${degree}), LinearRegression()).fit(X, y)`;
const script = (...lines) => tempWorkspace({ [FILE]: `${HEAD}${lines.join('\n')}\n` });
const only = ({ findings }, rule) => findings.filter((finding) => finding.rule === rule);

describe('a script', () => {
  test('gets no finding for its own dropped rows or for aliased terms', async () => {
    const report = await lint(script(polynomial(2)), FILE);
    expect(report.models).toMatchObject([{ rows: 392, terms: 15, name: 'train.py, line 10' }]);
    expect([...only(report, 'dropped-rows'), ...only(report, 'aliased-term')]).toEqual([]);
  });

  test('with an ill-posed model is not analysed, which is an error only on request', async () => {
    const workspace = script('LinearRegression().fit(X, cars["weight"] * 2)', 'RandomForestRegressor().fit(X, y)');
    const severities = async (options) =>
      (await lint(workspace, FILE, options)).findings.map(({ rule, severity }) => `${rule} ${severity}`).sort();
    expect(await severities({})).toEqual(['not-analysed hint', 'not-analysed information']);
    expect(await severities({ select: ['dropped-rows'] })).toEqual([]);
    expect(await severities({ select: ['dropped-rows'], requireAnalysis: true })).toEqual([
      'not-analysed error',
      'not-analysed error',
    ]);
  });

  test('is fixed at the literal', async () => {
    const workspace = script(`${polynomial('degree=4')}  # mine`);
    const before = workspace.read(FILE);
    workspace.apply((await fixesFor(workspace, findingOf(await lint(workspace, FILE), 'basis-sensitivity')))[0]);
    expect(workspace.read(FILE)).toBe(before.replace('degree=4', 'degree=2'));
  });

  test('is told its ridge as the argument that it would write, and the fix writes it', async () => {
    const workspace = script(polynomial(4).replace('LinearRegression()', 'Ridge(alpha=0.01)'));
    const finding = findingOf(await lint(workspace, FILE), 'ill-conditioned');
    expect(finding.message).toContain('A stronger ridge with alpha=15 ');
    workspace.apply((await fixesFor(workspace, finding))[0]);
    expect(workspace.read(FILE)).toContain('Ridge(alpha=15)');
  });

  test('is promised no removal where there is only a slice to edit', async () => {
    const workspace = script(
      'patients = pd.read_csv("data/diabetes.csv")',
      'LinearRegression().fit(patients.iloc[:, :10], patients["progression"])',
    );
    const [warning] = (await lint(workspace, FILE)).findings.filter(({ severity }) => severity === 'warning');
    expect(warning.proposals).toEqual(['Use a ridge with alpha=10']);
    expect(warning.message).toContain('There is no quick fix for the removal, since line 11 ');
  });

  test('is given the figure of a ridge that its library lacks, and pointed to harden', async () => {
    const workspace = script(
      'import statsmodels.formula.api as smf',
      'smf.ols("progression ~ bmi + bp + s1 + s2 + s3 + s5", pd.read_csv("data/diabetes.csv")).fit()',
    );
    const finding = findingOf(await lint(workspace, FILE), 'feature-sensitivity', 's1');
    expect(finding.proposals).toEqual(['Remove "s1"']);
    expect(finding.message).toMatch(
      /a ridge of 0.015, which gives 59.3 .* no quick fix for the ridge, .*robustlint harden/,
    );
  });

  test('gets no fix where the literal feeds another fit, and then names the model', async () => {
    const workspace = script(
      'degree = 4',
      polynomial('degree'),
      polynomial('degree').replace('LinearRegression()', 'Ridge(0.01)'),
    );
    const findings = mergeFindings([await lint(workspace, FILE, { select: ['basis-sensitivity'] })]);
    expect(findings.map(({ message }) => /\[(.*)\]$/.exec(message)?.[1])).toEqual([
      'train.py, line 11',
      'train.py, line 12',
    ]);
    expect((await fixesFor(workspace, findings[0])).map(({ kind }) => kind)).toEqual(['ignore']);
  });

  test('names once the line that stands in the way of both cures', async () => {
    const workspace = script(
      'patients = pd.read_csv("data/diabetes.csv")',
      'X = patients[["bmi", "bp", "s1", "s2", "s3", "s5"]]',
      'model = LinearRegression()',
      'model.fit(X, patients["progression"])',
      'model.fit(X, 2 * patients["progression"])',
    );
    const { message, related } = (await lint(workspace, FILE)).findings.find(({ severity }) => severity === 'warning');
    expect(message.match(/no quick fix[^,]*/g)).toEqual(['no quick fix for the removal or the ridge']);
    expect(related.filter((link) => link.message.includes('in the way'))).toHaveLength(1);
  });

  test('is offered a config where it is not analysed, unless that file exists', async () => {
    const workspace = script('from warehouse import clean', 'LinearRegression().fit(clean(X), y)');
    const finding = findingOf(await lint(workspace, FILE), 'not-analysed');
    const [, fix] = await fixesFor(workspace, finding);
    expect(fix).toMatchObject({ kind: 'write-config', title: finding.proposals[1] });
    workspace.apply(fix);
    expect((await fixesFor(workspace, finding)).filter(({ create }) => create?.uri === fix.create.uri)).toEqual([]);
  });
});

describe('fits at one line', () => {
  test.each(['range(1, 6)', '[1, 2, 3, 4, 5]'])(
    'over the degrees %s give one finding that names the best',
    async (degrees) => {
      const report = await lint(script(`for degree in ${degrees}:`, `    ${polynomial('degree')}`), FILE);
      expect(report.models).toHaveLength(5);
      const finding = findingOf(report, 'basis-sensitivity');
      expect(finding.severity).toBe('warning');
      expect(finding.message).toMatch(
        /^Of degrees 1 to 5, degree 2 does best under attack: RMSE is 3.37 against .* on clean rows/,
      );
      expect(only(report, 'ill-conditioned')).toHaveLength(1);
      expect(only(report, 'missing-basis')).toEqual([]);
    },
  );

  test('over penalties give one finding for each cause', async () => {
    const fit = polynomial(4).replace('LinearRegression()', 'Ridge(alpha)');
    const report = await lint(script('for alpha in [0.001, 0.01, 0.1]:', `    ${fit}`), FILE);
    expect(report.models).toHaveLength(3);
    expect(findingOf(report, 'basis-sensitivity').message).toMatch(/^Degree 4 makes/);
    expect(
      only(report, 'feature-sensitivity').filter((finding) => marked(finding).includes('horsepower')),
    ).toHaveLength(1);
  });
});

describe('a solver that stops short', () => {
  // scikit-learn 1.9 reaches the optimum in the quiet cases, and misses it in the others.
  test.each([
    ['LinearRegression().fit(X, y)', false],
    [polynomial(2), false],
    [polynomial(2).replace('StandardScaler(), ', ''), true],
    ['make_pipeline(StandardScaler(), LogisticRegression()).fit(cells.iloc[:, :10], cells["diagnosis"])', false],
    ['LogisticRegression().fit(cells[["radius", "texture"]], cells["diagnosis"])', false],
    ['LogisticRegression().fit(cells.iloc[:, :10], cells["diagnosis"])', true],
    ['LogisticRegression(max_iter=100).fit(cells.iloc[:, :10], cells["diagnosis"])', true],
    ['LogisticRegression(max_iter=5000).fit(cells.iloc[:, :10], cells["diagnosis"])', false],
  ])('%s: %s', async (fit, stopsShort) => {
    const report = await lint(script('cells = pd.read_csv("data/breast-cancer.csv")', fit), FILE);
    expect(report.models).toHaveLength(1);
    const found = only(report, 'ill-conditioned').filter(({ message }) => message.includes('StandardScaler'));
    expect(found.map(marked)).toEqual(stopsShort ? [expect.stringContaining('Regression')] : []);
  });
});

describe('a notebook', () => {
  const cell = (source) => ({ cell_type: 'code', metadata: {}, outputs: [], source });
  const notebook = (fit) =>
    tempWorkspace({
      'a.ipynb': JSON.stringify({ nbformat: 4, metadata: {}, cells: [cell(HEAD), cell(`# mine\n${fit}`)] }),
    });
  const select = ['basis-sensitivity'];

  test.each(['simplify', 'ignore'])('gets its finding and its %s fix in the right cell', async (kind) => {
    const workspace = notebook(polynomial(4));
    const finding = findingOf(await lint(workspace, 'a.ipynb'), 'basis-sensitivity');
    expect(finding.place).toMatchObject({ cell: 2, range: { start: { line: 2 } } });
    const fix = (await fixesFor(workspace, finding)).find((each) => each.kind === kind);
    expect(fix.documents).toMatchObject([{ cell: 2 }]);
    workspace.apply(fix);
    const { models, findings } = await lint(workspace, 'a.ipynb', { select });
    expect([models.length, findings]).toEqual([1, []]);
  });

  test('is fixed all at once, across its cells', async () => {
    const workspace = notebook(polynomial(4));
    const { fix } = await new Engine({ cache: false }).fixAll(
      workspace.uri('a.ipynb'),
      { verify: 'none' },
      workspace.work(),
      [],
    );
    workspace.apply(fix);
    const { models, findings } = await lint(workspace, 'a.ipynb');
    expect(models[0].terms).toBeLessThanOrEqual(15);
    expect(findings.filter(({ severity }) => severity === 'warning')).toEqual([]);
  });
});
