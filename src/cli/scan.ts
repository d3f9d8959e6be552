import { join } from 'node:path';
import { globby } from 'globby';
import { isLintable } from '../engine/files';
import { toUri } from '../host/uri';
import { kindOf } from './targets';

/** Folders that hold other people's code, or stale copies of the user's. */
export const FOREIGN_FOLDERS = ['.git', 'node_modules', 'site-packages', '__pycache__', '.ipynb_checkpoints'];

/** Links to folders are not followed, since they may loop. A folder that may not be read is passed over. */
export const WALK = {
  ignore: FOREIGN_FOLDERS.map((name) => `**/${name}/**`),
  followSymbolicLinks: false,
  suppressErrors: true,
};

/** Whether a folder is a venv or a conda environment, whatever its name. */
export function isEnvironment(folder: string): boolean {
  return ['pyvenv.cfg', 'conda-meta'].some((mark) => kindOf(join(folder, mark)) !== 'absent');
}

async function scanFolder(folder: string): Promise<string[]> {
  // `onlyFiles` would leave out links to files.
  const options = { ...WALK, cwd: folder, dot: true, onlyFiles: false };
  let paths = await globby('**', { ...options, gitignore: true });
  // The user asked for this folder. If git ignores all of it, only its own .gitignore files count.
  if (paths.length === 0) paths = await globby('**', { ...options, ignoreFiles: '**/.gitignore' });
  const inEnvironment = (path: string): boolean =>
    [...path.matchAll(/\//g)].some(({ index }) => isEnvironment(join(folder, path.slice(0, index))));
  return paths
    .filter((path) => isLintable(toUri(join(folder, path))))
    .filter((path) => kindOf(join(folder, path)) === 'file' && !inEnvironment(path))
    .map((path) => toUri(join(folder, path)));
}

/** The URIs of the files under these folders that could be ours, by their names. */
export async function scan(folders: readonly string[]): Promise<string[]> {
  return (await Promise.all(folders.map(scanFolder))).flat();
}
