import { realpathSync } from 'node:fs';
import path, { type PlatformPath } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** The servers whose names a URL keeps as its host. It drops `localhost` and `name@SSL`, and reads digits as an address. */
const PLAIN_SERVER = /^\\\\(?!localhost\\)(\.|[a-z][\w$-]*(\.[a-z][\w$-]*)*)\\/i;
/** Any other server goes into the path, as RFC 8089 allows. */
const SERVER_IN_PATH = 'file:////';

/** Converts between the paths of one platform and URIs, with one spelling for each file. */
export class Paths {
  private readonly windows: boolean;

  /** `stored` gives a path as the disk spells it, and throws if there is no such file. */
  constructor(
    private readonly platform: PlatformPath,
    private readonly stored?: (file: string) => string,
  ) {
    this.windows = platform.sep === '\\';
  }

  /** A final separator is kept, as the mark of a folder. */
  toUri(file: string): string {
    const absolute = this.platform.resolve(file);
    const href = this.windows
      ? this.windowsUri(absolute)
      : pathToFileURL(this.inStoredCase(absolute), { windows: false }).href;
    return (file.endsWith('/') || file.endsWith(this.platform.sep)) && !href.endsWith('/') ? `${href}/` : href;
  }

  private windowsUri(absolute: string): string {
    const short = absolute.replace(/^\\\\\?\\UNC\\/i, '\\\\').replace(/^\\\\[?.]\\(?=[a-z]:)/i, '');
    const spelt = this.inStoredCase(short).replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
    if (!spelt.startsWith('\\\\') || PLAIN_SERVER.test(spelt)) return pathToFileURL(spelt, { windows: true }).href;
    const serverFirst = spelt
      .replaceAll('\\', '/')
      .replace(/^\/(\/[^/]*)/, (_, server: string) => server.toLowerCase());
    return SERVER_IN_PATH + pathToFileURL(serverFirst, { windows: false }).pathname.slice(1);
  }

  toPath(uri: string): string {
    if (this.windows && uri.startsWith(SERVER_IN_PATH))
      return decodeURIComponent(uri.slice('file://'.length)).replaceAll('/', '\\');
    return fileURLToPath(uri, { windows: this.windows });
  }

  /** Relative to the folder `cwd`, a path or a URI, with forward slashes. */
  displayPath(uri: string, cwd: string): string {
    if (!isFileUri(uri)) return uri;
    const relative = this.platform.relative(isFileUri(cwd) ? this.toPath(cwd) : cwd, this.toPath(uri));
    return relative.replaceAll(this.platform.sep, '/') || '.';
  }

  /** Backslashes separate folders everywhere, so that a config written on Windows works in CI. */
  resolve(from: string, written: string): string {
    const folder = from.endsWith('/') ? this.toPath(from) : this.platform.dirname(this.toPath(from));
    return this.toUri(this.platform.resolve(folder, written.replaceAll('\\', '/')));
  }

  /** Both are paths. A folder contains itself. */
  contains(folder: string, file: string): boolean {
    const relative = this.platform.relative(folder, file);
    return relative.split(this.platform.sep)[0] !== '..' && !this.platform.isAbsolute(relative);
  }

  /** Only letter case is taken from the disk: a symbolic link keeps its own name. */
  private inStoredCase(file: string): string {
    const folder = this.platform.dirname(file);
    // Even asking about a network share would connect to it.
    if (!this.stored || folder === file || file.startsWith('\\\\')) return file;
    try {
      const stored = this.stored(file);
      if (stored.toLowerCase() === file.toLowerCase()) return stored;
    } catch {
      // An absent file keeps the name as written.
    }
    return this.platform.join(this.inStoredCase(folder), this.platform.basename(file));
  }
}

export function isFileUri(uri: string): boolean {
  return uri.startsWith('file:');
}

export const IGNORES_CASE = process.platform === 'win32' || process.platform === 'darwin';
export const PATHS = new Paths(path, IGNORES_CASE ? realpathSync.native : undefined);

export const toUri = (file: string): string => PATHS.toUri(file);
export const toPath = (uri: string): string => PATHS.toPath(uri);
export const displayPath = (uri: string, cwd: string): string => PATHS.displayPath(uri, cwd);
