import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { stampOf } from './disk';
import { FolderWatches } from './folder-watches';
import { namesIn } from './listing';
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

/** A folder that a script searched. What comes or goes in it counts, but not in its subfolders. */
function isListing(uri: string): boolean {
  return uri.endsWith('/');
}

function versionOf(uri: string): Version {
  const stats = statOf(toPath(uri));
  // By its names, since its time also changes when a file in it is saved.
  if (isListing(uri) && stats?.isDirectory())
    return { stamp: namesIn(toPath(uri)).join('/'), bytes: 0, changedMs: Number(stats.ctimeMs) };
  if (!stats?.isFile()) return { stamp: 'absent', bytes: 0, changedMs: 0 };
  return { stamp: stampOf(stats), bytes: Number(stats.size), changedMs: Number(stats.ctimeMs) };
}

/**
 * Reports files that change, appear or go. It watches the folders on the way to each, because a watch on
 * the file itself is lost when the file or a folder is replaced. Events only prompt a look: the files' stamps decide.
 */
export class DependencyWatcher {
  /** The stamp of each file when it was last reported. */
  private reported = new Map<string, string>();
  /** Files that have changed since, with their stamps at the last look. */
  private unsettled = new Map<string, string>();
  private readonly folders: FolderWatches = new FolderWatches({
    hear: (folder, name) => {
      if (name === undefined || this.folders.isStep(name) || this.listed.has(folder)) this.lookSoon(0);
    },
  });
  private listed = new Set<string>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly onChange: (uris: string[]) => void) {}

  /** Replaces the set. A file that is new to it and changed after the time `readSince` is reported too. */
  watch(uris: Iterable<string>, readSince = Infinity): void {
    const first = (uri: string): string => {
      const { stamp, changedMs } = versionOf(uri);
      return changedMs > readSince ? 'stale' : stamp;
    };
    this.reported = new Map([...uris].filter(isFileUri).map((uri) => [uri, this.reported.get(uri) ?? first(uri)]));
    this.anchor();
    this.lookSoon(0);
  }

  close(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.watch([]);
  }

  private anchor(): void {
    this.listed = new Set([...this.reported.keys()].filter(isListing).map((uri) => resolve(toPath(uri))));
    this.folders.replace(() => {
      for (const uri of this.reported.keys()) this.folders.addWayTo(resolve(toPath(uri)));
      for (const folder of this.listed) this.folders.add(folder);
    });
  }

  private lookSoon(delayMs: number): void {
    if (this.reported.size > 0) this.timer ??= setTimeout(() => this.look(), delayMs);
  }

  private look(): void {
    this.timer = undefined;
    this.anchor();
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
  }
}
