import { lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { type FolderListener, listen, stopListening } from './folder-watch';

function linkTarget(path: string): string | undefined {
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return undefined;
    return resolve(realpathSync.native(dirname(path)), readlinkSync(path));
  } catch {
    return undefined;
  }
}

/** Undefined where there is no folder that may be looked at. */
function identityOf(folder: string): string | undefined {
  try {
    const stats = statSync(folder, { bigint: true, throwIfNoEntry: false });
    return stats?.isDirectory() ? [stats.dev, stats.ino, stats.birthtimeNs].join(':') : undefined;
  } catch {
    return undefined;
  }
}

/** A set of watched folders, none with its subfolders. */
export class FolderWatches {
  private wanted = new Set<string>();
  private steps = new Set<string>();
  private stepNames = new Set<string>();

  constructor(private readonly listener: FolderListener) {}

  /** Keeps exactly the folders that `choose` adds. */
  replace(choose: () => void): void {
    const before = this.wanted;
    [this.wanted, this.steps, this.stepNames] = [new Set(), new Set(), new Set()];
    choose();
    for (const folder of before) if (!this.wanted.has(folder)) stopListening(folder, this.listener);
  }

  add(folder: string): void {
    const identity = this.wanted.has(folder) ? undefined : identityOf(folder);
    if (identity === undefined) return;
    this.wanted.add(folder);
    listen(folder, identity, this.listener);
  }

  /**
   * Adds each folder on the way to a path, through links too, since renaming any of them changes where it leads.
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
}
