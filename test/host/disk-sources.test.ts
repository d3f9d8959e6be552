import { execFileSync } from 'node:child_process';
import { appendFileSync, renameSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DiskSources } from '../../src/host/disk-sources';
import { TableCache } from '../../src/host/table-cache';
import { serialCompute } from '../../src/parallel/compute';
import { contentOf, tableOf } from '../table/support';
import { folderWith } from './folder';

const MB = 2 ** 20;
const conventions = 'lenient';

/** `during` runs in the middle of each parse. */
function workspace(files, options = {}, during = () => undefined) {
  const folder = folderWith(files);
  const seen = { parses: 0 };
  const compute = serialCompute({ checkpoint: async () => during(folder, seen.parses), progress: () => seen.parses++ });
  const sources = new DiskSources({ roots: [folder.uri('')], cache: true, ...options }).using(compute);
  const table = async (name, request = {}) => {
    const result = await sources.table(folder.uri(name), { conventions, ...request });
    return 'table' in result ? contentOf(result.table) : result;
  };
  return { ...folder, sources, seen, table };
}

describe('text', () => {
  test('loses its byte order mark, and must be UTF-8', async () => {
    const { sources, uri } = workspace({ 'a.yaml': '\ufeffé', 'b.yaml': Buffer.from('é', 'latin1') });
    expect(await sources.text(uri('a.yaml'), MB)).toEqual({ text: 'é' });
    expect((await sources.text(uri('b.yaml'), MB)).fault).toMatch(/^b.yaml is not UTF-8/);
  });

  test('past its limit is refused', async () => {
    const { sources, uri, path } = workspace({ 'a.yaml': '' });
    truncateSync(path('a.yaml'), 51 * MB);
    expect((await sources.text(uri('a.yaml'), MB)).fault).toContain(' 1 MB');
    expect((await sources.text(uri('a.yaml'), 50e6)).fault).toContain(' 50 MB');
  });
});

test('an unsaved buffer wins over the disk until it is closed', async () => {
  const buffers = new Map();
  const { sources, uri, table } = workspace({ 't.csv': 'a\n1\n' }, { buffers });
  buffers.set(uri('t.csv'), 'a\né\n');
  expect(await table('t.csv', { encoding: 'windows-1252' })).toEqual({ a: ['é'] });
  expect(await sources.text(uri('t.csv'), MB)).toEqual({ text: 'a\né\n' });
  buffers.clear();
  expect(await table('t.csv', { encoding: 'windows-1252' })).toEqual({ a: [1] });
});

test('the root is the innermost folder that holds the file', () => {
  const sources = new DiskSources({ roots: ['file:///a/', 'file:///a/b'] }).using(serialCompute());
  const uris = ['file:///a/b/c.py', 'file:///a/bb/c.py', 'file:///x/c.py', 'untitled:1'];
  expect(uris.map(sources.root)).toEqual(['file:///a/b/', 'file:///a/', 'file:///x/', 'file:///a/']);
});

describe('a table', () => {
  test('that is deleted is absent, and is read again when it is back', async () => {
    const { table, path, write } = workspace({ 't.csv': 'a\n1\n' });
    await table('t.csv');
    rmSync(path('t.csv'));
    expect(await table('t.csv')).toEqual({
      fault: { message: expect.stringMatching(/^t.csv does not/) },
      absent: true,
    });
    write('t.csv', 'a\n2\n');
    expect(await table('t.csv')).toEqual({ a: [2] });
  });

  test('that is replaced during a read is read again', async () => {
    const replace = ({ write, path }, parses) => {
      if (parses > 1) return;
      write('new.csv', 'a\n2\n');
      renameSync(path('new.csv'), path('t.csv'));
    };
    expect(await workspace({ 't.csv': 'a\n1\n' }, {}, replace).table('t.csv')).toEqual({ a: [2] });
  });

  test('that keeps growing is said to be still being written', async () => {
    const { table } = workspace({ 't.csv': 'a\n1\n' }, {}, ({ path }) => appendFileSync(path('t.csv'), '1\n'));
    expect((await table('t.csv')).fault.message).toContain('still being written');
  });

  test.skipIf(process.platform === 'win32')('must be an ordinary file', async () => {
    const { table, path } = workspace({ 'folder/t.csv': '' });
    execFileSync('mkfifo', [path('pipe')]);
    symlinkSync('/dev/null', path('device'));
    symlinkSync('loop', path('loop'));
    expect((await table('folder')).fault.message).toContain('is a folder');
    expect((await table('pipe')).fault.message).toContain('a device or a pipe');
    expect((await table('device')).fault.message).toContain('a device or a pipe');
    expect((await table('loop')).fault.message).toContain('symbolic link');
    expect((await table('a\0b')).fault.message).toContain('Check the path');
  });

  test('is not read on once the work is cancelled', async () => {
    const cancel = () => Promise.reject(new Error('cancelled'));
    await expect(workspace({ 't.csv': 'a\n1\n' }, {}, cancel).table('t.csv')).rejects.toThrow('cancelled');
  });
});

test('confined sources read nothing outside their roots', async () => {
  const { uri, path } = folderWith({ 'in/own.csv': 'a\n1\n', 'inner/other.csv': 'a\n2\n' });
  symlinkSync(path('inner/other.csv'), path('in/file.csv'));
  symlinkSync(path('inner'), path('in/folder'), 'junction');
  symlinkSync(path('in'), path('root'), 'junction');
  const sources = new DiskSources({ roots: [uri('root')], confined: true }).using(serialCompute());
  expect(await sources.text(uri('root/own.csv'), MB)).toEqual({ text: 'a\n1\n' });
  for (const name of ['inner/other.csv', 'inner/absent.csv', 'root/file.csv', 'root/folder/other.csv']) {
    expect((await sources.text(uri(name), MB)).fault).toContain('not trusted');
    expect((await sources.table(uri(name), { conventions })).fault.message).toContain('not trusted');
  }
});

describe('the cache', () => {
  test('answers for fewer columns, and for nothing else', async () => {
    const { table, seen, write } = workspace({ 't.csv': 'a,b,c\n1,2,3\n' });
    await table('t.csv', { columns: ['a', 'b'] });
    expect(await table('t.csv', { columns: ['b'], skipRows: undefined })).toEqual({ b: [2] });
    expect(await table('t.csv', { columns: ['b', 'a'] })).toEqual({ a: [1], b: [2] });
    expect(seen.parses).toBe(1);
    expect(await table('t.csv', { columns: ['b'], asText: ['b'] })).toEqual({ b: ['2'] });
    expect(await table('t.csv', { columns: ['b'], missingValues: [2] })).toEqual({ b: [null] });
    expect(await table('t.csv')).toEqual({ a: [1], b: [2], c: [3] });
    write('t.csv', 'a,b,c\n1,20,3\n');
    expect(await table('t.csv', { columns: ['b'] })).toEqual({ b: [20] });
  });

  test('drops the table used longest ago to stay within its bound', async () => {
    const cache = new TableCache(30_000);
    const names = ['a', 'b', 'c'];
    for (const name of names) cache.set('1', { conventions }, await tableOf(`x\n${'1\n'.repeat(1000)}`, {}, name));
    expect(names.filter((name) => cache.get(`file:///${name}`, '1', { conventions }))).toEqual(['b', 'c']);
  });
});
