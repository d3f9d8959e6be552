import type { Preview } from '../engine/preview';
import type { Pace } from '../parallel/compute';
import type { FileReport, LintOptions } from '../protocol/report';
import type { Activity, FromWorker } from '../protocol/worker';
import { schedulePreview } from './preview';
import { Cancelled, PRIORITY, type Scheduler, type Task } from './scheduler';
import type { Dependencies, Workspace } from './workspace';

/** What a tracked file needs of its owner. */
export interface Surroundings {
  workspace: Workspace;
  scheduler: Scheduler;
  send(message: FromWorker): void;
  revision(): number;
  isFocused(file: TrackedFile): boolean;
  /** Called before a file is first read, so that no change to it can be missed. */
  watch(uri: string): void;
}

interface Confirmation {
  task: Task;
  numbers: string;
  /** The text has changed since it began, so its places may be wrong. Its numbers still go to the cache. */
  superseded: boolean;
}

/** The same for two reports whose models differ only in where they are written. */
function numbersOf({ models }: FileReport): string {
  return JSON.stringify(
    models.map(({ attack, tables, comparisons, coefficients }) => [attack, tables, comparisons, coefficients]),
  );
}

/** Keeps one file's report current: first the predicted figures, then, as a job of its own, their confirmation. */
export class TrackedFile {
  dependencies: Dependencies;
  /** True while no report has been sent for the files as they are. */
  outdated = true;
  /** Retraining every comparison is asked for once, and then kept only while its results are in the cache. */
  private verifyAll?: 'asked' | 'kept';
  /** The user cancelled the confirmation, which holds until the next change. */
  private declined = false;
  private quiet?: NodeJS.Timeout;
  private analysis?: Task;
  private confirmation?: Confirmation;

  constructor(
    readonly uri: string,
    private readonly around: Surroundings,
  ) {
    this.dependencies = new Map([[uri, undefined]]);
  }

  get options(): LintOptions {
    const usual = this.around.workspace.settings.confirm && !this.declined ? 'warnings' : 'none';
    return { verify: this.verifyAll ? 'all' : usual, dashboard: true };
  }

  get activity(): Activity | undefined {
    const { uri, analysis, confirmation } = this;
    if (analysis?.started) return { uri, stage: 'analysing', detail: analysis.detail };
    if (analysis ?? this.quiet) return { uri, stage: 'waiting' };
    return confirmation && { uri, stage: 'confirming', detail: confirmation.task.detail };
  }

  /** Analyses the file afresh after `delay` milliseconds, in place of any run so far. */
  restart(delay = 0, verifyAll = false): void {
    this.stopAnalysis();
    this.declined = false;
    if (verifyAll && !this.verifyAll) this.stopConfirmation();
    if (this.confirmation) this.confirmation.superseded = true;
    this.verifyAll = verifyAll ? 'asked' : this.verifyAll && 'kept';
    if (delay > 0) this.quiet = setTimeout(() => this.restart(), delay);
    else this.startAnalysis();
  }

  stop(): void {
    this.stopAnalysis();
    this.stopConfirmation();
  }

  /** A report that awaited confirmation is made again from the cache, so that it stops promising one. */
  cancel(): void {
    const wasConfirming = this.activity?.stage === 'confirming';
    this.stop();
    if (!wasConfirming) return;
    this.declined = true;
    this.verifyAll = undefined;
    this.startAnalysis();
  }

  private stopAnalysis(): void {
    clearTimeout(this.quiet);
    this.around.scheduler.cancel(this.analysis);
    this.quiet = this.analysis = undefined;
  }

  private stopConfirmation(): void {
    this.around.scheduler.cancel(this.confirmation?.task);
    this.confirmation = undefined;
  }

