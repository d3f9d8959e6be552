import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { Editor, textsOf } from './support/editor';
import { CARS } from './support/models';

const IMPORTS = `import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
`;
const LOAD = `cars = pd.read_csv("cars.csv").dropna()
X = cars[["horsepower", "weight", "acceleration", "year"]]
`;
const FIT = `model = make_pipeline(StandardScaler(), PolynomialFeatures(degree=4), LinearRegression())
model.fit(X, cars["mpg"])  # the whole table
`;
const SCRIPT = `${IMPORTS}\n${LOAD}${FIT}`;
const cell = (source: string, cell_type = 'code') => ({
  cell_type,
  source,
  metadata: {},
  ...(cell_type === 'code' && { outputs: [], execution_count: null }),
});
const NOTEBOOK = {
  cells: [cell('# Cars', 'markdown'), cell(`%matplotlib inline\n${IMPORTS}${LOAD}`.trim()), cell(FIT.trim())],
  metadata: { language_info: { name: 'python' } },
  nbformat: 4,
  nbformat_minor: 4,
};
const WARNING = /Warning.*Degree 4 makes this model [\d.]+× as sensitive as degree 2/;

let editor: Editor;
const lens = () => textsOf(editor.page.locator('.codelens-decoration'));

beforeAll(async () => {
  editor = await Editor.open({
    files: {
      'cars.csv': CARS,
      'train.py': SCRIPT,
      'explore.ipynb': JSON.stringify(NOTEBOOK),
      'tuned.py': SCRIPT.replace('degree=4', 'yaml.safe_load(open("params.yaml"))["degree"]').replace(
        '\n',
        '\nimport yaml\n',
      ),
      'params.yaml': 'degree: 4\n',
      'opaque.py': SCRIPT.replace('X = ', 'cars = enrich(cars)\nX = ').replace('\n', '\nfrom company import enrich\n'),
    },
    viewport: { width: 1400, height: 1100 },
  });
  await editor.showProblems();
});
afterEach(async ({ task }) => {
  if (task.result.state === 'fail') await editor.screenshot(`failed ${task.name}`);
  await editor.closeEditors();
  expect(editor.errors).toEqual([]);
});
afterAll(() => editor?.close());

test('a script is underlined while it is open, shows what was understood, and is fixed', async () => {
  await editor.openFile('train.py');
  await editor.expectProblem(WARNING);
  await editor.page.locator('.squiggly-warning').first().waitFor();
  expect((await editor.problems()).join()).not.toMatch(/tuned|explore|opaque/);
  await editor.goTo(9, 8);
  await editor.hover(/392 rows of cars\.csv[^]*Target: mpg/);
  await editor.screenshot('script');

  await editor.goTo(8, 67);
  await editor.quickFix('Use degree 2');
  await expect.poll(lens).toEqual([expect.stringContaining('15 terms')]);
  await editor.expectProblem(WARNING, false);
  expect(await editor.save('train.py')).toBe(SCRIPT.replace('degree=4', 'degree=2'));

  editor.write('train.py', SCRIPT);
  await editor.expectProblem(WARNING);
  await editor.closeEditors();
  await editor.expectProblem(WARNING, false);
});

test('a notebook is underlined and fixed in the right cell', async () => {
  await editor.openFile('explore.ipynb');
  await editor.expectProblem(new RegExp(`${WARNING.source}.*Ln 1,`));
  const fit = editor.page.locator('.notebookOverlay .monaco-editor', { hasText: 'model.fit' });
  await fit.locator('.squiggly-warning').first().waitFor();
  await editor.expectText(/degree=4 ?sensitivity [\d.]+× vs degree 2/);
  await editor.screenshot('notebook');

  await editor.page
    .locator('.markers-panel .monaco-list-row', { hasText: 'Degree 4' })
    .dblclick({ position: { x: 150, y: 10 } });
  await fit.and(editor.page.locator('.focused')).waitFor();
  await editor.quickFix('Use degree 2');
  await expect.poll(lens).toEqual([expect.stringContaining('15 terms')]);
  await editor.expectProblem(WARNING, false);
  const sources = JSON.parse(await editor.save('explore.ipynb')).cells.map(({ source }) => [source].flat().join(''));
  expect(sources).toEqual(NOTEBOOK.cells.map(({ source }) => source.replace('degree=4', 'degree=2')));
});

test('a value from a parameter file is underlined there, and a change to it is followed', async () => {
  await editor.openFile('tuned.py');
  await editor.expectProblem(/params\.yaml[^]*Degree 4.*tuned\.py/);
  editor.write('params.yaml', 'degree: 2\n');
  await expect.poll(lens).toEqual([expect.stringContaining('15 terms')]);
});

test('a script that cannot be followed says so, and offers a config', async () => {
  await editor.openFile('opaque.py');
  await editor.expectProblem(/enrich.*not-analysed/);
  await editor.page.locator('.squiggly-info').first().waitFor();
  await editor.goTo(8, 10);
  await editor.quickFix('opaque.model.yaml');
  await editor.page.locator('.tab.active[data-resource-name$=".model.yaml"]').waitFor();
  await editor.expectText(/path: cars\.csv/);
  await editor.expectProblem(/dropped-rows/);
  rmSync(join(editor.folder, 'opaque.model.yaml'));
  await editor.expectProblem(/dropped-rows/, false);
});

test('an untitled script is analysed', async () => {
  await editor.command('File: New Untitled Text File');
  await editor.lines.first().waitFor();
  await editor.command('Change Language Mode');
  await editor.page.locator('.quick-input-widget').getByPlaceholder('Select Language Mode').fill('Python');
  await editor.pick('Python');
  await editor.page.locator('.statusbar-item', { hasText: 'Python' }).waitFor();
  await editor.page.keyboard.insertText(SCRIPT);
  await editor.expectProblem(new RegExp(`Untitled-1[^]*${WARNING.source}`));
});

test('the old side of a diff is passed over', async () => {
  const git = (...words: string[]) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...words], {
      cwd: editor.folder,
    });
  git('init', '-q');
  git('add', 'train.py');
  git('commit', '-qm', 'Add the script', '--no-gpg-sign');
  editor.write('train.py', SCRIPT.replace('degree=4', 'degree=2'));
  editor.configure({ 'git.enabled': true });
  await editor.openFile('train.py');
  // The palette has a command of this name for the whole repository too.
  await editor.page.locator('.editor-actions [aria-label^="Open Changes"]').click();
  await editor.page.locator('.monaco-diff-editor .view-line', { hasText: 'degree=4' }).first().waitFor();
  await editor.command('robustlint: Analyse Current Model');
  await editor.page.locator('.statusbar-item', { hasText: 'Analysed 1 model: 0 errors, 0 warnings' }).waitFor();
  expect((await editor.problems()).join()).not.toMatch(/train\.py.*Degree 4/);
});

test('Analyse Workspace finds the files that are not open', async () => {
  editor.write('closed.ipynb', JSON.stringify(NOTEBOOK));
  await editor.command('robustlint: Analyse Workspace');
  await editor.notification(/Analysed \d+ models/);
  await editor.expectProblem(/closed\.ipynb[^]*Cell 3, line 1: Degree 4/);
});
