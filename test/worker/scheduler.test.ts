import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Scheduler } from '../../src/worker/scheduler';

let scheduler: Scheduler;
let log: string[];

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['performance'] });
  [scheduler, log] = [new Scheduler(() => undefined), []];
});
afterEach(() => vi.useRealTimers());

/** A job whose steps each take `ms` of the fake clock. */
function add(
  name: string,
  priority: () => number,
  steps: number,
  { ms = 25, onStep = (step: number) => void step } = {},
) {
  return scheduler.add({
    priority,
    fail: (error) => log.push(`${name} failed: ${error}`),
    async run(pace) {
      for (let step = 1; step <= steps; step++) {
        log.push(name + step);
        onStep(step);
        vi.advanceTimersByTime(ms);
        await pace.checkpoint();
      }
    },
  });
}

async function finished() {
  while (!scheduler.idle) await nextTurn();
  return log.join(' ');
}

test('runs the most urgent job first, and equals one at a time in order', async () => {
  add('a', () => 2, 2);
  add('b', () => 2, 2);
  add('c', () => 1, 2);
  expect(await finished()).toBe('c1 c2 a1 a2 b1 b2');
});

test('pauses a job for a more urgent one, and resumes it where it was', async () => {
  add('slow', () => 2, 3, { onStep: (step) => void (step === 2 && add('urgent', () => 1, 2)) });
  expect(await finished()).toBe('slow1 slow2 urgent1 urgent2 slow3');
});

test('follows a priority that changes', async () => {
  let priority = 3;
  add('a', () => 2, 2, { onStep: () => void (priority = 1) });
  add('b', () => priority, 1);
  expect(await finished()).toBe('a1 b1 a2');
});

test('gives the event loop a turn once a slice is used up, and not before', async () => {
  add('a', () => 1, 4, { ms: 8, onStep: (step) => void (step === 1 && setImmediate(() => log.push('loop'))) });
  expect(await finished()).toBe('a1 a2 a3 loop a4');
});

test('ends a cancelled job at its next checkpoint, and never starts one that was waiting', async () => {
  const running = add('a', () => 1, 5, { onStep: (step) => void (step === 2 && scheduler.cancel(running)) });
  scheduler.cancel(add('b', () => 1, 1));
  add('c', () => 1, 1);
  expect(await finished()).toBe('a1 a2 c1');
});

test('tells a job of its failure, and goes on with the rest', async () => {
  add('a', () => 1, 2, {
    onStep() {
      throw new Error('no');
    },
  });
  add('b', () => 1, 1);
  expect(await finished()).toBe('a1 a failed: Error: no b1');
});
