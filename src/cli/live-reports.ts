import { setImmediate as nextTurn } from 'node:timers/promises';
import { toPath, toUri } from '../host/uri';
import { DependencyWatcher } from '../host/watcher';
import type { FileReport } from '../protocol/report';
import type { Sources } from '../spec/reading';
import { FolderWatcher } from './folder-watcher';
import type { Linter } from './linter';
import { findTargets, kindOf, type Selection, type Target } from './targets';

/** How long work may run before it looks for newer changes. */
const TURN_MS = 15;

class Superseded extends Error {}

/** The reports of a selection, kept up to date with the disk. Only what a change affects is linted again. */
export class LiveReports {
  private targets: Target[] = [];
  private readonly reports = new Map<string, FileReport>();
  private readonly changed = new Set<string>();
  private isStale = true;
  private wake: () => void = () => undefined;

  private readonly watcher = new DependencyWatcher((uris) => this.invalidate(uris));
  private watched = new Set<string>();
  private lastTurn = 0;

  constructor(
    private readonly selection: Selection,
    private readonly linter: Linter,
  ) {}

  start(): void {
    const isKnown = (path: string): boolean => this.targets.some(({ uri }) => uri === toUri(path));
    new FolderWatcher(this.selection, isKnown, () => this.rescan()).start();
    this.rescan();
  }

  /** The reports at once the first time, and afterwards when they have been brought up to date with a change. */
  async next(): Promise<FileReport[]> {
    for (;;) {
      if (!this.isStale) await new Promise<void>((resolve) => (this.wake = resolve));
      try {
        return await this.refresh();
      } catch (error) {
        if (!(error instanceof Superseded)) throw error;
      }
    }
  }

  private async refresh(): Promise<FileReport[]> {
    const { reports, changed, linter, targets } = this;
    for (const [uri, { dependencies }] of reports) {
      if (changed.has(uri) || dependencies.some((other) => changed.has(other))) reports.delete(uri);
    }
    changed.clear();
    this.isStale = false;

    // A scanned file that is deleted just goes. It stays watched, since many editors delete a file to save it.
    const due = targets.filter(({ uri, named }) => !reports.has(uri) && (named || kindOf(toPath(uri)) === 'file'));
    this.alsoWatch(targets.map(({ uri }) => uri));
    await linter.each(
      due,
      async (target, { compute, sources }) => {
        reports.set(target.uri, await linter.lint(target, { compute, sources: this.watchingFirst(sources) }));
      },
      () => this.checkpoint(TURN_MS),
    );
    await this.checkpoint(0);

    const current = targets.flatMap(({ uri }) => reports.get(uri) ?? []);
    this.forgetAllBut(targets, current);
    return [...this.selection.rejected, ...current];
  }

  private async checkpoint(afterMs: number): Promise<void> {
    if (performance.now() - this.lastTurn >= afterMs) {
      await nextTurn();
      this.lastTurn = performance.now();
    }
    if (this.isStale) throw new Superseded();
  }

  private invalidate(uris: readonly string[]): void {
    for (const uri of uris) this.changed.add(uri);
    this.isStale = true;
    this.wake();
  }

  /** A file is watched before it is read, so that no change can fall between the two. */
  private watchingFirst(sources: Sources): Sources {
    const watched = (uri: string): string => {
      this.alsoWatch([uri]);
      return uri;
    };
    return {
      text: (uri, limit) => sources.text(watched(uri), limit),
      table: (uri, request) => sources.table(watched(uri), request),
      resolve: (from, path) => sources.resolve(from, path),
      root: (uri) => sources.root(uri),
    };
  }

  private alsoWatch(uris: readonly string[]): void {
    if (uris.some((uri) => !this.watched.has(uri))) this.watch(new Set([...this.watched, ...uris]));
  }

  private watch(uris: Set<string>): void {
    this.watched = uris;
    this.watcher.watch([...uris].filter((uri) => this.selection.root?.holds(toPath(uri)) !== false));
  }

  private forgetAllBut(targets: readonly Target[], current: readonly FileReport[]): void {
    const uris = new Set(targets.map(({ uri }) => uri));
    for (const uri of this.reports.keys()) if (!uris.has(uri)) this.reports.delete(uri);
    const needed = new Set([...uris, ...current.flatMap(({ dependencies }) => dependencies)]);
    if (needed.size !== this.watched.size) this.watch(needed);
  }

  private rescan(): void {
    const targets = findTargets(this.selection);
    if (JSON.stringify(targets) === JSON.stringify(this.targets)) return;
    this.targets = targets;
    this.invalidate([]);
  }
}
