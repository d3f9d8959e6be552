import { type MessagePort, receiveMessageOnPort, MessageChannel, type Worker } from 'node:worker_threads';
import { type ChunkJob, type Compute, type Pace, serialCompute, UNINTERRUPTED } from './compute';

interface Assignment {
  job: string;
  input: unknown;
  chunks: number;
  /** The next chunk that nobody has claimed. */
  counter: Int32Array;
  replies: MessagePort;
}

type Reply = { chunk: number; output: unknown } | { chunk: number; error: unknown };

/** Below this much work, in milliseconds, starting threads costs more than they save. */
const WORTH_THREADS_MS = 25;

/** The calling thread and some helpers, each claiming the next chunk when it is free. */
export class ThreadPool {
  private threads: Worker[] = [];
  private readonly onFailure = new Set<(error: unknown) => void>();

  constructor(
    private readonly helpers: number,
    private readonly spawn: () => Worker,
  ) {}

  /** Starts helpers now, so that they load while the caller does something else. */
  start(most = this.helpers): void {
    while (this.threads.length < Math.min(most, this.helpers)) {
      const thread = this.spawn();
      thread.unref();
      thread.on('error', (error) => {
        this.threads = this.threads.filter((other) => other !== thread);
        for (const fail of this.onFailure) fail(error);
      });
      this.threads.push(thread);
    }
  }

  compute(pace: Pace = UNINTERRUPTED): Compute {
    const serial = serialCompute(pace);
    const each: Compute['each'] = (job, input, chunks, take) =>
      chunks < 2 || this.helpers === 0
        ? serial.each(job, input, chunks, take)
        : this.share(pace, job, input, chunks, take);
    return { ...serial, each };
  }

  private async share<Input, Output>(
    pace: Pace,
    job: ChunkJob<Input, Output>,
    input: Input,
    chunks: number,
    take: (output: Output, chunk: number) => void,
  ): Promise<void> {
    const counter = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const ports: MessagePort[] = [];
    const waiting = new Map<number, Reply>();
    let taken = 0;
    let wake: () => void = () => undefined;
    const receive = (reply: Reply): void => {
      waiting.set(reply.chunk, reply);
      wake();
    };
    const fail = (error: unknown): void => receive({ chunk: taken, error });
    const assign = (): void => {
      for (const thread of this.threads.slice(ports.length)) {
        const { port1, port2: replies } = new MessageChannel();
        ports.push(port1.on('message', receive));
        thread.postMessage({ job: job.name, input, chunks, counter, replies } satisfies Assignment, [replies]);
      }
    };

    this.onFailure.add(fail);
    try {
      assign();
      while (taken < chunks) {
        await pace.checkpoint();
        const chunk = Atomics.add(counter, 0, 1);
        if (chunk < chunks) {
          const started = performance.now();
          receive({ chunk, output: job.run(input, chunk) });
          if ((performance.now() - started) * (chunks - chunk - 1) > WORTH_THREADS_MS) this.start();
          assign();
        } else if (!waiting.has(taken)) await new Promise<void>((resolve) => (wake = resolve));
        for (const port of ports) {
          for (let got; (got = receiveMessageOnPort(port));) receive(got.message as Reply);
        }
        for (let reply; (reply = waiting.get(taken)); waiting.delete(taken++)) {
          if ('error' in reply) throw reply.error;
          take(reply.output as Output, taken);
        }
      }
    } finally {
      Atomics.store(counter, 0, chunks);
      this.onFailure.delete(fail);
      for (const port of ports) port.close();
    }
  }
}

/** The helper thread's side: takes chunks of the jobs that it knows. */
export function serveJobs(port: MessagePort, jobs: readonly ChunkJob<unknown, unknown>[]): void {
  port.on('message', ({ job: name, input, chunks, counter, replies }: Assignment) => {
    const job = jobs.find((known) => known.name === name);
    for (let chunk; job && (chunk = Atomics.add(counter, 0, 1)) < chunks;) {
      try {
        replies.postMessage({ chunk, output: job.run(input, chunk) } satisfies Reply);
      } catch (error) {
        replies.postMessage({ chunk, error } satisfies Reply);
      }
    }
    replies.close();
  });
}
