import { isModelConfig } from '../config/names';
import type { FileReport } from '../protocol/report';
import type { Method, Params, Result, WorkerSettings } from '../protocol/worker';
import { cancelledReport, faultReport, isFaultReport } from './fault-report';
import { Results } from './results';
import { type Death, type WorkerListener, WorkerProcess } from './worker-process';

/** After this many deaths that no model explains, with no report between them, restarting is left to the user. */
const MOST_UNEXPLAINED_DEATHS = 3;

/** These are answered at once, and change nothing. */
const QUICK_REQUESTS: Method[] = ['analyse', 'complete', 'hover', 'definition', 'explain'];

/** What a request throws when the user cancels all work. */
export class Cancelled extends Error {}

interface SessionOptions {
  script: string;
  log(level: 'info' | 'error', message: string): void;
  /** The worker keeps dying, and is no longer restarted. */
  onGivingUp(death: Death): void;
}

/** All that the worker must know, kept here so that it can be started late, and started again. */
export class Session {
  readonly results = new Results();
  private readonly tracked = new Set<string>();
  private readonly buffers = new Map<string, string>();
  /** The revision of each file's latest edit. */
  private readonly editedAt = new Map<string, number>();
  private revision = 0;
  private focused?: string;
  private worker?: WorkerProcess;
  private running?: { uri?: string; dependencies: string[] };
  private unexplainedDeaths = 0;

  constructor(
    private settings: WorkerSettings,
    private readonly options: SessionOptions,
  ) {}

  /** The worker's process id, while there is one. */
  get pid(): number | undefined {
    return this.worker?.pid;
  }

  configure(settings: WorkerSettings): void {
    this.settings = settings;
    this.worker?.send({ kind: 'settings', settings });
  }

  /** Keeps exactly these files analysed. */
  track(uris: ReadonlySet<string>): void {
    const gone = [...this.tracked].filter((uri) => !uris.has(uri));
    const added = [...uris].filter((uri) => !this.tracked.has(uri));
    for (const uri of gone) {
      this.tracked.delete(uri);
      this.results.remove(uri);
    }
    if (gone.length > 0) this.worker?.send({ kind: 'forget', uris: gone });
    for (const uri of added) this.tracked.add(uri);
    if (added.length > 0) this.wake()?.send({ kind: 'track', uris: added });
  }

  /** Analyses tracked files whatever the trigger, even one that ended the worker. Resolves when all is done. */
  async analyse(uris: string[], verifyAll = false, signal?: AbortSignal): Promise<void> {
    const wanted = new Set(uris.filter((uri) => this.tracked.has(uri)));
    if (wanted.size === 0) return;
    this.unexplainedDeaths = 0;
    await this.request('analyse', { uris: [...wanted], verifyAll }, signal);
    const isAwaited = (stage: string) => verifyAll || stage !== 'confirming';
    const { results } = this;
    await results.until(
      () => !results.activities.some(({ uri, stage }) => wanted.has(uri) && isAwaited(stage)),
      signal,
    );
  }

  /** Notes a file's unsaved text, or that it has none. */
  setBuffer(uri: string, text: string | undefined): void {
    if (text === this.buffers.get(uri)) return;
    if (text === undefined) {
      this.buffers.delete(uri);
      this.worker?.send({ kind: 'saved', uri });
      return;
    }
    this.buffers.set(uri, text);
    this.editedAt.set(uri, ++this.revision);
    for (const report of this.results.about(uri, this.results.latest())) this.results.outdate(report.uri);
    this.worker?.send({ kind: 'edited', uri, text, revision: this.revision });
  }

  focus(uri: string | undefined): void {
    this.focused = uri;
    this.worker?.send({ kind: 'focus', uri });
  }

