import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { toPath } from '../host/uri';
import { createFile, replaceFile, WriteError } from '../host/write';
import { Refusal } from './status';

/** The text of a file that is about to be written, such as a baseline. */
export function readIfPresent(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Refusal(`${path} is not a regular file.`);
  return stats && new TextDecoder().decode(readFileSync(path));
}

/** Writes a file whole or not at all, and only if it is still as it was: `before`, or absent. */
export async function save(uri: string, before: string | undefined, after: string): Promise<void> {
  if (before === after) return;
  mkdirSync(dirname(toPath(uri)), { recursive: true });
  try {
    await (before === undefined ? createFile(uri, after) : replaceFile(uri, before, after));
  } catch (error) {
    throw error instanceof WriteError ? new Refusal(error.message) : error;
  }
}
