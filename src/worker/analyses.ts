import type { FromWorker, WorkerSettings } from '../protocol/worker';
import { Scheduler } from './scheduler';
import { type Surroundings, TrackedFile } from './tracked-file';
import { Workspace } from './workspace';

/** How long the user must stop typing before an analysis starts. */
const QUIET_MS = 250;
const ACTIVITY_INTERVAL_MS = 50;

/** The files that the editor wants analysed, and what a change to any file means for them. */
export class Analyses {
  readonly workspace: Workspace;
  readonly scheduler = new Scheduler(() => this.announce());
  readonly files = new Map<string, TrackedFile>();
  /** The file in the active editor. */
  focus?: string;
  private revision = 0;
  private running = '';
  private watched = new Set<string>();
  private nextActivities?: NodeJS.Timeout;
  private readonly around: Surroundings;

  constructor(
    distFolder: string,
    private readonly send: (message: FromWorker) => void,
  ) {
    this.workspace = new Workspace(distFolder, (uris) => void this.saved(uris));
    this.around = {
      workspace: this.workspace,
      scheduler: this.scheduler,
      send,
      revision: () => this.revision,
      isFocused: (file) => this.focus !== undefined && file.dependencies.has(this.focus),
      watch: (uri) => this.watch([uri]),
    };
  }

  configure(settings: WorkerSettings): void {
    const wakes = this.workspace.settings.trigger !== settings.trigger && settings.trigger !== 'manual';
    const all = [...this.files.values()];
    if (this.workspace.configure(settings)) {
      this.workspace.watch(this.watched);
      this.invalidate(all, settings.trigger !== 'manual');
    } else if (wakes) {
      this.invalidate(
        all.filter((file) => file.outdated),
        true,
      );
    }
  }

  track(uris: string[]): void {
    const added = uris.filter((uri) => !this.files.has(uri)).map((uri) => this.fileAt(uri));
    if (this.workspace.settings.trigger !== 'manual') for (const file of added) file.restart();
    this.watch(uris);
  }

  analyse(uris: string[], verifyAll: boolean): void {
    for (const uri of uris) this.files.get(uri)?.restart(0, verifyAll);
    this.sendActivities();
  }

  hold(uri: string, dependencies: string[]): void {
    const file = this.fileAt(uri);
    file.outdated = false;
    for (const dependency of dependencies) file.dependencies.set(dependency, undefined);
    this.watch([uri, ...dependencies]);
  }

  forget(uris: string[]): void {
    for (const uri of uris) {
      this.files.get(uri)?.stop();
      this.files.delete(uri);
    }
    this.announce();
  }

  cancel(): void {
    for (const file of this.files.values()) file.cancel();
    this.announce();
  }

  edited(uri: string, text: string, revision: number): void {
    this.revision = revision;
    this.workspace.buffers.set(uri, text);
    const affected = [...this.files.values()].filter((file) => file.dependencies.has(uri));
    this.invalidate(affected, this.workspace.settings.trigger === 'onType', QUIET_MS);
  }

  /** These files are as the disk has them now, which may be what was analysed already. */
  async saved(uris: string[]): Promise<void> {
    const verdicts = new Map<string, Promise<boolean>>();
    const isUnchanged = (file: TrackedFile, uri: string) => {
      const stamp = file.dependencies.get(uri);
      if (!stamp || file.outdated) return Promise.resolve(false);
      const key = `${stamp.digest} ${uri}`;
      const verdict = verdicts.get(key) ?? this.workspace.isUnchanged(uri, stamp);
      verdicts.set(key, verdict);
      return verdict;
    };
    const files = [...this.files.values()];
    const unchanged = await Promise.all(
      files.map((file) =>
        Promise.all(uris.filter((uri) => file.dependencies.has(uri)).map((uri) => isUnchanged(file, uri))),
      ),
    );
    const changed = files.filter(
      (file, index) => unchanged[index].includes(false) && this.files.get(file.uri) === file,
    );
    this.invalidate(changed, this.workspace.settings.trigger !== 'manual');
  }

  private fileAt(uri: string): TrackedFile {
    const file = this.files.get(uri) ?? new TrackedFile(uri, this.around);
    this.files.set(uri, file);
    return file;
  }

  private invalidate(files: TrackedFile[], again: boolean, delay = 0): void {
    if (files.length === 0) return;
    for (const file of files) {
      file.outdated = true;
      if (again) file.restart(delay);
      else file.stop();
    }
    this.send({ kind: 'outdated', uris: files.map((file) => file.uri) });
    this.announce();
  }

  /** Cheap for files that are watched already, since every analysis of every file comes here. */
  private watch(uris: string[]): void {
    const known = this.watched.size;
    for (const uri of uris) this.watched.add(uri);
    if (this.watched.size > known) this.workspace.watch(this.watched);
    this.announce();
  }

  private dropUnusedWatches(): void {
    const wanted = new Set([...this.files.values()].flatMap((file) => [...file.dependencies.keys()]));
    if (wanted.size !== this.watched.size) this.workspace.watch((this.watched = wanted));
  }

  /** Who is running is told at once, since the worker may die before another chance. */
  private announce(): void {
    const file = this.files.get(this.scheduler.current?.job.subject ?? '');
    const running = { uri: file?.uri, dependencies: [...(file?.dependencies.keys() ?? [])] };
    if (JSON.stringify(running) !== this.running) {
      this.running = JSON.stringify(running);
      this.send({ kind: 'running', ...running });
    }
    this.nextActivities ??= setTimeout(() => this.sendActivities(), ACTIVITY_INTERVAL_MS);
  }

  private sendActivities(): void {
    clearTimeout(this.nextActivities);
    this.nextActivities = undefined;
    const running = this.scheduler.current?.job.subject;
    const files = [...this.files.values()].sort((a, b) => Number(b.uri === running) - Number(a.uri === running));
    this.send({ kind: 'activities', activities: files.flatMap((file) => file.activity ?? []) });
    if (this.scheduler.idle) this.dropUnusedWatches();
  }
}
