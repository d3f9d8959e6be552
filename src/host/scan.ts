import { type Dirent, existsSync, lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { isLintable } from '../engine/files';
import { IGNORES_CASE, PATHS } from './uri';

/** Folders that hold other people's code, or stale copies of the user's. */
export const FOREIGN_FOLDERS = ['.git', 'node_modules', 'site-packages', '__pycache__', '.ipynb_checkpoints'];
/** What tells a venv or a conda environment, whatever its name. */
const ENVIRONMENT_MARKS = ['pyvenv.cfg', 'conda-meta'];
/** The entries that decide what else a scan finds. */
export const SCAN_SETTINGS = ['.gitignore', ...ENVIRONMENT_MARKS];

/** One .gitignore. A list of them has the innermost first, which has the last word. */
interface Patterns {
  folder: string;
  matcher: Ignore;
}

const newMatcher = (): Ignore => ignore({ ignorecase: IGNORES_CASE, allowRelativePaths: true });

function orNothing<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

const entryAt = (path: string): Stats | undefined => orNothing(() => lstatSync(path, { throwIfNoEntry: false }));

/** The git repository that holds a folder, if one does. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

function isIgnored(path: string, ending: '' | '/', inForce: readonly Patterns[]): boolean {
  const verdicts = inForce.map(({ folder, matcher }) => matcher.test(within(folder, path) + ending));
  return verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

function within(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

/** The patterns inside a folder that is not ignored. As git does, it passes over a .gitignore that is a link. */
function entering(folder: string, outer: readonly Patterns[]): Patterns[] {
  const inherited = outer.map((patterns) => {
    const path = `${within(patterns.folder, folder)}/`;
    if (!patterns.matcher.ignores(path)) return patterns;
    // An inner file has let the folder in again, which this one must not hold against its contents.
    const matcher = newMatcher().add([patterns.matcher, `!/${path.replace(/[\\*?[\]]/g, '\\$&')}`]);
    return { ...patterns, matcher };
  });
  const file = join(folder, '.gitignore');
  const bytes = entryAt(file)?.isFile() ? orNothing(() => readFileSync(file)) : undefined;
  return bytes ? [{ folder, matcher: newMatcher().add(new TextDecoder().decode(bytes)) }, ...inherited] : inherited;
}

/** One look at which files under a folder are the user's own. The editor and the command line both ask it. */
export class Scan {
  /** Undefined for a folder that is left out. */
  private readonly patterns = new Map<string, Patterns[] | undefined>();

  /** `mayRead` says whether the .gitignore of a folder above this one may be opened. */
  constructor(
    private readonly folder: string,
    mayRead: (folder: string) => boolean = () => true,
  ) {
    const top = repositoryOf(folder) ?? folder;
    const lineage = [folder];
    while (lineage[0] !== top && mayRead(dirname(lineage[0]))) lineage.unshift(dirname(lineage[0]));
    // The user asked for this folder. If git ignores it, only the patterns from there inwards count.
    const enter = (outer: Patterns[], each: string) => entering(each, isIgnored(each, '/', outer) ? [] : outer);
    this.patterns.set(folder, lineage.reduce(enter, []));
  }

  /** Whether a file that is not left out lies at this path, going by its folders and its name. */
  includes(file: string): boolean {
    const inForce = PATHS.contains(this.folder, dirname(file)) ? this.patternsIn(dirname(file)) : undefined;
    return inForce !== undefined && isLintable(file) && !isIgnored(file, '', inForce);
  }

  /** Each file or link that could be ours. `onFolder` hears of a folder before it is read; one that may not be is passed over. */
  paths(onFolder?: (folder: string) => void): string[] {
    const [files, folders] = [new Array<string>(), [this.folder]];
    for (const folder of folders) {
      onFolder?.(folder);
      if (!this.patternsIn(folder)) continue;
      for (const entry of orNothing<Dirent[]>(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) {
          if (!this.isLeftOut(path)) folders.push(path);
        } else if (isLintable(entry.name) && this.includes(path)) files.push(path);
      }
    }
    return files;
  }

  private isLeftOut(folder: string): boolean {
    const outer = this.patternsIn(dirname(folder));
    return !outer || FOREIGN_FOLDERS.includes(basename(folder)) || isIgnored(folder, '/', outer);
  }

  /** Links to folders are not followed, since they may loop. */
  private patternsIn(folder: string): Patterns[] | undefined {
    if (relative(this.folder, folder) === '') return this.patterns.get(this.folder);
    if (!this.patterns.has(folder)) {
      const isOwn =
        !this.isLeftOut(folder) &&
        entryAt(folder)?.isDirectory() &&
        !ENVIRONMENT_MARKS.some((mark) => entryAt(join(folder, mark)));
      this.patterns.set(folder, isOwn ? entering(folder, this.patternsIn(dirname(folder)) ?? []) : undefined);
    }
    return this.patterns.get(folder);
  }
}
