import { buildSync } from 'esbuild';
import { expect, test, vi } from 'vitest';
import { createPool } from '../../src/host/threads';
import { sourceOf } from '../../src/table/bytes';
import { readTable } from '../../src/table/read';
import { contentOf } from '../table/support';
import { folderWith } from './folder';

test('a table and its first fault are the same for any number of threads', async () => {
  const dist = folderWith().path('');
  const options = { bundle: true, platform: 'node', loader: { '.wasm': 'binary' }, logLevel: 'error' };
  buildSync({ entryPoints: ['src/host/thread.ts'], outdir: dist, ...options });
  const rows = Array.from({ length: 60_000 }, (_, row) => `${row / 8},"level\n${row % 977}"${row % 50 ? '' : '\n'}`);
  const read = async (threads, lines) => {
    vi.stubEnv('ROBUSTLINT_THREADS', threads);
    const pool = createPool(dist);
    vi.unstubAllEnvs();
    pool.start();
    // Slow enough on this thread that the others take pieces.
    const compute = pool.compute({ checkpoint: () => new Promise((go) => setTimeout(go, 30)), progress() {} });
    const source = sourceOf(Buffer.from(['a,b', ...lines].join('\n')));
    const result = await readTable('t.csv', source, { conventions: 'lenient' }, compute);
    return 'fault' in result ? result.fault : { ...contentOf(result.table), lines: [...result.table.lines] };
  };
  const alone = await read('1', rows);
  expect([alone.a[59_999], alone.b[59_999]]).toEqual([59_999 / 8, `level\n${59_999 % 977}`]);
  expect(JSON.stringify(await read('3', rows))).toBe(JSON.stringify(alone));
  expect((await read('3', rows.with(30_000, '1').with(50_000, '1'))).line).toBe(alone.lines[30_000]);
});
