import { setTimeout as pause } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { CARS, config, eventually, open } from './support';

const [BAD, GOOD] = ['bad.model.yaml', 'good.model.yaml'];

function openWith(table: string) {
  const files = { [BAD]: config({ degree: 1, table }), [GOOD]: config({ degree: 1 }), [table]: CARS, 'cars.csv': CARS };
  return open(files);
}

/** The worker is pinged by an interval, which the test then turns by hand. */
function holdPings() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  return async () => {
    vi.advanceTimersByTime(2000);
    await pause(5);
  };
}

afterEach(() => vi.useRealTimers());

async function expectRecovery(w: ReturnType<typeof open>, cause: string) {
  await eventually(() => expect(w.model(GOOD)?.rows).toBe(392));
  await w.settled();
  expect(w.report(BAD).findings).toMatchObject([{ severity: 'error', message: expect.stringContaining(cause) }]);
  expect(w.attempts()).toBe(1);

  w.session.setBuffer(w.uri(BAD), config({ degree: 1 }));
  await eventually(() => expect(w.model(BAD)?.rows).toBe(392));
}

test('after a crash the others are analysed, and the model at fault only once it changes', async () => {
  const w = openWith('crash.csv');
  w.track(BAD, GOOD);
  await expectRecovery(w, 'The worker crashed on this model');
});

test('likewise when it runs out of memory', async () => {
  const w = openWith('hog.csv');
  vi.stubEnv('NODE_OPTIONS', '--max-old-space-size=96');
  w.track(BAD, GOOD);
  await expectRecovery(w, 'ran out of memory');
});

test.each(['loop.csv', 'stall.csv'])('likewise when it hangs on %s', async (table) => {
  const ping = holdPings();
  const w = openWith(table);
  w.track(BAD, GOOD);
  while (w.attempts() === 0) await pause(10);
  while (!w.report(BAD)) await ping();
  vi.useRealTimers();
  await expectRecovery(w, 'stopped responding');
});

test('a worker that answers is never taken for hung', async () => {
  const ping = holdPings();
  const w = openWith('crash.csv');
  w.track(GOOD);
  const { pid } = w.session;
  for (let pings = 0; pings < 70; pings++) await Promise.all([ping(), w.settled()]);
  expect(w.session.pid).toBe(pid);
});

test('the model at fault is tried again when its table changes, or on request', async () => {
  const w = openWith('crash.csv');
  w.track(BAD, GOOD);
  await eventually(() => expect(w.model(GOOD)).toBeDefined());
  w.write('crash.csv', `${CARS}\n`);
  await eventually(() => expect(w.log.filter((line) => line.startsWith('Started'))).toHaveLength(3));
  await w.settled();
  expect(w.attempts()).toBe(2);
  await w.session.analyse([w.uri(BAD)]);
  expect(w.attempts()).toBe(3);
});

test('a request that ends the worker counts against its model, so asking again cannot loop', async () => {
  const w = openWith('crash.csv');
  w.session.configure({ ...w.settings, trigger: 'manual' });
  w.track(BAD);
  await expect(w.session.request('complexity', { model: `${w.uri(BAD)}#0` })).rejects.toThrow('crashed');
  expect(w.report(BAD).findings[0].message).toContain('crashed on this model');
});

test('a new worker knows the unsaved text, and an open request is refused', async () => {
  const w = openWith('crash.csv');
  w.session.setBuffer(w.uri(GOOD), config({ degree: 2 }));
  w.track(GOOD);
  await w.settled();
  w.shown.length = 0;
  process.kill(w.session.pid, 'SIGTERM');
  await expect(w.session.request('explain', { rule: 'data' })).rejects.toThrow('The worker crashed.');
  await w.settled();
  expect(w.shown.map(({ models }) => models[0].terms)).toEqual([15]);
});

test('a worker that cannot start is given up until the user restarts it', async () => {
  const w = open({ [GOOD]: config() }, {}, 'no-such-worker.js');
  w.track(GOOD);
  await eventually(() => expect(w.onGivingUp).toHaveBeenCalledOnce());
  expect(w.session.pid).toBeUndefined();
  await expect(w.session.request('explain', { rule: 'data' })).rejects.toThrow('Restart Worker');
  w.session.restart();
  expect(w.session.pid).toBeDefined();
});
