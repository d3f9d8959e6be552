import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { ThreadPool } from '../parallel/pool';

/** Each thread costs memory, and past this many the work waits on the one that reads the file. */
const MOST_THREADS = 8;

/** `ROBUSTLINT_THREADS` counts the calling thread, so 1 starts no other. */
export function createPool(distFolder: string): ThreadPool {
  const asked = Number(process.env.ROBUSTLINT_THREADS);
  const threads = Number.isInteger(asked) && asked > 0 ? asked : Math.min(availableParallelism(), MOST_THREADS);
  return new ThreadPool(threads - 1, () => new Worker(join(distFolder, 'thread.js')));
}
