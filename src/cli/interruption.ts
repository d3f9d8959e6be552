import { setImmediate as nextTurn } from 'node:timers/promises';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** How long work may run before it looks for a signal. */
const TURN_MS = 50;

/**
 * Lets a signal end the process only at a checkpoint. It listens throughout, since Node loses a signal that arrives just
 * as its last listener is removed.
 */
export class Interruption {
  private signal?: NodeJS.Signals;
  private lastTurn = 0;
  private readonly note = (signal: NodeJS.Signals): void => void (this.signal ??= signal);

  constructor() {
    for (const signal of SIGNALS) process.on(signal, this.note);
  }

  async checkpoint(): Promise<void> {
    if (!this.signal && performance.now() - this.lastTurn < TURN_MS) return;
    await nextTurn();
    this.lastTurn = performance.now();
    if (this.signal) await this.end();
  }

  /** From here on, a signal ends the process at once. */
  async end(): Promise<void> {
    // The first turn may come before the event loop has looked for signals.
    await nextTurn();
    await nextTurn();
    for (const signal of SIGNALS) process.off(signal, this.note);
    if (this.signal) process.kill(process.pid, this.signal);
  }
}
