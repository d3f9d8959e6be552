import { type Dirent, opendirSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount } from '../protocol/format';
import { FileError, onDisk } from './disk';

const MOST_ENTRIES = 100_000;
/** Hidden folders and installed packages, which hold tables that are not the user's. */
const FOREIGN = /^(\..*|node_modules|site-packages|__pycache__)$/;
const ENVIRONMENT_MARK = /^(pyvenv\.cfg|conda-meta)$/;

/** One by one, so that a folder of a million images costs no more than the limit. */
function entriesOf(folder: string, most: number): Dirent[] {
  const entries: Dirent[] = [];
  const directory = onDisk(() => opendirSync(folder, { bufferSize: 1024 }));
  try {
    for (let entry; entries.length <= most && (entry = onDisk(() => directory.readSync()));) entries.push(entry);
  } finally {
    directory.closeSync();
  }
  return entries;
}

/** The names in a folder itself, sorted. None if it cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return entriesOf(folder, MOST_ENTRIES)
      .map(({ name }) => name)
      .sort();
  } catch (error) {
    if (error instanceof FileError) return [];
    throw error;
  }
}

/**
 * The relative paths of all that lies beneath a folder, sorted, a folder's ending in a slash. Links are not followed.
 * What git ignores is listed, since it usually ignores data.
 */
export function listBeneath(root: string, mostEntries = MOST_ENTRIES): string[] {
  const [paths, folders] = [new Array<string>(), ['']];
  let left = mostEntries;
  for (const folder of folders) {
    let entries: Dirent[] = [];
    try {
      entries = entriesOf(join(root, folder), left);
    } catch (error) {
      if (folder === '' || !(error instanceof FileError)) throw error;
    }
    if ((left -= entries.length) < 0)
      throw new FileError(`holds more than ${formatCount(mostEntries)} files, which is too many to search.`);
    if (folder !== '' && entries.some(({ name }) => ENVIRONMENT_MARK.test(name))) continue;
    for (const entry of entries.filter(({ name }) => !name.includes('\n'))) {
      const path = folder + entry.name + (entry.isDirectory() ? '/' : '');
      paths.push(path);
      if (entry.isDirectory() && !FOREIGN.test(entry.name)) folders.push(path);
    }
  }
  return paths.sort();
}
