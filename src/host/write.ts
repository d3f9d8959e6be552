import { randomBytes } from 'node:crypto';
import { access, constants, copyFile, link, readFile, rm, writeFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { fileName } from '../table/fault';
import { toPath } from './uri';

/** A file was left as it was. The message is for the user. */
export class WriteError extends Error {}

const BOM = '\ufeff';

function refusal(uri: string, error: unknown): WriteError {
  if (error instanceof WriteError) return error;
  const { code = 'unknown' } = error as NodeJS.ErrnoException;
  if (code === 'EEXIST') return new WriteError(`${fileName(uri)} already exists, and was left as it is.`);
  const cure = 'Check that its folder exists, that both can be written to, and that the disk has room.';
  return new WriteError(`${fileName(uri)} cannot be written (${code}). ${cure}`);
}

/**
 * Replaces the whole file at once, if it still holds `before`. Both texts are without a byte order mark; the file keeps
 * its own, and its mode, and a symbolic link stays one. Throws `WriteError`.
 */
export async function replaceFile(uri: string, before: string, after: string): Promise<void> {
  const path = toPath(uri);
  try {
    // Renaming over a read-only file would succeed.
    await access(path, constants.W_OK);
    const stored = await readFile(path, 'utf8');
    const mark = stored.startsWith(BOM) ? BOM : '';
    if (stored !== mark + before) {
      throw new WriteError(`${fileName(uri)} changed after it was analysed, and was left as it is. Run again.`);
    }
    await writeFileAtomic(path, mark + after);
  } catch (error) {
    throw refusal(uri, error);
  }
}

/** Makes a whole new file at once, and never replaces one. Throws `WriteError`. */
export async function createFile(uri: string, text: string): Promise<void> {
  const path = toPath(uri);
  const draft = `${path}.${randomBytes(4).toString('hex')}`;
  try {
    await writeFile(draft, text, { flag: 'wx' });
    // Unlike a rename, a link fails if the name is taken. Some file systems have no links.
    await link(draft, path).catch(() => copyFile(draft, path, constants.COPYFILE_EXCL));
  } catch (error) {
    throw refusal(uri, error);
  } finally {
    await rm(draft, { force: true }).catch(() => undefined);
  }
}
