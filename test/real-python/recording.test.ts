import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, inject, test } from 'vitest';
import { project, QUICK, SCRIPT } from '../cli/support/project';

const python = inject('python');
const env = { OMP_NUM_THREADS: '1' };
const record = (folder, ...args) => folder.run(['record', '--python', python, ...args], { env });
const LINE = 'import numpy as np\nx = np.random.default_rng(1).normal(size=50)\nnp.polyfit(x, np.sin(3 * x), 1)\n';

function expectModel(got, { line, rows, ...losses }, name) {
  expect(got, name).toMatchObject({ line, rows });
  for (const [key, loss] of Object.entries<number>(losses))
    expect(Math.abs(got[key] / loss - 1), `${name}: ${key}`).toBeLessThan(1e-6);
}

const CASES = 'test/fixtures/recorded';
test.each(readdirSync(CASES).filter((name) => name.endsWith('.py')))(
  '%s gives the rows and loss of the library',
  (name) => {
    const folder = project();
    cpSync(CASES, folder.folder, { recursive: true });
    expect(folder.check(name).stdout).toContain(`robustlint record ${name}`);
    expect(record(folder, name).status).toBe(0);
    const { status, models } = folder.json(name, ...QUICK, '--require-analysis', '--fail-on', 'error');
    expect([status, models.length]).toEqual([0, 1]);
    expectModel(models[0], JSON.parse(folder.read(name.replace('.py', '.expected.json'))).models[0], name);
  },
);

test('every kind of fit gives the figures of the library, in the terms of the script', () => {
  const folder = project({ 'kinds.py': readFileSync('test/real-python/support/recorded-kinds.py', 'utf8') });
  const { 'stops short': short, ...expected } = JSON.parse(record(folder, 'kinds.py').stdout);
  const { models, findings } = folder.json('--verify', 'none', '--select', 'ill-conditioned,not-analysed');
  expect(findings.filter(({ rule }) => rule === 'not-analysed')).toEqual([]);
  const names = Object.keys(expected);
  expect(models).toHaveLength(names.length + 1);
  names.forEach((name, index) => expectModel(models[index], expected[name], name));

  const model = (name) => models[names.indexOf(name)];
  const outline = (name) =>
    [...model(name).features, ...model(name).basis].map((part) => part.name ?? part.type).join();
  const outlines = {
    columns: 'size,gappy,town',
    'by hand': 'size,age,polynomial',
    'own step': 'size,age,both',
    'unknown step': 'size,age,polynomial',
    copied: 'size,age,polynomial',
    formula: 'town,size,gappy,log',
    'own function': 'size,wobble(age)',
    constant: 'size,age',
    classes: 'size,age',
  };
  for (const [name, parts] of Object.entries(outlines))
    expect(outline(name).split(',').sort(), name).toEqual(parts.split(',').sort());
  expect(model('own step').notes[0]).toContain('the outputs of Doubler');
  expect(model('unknown step').notes[0]).toContain('the outputs of QuantileTransformer');
  expect(model('search').tables.map(({ role }) => role)).toEqual(['train']);

  const stopped = findings.filter(({ message }) => message.includes('stopped short'));
  expect(stopped.map(({ model: index }) => index)).toEqual([names.length]);
  const [, theirs, ours] = /log loss is ([\d.]+), and that of the best fit is ([\d.]+)\./.exec(stopped[0].message);
  expect(Number(theirs)).toBeCloseTo(short.library, 2);
  expect(Number(ours)).toBeCloseTo(models.at(-1).loss, 2);
});

