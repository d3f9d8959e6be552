import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { random } from '../model/support';
import { CARS, NOTEBOOK, project, QUARTIC, QUICK, SCRIPT, SOUND } from './support/project';

const filesOf = ({ models }) => models.map(({ file }) => file);

describe('exit status', () => {
  test('follows --fail-on', () => {
    const cars = project({ 'cars.model.yaml': QUARTIC });
    const statuses = ['warning', 'error', 'never'].map((level) => cars.check(...QUICK, '--fail-on', level).status);
    expect(statuses).toEqual([1, 0, 0]);
    expect(
      cars.check('--verify', 'none', '--ignore', 'basis-sensitivity', '--select', 'basis-sensitivity').status,
    ).toBe(0);
  });

  test('is 2 for a broken config, which does not stop the others', () => {
    const cars = project({ 'a.model.yaml': SOUND.replace('weight', 'wieght'), 'b.model.yaml': SOUND });
    const result = cars.json(...QUICK, '--fail-on', 'never', 'b.model.yaml', 'gone.model.yaml', 'a.model.yaml');
    expect(result.status).toBe(2);
    expect(filesOf(result)).toEqual(['b.model.yaml']);
    expect(result.findings.map(({ file, rule }) => `${file} ${rule}`)).toEqual([
      'a.model.yaml config',
      'gone.model.yaml config',
    ]);
  });

  test('is 1 for an unanalysed script only under --require-analysis', () => {
    const script = SCRIPT.replace('.dropna()', '\nfrom company import enrich\ncars = enrich(cars)');
    const cars = project({ 'train.py': script });
    expect(cars.check()).toMatchObject({ status: 0, stdout: expect.stringContaining('No model was analysed') });
    expect(cars.check('--require-analysis').status).toBe(1);
  });
});

test.each([
  [['chek'], 'Did you mean check?'],
  [['check', '--formt', 'json'], 'Did you mean --format?'],
  [['check', '--format', 'jsno'], 'Did you mean json?'],
  [['check', '--fail-on', 'warn'], 'Did you mean warning?'],
  [['check', '--select', 'config,basis-sensitivty'], 'Did you mean basis-sensitivity?'],
  [['check', '--select', ''], 'at least one rule'],
  [['check', '--epsilon', '0,05'], 'a number above 0'],
  [['check', '--epsilon', '-1'], 'a number above 0'],
  [['check', '--watch', '--fix'], 'cannot be used with'],
  [['check', '--update-baseline'], 'needs --baseline'],
  [['check', 'car.model.yaml'], 'Did you mean cars.model.yaml?'],
  [['check', 'cars.csv'], 'robustlint init cars.csv'],
  [['explain', 'ill-pose'], 'Did you mean ill-posed?'],
  [['report', '--out', 'cars.model.yaml'], 'must end in .html'],
  [[], 'Usage'],
])('the wrong call %j says "%s"', (args, cure) => {
  const result = project({ 'cars.model.yaml': SOUND }).run(args);
  expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(cure) });
});

