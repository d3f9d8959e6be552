import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import manifest from '../../package.json';

const PROJECT = join(import.meta.dirname, '../..');
const { commands, menus, walkthroughs, configuration, views } = manifest.contributes;

test('declares both workspace capabilities, and runs where the files are', () => {
  expect(manifest).toMatchObject({
    extensionKind: ['workspace'],
    capabilities: { untrustedWorkspaces: { supported: 'limited' }, virtualWorkspaces: { supported: false } },
  });
});

test('says which command runs code, and keeps it out of an untrusted workspace', () => {
  const { title, enablement } = commands.find(({ command }) => command === 'robustlint.record');
  expect(enablement).toBe('isWorkspaceTrusted');
  expect(manifest.capabilities.untrustedWorkspaces.description).toContain(`Only the command ${title} runs your code`);
});

test('menus and the walkthrough use only commands and files that exist', () => {
  const steps = walkthroughs.flatMap((walkthrough) => walkthrough.steps);
  const used = [
    ...Object.values(menus).flatMap((items) => items.map(({ command }) => command)),
    ...steps.map(({ description }) => /\(command:(.*)\)/.exec(description)[1]),
  ];
  expect(commands.map(({ command }) => command)).toEqual(expect.arrayContaining(used));
  const files = [manifest.icon, views.robustlint[0].icon, ...steps.map(({ media }) => media.markdown)];
  expect(files.filter((file) => !existsSync(join(PROJECT, file)))).toEqual([]);
});

test('the manual names every command and setting', () => {
  const manual = readFileSync(join(PROJECT, 'docs/editor.md'), 'utf8');
  const names = [...commands.map(({ title }) => title.replace('…', '')), ...Object.keys(configuration.properties)];
  expect(names.filter((name) => !manual.includes(name))).toEqual([]);
});

test('the extension host loads no parser or numerics, and no library but the one for .gitignore', async () => {
  const { metafile } = await build({
    absWorkingDir: PROJECT,
    entryPoints: ['src/extension/main.ts'],
    platform: 'node',
    external: ['vscode'],
    bundle: true,
    metafile: true,
    write: false,
  });
  const others = Object.keys(metafile.inputs).filter((file) => !/^src\/(extension|protocol|text)\//.test(file));
  expect(others.sort()).toEqual([
    'node_modules/ignore/index.js',
    'src/config/names.ts',
    'src/engine/files.ts',
    'src/host/interpreter.ts',
    'src/host/recorder.ts',
    'src/host/scan.ts',
    'src/host/uri.ts',
    'src/recording/find.ts',
  ]);
});
