import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Editor, type EditorOptions, textsOf } from './support/editor';
import { CARS, carsModel, noiseTable } from './support/models';

async function open(options: EditorOptions): Promise<Editor> {
  const editor = await Editor.open(options);
  onTestFinished(async ({ task }) => {
    if (task.result.state === 'fail') await editor.screenshot(`failed ${task.name}`);
    await editor.close();
  });
  return editor;
}

test('a workspace with no models starts no worker, until the walkthrough opens the example', async () => {
  const editor = await open({
    files: { 'notes.txt': 'A note', 'app.py': 'import os\n', 'part.model.json': '{ "ClassName": "Part" }' },
  });
  await editor.openFile('app.py');
  await editor.openFile('notes.txt');
  await editor.command('robustlint: Analyse Current Model');
  await editor.notification('No model here');
  expect(editor.workers()).toEqual([]);

  await editor.command('Welcome: Open Walkthrough...');
  await editor.pick('Get Started with robustlint');
  const button = editor.page.locator('.getting-started-step .monaco-button', { hasText: 'Open Example' });
  await button.waitFor();
  await editor.page
    .frameLocator('iframe.webview.ready')
    .frameLocator('#active-frame')
    .getByText('A linter for fragile models')
    .waitFor();
  await editor.screenshot('walkthrough');
  await button.click();
  await editor.page.locator('.squiggly-warning').first().waitFor();
  await expect.poll(() => editor.workers()).toHaveLength(1);

  await editor.closeEditors();
  await editor.command('robustlint: Open Example');
  await editor.page.locator('.squiggly-warning').first().waitFor();
});

test('every folder of a multi-root workspace is analysed, and in Restricted Mode nothing outside them', async () => {
  const editor = await open({
    untrusted: true,
    // The Problems panel draws only the rows that fit.
    viewport: { width: 1280, height: 1300 },
    roots: ['one', 'two'],
    files: {
      'one/cars.csv': CARS,
      'two/inside.model.yaml': carsModel('../one/cars.csv'),
      'one/outside.model.yaml': carsModel('link.csv'),
      'secret.csv': CARS,
    },
  });
  await editor.showProblems();
  symlinkSync(join(editor.folder, 'secret.csv'), join(editor.folder, 'one/link.csv'));
  await editor.expectProblem(/Error.*link\.csv.*outside/);
  await editor.expectProblem(/inside\.model\.yaml[^]*Degree 4/);
  await editor.screenshot('restricted');

  await editor.command('Workspaces: Manage Workspace Trust');
  await editor.page
    .locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust/ })
    .first()
    .click();
  await editor.expectProblem(/Error/, false);
  await expect
    .poll(async () => (await editor.problems()).filter((row) => /Warning.*Degree 4/.test(row)))
    .toHaveLength(2);
});

test('a long run can be cancelled, and a dead worker is replaced without a reload', async () => {
  // 3,003 terms on 8,000 rows, several times over: far longer than the notification takes to appear.
  const names = [...'abcdefghij'];
  const slow = `robustlint: 1\ndata: { path: wide.csv, target: y }\nfeatures: [${names}]\nbasis: [{ type: polynomial, degree: 5 }]\n`;
  const editor = await open({
    files: { 'wide.csv': noiseTable(names, 8000), 'slow.model.yaml': slow, 'cars.csv': CARS },
  });
  const spinner = editor.page.locator('[id="robustlint.robustlint.status"] .codicon-sync');

  const progress = await editor.notification('Analysing slow.model.yaml');
  await editor.screenshot('progress');
  await progress.getByRole('button', { name: 'Cancel' }).click();
  await spinner.waitFor({ state: 'hidden' });

  await editor.openFile('slow.model.yaml');
  await editor.command('robustlint: Analyse Current Model');
  await spinner.waitFor();
  await editor.command('robustlint: Cancel Analysis');
  await spinner.waitFor({ state: 'hidden' });
  await editor.page.locator('.codelens-decoration', { hasText: /Cancelled/ }).waitFor();

  await editor.command('robustlint: Analyse Current Model');
  await spinner.waitFor();
  process.kill(editor.workers()[0], 'SIGTERM');
  await editor.showProblems();
  await editor.expectProblem(/Error.*The worker crashed on this model/);
  editor.write('cars.model.yaml', carsModel());
  await editor.expectProblem(/Warning.*Degree 4/);
  await editor.screenshot('crash');
});

test("a slow model's own figures come before its verdict, and do not look like a pass", async () => {
  // One kernel fit for each of 150 features: far longer than this test takes.
  const names = Array.from({ length: 150 }, (_, index) => `x${index}`);
  const config = (features: string[]) =>
    `robustlint: 1\ndata: { path: wide.csv, target: y }\nmodel: { family: kernel, ridge: 0.01 }\nfeatures: [${features}]\n`;
  const editor = await open({ files: { 'wide.csv': noiseTable(names, 2000), 'slow.model.yaml': config(names) } });
  const lens = () => textsOf(editor.page.locator('.codelens-decoration'));
  const status = editor.page.locator('[id="robustlint.robustlint.status"]');
  const panel = editor.webview('panel');

  await editor.openFile('slow.model.yaml');
  await expect.poll(lens).toEqual([expect.stringMatching(/^Not checked yet · RMSE [\d.]+, under attack/)]);
  expect(await status.locator('.codicon-sync').count()).toBe(1);
  await editor.command('robustlint: Show Dashboard');
  await panel.locator('.verdict', { hasText: 'Not checked yet: RMSE is' }).waitFor();
  expect(await panel.locator('.verdict .icon').getAttribute('aria-label')).toBe('Not checked yet');
  await editor.screenshot('preview');
  await panel.getByRole('tab', { name: 'Features' }).click();
  await panel.getByText('This view follows once the analysis is done.').waitFor();
  await editor.goTo(1, 3);
  await editor.hover(/Not checked yet: RMSE is/);
  await editor.screenshot('preview hover');

  editor.write('slow.model.yaml', config(names.slice(0, 2)));
  await expect.poll(lens).toEqual([expect.stringMatching(/^RMSE [\d.]+, under attack/)]);
  await panel.getByRole('heading', { name: 'Does each part pay its way?' }).waitFor();
});
