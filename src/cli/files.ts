import { readFileSync, statSync } from 'node:fs';
import { createFile, replaceFile } from '../host/write';
import { Refusal } from './status';

/** The text of a file that the command line itself keeps, such as a baseline. */
export function readIfPresent(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Refusal(`${path} is not a regular file.`);
  return stats && new TextDecoder().decode(readFileSync(path));
}

/** Writes a file whole or not at all, and only if it is still as it was: `before`, or absent. */
export async function save(uri: string, before: string | undefined, after: string): Promise<void> {
  if (before === undefined) await createFile(uri, after);
  else if (before !== after) await replaceFile(uri, before, after);
}
