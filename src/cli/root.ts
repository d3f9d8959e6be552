import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Fence } from '../host/disk';
import { PATHS } from '../host/uri';
import { Refusal } from './status';

/** The folder of `--root`, outside which nothing is read or written. */
export class Root implements Fence {
  /** As the disk has it, and as it was given, which may be through a link. */
  readonly folders: [string, string];
  readonly clause = 'is outside the --root folder. Move it inside, or widen --root.';

  constructor(given: string) {
    if (!statSync(given, { throwIfNoEntry: false })?.isDirectory())
      throw new Refusal(`--root names a folder, and ${given} is not one.`);
    this.folders = [realpathSync.native(given), resolve(given)];
  }

  /** Going by its name alone. */
  holds(path: string): boolean {
    return this.folders.some((folder) => PATHS.contains(folder, resolve(path)));
  }

  /** The folder itself if it is inside, else the root. */
  nearest(folder: string): string {
    return this.holds(folder) ? folder : this.folders[0];
  }

  /** Refuses a path of the call that leads outside, or would once it is written. */
  admit(path: string): void {
    const leadsInside = (place: string): boolean =>
      existsSync(place) ? this.holds(realpathSync.native(place)) : leadsInside(dirname(place));
    if (!this.holds(path) || !leadsInside(resolve(path))) throw new Refusal(`${path} ${this.clause}`);
  }
}
