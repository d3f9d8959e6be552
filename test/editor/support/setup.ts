import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import type { TestProject } from 'vitest/node';
import { installBrowser, installCodeServer, PROJECT } from './install';
import { serverArguments, serverEnvironment } from './server';

declare module 'vitest' {
  export interface ProvidedContext {
    editor: { entry: string; browser: string; extensions: string };
  }
}

/** As `npm run package` does, but in a copy of what is shipped, which leaves the checkout as it is. */
async function packageExtension(folder: string): Promise<string> {
  const cwd = join(folder, 'project');
  const shipped = await listFiles({ cwd: PROJECT, packageManager: PackageManager.None });
  for (const file of [...shipped, '.vscodeignore']) cpSync(join(PROJECT, file), join(cwd, file));
  execFileSync(process.execPath, [join(PROJECT, 'src/build/package.mjs')], { cwd, encoding: 'utf8', stdio: 'pipe' });
  return join(cwd, 'robustlint.vsix');
}

/** Runs once before the editor tests: installs the editor, a browser, and the packaged extension. */
export default async function setup(project: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), 'robustlint-vsix-'));
  const teardown = () => rmSync(folder, { recursive: true, force: true });
  try {
    const editor = {
      entry: await installCodeServer(),
      browser: installBrowser(),
      extensions: join(folder, 'extensions'),
    };
    const install = ['--install-extension', await packageExtension(folder)];
    execFileSync(process.execPath, [...serverArguments(editor, folder), ...install], {
      env: serverEnvironment(folder),
      encoding: 'utf8',
      stdio: 'pipe',
    });
    project.provide('editor', editor);
  } catch (error) {
    teardown();
    throw error;
  }
  return teardown;
}
