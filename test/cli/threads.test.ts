import { join } from 'node:path';
import { expect, test } from 'vitest';
import { random, simulate } from '../model/support';
import { sampled } from '../support/draws';
import { project } from './support/project';

const WITNESS = join(import.meta.dirname, 'support/thread-witness.cjs');

/** `postcode` has 300 levels, and `near` and `nearer` nearly repeat `a`, so that pruning drops them. */
function table(family, count) {
  const { a, b, c, group, y } = simulate(family, 1, count);
  const { uniform, normal } = random(2);
  const more = (i) => [`p${Math.floor(300 * uniform())}`, a[i] + 0.02 * normal(), a[i] + 0.01 * normal()];
  const rows = y.map((target, i) => [a[i], b[i], c[i], group[i], ...more(i), target].join());
  return ['a,b,c,group,postcode,near,nearer,y', ...rows].join('\n');
}

const GLM_JOBS = ['probe', 'score'];

const EXAMPLES = [
  {
    what: 'a cubic',
    rows: 40_000,
    lines: 'basis: [{ type: polynomial, degree: 3 }]',
    jobs: ['parse-piece', ...GLM_JOBS, 'robust-loss'],
  },
  { what: 'a finite order', family: 'logistic', rows: 40_000, lines: 'attack: { wasserstein: 2 }', jobs: GLM_JOBS },
  { what: 'a factor of many levels', family: 'poisson', rows: 10_000, features: 'a, b, postcode', jobs: GLM_JOBS },
  { what: 'three classes', family: 'multinomial', rows: 20_000, jobs: GLM_JOBS },
  { what: 'pruning', rows: 20_000, features: 'a, b, c, near, nearer', compared: 'subset', jobs: GLM_JOBS },
  {
    what: 'an exact kernel',
    family: 'kernel',
    model: 'ridge: 0.01',
    rows: 1100,
    features: 'a, b',
    jobs: ['kernel-tiles', 'tile', 'kernel-predict', 'kernel-score'],
  },
  {
    what: 'landmarks',
    family: 'kernel',
    model: 'ridge: 0.01, landmarks: 130',
    rows: 9000,
    features: 'a, b, c',
    jobs: ['landmarks', 'kernel-gram', 'kernel-sum', 'kernel-score'],
  },
];

test.each(sampled(EXAMPLES))('with $what, other threads do part of the work and change no byte', (example) => {
  const { family = 'linear', model = '', rows, features = 'a, b, c, group', lines = '', jobs } = example;
  const big = project({
    'big.csv': table(family, rows),
    'big.model.yaml': `robustlint: 1
data: { path: big.csv, target: y }
model: { family: ${family}, ${model} }
features: [${features}]
${lines}\n`,
  });
  const output = (env) => big.run(['check', '--format', 'json', '--verify', 'all'], { env }).stdout;
  const alone = output({ ROBUSTLINT_THREADS: '1' });
  const [report] = JSON.parse(alone).models;
  expect(report.rows).toBe(rows);
  expect(report.comparisons.map(({ id }) => id)).toContain(example.compared ?? 'features/a');
  expect(output({ ROBUSTLINT_THREADS: '3', NODE_OPTIONS: `--require ${JSON.stringify(WITNESS)}` })).toBe(alone);

  const { offered, taken } = JSON.parse(big.read('jobs.json'));
  expect(taken.toSorted()).toEqual(offered.toSorted());
  expect(taken).toEqual(expect.arrayContaining(jobs));
});
