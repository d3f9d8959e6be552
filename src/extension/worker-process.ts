import { type ChildProcess, fork } from 'node:child_process';
import type { FromWorker, Method, Params, Result, ToWorker } from '../protocol/worker';

const PING_MS = 2000;
/** How many pings in a row may go unanswered. Counting them, not the time, forgives a computer that slept. */
const PATIENCE_PINGS = 30;

/** Why a worker ended, as the end of a sentence that begins "The worker". */
export type Death = 'crashed' | 'ran out of memory' | 'stopped responding';

export interface WorkerListener {
  message(message: Exclude<FromWorker, { kind: 'pong' | 'response' }>): void;
  died(death: Death): void;
}

interface Pending {
  method: Method;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** One life of the worker: its messages, its requests, and the watch for a hang. */
export class WorkerProcess {
  private readonly child: ChildProcess;
  private readonly pending = new Map<number, Pending>();
  private readonly pinger: NodeJS.Timeout;
  private lastId = 0;
  private unanswered = 0;
  private outOfMemory = false;
  private ended = false;

  constructor(
    script: string,
    private readonly listener: WorkerListener,
  ) {
    this.child = fork(script, {
      // The extension host's own flags would have the worker fight it for the debugger's port.
      execArgv: [],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      // Unlike JSON, this keeps infinities and NaN.
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.child.on('message', (message: FromWorker) => this.receive(message));
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.outOfMemory ||= /out of memory|allocation failed/i.test(text);
      this.receive({ kind: 'log', level: 'error', message: text.trimEnd() });
    });
    this.child.on('error', (error) => {
      this.receive({ kind: 'log', level: 'error', message: error.message });
      this.die('crashed');
    });
    // SIGKILL is how the system reclaims memory.
    this.child.on('close', (_, signal) =>
      this.die(this.outOfMemory || signal === 'SIGKILL' ? 'ran out of memory' : 'crashed'),
    );
    this.pinger = setInterval(() => {
      if (++this.unanswered > PATIENCE_PINGS) this.die('stopped responding');
      else this.send({ kind: 'ping' });
    }, PING_MS);
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  send(message: ToWorker): void {
    // A write fails only when the worker is gone, and its closing says why.
    if (this.child.connected) this.child.send(message, () => undefined);
  }

  async request<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
    signal?.throwIfAborted();
    const id = ++this.lastId;
    const abort = () => this.withdraw(id, signal?.reason);
    signal?.addEventListener('abort', abort);
    try {
      return await new Promise((resolve, reject) => {
        this.pending.set(id, { method, resolve, reject });
        this.send({ kind: 'request', id, method, params });
      });
    } finally {
      this.pending.delete(id);
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Stops the open requests, but for these kinds, and refuses them with `reason`. */
  cancelRequests(spared: readonly Method[], reason: Error): void {
    for (const [id, { method }] of this.pending) if (!spared.includes(method)) this.withdraw(id, reason);
  }

  private withdraw(id: number, reason: unknown): void {
    this.send({ kind: 'cancel-request', id });
    this.pending.get(id)?.reject(reason);
  }

  /** Ends the process, and refuses its open requests with this message. */
  stop(message: string): void {
    this.ended = true;
    clearInterval(this.pinger);
    this.child.kill('SIGKILL');
    for (const request of this.pending.values()) request.reject(new Error(message));
  }

  private receive(message: FromWorker): void {
    if (this.ended) return;
    if (message.kind === 'pong') this.unanswered = 0;
    else if (message.kind !== 'response') this.listener.message(message);
    else if (message.error === undefined) this.pending.get(message.id)?.resolve(message.result);
    else this.pending.get(message.id)?.reject(new Error(message.error));
  }

  private die(death: Death): void {
    if (this.ended) return;
    this.stop(`The worker ${death}.`);
    this.listener.died(death);
  }
}
