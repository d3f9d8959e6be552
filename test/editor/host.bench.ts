// npm run bench:editor: what the extension costs the editor's extension host, in milliseconds.
import { cpSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import manifest from '../../package.json';
import { Editor } from './support/editor';
import { CARS, carsModel, noiseTable } from './support/models';

test('activation, and the longest pause of the extension host', { timeout: 900_000 }, async () => {
  const dist = join(inject('editor').extensions, `robustlint.robustlint-${manifest.version}`, 'dist');
  renameSync(join(dist, 'extension.js'), join(dist, 'real.js'));
  cpSync(join(import.meta.dirname, 'support/probe.cjs'), join(dist, 'extension.js'));
  const read = async () => {
    writeFileSync(join(dist, 'ask'), '');
    await expect.poll(() => existsSync(join(dist, 'ask'))).toBe(false);
    return JSON.parse(readFileSync(join(dist, 'answer'), 'utf8'));
  };
  const editor = await Editor.open({ files: { 'cars.csv': CARS, 'notes.yaml': 'a: 1\n' } });
  onTestFinished(editor.close);
  const problems = editor.page.locator('[id="status.problems"]');
  const patiently = { timeout: 600_000 };

  // The editor's own extensions load in the same host, so they go first.
  await editor.openFile('notes.yaml');
  await editor.command('robustlint: Analyse Current Model');
  await editor.notification('No model here');
  const figures = { 'activation with no models': (await read()).activation };
  // Some of them activate seconds later, and their pauses are not ours.
  await editor.page.waitForTimeout(20_000);
  await read();
  await editor.page.waitForTimeout(5000);
  figures['pause, idle'] = (await read()).pause;

  const names = Array.from({ length: 20 }, (_, index) => `x${index}`);
  editor.write('wide.csv', noiseTable(names, 20_000));
  editor.write(
    'wide.model.yaml',
    `robustlint: 1\ndata: { path: wide.csv, target: y }\nfeatures: [${names}]\nbasis: [{ type: polynomial }]\n`,
  );
  await editor.openFile('wide.model.yaml');
  await editor.page.locator('.codelens-decoration', { hasText: '231 terms' }).waitFor(patiently);
  figures['pause, 20,000 rows × 231 terms'] = (await read()).pause;

  await editor.command('robustlint: Cancel Analysis');
  for (let index = 0; index < 200; index++) editor.write(`many/m${index}.model.yaml`, carsModel('../cars.csv'));
  await expect
    .poll(async () => Number(/Warnings: (\d+)/.exec(await problems.getAttribute('aria-label'))?.[1]), patiently)
    .toBeGreaterThanOrEqual(400);
  figures['pause, 200 configs at once'] = (await read()).pause;

  const rounded = Object.entries(figures).map(([work, { clock, processor }]) => ({
    work,
    clock: Math.round(clock),
    processor: Math.round(processor),
  }));
  console.table(rounded);
});
