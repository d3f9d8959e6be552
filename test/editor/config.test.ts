import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { Editor, textsOf } from './support/editor';
import { CARS, carsModel } from './support/models';

const MODEL = 'cars.model.yaml';
const WARNING = /Warning.*Degree 4 makes this model [\d.]+× as sensitive as degree 2, and worse.*basis-sensitivity/;
const HOSTILE = ['<img src=x onerror=alert(1)>', '[a](command:x)', '$(zap)'];

let editor: Editor;
const lens = () => editor.page.locator('.codelens-decoration');
const status = () => editor.page.locator('[id="robustlint.robustlint.status"]');

beforeAll(async () => {
  editor = await Editor.open({
    files: { 'cars.csv': CARS, [MODEL]: carsModel() },
    viewport: { width: 1280, height: 1100 },
  });
});
beforeEach(() => editor.showProblems());
afterEach(async ({ task }) => {
  if (task.result.state === 'fail') await editor.screenshot(`failed ${task.name}`);
  await editor.closeEditors();
  editor.write(MODEL, carsModel());
  expect(editor.errors).toEqual([]);
});
afterAll(() => editor?.close());

async function openWarning() {
  await editor.openFile(MODEL);
  await editor.expectProblem(WARNING);
  await editor.page.locator('.squiggly-warning').first().waitFor();
  await editor.goTo(8, 13);
}

