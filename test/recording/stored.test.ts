// A recording that an earlier release made, read without Python. Never record it again: add one for a new version.
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { project, QUICK } from '../cli/support/project';
import { findingOf, fixesFor, lint, marked } from '../support/lint';
import { FIXTURES, tempWorkspace } from '../support/workspace';

const STORED = join(FIXTURES, 'recording/version-1');
const SCRIPT = readFileSync(join(STORED, 'train.py'), 'utf8');
const MANIFEST = '.robustlint/train.py.json';
/** As the script printed them. */
const FIGURES = [
  { rows: 294, loss: expect.closeTo(2.464921769597186, 6), heldOutLoss: expect.closeTo(4.57277969995225, 6) },
  { rows: 392, loss: expect.closeTo(8.52867793594452, 6) },
];

function recorded(script = SCRIPT) {
  const workspace = tempWorkspace();
  cpSync(STORED, workspace.folder, { recursive: true });
  workspace.write('train.py', script);
  return workspace;
}

test('version 1 gives the figures of its run, with findings on the literals', async () => {
  const report = await lint(recorded(), 'train.py', { requireAnalysis: true });
  expect(report.models).toMatchObject(FIGURES.map((figures) => ({ ...figures, recording: 'current' })));
  expect(report.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(marked(findingOf(report, 'basis-sensitivity'))).toBe('degree=4');
  expect(findingOf(report, 'feature-sensitivity', '"acceleration"').proposals).toEqual([]);
  expect(report.models[1].features.map((feature) => marked(feature)).sort()).toEqual([
    'horsepower',
    'origin',
    'weight',
  ]);
});

test('comments, blank lines and line endings leave it current, and an ignore comment works', async () => {
  const edited = SCRIPT.replace('model = ', "\n  \n# it's tuned\n# robustlint-ignore basis-sensitivity\nmodel = ")
    .replace('model.fit(X, y)', 'model.fit(X, y)  # "all"')
    .replaceAll('\n', '\r\n');
  const { models, findings } = await lint(recorded(edited), 'train.py');
  expect(models.map(({ recording, place }) => [recording, place.range.start.line])).toEqual([
    ['current', 17],
    ['current', 19],
  ]);
  expect(findings.filter(({ rule }) => /basis-sensitivity|unused-ignore/.test(rule))).toEqual([]);
});

describe('after an edit', () => {
  test.each([
    ['of an argument', SCRIPT.replace('degree=4', 'degree=2')],
    ['inside a string', SCRIPT.replace('cars.pickle', 'cars.pickle#2')],
    ['that breaks the syntax', `${SCRIPT}print(`],
  ])('%s, the last figures stay, marked, and fail --require-analysis', async (_, script) => {
    const { models, findings } = await lint(recorded(script), 'train.py', { requireAnalysis: true });
    const marks = { recording: 'outdated', summary: expect.stringMatching(/^Out of date/) };
    expect(models).toMatchObject(FIGURES.map((figures) => ({ ...figures, ...marks })));
    const stale = { rule: 'not-analysed', severity: 'error', proposals: ['Run and Record'] };
    expect(findings.filter(({ message }) => message.includes('out of date'))).toMatchObject([stale, stale]);
  });

  test('the reader takes over where it can', async () => {
    const script = SCRIPT.replace('read_pickle("cars.pickle")', 'read_csv("data/cars.csv")');
    const { models, findings } = await lint(recorded(script), 'train.py');
    expect(models).toMatchObject(FIGURES);
    expect(models.map(({ recording }) => recording)).toEqual([undefined, undefined]);
    expect(findings.map(({ rule }) => rule)).not.toContain('not-analysed');
  });

  test('a fit that was taken out loses its figures', async () => {
    const { models } = await lint(recorded(SCRIPT.replace('model.fit(X, y)\n', '')), 'train.py');
    expect(models).toMatchObject([FIGURES[1]]);
  });
});

describe('a recording that cannot be trusted', () => {
  const table = ({ folder }) => {
    const tables = join(folder, '.robustlint/train.py.tables');
    return join(tables, readdirSync(tables)[0]);
  };
  const edit = (workspace, change) => workspace.write(MANIFEST, change(workspace.read(MANIFEST)));

  test.each([
    ['is cut short', (workspace) => edit(workspace, (text) => text.slice(0, 900))],
    ['has a wrong field', (workspace) => edit(workspace, (text) => text.replace('"line":13', '"line":"x"'))],
    ['points at no table', (workspace) => edit(workspace, (text) => text.replace('{"table":0}', '{"table":99}'))],
    [
      'is from a later release',
      (workspace) => edit(workspace, (text) => text.replace('"recording":1', '"recording":2')),
    ],
    ['lacks a table', (workspace) => rmSync(table(workspace))],
    [
      'has a changed cell',
      (workspace) => writeFileSync(table(workspace), readFileSync(table(workspace)).fill(1, 99, 100)),
    ],
  ])('is an error that says to record again if it %s', async (_, damage) => {
    const workspace = recorded();
    damage(workspace);
    const report = await lint(workspace, 'train.py');
    expect(report.models).toEqual([]);
    expect(findingOf(report, 'data')).toMatchObject({
      severity: 'error',
      message: expect.stringContaining('Record it again'),
    });
  });

  test('has a step passed over if that does not give the terms of the library', async () => {
    const workspace = recorded();
    edit(workspace, (text) => text.replaceAll('"degree":4', '"degree":3'));
    const [model] = (await lint(workspace, 'train.py', { select: ['not-analysed'] })).models;
    expect(model).toMatchObject({ ...FIGURES[0], basis: [] });
    expect(model.notes[0]).toContain('the outputs of PolynomialFeatures');
  });

  test('gives no figures if the library did better than the rebuilt model can', async () => {
    const workspace = recorded();
    edit(workspace, (text) => text.replaceAll('linear_model.LinearRegression', 'linear_model.Ridge'));
    const report = await lint(workspace, 'train.py', { select: ['not-analysed'] });
    expect(report.models).toMatchObject([FIGURES[1]]);
    expect(findingOf(report, 'not-analysed').message).toContain('reached a lower loss');
  });

  test("gives no figures if its coefficients do not give the library's predictions", async () => {
    const workspace = recorded();
    const recording = JSON.parse(workspace.read(MANIFEST));
    recording.fits[1].outcome.coefficients[0][1] *= 1.01;
    workspace.write(MANIFEST, JSON.stringify(recording));
    const report = await lint(workspace, 'train.py');
    expect(report.models).toMatchObject([FIGURES[0]]);
    expect(findingOf(report, 'not-analysed').message).toContain("does not give the library's own predictions");
  });
});

test('Run and Record is the first fix of what it would settle, and of nothing else', async () => {
  const fixesOn = async (fit) => {
    const imports = 'from sklearn import ensemble, linear_model, model_selection\nfrom warehouse import X, y\n';
    const workspace = tempWorkspace({ 'train.py': `${imports}${fit}\n` });
    const fixes = await fixesFor(workspace, findingOf(await lint(workspace, 'train.py'), 'not-analysed'));
    return fixes.map(({ kind, run }) => (run === workspace.uri('train.py') ? kind : 'other'));
  };
  expect(await fixesOn('linear_model.Ridge().fit(X, y)')).toEqual(['record', 'other']);
  expect(await fixesOn('X.train(linear_model.Ridge())')).toEqual(['record', 'other']);
  expect(await fixesOn('ensemble.RandomForestRegressor().fit(X, y)')).toEqual(['other']);
  expect(await fixesOn('model_selection.cross_val_score(linear_model.Ridge(), X, y)')).toEqual(['other']);
});

describe('the command line', () => {
  test('runs nothing for --fix, and takes up a new recording under --watch', async () => {
    const folder = project({ 'train.py': SCRIPT });
    cpSync(join(STORED, '.robustlint'), folder.path('fresh'), { recursive: true });
    folder.check('--fix');
    const watch = folder.start('check', '--watch', '--format', 'json', ...QUICK);
    const lines = createInterface(watch.stdout);
    const models = async () => JSON.parse((await once(lines, 'line'))[0]).models;
    expect(await models()).toEqual([]);
    renameSync(folder.path('fresh'), folder.path('.robustlint'));
    expect(await models()).toMatchObject(FIGURES);
    expect(existsSync(folder.path('ran'))).toBe(false);
  });
});
