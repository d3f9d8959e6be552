import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import type { TestProject } from 'vitest/node';
import { installBrowser, installCodeServer, PROJECT } from './install';
import { serverArguments, serverEnvironment } from './server';

declare module 'vitest' {
  export interface ProvidedContext {
    editor: { entry: string; browser: string; extensions: string };
  }
}

/** Packages a fresh build in a copy of the project, so that dist/ can be neither stale nor disturbed. */
async function packageExtension(folder: string): Promise<string> {
  const [cwd, packagePath] = [join(folder, 'project'), join(folder, 'robustlint.vsix')];
  const shipped = await listFiles({ cwd: PROJECT, packageManager: PackageManager.None });
  for (const file of [...shipped, '.vscodeignore']) {
    if (!file.startsWith('dist/')) cpSync(join(PROJECT, file), join(cwd, file));
  }
  execFileSync(process.execPath, ['esbuild.mjs', '--out', join(cwd, 'dist')], {
    cwd: PROJECT,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  await createVSIX({
    cwd,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  return packagePath;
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
