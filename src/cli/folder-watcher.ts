import { join } from 'node:path';
import { isLintable } from '../engine/files';
import { FolderWatches } from '../host/folder-watches';
import { SCAN_SETTINGS } from '../host/scan';
import { complain } from './output';
import { kindOf, scanOf, type Selection } from './targets';

/** Long enough for a checkout or an unpacked archive to cost a few scans, not one for each file. */
const GATHER_MS = 30;

/** Says when a scan of some folders might find other files than before. */
export class FolderWatcher {
  private readonly watches = new FolderWatches({
    hear: (folder, name) => this.hear(folder, name),
    fail: (folder, code) => this.warn(folder, code),
  });
  private scanned = new Set<string>();
  private hasWarned = false;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly selection: Selection,
    private readonly isKnown: (path: string) => boolean,
    private readonly onNews: () => void,
  ) {}

  /** A new watch prompts another scan once it is in force, so that no file can fall between the two. */
  start(): void {
    this.scanned = new Set();
    this.watches.replace(() => {
      for (const folder of this.selection.folders) {
        this.watches.addWayTo(join(folder, '.gitignore'));
        scanOf(folder, this.selection.root).paths((inner) => {
          this.scanned.add(inner);
          this.watches.add(inner);
        });
      }
    });
  }

  private hear(folder: string, name: string | undefined): void {
    if (this.timer ?? (name !== undefined && !this.matters(folder, name))) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.start();
      this.onNews();
    }, GATHER_MS);
  }

  private matters(folder: string, name: string): boolean {
    if (this.watches.isStep(name)) return true;
    if (!this.scanned.has(folder)) return false;
    const path = join(folder, name);
    if (SCAN_SETTINGS.includes(name) || this.scanned.has(path) || kindOf(path) === 'folder') return true;
    return isLintable(name) && !this.isKnown(path);
  }

  /** The system's limit on watches is the one failure that loses changes and that the user can mend. */
  private warn(folder: string, code: string): void {
    if (this.hasWarned || (code !== 'ENOSPC' && code !== 'EMFILE')) return;
    this.hasWarned = true;
    complain(`New files in ${folder} may be missed, since the system allows no more watches. Name fewer folders.`);
  }
}
