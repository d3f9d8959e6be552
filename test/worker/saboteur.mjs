// Stands where the worker's script would, and runs the real one. When that opens a table with one of the names
// below, this notes the attempt and brings the fault about.
import fs, { appendFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const { TEST_WORKER, TEST_NOTES } = process.env;

function spin(ms) {
  for (const end = performance.now() + ms; performance.now() < end;);
}

const FAULTS = new Map([
  ['crash.csv', () => process.exit(70)],
  ['loop.csv', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)],
  [
    'hog.csv',
    () => {
      for (const hoard = []; ;) hoard.push(new Array(1e6).fill(0.5));
    },
  ],
  [
    // The event loop stays alive, but the job never gets another turn.
    'stall.csv',
    () => {
      globalThis.setImmediate = () => ({});
      spin(30);
    },
  ],
]);

const { openSync } = fs;
fs.openSync = (path, ...rest) => {
  const fault = FAULTS.get(basename(String(path)));
  if (fault) {
    appendFileSync(join(TEST_NOTES, 'attempts'), `${path}\n`);
    fault();
  }
  return openSync(path, ...rest);
};

setFlagsFromString('--expose-gc');
process.on('SIGUSR2', () => {
  const collect = runInNewContext('gc');
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  writeFileSync(join(TEST_NOTES, 'memory'), String(heapUsed + external));
});

createRequire(import.meta.url)(TEST_WORKER);
