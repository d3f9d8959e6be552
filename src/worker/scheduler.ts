import type { Pace } from '../parallel/compute';

/** Lower goes first. */
export const PRIORITY = { typing: 0, request: 1, activeFile: 2, exploration: 3, otherFile: 4, confirmation: 5 };

/** How long a job runs before the event loop gets a turn. */
const SLICE_MS = 20;

export class Cancelled extends Error {}

interface Job {
  /** The URI of the file that is to blame if the job ends the worker. */
  subject?: string;
  /** Asked at every turn, so it may change. */
  priority(): number;
  run(pace: Pace): Promise<void>;
  /** Hears of whatever `run` throws, unless it was cancelled. */
  fail(error: unknown): void;
}

/** A job in the scheduler. */
export interface Task {
  readonly job: Job;
  started: boolean;
  cancelled: boolean;
  detail?: string;
  /** Its checkpoints that wait for a turn: more than one if it awaits several things at once. */
  readonly waiting: (() => void)[];
}

/** Runs jobs on one thread. At each checkpoint the most urgent goes on, and among equals the oldest. */
export class Scheduler {
  /** Grows whenever any job gets on. */
  steps = 0;
  /** The task that has the turn. */
  current?: Task;
  private readonly tasks = new Set<Task>();
  private sliceEnd = 0;
  private nextTurn?: NodeJS.Immediate;

  constructor(private readonly onChange: () => void) {}

  get idle(): boolean {
    return this.tasks.size === 0;
  }

  add(job: Job): Task {
    const task: Task = { job, started: false, cancelled: false, waiting: [] };
    this.tasks.add(task);
    void this.drive(task);
    return task;
  }

  /** The job ends at its next checkpoint. */
  cancel(task: Task | undefined): void {
    if (!task) return;
    task.cancelled = true;
    for (const resume of task.waiting.splice(0)) resume();
  }

  private async drive(task: Task): Promise<void> {
    const progress = (detail: string) => {
      task.detail = detail;
      this.onChange();
    };
    try {
      await this.checkpoint(task);
      await task.job.run({ checkpoint: () => this.checkpoint(task), progress });
    } catch (error) {
      if (!task.cancelled) task.job.fail(error);
    }
    this.tasks.delete(task);
    if (this.current === task) this.current = undefined;
    this.onChange();
    this.requestTurn();
  }

  private async checkpoint(task: Task): Promise<void> {
    if (task.started) this.steps++;
    if (!task.cancelled && (this.current !== task || performance.now() > this.sliceEnd)) {
      this.requestTurn();
      await new Promise<void>((resume) => task.waiting.push(resume));
    }
    if (task.cancelled) throw new Cancelled();
  }

  /** Messages from the editor are read before the next turn is given. */
  private requestTurn(): void {
    this.nextTurn ??= setImmediate(() => {
      this.nextTurn = undefined;
      this.giveTurn();
    });
  }

  private giveTurn(): void {
    let next: Task | undefined;
    for (const task of this.tasks) if (!next || task.job.priority() < next.job.priority()) next = task;
    // One that awaits the disk keeps its place, and asks for a turn when it is back.
    if (!next || next.waiting.length === 0) return;
    const switched = next !== this.current;
    this.current = next;
    this.sliceEnd = performance.now() + SLICE_MS;
    this.steps++;
    next.started = true;
    if (switched) this.onChange();
    for (const resume of next.waiting.splice(0)) resume();
  }
}
