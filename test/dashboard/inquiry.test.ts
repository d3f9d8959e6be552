import { expect, test } from 'vitest';
import { Inquiry } from '../../src/extension/dashboard/inquiry';

function setUp() {
  const published = [];
  const inquiry = new Inquiry((answer) => published.push(answer));
  const begin = () => {
    const run = {};
    run.ended = inquiry.start(
      (signal) => new Promise((resolve, reject) => Object.assign(run, { signal, resolve, reject })),
    );
    return run;
  };
  return { published, inquiry, begin };
}

test('an earlier run that ends late is never shown', async () => {
  const { published, begin } = setUp();
  const [first, second] = [begin(), begin()];
  expect([first.signal.aborted, second.signal.aborted]).toEqual([true, false]);
  second.resolve('new');
  first.resolve('old');
  await Promise.all([first.ended, second.ended]);
  expect(published.filter(({ status }) => status !== 'working')).toEqual([{ status: 'done', value: 'new' }]);
});

test('cancelling stops the work and says so once', async () => {
  const { published, inquiry, begin } = setUp();
  const run = begin();
  inquiry.cancel();
  run.reject(run.signal.reason);
  await run.ended;
  inquiry.cancel();
  expect(run.signal.aborted).toBe(true);
  expect(published).toEqual([{ status: 'working' }, { status: 'failed', message: 'Cancelled.' }]);
});

test('a failure is shown with its message', async () => {
  const { published, begin } = setUp();
  const run = begin();
  run.reject(new Error('The worker stopped.'));
  await run.ended;
  expect(published.at(-1)).toEqual({ status: 'failed', message: 'The worker stopped.' });
});
