import { realpathSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { stampOf } from './disk';
import { isFileUri, toPath } from './uri';

interface Version {
  stamp: string;
  bytes: number;
  changedMs: number;
}

/** How long a file must stay the same before it counts as written. Large files are written in bursts. */
const SETTLE_MS = { small: 10, large: 200 };
const LARGE_BYTES = 2 ** 20;

function statOf(path: string) {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

function versionOf(uri: string): Version {
  const stats = statOf(toPath(uri));
  if (!stats?.isFile()) return { stamp: 'absent', bytes: 0, changedMs: 0 };
  return { stamp: stampOf(stats), bytes: Number(stats.size), changedMs: Number(stats.ctimeMs) };
}

/** The path itself, and what it leads to if that is elsewhere. */
function pathsOf(uri: string): string[] {
  const path = toPath(uri);
  try {
    return [path, realpathSync.native(path)];
  } catch {
    return [path];
  }
}

/**
 * Reports files that change, appear or go. It watches the nearest folder above each that exists, because a watch on
 * the file itself is lost when the file is replaced. Events only prompt a look: the files' stamps decide.
 */
export class DependencyWatcher {
  /** The stamp of each file when it was last reported. */
  private reported = new Map<string, string>();
  /** Files that have changed since, with their stamps at the last look. */
  private unsettled = new Map<string, string>();
  /** By the folder's identity, since a branch switch deletes folders and makes them again. */
  private readonly folders = new Map<string, FSWatcher>();
  private names = new Set<string>();
  private anchoring = Promise.resolve();
  private timer?: NodeJS.Timeout;

  constructor(private readonly onChange: (uris: string[]) => void) {}

  /** Replaces the set. A file that is new to it and changed after the time `readSince` is reported too. */
  watch(uris: Iterable<string>, readSince = Infinity): Promise<void> {
    const first = (uri: string): string => {
      const { stamp, changedMs } = versionOf(uri);
      return changedMs > readSince ? 'stale' : stamp;
    };
    this.reported = new Map([...uris].filter(isFileUri).map((uri) => [uri, this.reported.get(uri) ?? first(uri)]));
    this.lookSoon(0);
    return this.anchor();
  }

  close(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.watch([]);
  }

  private anchor(): Promise<void> {
    return (this.anchoring = this.anchoring.then(async () => {
      const wanted = this.wantedFolders();
      for (const [identity, watcher] of this.folders) {
        if (wanted.has(identity)) continue;
        this.folders.delete(identity);
        await watcher.close();
      }
      const added = [...wanted].filter(([identity]) => !this.folders.has(identity));
      await Promise.all(added.map(([identity, folder]) => this.watchFolder(identity, folder)));
      // Something may have changed while a folder was unwatched.
      if (added.length > 0) this.lookSoon(0);
    }));
  }

  private wantedFolders(): Map<string, string> {
    const wanted = new Map<string, string>();
    const seen = new Set<string>();
    this.names = new Set();
    for (let path of [...this.reported.keys()].flatMap(pathsOf)) {
      this.names.add(basename(path).toLowerCase());
      while (!seen.has((path = dirname(path)))) {
        seen.add(path);
        this.names.add(basename(path).toLowerCase());
        const stats = statOf(path);
        if (!stats?.isDirectory()) continue;
        wanted.set([path, stats.ino, stats.birthtimeNs].join(':'), path);
        break;
      }
    }
    return wanted;
  }

  private watchFolder(identity: string, folder: string): Promise<void> {
    // Raw events come for every entry of the folder, so chokidar need not keep track of any.
    const watcher = watch(folder, {
      depth: 0,
      ignoreInitial: true,
      ignored: (path) => basename(path) !== basename(folder),
    });
    this.folders.set(identity, watcher);
    watcher.on('raw', (_, name: string | null) => {
      if (!name || this.names.has(basename(name).toLowerCase())) this.lookSoon(0);
    });
    // A folder that cannot be watched must not hold up the others.
    return new Promise((resolve) => watcher.once('ready', resolve).on('error', () => resolve()));
  }

  private lookSoon(delayMs: number): void {
    if (this.reported.size > 0) this.timer ??= setTimeout(() => this.look(), delayMs);
  }

  private look(): void {
    this.timer = undefined;
    const versions = [...this.reported.keys()].map((uri) => ({ uri, ...versionOf(uri) }));
    const changed = versions.filter(({ uri, stamp }) => stamp !== this.reported.get(uri));
    const settled = changed.filter(({ uri, stamp }) => stamp === this.unsettled.get(uri));
    const moving = changed.filter(({ uri, stamp }) => stamp !== this.unsettled.get(uri));
    this.unsettled = new Map(moving.map(({ uri, stamp }) => [uri, stamp]));
    for (const { uri, stamp } of settled) this.reported.set(uri, stamp);
    // An empty or absent file is often about to be written.
    const slow = moving.some(({ bytes }) => bytes === 0 || bytes > LARGE_BYTES);
    if (moving.length > 0) this.lookSoon(slow ? SETTLE_MS.large : SETTLE_MS.small);
    if (settled.length > 0) this.onChange(settled.map(({ uri }) => uri));
    void this.anchor();
  }
}
