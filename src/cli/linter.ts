import { Engine, type Work } from '../engine/engine';
import { DiskSources } from '../host/disk-sources';
import { createPool } from '../host/threads';
import { toUri } from '../host/uri';
import { UNINTERRUPTED } from '../parallel/compute';
import type { FileReport, LintOptions } from '../protocol/report';
import type { Sources } from '../spec/reading';
import { pathOf } from './paths';
import { Progress } from './progress';
import type { Root } from './root';
import type { Target } from './targets';

/** The engine, set up to work on the disk and to show its progress on the terminal. */
export class Linter {
  readonly engine: Engine;
  private readonly disk: DiskSources;
  private readonly pool = createPool(__dirname);

  /** Caches pay only where a table or a model may come up twice. */
  constructor(
    readonly options: LintOptions,
    cache: boolean,
    root?: Root,
  ) {
    // One helper loads while the config is read; the rest start once there proves to be work for them.
    this.pool.start(1);
    this.engine = new Engine({ cache });
    this.disk = new DiskSources({ roots: [toUri(root?.nearest(process.cwd()) ?? process.cwd())], fence: root, cache });
  }

  get sources(): Sources {
    return this.disk.using(this.pool.compute());
  }

  /** Runs a task on each file in turn. `checkpoint` may throw to give up. */
  async each<Item extends { uri: string }, Result>(
    items: readonly Item[],
    task: (item: Item, work: Work, progress: Progress) => Promise<Result>,
    checkpoint = () => UNINTERRUPTED.checkpoint(),
  ): Promise<Result[]> {
    const progress = new Progress();
    const compute = this.pool.compute({
      progress: (activity) => progress.say(activity),
      checkpoint: () => {
        progress.tick();
        return checkpoint();
      },
    });
    const results: Result[] = [];
    try {
      for (const [index, item] of items.entries()) {
        await checkpoint();
        progress.begin(`${items.length > 1 ? `[${index + 1}/${items.length}] ` : ''}${pathOf(item.uri)}`);
        results.push(await task(item, { compute, sources: this.disk.using(compute) }, progress));
      }
    } finally {
      progress.clear();
    }
    return results;
  }

  lint({ uri, named }: Target, work: Work): Promise<FileReport> {
    return this.engine.lint(uri, { ...this.options, named }, work);
  }

  lintAll(targets: readonly Target[]): Promise<FileReport[]> {
    return this.each(targets, (target, work) => this.lint(target, work));
  }
}