test('the script computes, prints and ends as it does without the recorder, and the fits before a crash are kept', () => {
  const script = `import pickle, sys
import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
import tables
np.random.seed(3)
X, test, y, _ = train_test_split(np.random.rand(60, 2), np.random.rand(60))
model = tables.train(Ridge(), StandardScaler(copy=False).fit_transform(X), y)
print(__name__, sys.argv, model.predict(test).tolist(), X.sum(), np.random.rand(), pickle.dumps([model, train_test_split]))
if sys.argv[1] == "--fast":
    raise KeyError("late")
Ridge().fit(X, y)
`;
  const folder = project({ 'train.py': script, 'tables.py': 'def train(model, X, y):\n    return model.fit(X, y)\n' });
  // The same environment, since its BLAS settings decide the last bit of a fit.
  const plain = spawnSync(python, ['train.py', '--fast', 'a b'], {
    cwd: folder.folder,
    encoding: 'utf8',
    env: { ...folder.env, ...env },
  });
  const recorded = record(folder, 'train.py', '--', '--fast', 'a b');
  expect(recorded).toEqual({
    status: 1,
    stdout: plain.stdout,
    stderr: plain.stderr + recorded.stderr.split('\n').at(-2) + '\n',
  });
  expect(recorded.stderr).toContain('ended with KeyError. Recorded 1 fit before that.');
  const { models, findings } = folder.json('train.py', ...QUICK, '--require-analysis');
  expect(models).toMatchObject([{ rows: 45, line: 2 }]);
  expect(findings.map(({ rule }) => rule)).toEqual(['not-analysed']);
  expect(folder.read('.robustlint/.gitignore')).toMatch(/^\*$/m);
});

test("the source's model is used where the run agrees with it, and the run's where it does not", () => {
  const folder = project({ 'train.py': SCRIPT });
  record(folder, 'train.py');
  const [agreed] = folder.json(...QUICK).models;
  expect(agreed).toMatchObject({ rows: 392, tables: [{ file: 'cars.csv' }] });
  expect(agreed.notes[0]).toBe('A recorded run fitted the same rows and terms.');

  const cars = folder.read('cars.csv');
  folder.write('cars.csv', cars.replace('3693', '3694'));
  const [overruled] = folder.json(...QUICK).models;
  expect(overruled.recording).toBe('current');
  expect(overruled.notes[0]).toContain('so the recording is used');
  expect(overruled.loss).toBeCloseTo(agreed.loss, 9);

  folder.write('cars.csv', cars);
  expect(folder.check('--fix', '--require-analysis', ...QUICK).status).toBe(0);
  expect(folder.read('train.py')).toBe(SCRIPT.replace('degree=4', 'degree=2'));
});

test('the winner of a recorded search overrules the one that the source gives', () => {
  const folder = project({
    'train.py': `import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
cars = pd.read_csv("cars.csv").dropna()
GridSearchCV(Ridge(), {"alpha": [1, 1e4, 1e9]}).fit(cars[["weight", "year"]], cars.mpg)
`,
    // Unseen by the reader, this makes the library take the worst candidate.
    'site/sitecustomize.py': `from sklearn.model_selection import GridSearchCV
GridSearchCV._select_best_index = staticmethod(lambda refit, metric, results: results["rank_test_score"].argmax())
`,
  });
  const losers = () => folder.json(...QUICK).models.map(({ outscored }) => outscored === true);
  expect(losers()).toEqual([false, true, true]);
  folder.run(['record', '--python', python, 'train.py'], { env: { ...env, PYTHONPATH: folder.path('site') } });
  expect(losers()).toEqual([true, true, false]);
});

test('training rows that are scored against their targets in another unit are no test rows', () => {
  const folder = project({
    'train.py': `import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
X, y = load_diabetes(return_X_y=True)
model = Ridge().fit(X, np.log(y))
print(mean_squared_error(y, model.predict(X)))
`,
  });
  record(folder, 'train.py');
  expect(folder.json('train.py', ...QUICK).models).toMatchObject([{ tables: [{ role: 'train' }] }]);
  expect(folder.check('train.py', ...QUICK).stdout).toMatch(/^train\.py:6 \(as recorded\): RMSE is 0\.4/m);
});

test('a loop over folds stays one model once it is recorded', () => {
  const folder = project({
    'train.py': `import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
cars = pd.read_csv("cars.csv").dropna()
for rows, _ in KFold(3).split(cars):
    Ridge().fit(cars[["weight", "year"]].iloc[rows], cars.mpg.iloc[rows])
`,
  });
  record(folder, 'train.py');
  expect(folder.json(...QUICK).models.map(({ notes }) => notes[0])).toEqual([
    'A recorded run fitted the same rows and terms.',
  ]);
});

