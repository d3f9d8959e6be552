import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createFile, replaceFile } from '../../src/host/write';
import { folderWith } from './folder';

test('a replaced file keeps its byte order mark, its mode and the link to it', async () => {
  const { uri, path } = folderWith({ real: '\ufeffold\r\n' });
  chmodSync(path('real'), 0o640);
  const { mode } = statSync(path('real'));
  symlinkSync(path('real'), path('link'));
  await replaceFile(uri('link'), 'old\r\n', 'new\r\n');
  expect(readFileSync(path('real'), 'utf8')).toBe('\ufeffnew\r\n');
  expect(statSync(path('real')).mode).toBe(mode);
  expect(lstatSync(path('link')).isSymbolicLink()).toBe(true);
  expect(readdirSync(path(''))).toEqual(['link', 'real']);
});

test('a file that changed meanwhile is left alone', async () => {
  const { uri, path } = folderWith({ a: 'edited' });
  await expect(replaceFile(uri('a'), 'old', 'new')).rejects.toThrow('a changed after');
  expect(readFileSync(path('a'), 'utf8')).toBe('edited');
});

test('a new file replaces nothing, and leaves nothing behind', async () => {
  const { uri, path } = folderWith();
  await createFile(uri('a'), 'first');
  await expect(createFile(uri('a'), 'second')).rejects.toThrow('a already exists');
  await expect(createFile(uri('absent/a'), '')).rejects.toThrow('folder exists');
  expect(readFileSync(path('a'), 'utf8')).toBe('first');
  expect(readdirSync(path(''))).toEqual(['a']);
});
