// Stands where the worker's script would, and runs the real one. When that says it is about to read a table with one
// of the names below, this notes the attempt and brings the fault about.
import { appendFileSync, writeFileSync } from 'node:fs';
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

const send = process.send.bind(process);
let culprit;
process.send = (message) => {
  send(message);
  // The table is among the dependencies from before it is read until the report.
  const name =
    message.kind === 'running' && message.dependencies.map((uri) => basename(uri)).find((file) => FAULTS.has(file));
  if (!name || culprit) return;
  culprit = name;
  appendFileSync(join(TEST_NOTES, 'attempts'), `${name}\n`);
  FAULTS.get(name)();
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