  /** Stops the analyses and the requests, so that no edit or file follows from them. */
  cancel(): void {
    this.worker?.cancelRequests(QUICK_REQUESTS, new Cancelled('Cancelled.'));
    this.worker?.send({ kind: 'cancel-analyses' });
    const stages = new Map(this.results.activities.map(({ uri, stage }) => [uri, stage]));
    for (const uri of this.tracked) {
      const wasDue = stages.has(uri) || this.settings.trigger !== 'manual';
      // Most scripts that wait for Analyse Workspace hold no model.
      const isLikelyOurs = stages.get(uri) === 'analysing' || uri === this.focused || isModelConfig(uri);
      if (wasDue && isLikelyOurs && !this.results.report(uri)) this.results.put(cancelledReport(uri));
    }
  }

  async request<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
    const worker = this.wake();
    if (!worker) throw new Error('The worker is not running. Run robustlint: Restart Worker.');
    return worker.request(method, params, signal);
  }

  /** Starts afresh, and gives every model another try. */
  restart(): void {
    this.stop('The worker was restarted.');
    this.unexplainedDeaths = 0;
    for (const report of this.results.reports()) if (isFaultReport(report)) this.results.remove(report.uri);
    if (this.tracked.size > 0) this.wake();
  }

  dispose(): void {
    this.stop('robustlint is closing.');
  }

  private stop(message: string): void {
    this.worker?.stop(message);
    this.worker = this.running = undefined;
    this.results.setActivities([]);
  }

  private wake(): WorkerProcess | undefined {
    if (this.worker ?? this.unexplainedDeaths >= MOST_UNEXPLAINED_DEATHS) return this.worker;
    const listener: WorkerListener = {
      message: (message) => this.receive(message),
      died: (death) => this.recover(death),
    };
    const worker = (this.worker = new WorkerProcess(this.options.script, listener));
    this.options.log('info', `Started the worker, process ${String(worker.pid)}`);

    worker.send({ kind: 'settings', settings: this.settings });
    worker.send({ kind: 'focus', uri: this.focused });
    for (const [uri, text] of this.buffers) worker.send({ kind: 'edited', uri, text, revision: this.revision });
    this.editedAt.clear();
    for (const report of this.results.reports()) {
      const stands =
        (isFaultReport(report) || this.settings.trigger === 'manual') && !this.results.isOutdated(report.uri);
      if (stands) worker.send({ kind: 'hold', uri: report.uri, dependencies: report.dependencies });
    }
    worker.send({ kind: 'track', uris: [...this.tracked] });
    return worker;
  }

  private receive(message: Parameters<WorkerListener['message']>[0]): void {
    switch (message.kind) {
      case 'report':
        this.unexplainedDeaths = 0;
        if (this.holds(message)) this.results.put(message.report);
        break;
      case 'preview':
        if (this.holds(message)) this.results.putPreview(message.report);
        break;
      case 'outdated':
        for (const uri of message.uris) this.results.outdate(uri);
        break;
      case 'activities':
        this.results.setActivities(message.activities);
        break;
      case 'running':
        this.running = message;
        break;
      case 'failed':
        this.blame(message.uri, message.dependencies, `robustlint failed on this model (${message.message}).`);
        break;
      case 'log':
        this.options.log(message.level, message.message);
        break;
    }
  }

  /** A report may have crossed an edit on its way. The worker then makes another. */
  private holds({ report, revision }: { report: FileReport; revision: number }): boolean {
    const isStale = [report.uri, ...report.dependencies].some((uri) => (this.editedAt.get(uri) ?? 0) > revision);
    return this.tracked.has(report.uri) && !isStale;
  }

  private blame(uri: string, dependencies: string[], cause: string): void {
    if (this.tracked.has(uri)) this.results.put(faultReport(uri, dependencies, cause));
  }

  private recover(death: Death): void {
    const { uri, dependencies = [] } = this.running ?? {};
    this.stop(`The worker ${death}.`);
    this.options.log('error', `The worker ${death}${uri === undefined ? '' : ` on ${uri}`}`);
    if (uri !== undefined) this.blame(uri, dependencies, `The worker ${death} on this model, and was restarted.`);
    else if (++this.unexplainedDeaths === MOST_UNEXPLAINED_DEATHS) this.options.onGivingUp(death);
    if (this.tracked.size > 0) this.wake();
  }
}
