import { expect, test } from 'vitest';
import { CARS, config, eventually, open } from './support';

test('the log tells which worker ran and what it did to each file', async () => {
  const w = open({ 'a.model.yaml': config(), 'cars.csv': CARS }, { confirm: true });
  w.track('a.model.yaml');
  await eventually(() => expect(w.log).toHaveLength(3));
  await w.settled();
  expect(w.log.map((line) => line.replace(/ in \d+ ms/, ''))).toEqual([
    `Started the worker, process ${w.session.pid}`,
    `Analysed: ${w.uri('a.model.yaml')}`,
    `Confirmed: ${w.uri('a.model.yaml')}`,
  ]);
});

test('it names the model on which a worker crashed', async () => {
  const w = open({ 'a.model.yaml': config({ degree: 1, table: 'crash.csv' }), 'crash.csv': CARS });
  w.track('a.model.yaml');
  await eventually(() => expect(w.report('a.model.yaml')).toBeDefined());
  expect(w.log.slice(0, 2)).toEqual([
    expect.stringMatching(/^Started/),
    `The worker crashed on ${w.uri('a.model.yaml')}`,
  ]);
});
