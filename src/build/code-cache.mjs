import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** V8 compiles a function when it first runs, so the cache is taken at the end of an ordinary run. */
const TYPICAL_CALL = ['check', 'examples/cars.model.yaml', '--format', 'json'];

const SAVE_AT_EXIT = `
  const { script, cachePath } = require(process.argv[1]);
  process.on('exit', () => require('write-file-atomic').sync(cachePath, script.createCachedData()));`;

/** V8 checks a cache against only the length of its source, so none may outlive its bundle. */
export function removeCodeCaches(outdir) {
  mkdirSync(outdir, { recursive: true });
  for (const name of readdirSync(outdir)) if (name.endsWith('.cache')) rmSync(join(outdir, name), { force: true });
}

export function writeCodeCache(outdir) {
  const args = ['--eval', SAVE_AT_EXIT, join(outdir, 'cli.js'), ...TYPICAL_CALL];
  const { stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', stdio: ['ignore', 'ignore', 'pipe'] });
  if (stderr) console.warn(`The run that compiles the command line said: ${stderr}`);
}
