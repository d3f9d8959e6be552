import type { Stats } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { isGitIgnored } from 'globby';
import { isLintable } from '../engine/files';
import { toUri } from '../host/uri';
import { complain } from './output';
import { FOREIGN_FOLDERS, isEnvironment, WALK } from './scan';

/** Says when a scan of a folder might find other files than before. */
export class FolderWatcher {
  private watcher?: FSWatcher;

  constructor(
    private readonly folder: string,
    private readonly onNews: (uri: string) => void,
  ) {}

  /** Starts anew whenever a .gitignore changes, since that decides which folders are worth watching. */
  async start(): Promise<void> {
    const { folder } = this;
    const gitIgnores = await isGitIgnored({ ...WALK, cwd: folder });
    const ignored = (path: string, stats?: Stats): boolean => {
      if (!stats || relative(folder, path) === '') return false;
      if (!stats.isDirectory()) return basename(path) !== '.gitignore' && !isLintable(toUri(path));
      return FOREIGN_FOLDERS.includes(basename(path)) || gitIgnores(join(path, '/')) || isEnvironment(path);
    };
    const watcher = watch(folder, { ignored, ignoreInitial: true, followSymlinks: false, ignorePermissionErrors: true })
      .on('error', (error) => complain(`New files in ${folder} may be missed: ${String(error)}`))
      .on('all', (event, path) => {
        if (basename(path) === '.gitignore') void this.start().then(() => this.onNews(toUri(path)));
        else if (event === 'add') this.onNews(toUri(path));
      });
    await new Promise<void>((resolve) => watcher.once('ready', resolve));
    const earlier = this.watcher;
    this.watcher = watcher;
    await earlier?.close();
  }
}
