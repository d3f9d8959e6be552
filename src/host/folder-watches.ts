import { type FSWatcher, lstatSync, readlinkSync, realpathSync, statSync, watch } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

interface Watch {
  /** A watch follows its folder when that is renamed, so the path alone does not say whether it still serves. */
  identity: string;
  watcher: FSWatcher;
}

/** Tells of an entry of a folder that came, went or changed. Without a name, it may be any. */
type Listener = (folder: string, name: string | undefined) => void;

function linkTarget(path: string): string | undefined {
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return undefined;
    return resolve(realpathSync.native(dirname(path)), readlinkSync(path));
  } catch {
    return undefined;
  }
}

/** A set of watched folders, none with its subfolders. Each watch is in force as soon as the call returns. */
export class FolderWatches {
  private readonly watches = new Map<string, Watch>();
  private wanted = new Set<string>();
  private steps = new Set<string>();
  private stepNames = new Set<string>();

  constructor(
    private readonly listener: Listener,
    private readonly onFailure?: (folder: string, code: string) => void,
  ) {}

  /** Keeps exactly the folders that `choose` adds. */
  replace(choose: () => void): void {
    [this.wanted, this.steps, this.stepNames] = [new Set(), new Set(), new Set()];
    choose();
    for (const folder of this.watches.keys()) if (!this.wanted.has(folder)) this.drop(folder);
  }

  add(folder: string): void {
    if (this.wanted.has(folder)) return;
    try {
      const stats = statSync(folder, { bigint: true, throwIfNoEntry: false });
      if (!stats?.isDirectory()) return;
      this.wanted.add(folder);
      const identity = [stats.dev, stats.ino, stats.birthtimeNs].join(':');
      if (this.watches.get(folder)?.identity === identity) return;
      this.drop(folder);
      const watcher = watch(folder, (_, name) => this.hear(folder, name ?? undefined));
      this.watches.set(folder, { identity, watcher: watcher.on('error', () => this.hear(folder, undefined)) });
    } catch (error) {
      // A folder that cannot be watched must not hold up the others.
      this.onFailure?.(folder, (error as NodeJS.ErrnoException).code ?? 'unknown');
    }
  }

  /**
   * Adds each folder on the way to a path, through links too, since renaming any of them changes where it leads. The
   * outermost goes first, so that what appears meanwhile is heard of.
   */
  addWayTo(path: string): void {
    const folder = dirname(path);
    if (folder === path || this.steps.has(path)) return;
    this.steps.add(path);
    this.stepNames.add(basename(path).toLowerCase());
    this.addWayTo(folder);
    this.add(folder);
    const target = linkTarget(path);
    if (target !== undefined) this.addWayTo(target);
  }

  /** Whether an entry of this name may lie on one of the ways. */
  isStep(name: string): boolean {
    return this.stepNames.has(name.toLowerCase());
  }

  private hear(folder: string, name: string | undefined): void {
    // This is how a folder tells of its own end. A new one may get the same identity, and needs a new watch.
    const mayBeGone = name === undefined || basename(name) === basename(folder);
    if (mayBeGone) this.drop(folder);
    this.listener(folder, mayBeGone ? undefined : basename(name));
  }

  private drop(folder: string): void {
    this.watches.get(folder)?.watcher.close();
    this.watches.delete(folder);
  }
}
