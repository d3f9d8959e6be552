import { plain } from './plain';
import { cutEnd } from './width';

const QUIET_MS = 300;
const REDRAW_MS = 100;
const ERASE_LINE = '\r\x1b[K';

/** One line on standard error that says what a long run is doing. It shows only on a terminal. */
export class Progress {
  private readonly started = performance.now();
  private due = this.started + QUIET_MS;
  private drawn = false;
  private subject = '';
  private activity = '';

  begin(subject: string): void {
    [this.subject, this.activity] = [subject, ''];
    this.tick();
  }

  say(activity: string): void {
    this.activity = activity;
    this.tick();
  }

  /** The work calls this as it goes, since no timer fires while it computes. */
  tick(): void {
    const now = performance.now();
    if (now < this.due) return;
    this.due = now + REDRAW_MS;
    const { stderr, env } = process;
    if (!stderr.isTTY || env.TERM === 'dumb') return;
    const seconds = ((now - this.started) / 1000).toFixed(1);
    const line = plain(`${seconds} s  ${[this.subject, this.activity].filter(Boolean).join(': ')}`);
    stderr.write(ERASE_LINE + cutEnd(line, (stderr.columns || 80) - 1));
    this.drawn = true;
  }

  clear(): void {
    if (this.drawn) process.stderr.write(ERASE_LINE);
    this.drawn = false;
  }
}
