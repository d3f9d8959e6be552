import { createHash } from 'node:crypto';
import { Engine, type Work } from '../engine/engine';
import { DiskSources } from '../host/disk-sources';
import { createPool } from '../host/threads';
import { DependencyWatcher } from '../host/watcher';
import { type Pace, serialCompute } from '../parallel/compute';
import type { WorkerSettings } from '../protocol/worker';
import type { Sources, TextResult } from '../spec/reading';

/** How a text file was when it was read. */
interface TextStamp {
  digest: string;
  limit: number;
  absent: boolean;
}

/** The files that an analysis asked for. Tables have no stamp. */
export type Dependencies = Map<string, TextStamp | undefined>;

function stampOf(result: TextResult, limit: number): TextStamp {
  const digest = 'text' in result ? createHash('sha256').update(result.text).digest('base64') : result.fault;
  return { digest, limit, absent: 'fault' in result && result.absent === true };
}

/** What all jobs share: the settings, the unsaved text, the disk, the threads and the engine with its caches. */
export class Workspace {
  readonly engine = new Engine({ cache: true });
  readonly buffers = new Map<string, string>();
  settings: WorkerSettings = { roots: [], confined: true, trigger: 'manual', confirm: true };
  private disk = this.openDisk();
  private readonly pool;
  private readonly watcher;

  constructor(
    readonly distFolder: string,
    onDiskChange: (uris: string[]) => void,
  ) {
    this.pool = createPool(distFolder);
    this.watcher = new DependencyWatcher(onDiskChange);
  }

  /** Returns whether the new settings can change a result. */
  configure(settings: WorkerSettings): boolean {
    const before = this.settings;
    this.settings = settings;
    const moved = before.confined !== settings.confined || before.roots.join() !== settings.roots.join();
    if (moved) this.disk = this.openDisk();
    return moved || before.confirm !== settings.confirm;
  }

  work(pace: Pace): Work {
    const compute = this.pool.compute(pace);
    return { compute, sources: this.disk.using(compute) };
  }

  /** Work that notes each file in `read`, and calls `onNew` before it first reads one. */
  recordedWork(pace: Pace, read: Dependencies, onNew: (uri: string) => void): Work {
    const { compute, sources } = this.work(pace);
    const note = (uri: string) => {
      if (read.has(uri)) return;
      read.set(uri, undefined);
      onNew(uri);
    };
    const recorded: Sources = {
      resolve: (from, path) => sources.resolve(from, path),
      root: (uri) => sources.root(uri),
      table(uri, request) {
        note(uri);
        return sources.table(uri, request);
      },
      async text(uri, limit) {
        note(uri);
        const result = await sources.text(uri, limit);
        read.set(uri, read.get(uri) ?? stampOf(result, limit));
        return result;
      },
    };
    return { compute, sources: recorded };
  }

  /** Whether a file still reads as it did, as it does after a save. */
  async isUnchanged(uri: string, { digest, limit }: TextStamp): Promise<boolean> {
    return stampOf(await this.disk.using(serialCompute()).text(uri, limit), limit).digest === digest;
  }

  watch(uris: Iterable<string>): void {
    const { confined, roots } = this.settings;
    this.watcher.watch([...uris].filter((uri) => !confined || roots.some((root) => uri.startsWith(root))));
  }

  private openDisk(): DiskSources {
    const { roots, confined } = this.settings;
    return new DiskSources({ roots, confined, buffers: this.buffers, cache: true });
  }
}
