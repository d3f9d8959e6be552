// dist/cli.js. It runs the bundle of main.ts from V8's compiled code, where the build has left that for this very Node.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const filename = join(__dirname, 'cli-main.js');

/** src/build/code-cache.mjs saves the script's compiled code here. */
export const cachePath = join(__dirname, `cli-${process.version}-${process.platform}-${process.arch}.cache`);

export const script = new Script(`(function (require, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`, {
  filename,
  cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
});

(script.runInThisContext() as (load: NodeJS.Require, file: string, folder: string) => void)(
  require,
  filename,
  __dirname,
);