test('a notebook runs in its own folder, past its magics, and its findings lie in its cells', () => {
  const code = (source) => ({ cell_type: 'code', metadata: {}, outputs: [], source });
  const cells = [
    { cell_type: 'markdown', metadata: {}, source: '# A line' },
    code('%matplotlib inline\n!touch shell\nimport os\ndisplay(7\n% 4, os.listdir())'),
    code('%%bash\ntouch shell'),
    code(`%%time\n${LINE.replace(', 1)', ', 9)')}`),
  ];
  const folder = project({ 'notes/line.ipynb': JSON.stringify({ cells }) });
  expect(record(folder, 'notes/line.ipynb')).toMatchObject({ status: 0, stdout: "3\n['line.ipynb']\n" });
  expect(readdirSync(folder.path('notes'))).toEqual(['line.ipynb']);
  const checked = folder.run(['check', '--format', 'json', ...QUICK], { cwd: 'notes' });
  expect(JSON.parse(checked.stdout).models).toMatchObject([{ cell: 4, line: 4, rows: 50, basis: [{ degree: 9 }] }]);
});

test('a long loop does not hide the fit after it, and a change of settings outdates the recording', () => {
  const loop = 'import json\nfor _ in range(json.load(open("params.json"))["times"]):\n    np.polyfit(x, x ** 2, 1)\n';
  const folder = project({
    'train.py': `${LINE}${loop}np.polyfit(x, x ** 3, 1)\n`,
    'params.json': '{"times": 70, "key": "swordfish é"}',
  });
  record(folder, 'train.py');
  const { models, findings } = folder.json('--select', 'not-analysed');
  expect(models.map(({ line }) => line)).toEqual([3, ...Array(48).fill(6), 7]);
  expect(findings).toMatchObject([{ message: expect.stringContaining('limit of 50'), range: { start: { line: 6 } } }]);
  expect(folder.read('.robustlint/train.py.json')).not.toContain('swordfish');
  folder.write('params.json', '\r\n{"times": 70, "key": "swordfish é"} \r\n');
  expect(folder.json('--select', 'not-analysed').models[0].recording).toBe('current');
  folder.write('params.json', '{"times": 7}');
  expect(folder.check('--select', 'not-analysed').stdout).toContain('params.json has changed');
});

test('the fits survive a run that is killed, and a run that fails at once leaves the recording alone', async () => {
  const folder = project({ 'train.py': `import sys\nassert sys.argv[1:]\n${LINE}print(flush=True)\ninput()\n` });
  const run = folder.start('record', '--python', python, 'train.py', 'go');
  await once(run.stdout, 'data');
  run.kill('SIGTERM');
  expect((await once(run, 'exit'))[0]).toBe(143);
  expect(record(folder, 'train.py').stderr).toContain('before any fit, so nothing was recorded');
  expect(folder.json(...QUICK).models).toMatchObject([{ rows: 50, recording: 'current' }]);
  expect(readdirSync(folder.path('.robustlint'))).toEqual(['.gitignore', 'train.py.json', 'train.py.tables']);
});

test('pandas can open a recorded table', () => {
  const folder = project({ 'train.py': LINE });
  record(folder, 'train.py');
  const [{ tables }] = folder.json(...QUICK).models;
  const compare = `${LINE}import pandas\nassert (pandas.read_parquet(${JSON.stringify(tables[0].file)})["x"] == x).all()`;
  expect(spawnSync(python, ['-c', compare], { cwd: folder.folder }).status).toBe(0);
});

describe('the interpreter', () => {
  test("is the project's own, and is named when it lacks a module", () => {
    const folder = project({
      'src/train.py': 'import warehouse\n',
      '.venv/bin/python': `#!/bin/sh\nexec "${python}" "$@"\n`,
    });
    chmodSync(folder.path('.venv/bin/python'), 0o755);
    const { status, stderr } = folder.run(['record', 'src/train.py']);
    expect(status).toBe(1);
    expect(stderr).toContain(`${folder.path('.venv/bin/python')} lacks the module warehouse`);
  });

  test('is asked for when there is none', () => {
    const folder = project({ 'train.py': LINE });
    const none = folder.run(['record', 'train.py'], { env: { PATH: folder.folder } });
    expect(none).toMatchObject({ status: 2, stderr: expect.stringMatching(/No Python was found.*--python/) });
    expect(folder.run(['record', '--python', 'gone/python', 'train.py']).stderr).toContain('no Python at gone/python');
    expect(existsSync(folder.path('.robustlint'))).toBe(false);
  });
});
