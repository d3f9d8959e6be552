import { type BigIntStats, closeSync, constants, fstatSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { ByteSource } from '../table/bytes';
import { PATHS } from './uri';

/** Why a file cannot be read or written, as a clause that follows its name. */
export class FileError extends Error {
  constructor(
    message: string,
    readonly absent = false,
  ) {
    super(message);
  }
}

/** One version of an ordinary file. */
export interface OpenFile extends ByteSource {
  /** Differs for any other version. Absent while the file system's clock is too coarse to tell the next one apart. */
  stamp?: string;
}

const PAUSES_MS = [50, 150, 400];
const COARSE_CLOCK_MS = 2000;

const CLAUSES = new Map([
  ['EACCES', 'cannot be opened, because permission is denied. Check its permissions.'],
  ['EPERM', 'cannot be opened, because permission is denied. Check its permissions.'],
  ['EBUSY', 'is locked by another program. Close it there.'],
  ['ELOOP', 'is a symbolic link that leads back to itself. Correct the link.'],
]);

/** Runs a call to the file system, and puts its failure in words. */
export function onDisk<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    const { code = 'unknown' } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') throw new FileError('does not exist. Check the path.', true);
    throw new FileError(CLAUSES.get(code) ?? `cannot be read (${code}). Check the path.`);
  }
}

/** The folders outside which nothing may be read, and the clause that says so of a file. */
export interface Fence {
  folders: readonly string[];
  clause: string;
}

/** The file that a path leads to, which must be in one of the folders. */
export function confine(path: string, { folders, clause }: Fence): string {
  // Refused by name first, so that the answer does not tell whether such a file exists.
  if (!folders.some((folder) => PATHS.contains(folder, path))) throw new FileError(clause);
  const real = onDisk(() => realpathSync.native(path));
  const holds = (folder: string): boolean => {
    try {
      return PATHS.contains(realpathSync.native(folder), real);
    } catch {
      return false;
    }
  };
  if (!folders.some(holds)) throw new FileError(clause);
  return real;
}

export function stampOf({ dev, ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return [dev, ino, size, mtimeNs, ctimeNs].join(':');
}

function checkOrdinary(stats: BigIntStats): BigIntStats {
  if (stats.isFile()) return stats;
  throw new FileError(
    `is ${stats.isDirectory() ? 'a folder' : 'a device or a pipe'}. Give the path of an ordinary file.`,
  );
}

/** Reads are synchronous: each is short, and a promise would not settle until the parser let the event loop turn. */
function versionOf(descriptor: number, stats: BigIntStats): OpenFile {
  const coarse =
    stats.mtimeNs % 1_000_000_000n === 0n && Math.abs(Date.now() - Number(stats.mtimeMs)) < COARSE_CLOCK_MS;
  return {
    size: Number(stats.size),
    stamp: coarse ? undefined : stampOf(stats),
    read(into, position) {
      let count = 0;
      const readMore = (): number => readSync(descriptor, into, count, into.length - count, position + count);
      for (let more; count < into.length && (more = onDisk(readMore)) > 0;) count += more;
      return Promise.resolve(count);
    },
  };
}

/** Gives what `use` makes of the file, and starts again if the file changed or was replaced meanwhile. */
export async function readSteady<Result>(
  locate: () => string,
  use: (file: OpenFile) => Promise<Result>,
): Promise<Result> {
  for (let attempt = 0; ; attempt++) {
    const path = locate();
    const current = (): BigIntStats => onDisk(() => statSync(path, { bigint: true }));
    // Opening a device can act on it, and opening a pipe waits for a writer.
    const before = checkOrdinary(current());
    const descriptor = onDisk(() => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
    try {
      checkOrdinary(onDisk(() => fstatSync(descriptor, { bigint: true })));
      const result = await use(versionOf(descriptor, before));
      if (stampOf(current()) === stampOf(before)) return result;
    } finally {
      closeSync(descriptor);
    }
    if (attempt === PAUSES_MS.length) throw new FileError('is still being written. Run again when it is complete.');
    await pause(PAUSES_MS[attempt]);
  }
}
