import type { Answer } from '../../protocol/dashboard';

/** A computation of which only the latest run counts. */
export class Inquiry<T> {
  private running: AbortController | undefined;

  constructor(private readonly publish: (answer: Answer<T>) => void) {}

  async start(compute: (signal: AbortSignal) => Promise<T>): Promise<void> {
    this.abandon();
    const { signal } = (this.running = new AbortController());
    this.publish({ status: 'working' });
    const answer = await compute(signal).then(
      (value): Answer<T> => ({ status: 'done', value }),
      (error: unknown): Answer<T> => ({ status: 'failed', message: (error as Error).message }),
    );
    if (signal.aborted) return;
    this.running = undefined;
    this.publish(answer);
  }

  cancel(): void {
    if (this.running) this.publish({ status: 'failed', message: 'Cancelled.' });
    this.abandon();
  }

  /** Stops without a word, for when the question no longer stands. */
  abandon(): void {
    this.running?.abort();
    this.running = undefined;
  }
}
