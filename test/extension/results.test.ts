import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Results } from '../../src/extension/results';

const [MODEL, DATA] = ['file:///a.model.yaml', 'file:///a.data.yaml'];
const report = (uri: string) => ({ uri, recognised: true, models: [], findings: [], dependencies: [uri, DATA] });

let results: Results;
beforeEach(() => {
  vi.useFakeTimers();
  results = new Results();
  results.put(report(MODEL));
});
afterEach(() => vi.useRealTimers());

test('a hint waits for the report that follows an edit', async () => {
  results.outdate(MODEL);
  const current = results.current(DATA);
  const fresh = report(MODEL);
  await vi.advanceTimersByTimeAsync(1000);
  results.put(fresh);
  await vi.advanceTimersByTimeAsync(100);
  expect((await current)[0]).toBe(fresh);
});

test('an outdated report lapses once the typing has stopped for a while, and is never given as current', async () => {
  results.outdate(MODEL);
  const current = results.current(MODEL);
  await vi.advanceTimersByTimeAsync(1000);
  results.outdate(MODEL);
  await vi.advanceTimersByTimeAsync(1000);
  expect(results.hasLapsed(MODEL)).toBe(false);
  await vi.advanceTimersByTimeAsync(1000);
  expect(results.hasLapsed(MODEL)).toBe(true);
  expect(await current).toEqual([]);
});

test('a burst of reports is one change', async () => {
  const listener = vi.fn();
  results.on('change', listener);
  for (let index = 0; index < 200; index++) results.put(report(`file:///${index}.model.yaml`));
  await vi.runAllTimersAsync();
  expect(listener).toHaveBeenCalledOnce();
});
