import { posix } from 'node:path';
import type { Context } from '../values/context';
import { PyObject, refuse } from '../values/value';

/** What the script has done to its process: where it is, where it imports from, and which files it has written. */
export class ProcessState extends PyObject {
  readonly typeName = 'module';
  readonly importPath: string[] = [];
  private readonly written = new Set<string>();
  /** As `os.chdir` left it, perhaps relative. */
  private folder = '.';
  private hasToldFolder = false;

  /** The path of a file, with forward slashes. */
  static pathOf(uri: string): string {
    const { host, pathname } = new URL(uri);
    return (host && `//${host}`) + decodeURIComponent(pathname).replace(/^\/(?=[a-z]:)/i, '');
  }

  /** The current folder, taken to be the script's. */
  currentFolder({ script }: Context): string {
    if (this.spoiled) refuse(this.spoiled);
    this.hasToldFolder = true;
    return joinPaths([posix.dirname(ProcessState.pathOf(script)), this.folder]).replace(/\/\.$/, '');
  }

  changeFolder(path: string): void {
    this.folder = joinPaths([this.folder, path]);
  }

  candidates(path: string, context: Context): string[] {
    if (/^[a-z][a-z\d+.-]+:\/\//i.test(path)) refuse(`"${path}" is a URL, and robustlint never uses the network`);
    if (this.spoiled && !isAbsolute(path)) refuse(this.spoiled);
    const uris = this.resolve(path, context);
    return uris.some((uri) => this.written.has(uri)) ? refuse(`the script itself writes "${path}"`) : uris;
  }

  noteWrite(path: string, context: Context): void {
    for (const uri of this.resolve(path, context)) this.written.add(uri);
  }

  private resolve(path: string, { sources, script }: Context): string[] {
    const whole = joinPaths([this.folder, path]);
    const home = `${posix.dirname(ProcessState.pathOf(script))}/`;
    // A path that was built on the current folder may be meant from the root as well.
    const relative = this.hasToldFolder && whole.startsWith(home) ? whole.slice(home.length) : whole;
    return [...new Set([sources.resolve(script, whole), sources.resolve(`${sources.root(script)}_`, relative)])];
  }
}

export function isAbsolute(path: string): boolean {
  return /^([/~]|[a-z]:[/\\]|\\\\)/i.test(path);
}

/** As `os.path.join`, except that a leading `.` is left out. */
export function joinPaths(parts: string[]): string {
  return parts.reduce((head, part) => {
    if (isAbsolute(part) || head === '' || head === '.') return part;
    return head.endsWith('/') ? head + part : `${head}/${part}`;
  }, '');
}