describe('JSON', () => {
  test('holds what is needed to repeat a model, and no path of this machine', () => {
    const cars = project({ 'models/cars.model.yaml': QUARTIC.replace('cars.csv', '../cars.csv') });
    const { models, findings } = cars.json(...QUICK, '--epsilon', '0.1');
    expect(models).toMatchObject([
      {
        file: 'models/cars.model.yaml',
        rows: 392,
        terms: 70,
        family: 'linear',
        ridge: 0,
        attack: { norm: 2, epsilon: 0.1, budget: 'relative', scale: 'standard', wasserstein: 'inf' },
        tables: [{ file: 'cars.csv', sha256: createHash('sha256').update(CARS).digest('hex') }],
      },
    ]);
    expect(models[0]).not.toHaveProperty('line');
    expect(models[0].coefficients).toHaveLength(70);
    expect(findings).toMatchObject([{ rule: 'basis-sensitivity', model: 0, range: { start: { line: 6 } } }]);
    expect(JSON.stringify([models, findings])).not.toMatch(/file:\/|robustlint-\w{6}\//);
  });

  test('places a Python model by line and cell', () => {
    const { models, findings } = project({ 'study.ipynb': NOTEBOOK, 'train.py': SCRIPT }).json(...QUICK);
    expect(models.map(({ cell, line }) => [cell, line])).toEqual([
      [3, 3],
      [undefined, 7],
    ]);
    expect(findings[0]).toMatchObject({ file: 'study.ipynb', cell: 3, range: { start: { line: 2 } } });
  });

  test('is the same bytes in any folder, locale and order of arguments', () => {
    const files = { 'a.model.yaml': QUARTIC, 'B.model.yaml': SOUND };
    const one = project(files).check('--format', 'json');
    const env = { LC_ALL: 'de_DE.UTF-8', TZ: 'Asia/Tokyo', ROBUSTLINT_THREADS: '1' };
    expect(project(files).run(['check', '--format', 'json', 'a.model.yaml', 'B.model.yaml', '.'], { env })).toEqual(
      one,
    );
  });
});

describe('text', () => {
  test('marks the token, and sums up', () => {
    const { stdout, stderr } = project({ 'cars.model.yaml': QUARTIC, 'study.ipynb': NOTEBOOK }).check(...QUICK);
    expect(stdout).toContain('cars.model.yaml:6:5: warning[basis-sensitivity] Degree 4');
    expect(stdout).toContain('6 |     degree: 4 # chosen by eye\n  |     ^^^^^^^^^\n');
    expect(stdout).toMatch(/study\.ipynb:cell 3:2:\d+: .*\n.*\n2 \| model = make_pipeline/);
    expect(stdout).toContain('Analysed 2 models: 2 warnings.');
    expect(stderr).toBe('');
  });

  test('shows hints only when asked', () => {
    const cars = project({ 'cars.model.yaml': QUARTIC });
    expect(cars.check('--verify', 'none').stdout).not.toContain('hint[');
    expect(cars.check('--verify', 'none', '--hints').stdout).toContain('hint[feature-sensitivity]');
  });

  test('has colour in a pipe only when forced', () => {
    const cars = project({ 'cars.model.yaml': QUARTIC });
    expect(cars.run(['check', ...QUICK], { env: { TERM: 'xterm-256color' } }).stdout).not.toContain('\x1b');
    expect(cars.run(['check', ...QUICK], { env: { FORCE_COLOR: '1' } }).stdout).toContain('\x1b[33m');
  });

  test('does not let an empty folder look like a pass', () => {
    expect(project().check()).toMatchObject({ status: 0, stdout: expect.stringContaining('not a pass') });
  });
});

describe('a scan', () => {
  const elsewhere = (depth) => SOUND.replace('cars.csv', `${'../'.repeat(depth)}cars.csv`);
  const files = {
    '.git/HEAD': '',
    '.gitignore': 'scratch/\n*.old.model.yaml\n',
    'cars.model.yaml': SOUND,
    'dbt.model.yaml': 'version: 2\n',
    'tool.py': 'print(1)\n',
    '.hidden/a.model.yaml': elsewhere(1),
    'odd [name] (1)/a.model.yaml': elsewhere(1),
    'odd [name] (1)/a.old.model.yaml': elsewhere(1),
    'scratch/a.model.yaml': elsewhere(1),
    'node_modules/x/a.model.yaml': elsewhere(2),
    'py311/pyvenv.cfg': '',
    'py311/share/a.model.yaml': elsewhere(2),
    '.ipynb_checkpoints/a.model.yaml': elsewhere(1),
  };

  test('leaves out what git ignores, environments, and files of other tools', () => {
    const cars = project(files);
    symlinkSync('.', cars.path('loop'));
    symlinkSync('cars.model.yaml', cars.path('link.model.yaml'));
    const result = cars.json(...QUICK);
    expect(result.status).toBe(0);
    expect(filesOf(result)).toEqual([
      '.hidden/a.model.yaml',
      'cars.model.yaml',
      'link.model.yaml',
      'odd [name] (1)/a.model.yaml',
    ]);
  });

  test('heeds a .gitignore above the folder, but checks what is named', () => {
    const cars = project(files);
    expect(filesOf(cars.json(...QUICK, 'odd [name] (1)'))).toEqual(['odd [name] (1)/a.model.yaml']);
    expect(filesOf(cars.json(...QUICK, 'scratch'))).toEqual(['scratch/a.model.yaml']);
    expect(filesOf(cars.json(...QUICK, 'scratch/a.model.yaml'))).toEqual(['scratch/a.model.yaml']);
    expect(cars.json('dbt.model.yaml')).toMatchObject({ status: 2, findings: [{ rule: 'config' }] });
  });
});

describe('output of many times the size of a pipe', () => {
  const many = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`m${index}.model.yaml`, QUARTIC]));

  test('arrives whole', async () => {
    const output = await text(project(many).start('check', '--format', 'json', ...QUICK).stdout);
    expect(output.length).toBeGreaterThan(400_000);
    expect(JSON.parse(output).models).toHaveLength(40);
  });

  test('ends quietly, with its own status, when the reader leaves', async () => {
    const child = project(many).start('check', '--format', 'json', ...QUICK);
    child.stdout.destroy();
    expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [1, null]]);
  });
});

describe('what was and was not analysed', () => {
  const FOREST = `import pandas as pd
from sklearn.ensemble import RandomForestRegressor
cars = pd.read_csv('cars.csv').dropna()
RandomForestRegressor().fit(cars[['weight']], cars['mpg'])
`;

  test('a sound model gets its line too', () => {
    expect(project({ 'a.model.yaml': SOUND }).check('--select', 'basis-sensitivity').stdout).toMatch(
      /^a.model.yaml: RMSE is 3.\d\d on clean rows and 3.\d\d under attack, which may move weight by up to 5\d or year by up to 0.2\d in every row.\n\nAnalysed 1 model: no findings.\n$/,
    );
  });

  test.each([[[]], [['--select', 'basis-sensitivity']]])(
    'a model that is left out is named with the reason, with %j',
    (flags) => {
      const alone = project({ 'forest.py': FOREST }).check(...flags).stdout;
      expect(alone).toMatch(/^No model was analysed: this is not a pass.\nforest.py:4:\d+: .*RandomForestRegressor/);
      const beside = project({ 'forest.py': FOREST, 'a.model.yaml': SOUND }).check(...flags).stdout;
      expect(beside).toMatch(
        /Analysed 1 model: .* Some models were left out, in 1 file.\nforest.py:4:\d+: .*RandomForest/,
      );
    },
  );

  test('feature-count names at most five of many features', () => {
    const { normals } = random(1);
    const names = Array.from({ length: 30 }, (_, j) => `noise${j}`);
    const rows = normals(60).map((x) => [x, ...normals(30), x + normals(1)[0]].join());
    const text = `robustlint: 1\ndata: { path: t.csv, target: y }\nfeatures: [x, ${names}]\n`
      .replace('[x, ', '[\n  x,')
      .replaceAll(',n', ',\n  n');
    const folder = project({ 't.csv': [['x', ...names, 'y'].join(), ...rows].join('\n'), 'a.model.yaml': text });
    const flags = ['--select', 'feature-count', '--verify', 'none'];
    expect(folder.json(...flags).findings[0].related.length).toBeGreaterThan(10);
    expect(new Set(folder.check(...flags).stdout.match(/"noise\d+"/g)).size).toBe(4);
  });
});