  private startAnalysis(): void {
    const task: Task = this.around.scheduler.add({
      subject: this.uri,
      priority: () => (this.around.isFocused(this) ? PRIORITY.activeFile : PRIORITY.otherFile),
      run: async (pace) => {
        const started = performance.now();
        const read: Dependencies = new Map();
        const { report, final } = await this.predict(task, pace, read);
        if (task.cancelled) return;
        const numbers = final ? undefined : numbersOf(report);
        if (this.verifyAll === 'kept' && !final && numbers !== this.confirmation?.numbers) {
          this.verifyAll = undefined;
          this.stopConfirmation();
          this.startAnalysis();
          return;
        }
        this.analysis = undefined;
        this.dependencies = read.set(this.uri, read.get(this.uri));
        // A file that has gone has nothing to say, but stays watched in case it comes back.
        const gone = read.get(this.uri)?.absent === true;
        const shown = gone ? { ...report, recognised: false, models: [], findings: [] } : report;
        this.publish(shown, `Analysed in ${Math.round(performance.now() - started)} ms`);
        if (numbers === this.confirmation?.numbers) return;
        this.stopConfirmation();
        if (numbers !== undefined) this.startConfirmation(numbers);
      },
      fail: (error) => this.fail(error),
    });
    this.analysis = task;
  }

  /** Lints up to the first checkpoint after the prediction. A cached confirmation arrives before that. */
  private async predict(task: Task, pace: Pace, read: Dependencies): Promise<{ report: FileReport; final: boolean }> {
    const { workspace } = this.around;
    let early: FileReport | undefined;
    const checkpoint = () => (early ? Promise.reject(new Cancelled()) : pace.checkpoint());
    // The old dependencies stay until the report, but their stamps no longer vouch for anything.
    for (const uri of this.dependencies.keys()) this.dependencies.set(uri, undefined);
    const work = workspace.recordedWork({ ...pace, checkpoint }, read, (uri) => {
      this.dependencies.set(uri, undefined);
      this.around.watch(uri);
    });
    let stopPreview: (() => void) | undefined;
    const show = (report: FileReport) =>
      this.around.send({ kind: 'preview', report, revision: this.around.revision() });
    const onRead = (preview: Preview) => {
      if (this.outdated) stopPreview = schedulePreview(preview, task, this.around, show);
    };
    try {
      const report = await workspace.engine.lint(
        this.uri,
        this.options,
        work,
        (predicted) => (early = predicted),
        onRead,
      );
      return { report, final: true };
    } catch (error) {
      if (early && error instanceof Cancelled) return { report: early, final: false };
      throw error;
    } finally {
      stopPreview?.();
    }
  }

  private startConfirmation(numbers: string): void {
    const { workspace, scheduler } = this.around;
    const task = scheduler.add({
      subject: this.uri,
      priority: () => PRIORITY.confirmation - (this.around.isFocused(this) ? 0.5 : 0),
      run: async (pace) => {
        const started = performance.now();
        const report = await workspace.engine.lint(this.uri, this.options, workspace.work(pace));
        if (task.cancelled) return;
        this.confirmation = undefined;
        if (!confirmation.superseded)
          this.publish(report, `Confirmed in ${Math.round(performance.now() - started)} ms`);
        else if (!this.activity) this.startAnalysis();
      },
      fail: (error) => this.fail(error),
    });
    const confirmation: Confirmation = { task, numbers, superseded: false };
    this.confirmation = confirmation;
  }

  private publish(report: FileReport, event: string): void {
    this.outdated = false;
    this.around.send({ kind: 'report', report, revision: this.around.revision() });
    if (report.recognised) this.around.send({ kind: 'log', level: 'info', message: `${event}: ${this.uri}` });
  }

  private fail(error: unknown): void {
    this.stop();
    const { uri } = this;
    const dependencies = [...this.dependencies.keys()];
    this.around.send({ kind: 'log', level: 'error', message: `${uri}: ${(error as Error).stack ?? String(error)}` });
    this.around.send({ kind: 'failed', uri, dependencies, message: (error as Error).message });
  }
}
