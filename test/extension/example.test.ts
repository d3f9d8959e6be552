import { readFileSync, writeFileSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openExample } from '../../src/extension/example';
import { ROOT, tempWorkspace } from '../support/workspace';

const editor = vi.hoisted(() => ({ answer: '', offered: [], shown: '' }));

vi.mock('vscode', () => ({
  Uri: { file: (fsPath) => ({ fsPath }), joinPath: ({ fsPath }, path) => ({ fsPath: join(fsPath, path) }) },
  window: {
    showTextDocument: async ({ fsPath }) => (editor.shown = fsPath),
    showQuickPick: async (items) => (editor.offered = items).find(({ label }) => label === editor.answer),
  },
  workspace: {
    textDocuments: [],
    fs: {
      readFile: ({ fsPath }) => readFile(fsPath),
      writeFile: ({ fsPath }, bytes) =>
        mkdir(dirname(fsPath), { recursive: true }).then(() => writeFile(fsPath, bytes)),
    },
  },
}));

test('Open Example offers a fresh copy once the first is edited, and keeps the edits', async () => {
  const context = { extensionUri: { fsPath: ROOT }, globalStorageUri: { fsPath: tempWorkspace().folder } };
  const open = async (answer: string) => {
    Object.assign(editor, { answer, offered: [], shown: '' });
    await openExample(context);
    return editor.shown;
  };
  const first = await open('');
  expect([await open(''), editor.offered]).toEqual([first, []]);

  writeFileSync(first, 'mine');
  const fresh = await open('A fresh copy');
  for (const file of ['cars.model.yaml', 'data/cars.csv'])
    expect(readFileSync(join(dirname(fresh), file), 'utf8')).toBe(readFileSync(join(ROOT, 'examples', file), 'utf8'));
  expect(await open('Your edited copy')).toBe(first);
  expect(readFileSync(first, 'utf8')).toBe('mine');
  expect(await open('dismissed')).toBe('');
});
