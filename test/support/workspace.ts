import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import type { Work } from '../../src/engine/engine';
import { DiskSources } from '../../src/host/disk-sources';
import { toPath, toUri } from '../../src/host/uri';
import { serialCompute, type Compute } from '../../src/parallel/compute';
import type { Fix } from '../../src/protocol/report';
import { cellSources, withCellSources } from '../../src/python/notebook/notebook';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const FIXTURES = join(ROOT, 'test/fixtures');

/** A folder on disk, with what the engine needs to read it. */
export class Workspace {
  constructor(readonly folder: string) {}

  uri(file: string): string {
    return toUri(join(this.folder, file));
  }

  work(compute: Compute = serialCompute()): Work {
    const root = toUri(this.folder).replace(/\/?$/, '/');
    return { sources: new DiskSources({ roots: [root] }).using(compute), compute };
  }

  read(file: string): string {
    return readFileSync(join(this.folder, file), 'utf8');
  }

  write(file: string, text: string): void {
    mkdirSync(dirname(join(this.folder, file)), { recursive: true });
    writeFileSync(join(this.folder, file), text);
  }

  /** Writes a fix as a host would, and throws if it was made for other text. */
  apply({ documents, create }: Fix): void {
    for (const { uri, cell, before, edits } of documents) {
      const file = readFileSync(toPath(uri), 'utf8');
      if (before !== (cell ? cellSources(file)?.[cell - 1] : file)) throw new Error(`The fix is stale for ${uri}`);
      const after = edits.reduceRight(
        (text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end),
        before,
      );
      writeFileSync(toPath(uri), cell ? withCellSources(file, new Map([[cell, after]])) : after);
    }
    if (create) writeFileSync(toPath(create.uri), create.text, { flag: 'wx' });
  }
}

/** A folder that lasts for the current test. It holds these files, and the reference tables under data/. */
export function tempWorkspace(
  files: Record<string, string> = {},
  tables = join(FIXTURES, 'reference/data'),
): Workspace {
  const workspace = new Workspace(realpathSync(mkdtempSync(join(tmpdir(), 'robustlint-'))));
  onTestFinished(() => rmSync(workspace.folder, { recursive: true, force: true }));
  cpSync(tables, join(workspace.folder, 'data'), { recursive: true });
  for (const [file, text] of Object.entries(files)) workspace.write(file, text);
  return workspace;
}