describe('a finding', () => {
  test('is listed before its file is open, then underlined and explained', async () => {
    await editor.expectProblem(WARNING);
    await openWarning();
    await editor.expectText(/degree: 4 ?sensitivity [\d.]+× vs degree 2/);
    await editor.expectText(/horsepower ?≈[\d.]+×, weight ?≈[\d.]+×/);
    await expect
      .poll(() => textsOf(lens()))
      .toEqual([expect.stringMatching(/^RMSE 3\.1\d, under attack 4\.00 · 392 rows · 70 terms$/)]);
    expect(await textsOf(status())).toEqual(['robustlint: 1 warning']);
    await editor.screenshot('finding');

    const hover = await editor.hover('About basis-sensitivity');
    expect(await textsOf(hover.locator('tr', { hasText: 'RMSE under attack' }))).toEqual([
      expect.stringMatching(/4\.00.*3\.37/),
    ]);
    await editor.screenshot('finding-hover');
  });

  test('links to its rule, from the hover and from the Problems panel', async () => {
    const page = editor.page.frameLocator('iframe.webview.ready[src*="markdown"]').frameLocator('#active-frame');
    await openWarning();
    await (await editor.hover('About basis-sensitivity')).getByText('About basis-sensitivity').click();
    await page.getByRole('heading', { name: 'basis-sensitivity' }).waitFor();
    await editor.screenshot('rule-page');
    await editor.closeEditors();
    await editor.page.locator('.markers-panel a', { hasText: 'basis-sensitivity' }).dispatchEvent('click');
    await page.getByRole('heading', { name: 'basis-sensitivity' }).waitFor();
    await editor.closeEditors();
    await editor.command('robustlint: Explain Rule…');
    await editor.pick('feature-count');
    await page.getByRole('heading', { name: 'feature-count' }).waitFor();
  });

  test('goes with its quick fix, and is back after one undo', async () => {
    await openWarning();
    await editor.quickFix('Use degree 2');
    await editor.expectProblem(/Degree 4/, false);
    await expect.poll(() => textsOf(lens())).toEqual([expect.stringContaining('15 terms')]);
    expect(await editor.page.locator('.squiggly-warning').count()).toBe(0);
    expect(await editor.save(MODEL)).toBe(carsModel().replace('degree: 4', 'degree: 2'));
    await editor.page.keyboard.press('ControlOrMeta+z');
    await editor.expectProblem(WARNING);
  });

  test('can be ignored', async () => {
    await openWarning();
    await editor.quickFix(/Ignore.*basis-sensitivity/i);
    await editor.expectText(/# robustlint-ignore basis-sensitivity/);
    await expect.poll(() => textsOf(status())).toEqual(['robustlint: 1 warning silenced']);
    await editor.expectProblem(WARNING, false);
  });

  test('is not fixed once the text has changed under the open menu', async () => {
    await openWarning();
    await editor.quickFix('Use degree 2', async () => {
      await editor.screenshot('quick-fix');
      editor.write(MODEL, carsModel().replace('Fuel economy', 'Gas  mileage'));
      await editor.expectText(/Gas mileage/);
    });
    await editor.notification('has changed since it was analysed');
    await editor.expectText(/degree: 4/);
  });

  test("keeps the user's text as text", async () => {
    const features = HOSTILE.map((name) => `  - "${name}"\n`).join('');
    editor.write(
      'odd.csv',
      CARS.replace('displacement', HOSTILE[0]).replace('horsepower', HOSTILE[1]).replace('weight', HOSTILE[2]),
    );
    editor.write('odd.model.yaml', `robustlint: 1\ndata: { path: odd.csv, target: mpg }\nfeatures:\n${features}`);
    await editor.openFile('odd.model.yaml');
    await editor.goTo(1, 2);
    const hover = await editor.hover('Features:');
    const [text] = await textsOf(hover);
    for (const name of HOSTILE) expect(text).toContain(name);
    expect(await hover.locator('.hover-contents').locator('img, a, .codicon').count()).toBe(0);
    await editor.screenshot('model-hover');
    await editor.goTo(5, 8);
    expect(await (await editor.hover('This model')).locator('a[data-href^="command:x"]').count()).toBe(0);

    await editor.command('robustlint: Create Model Config from Table…');
    await editor.pick('odd.csv');
    const row = editor.page.locator('.quick-input-widget .monaco-list-row', { hasText: 'zap' });
    await row.waitFor();
    expect(await row.locator('.codicon-zap').count()).toBe(0);
    await editor.page.keyboard.press('Escape');
    rmSync(join(editor.folder, 'odd.model.yaml'));
  });
});

describe('files', () => {
  test('unsaved text is analysed as it is typed', async () => {
    await editor.openFile(MODEL);
    await editor.goTo(4, 12);
    await editor.page.keyboard.type('x');
    await editor.expectProblem(/Error.*xhorsepower.*horsepower/);
    await expect.poll(() => textsOf(lens())).toEqual(['Not analysed: see the error']);
    await editor.expectProblem(/Degree 4/, false);
  });

  test('a rewritten table changes the result', async () => {
    await openWarning();
    editor.write('cars.csv', CARS.split('\n').slice(0, 31).join('\n'));
    await editor.expectProblem(/Error.*ill-posed/);
    editor.write('cars.csv', CARS);
    await editor.expectProblem(WARNING);
  });

  test('a new config is linted, and loses its findings when it is renamed or its folder deleted', async () => {
    editor.write(
      'sub/new.model.toml',
      'robustlint = 1\nfeatures = ["wieght"]\n[data]\npath = "../cars.csv"\ntarget = "mpg"\n',
    );
    await editor.expectProblem(/new\.model\.toml[^]*wieght/);
    renameSync(join(editor.folder, 'sub/new.model.toml'), join(editor.folder, 'sub/moved.model.toml'));
    await editor.expectProblem(/moved\.model\.toml[^]*wieght/);
    await editor.expectProblem(/new\.model\.toml/, false);
    rmSync(join(editor.folder, 'sub'), { recursive: true });
    await editor.expectProblem(/wieght/, false);
  });

  test('JSON configs are checked against the shipped schema, and other tools’ are not', async () => {
    editor.write('other.model.json', '{ "model": 1, }');
    await editor.openFile('other.model.json');
    await editor.expectProblem(/Trailing comma/);
    editor.write('own.model.json', '{ "robustlint": 1, "model": 1 }');
    await editor.openFile('own.model.json');
    await editor.expectProblem(/Missing property "features"/);
    expect((await editor.problems()).filter((row) => row.includes('Missing property "features"'))).toHaveLength(1);
    for (const name of ['other', 'own']) rmSync(join(editor.folder, `${name}.model.json`));
  });
});

describe('help in a config', () => {
  const suggestion = (label: string) => editor.page.locator('.suggest-widget .monaco-list-row', { hasText: label });

  test('completes columns and keys', async () => {
    await editor.openFile(MODEL);
    await editor.goTo(4, 50);
    await editor.page.keyboard.type(', ');
    await editor.page.keyboard.press('Control+Space');
    await suggestion('displacement').waitFor();
    await editor.screenshot('completion');
    await suggestion('displacement').click();
    await editor.expectText(/year.*, displacement/);
    await editor.goTo(9);
    await editor.page.keyboard.type('atta');
    await suggestion('attack').waitFor();
  });

  test('explains a key, and follows a path', async () => {
    await editor.openFile(MODEL);
    await editor.goTo(3, 27);
    await editor.hover(/predict/);
    await editor.goTo(3, 17);
    await editor.command('Go to Definition');
    await editor.page.locator('.tab.active[data-resource-name="cars.csv"]').waitFor();
  });
});

describe('commands', () => {
  test('Fix All', async () => {
    await openWarning();
    await editor.command('robustlint: Fix All');
    await editor.expectText(/degree: 2.*# tuned by hand/);
    await editor.command('robustlint: Fix All');
    await editor.notification('has no warning that can be fixed');
  });

  test('Confirm by Retraining', async () => {
    await openWarning();
    await editor.command('robustlint: Confirm by Retraining');
    await editor.notification(/Retrained the model and \d+ simpler ones/);
    await editor.goTo(4, 47);
    await editor.hover(/With year .*measured by retraining/);
    await editor.screenshot('feature-hover');
  });

  test('Harden Model', async () => {
    editor.write(MODEL, carsModel().replace('degree: 4', 'degree: 2'));
    await editor.openFile(MODEL);
    await expect.poll(() => textsOf(lens())).toEqual([expect.stringContaining('15 terms')]);
    await editor.command('robustlint: Harden Model…');
    const path = editor.page.locator('.quick-input-widget input[type="text"]');
    await expect.poll(() => path.inputValue()).toMatch(/cars_hardened\.py$/);
    await path.press('Enter');
    await editor.notification(/On 5 folds, RMSE under attack is [\d.]+ against/);
    await editor.page.locator('.tab.active[data-resource-name="cars_hardened.py"]').waitFor();
    await editor.screenshot('harden');
    expect(editor.read('cars_hardened.py')).toContain('"term":"horsepower"');
    rmSync(join(editor.folder, 'cars_hardened.py'));
  });

  test('Create Model Config from Table, from the explorer', async () => {
    const item = editor.page.locator('.monaco-menu .action-item', { hasText: 'Create Model Config from Table' });
    await editor.page.locator('.explorer-item', { hasText: 'cars.csv' }).click({ button: 'right' });
    // A menu takes no click in its first 100 ms.
    await item.click({ delay: 500 });
    await editor.page.getByPlaceholder('The column to predict').waitFor();
    await editor.pick('acceleration');
    await editor.expectText(/target: acceleration/);
    await expect.poll(() => textsOf(lens())).toEqual([expect.stringContaining('392 rows')]);
    await editor.screenshot('new-config');
    expect(editor.read('cars-2.model.yaml')).not.toMatch(/^\s*- name$/m);
    expect(editor.read(MODEL)).toBe(carsModel());
    rmSync(join(editor.folder, 'cars-2.model.yaml'));
  });

  test('Restart Worker and Show Log', async () => {
    const [old] = editor.workers();
    await editor.command('robustlint: Restart Worker');
    await expect.poll(() => editor.workers()).toSatisfy((pids) => pids.length === 1 && pids[0] !== old);
    editor.write(MODEL, carsModel().replace('year', 'yaer'));
    await editor.expectProblem(/yaer/);
    await editor.command('robustlint: Show Log');
    await expect.poll(() => editor.page.locator('.part.panel').getByRole('combobox').inputValue()).toBe('robustlint');
  });

  test('Analyse Current Model, when the settings say only then, and without hints', async () => {
    await openWarning();
    editor.configure({ 'robustlint.run': 'manual', 'robustlint.inlayHints': false });
    await editor.expectText(/×/, false);
    await editor.page.keyboard.press('Delete');
    await editor.page.keyboard.type('3');
    await expect.poll(() => textsOf(lens())).toEqual(['Out of date: analyse again']);
    await editor.expectProblem(WARNING);
    await editor.command('robustlint: Analyse Current Model');
    await expect.poll(() => textsOf(lens())).toEqual([expect.stringContaining('35 terms')]);
    editor.configure({ 'robustlint.codeLens': false });
    await expect.poll(() => lens().count()).toBe(0);
  });
});
