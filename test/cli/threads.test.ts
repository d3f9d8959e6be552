import { expect, test } from 'vitest';
import { simulate } from '../model/support';
import { useCli } from './support/project';

const project = useCli();

test.each([
  ['linear', 'model: { family: linear }\nbasis: [{ type: polynomial, degree: 3 }]'],
  ['logistic', 'model: { family: logistic }\nattack: { wasserstein: 2 }'],
  ['linear', 'model: { family: kernel, ridge: 0.01, landmarks: 40 }'],
])('a large %s table gives the same bytes for any number of threads, with %j', (family, lines) => {
  const { a, b, c, group, y } = simulate(family, 1, 40_000);
  const rows = y.map((target, i) => [a[i], b[i], c[i], group[i], target].join());
  const big = project({
    'big.csv': ['a,b,c,group,y', ...rows].join('\n'),
    'big.model.yaml': `robustlint: 1\ndata: { path: big.csv, target: y }\nfeatures: [a, b, c, group]\n${lines}\n`,
  });
  const output = (threads) =>
    big.run(['check', '--format', 'json', '--verify', 'all'], { env: { ROBUSTLINT_THREADS: threads } }).stdout;
  const alone = output('1');
  expect(JSON.parse(alone).models[0].rows).toBe(40_000);
  expect(output('3')).toBe(alone);
});
