import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FolderWatches } from '../../src/host/folder-watches';
import { DependencyWatcher } from '../../src/host/watcher';
import { folderWith } from './folder';

function watched(files) {
  const folder = folderWith(files);
  const changed = new Set();
  const watcher = new DependencyWatcher((uris) => uris.forEach((uri) => changed.add(uri)));
  onTestFinished(() => watcher.close());
  const reports = async (...names) => {
    await vi.waitFor(() => expect(changed).toEqual(new Set(names.map(folder.uri))), { timeout: 20_000, interval: 5 });
    changed.clear();
  };
  return { ...folder, reports, watch: (names, since) => watcher.watch(names.map(folder.uri), since) };
}

test('follows a file through edits, replacement, deletion and return', async () => {
  const { watch, write, path, reports } = watched({ 't.csv': '1' });
  watch(['t.csv']);
  for (const content of ['22', '333']) {
    write('t.csv', content);
    await reports('t.csv');
    write('new', content);
    renameSync(path('new'), path('t.csv'));
    await reports('t.csv');
    rmSync(path('t.csv'));
    await reports('t.csv');
  }
});

test('follows a file whose folders come and go', async () => {
  const { watch, write, path, reports } = watched({});
  watch(['a/b/t.csv']);
  write('a/b/t.csv', '1');
  await reports('a/b/t.csv');
  rmSync(path('a'), { recursive: true });
  write('a/b/t.csv', '22');
  await reports('a/b/t.csv');
  write('a/b/t.csv', '333');
  await reports('a/b/t.csv');
  rmSync(path('a'), { recursive: true });
  await reports('a/b/t.csv');
  write('a/b/t.csv', '4444');
  await reports('a/b/t.csv');
});

test('follows the whole path when a folder far above is renamed or swapped', async () => {
  const { watch, write, path, reports } = watched({ 'data/raw/t.csv': '1', 'next/raw/t.csv': '2' });
  watch(['data/raw/t.csv']);
  renameSync(path('data'), path('old'));
  await reports('data/raw/t.csv');
  renameSync(path('old'), path('data'));
  await reports('data/raw/t.csv');
  renameSync(path('data'), path('old'));
  renameSync(path('next'), path('data'));
  await reports('data/raw/t.csv');
  write('data/raw/t.csv', '333');
  await reports('data/raw/t.csv');
});

test('follows a swap while another still watches the old folder', async () => {
  const { watch, write, path, reports } = watched({ 'data/raw/t.csv': '1', 'next/raw/t.csv': '2' });
  const other = new FolderWatches({ hear: () => undefined });
  onTestFinished(() => other.replace(() => undefined));
  other.replace(() => other.addWayTo(path('data/raw/t.csv')));
  watch(['data/raw/t.csv']);
  write('data/raw/t.csv', '11');
  await reports('data/raw/t.csv');
  renameSync(path('data'), path('old'));
  renameSync(path('next'), path('data'));
  await reports('data/raw/t.csv');
  for (const content of ['333', '4444']) {
    write('data/raw/t.csv', content);
    await reports('data/raw/t.csv');
  }
});

test('follows a chain of links to a folder, when one is turned or comes to lead somewhere', async () => {
  const { watch, write, path, reports } = watched({ 'store/v1/raw/t.csv': '1' });
  symlinkSync('v1', path('store/latest'));
  symlinkSync('store/latest', path('data'));
  symlinkSync('loop', path('loop'));
  watch(['data/raw/t.csv', 'loop/t.csv']);
  rmSync(path('store/latest'));
  symlinkSync('../elsewhere/v2', path('store/latest'));
  await reports('data/raw/t.csv');
  for (const content of ['22', '333']) {
    write('elsewhere/v2/raw/t.csv', content);
    await reports('data/raw/t.csv');
  }
});

test('sees the target of a link change', async () => {
  const { watch, write, path, reports } = watched({ 'store/real.csv': '1' });
  symlinkSync(path('store/real.csv'), path('t.csv'));
  watch(['t.csv']);
  write('store/real.csv', '22');
  await reports('t.csv');
});

test('reports all of 200 files, and none that has left the set', async () => {
  const names = Array.from({ length: 200 }, (_, index) => `${index % 10}/${index}.yaml`);
  const { watch, write, reports } = watched(Object.fromEntries(names.map((name) => [name, '1'])));
  watch(names);
  watch(names.slice(1));
  for (const name of names) write(name, '22');
  await reports(...names.slice(1));
});

test('reports a change made between reading a file and watching it', async () => {
  const { watch, reports } = watched({ a: '1', b: '1' });
  watch(['a']);
  watch(['a', 'b'], Date.now() - 60_000);
  await reports('b');
});
