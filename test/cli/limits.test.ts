import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { sampled } from '../support/draws';
import { NOTEBOOK, project, SCRIPT, SOUND } from './support/project';

const MB = 2 ** 20;
const config = (more) => ({ 'a.model.yaml': SOUND + more });
const script = (more) => ({ 'a.py': SCRIPT + more });
const onTable = (path, features) => `robustlint: 1\ndata: { path: ${path}, target: y }\nfeatures: [${features}]\n`;

function aliasBomb() {
  const levels = Array.from({ length: 9 }, (_, k) => `  - &a${k + 1} [${`*a${k}, `.repeat(9)}]\n`);
  return config(`basis:\n  - &a0 [1]\n${levels.join('')}`);
}

/** 1,000 columns of 201,000 rows, in a small file. */
function tooManyCells() {
  const features = Array.from({ length: 999 }, (_, j) => `x${j}`).join();
  const rows = gzipSync(`${'1,'.repeat(999)}1\n`.repeat(1000));
  const table = Buffer.concat([gzipSync(`${features},y\n`), ...Array(201).fill(rows)]);
  return { 'a.model.yaml': onTable('t.csv.gz', features), 't.csv.gz': table };
}

const PAST_LIMITS = [
  ['1 MB', () => config(`#${' '.repeat(MB)}\n`)],
  ['64 levels', () => config(`basis: ${'['.repeat(5000)}${']'.repeat(5000)}\n`)],
  ['100 alias', aliasBomb],
  ['cycle', () => config('attack: { $ref: "a.model.yaml#/attack" }\n')],
  ['5,000', () => config('basis: [{ type: polynomial, degree: 1000000000 }]\n')],
  ['10 MB', () => ({ 'a.model.yaml': onTable('t.csv', 'x'), 't.csv': `x,y\n1,${'2'.repeat(30 * MB)}\n` })],
  ['200 million', tooManyCells],
  ['1 MB', () => script(`#${' '.repeat(MB)}\n`)],
  ['50 MB', () => ({ 'a.ipynb': NOTEBOOK + ' '.repeat(50 * MB) })],
  ['1 million', () => ({ 'a.py': SCRIPT.replace('cars = ', 'while True:\n    pass\ncars = ') })],
  ['50 models', () => script("for _ in range(60):\n    LinearRegression().fit(cars[['weight']], cars['mpg'])\n")],
];

test.each(sampled(PAST_LIMITS))(
  'case %#, past the limit of %s, is refused by name within a heap of 128 MB',
  (limit, files) => {
    const past = project(files());
    const args = ['check', '--format', 'json', '--verify', 'none', '--require-analysis', Object.keys(files())[0]];
    const { status, stdout } = past.run(args, { env: { NODE_OPTIONS: '--max-old-space-size=128' } });
    const errors = JSON.parse(stdout).findings.filter(({ severity }) => severity === 'error');
    expect(errors.map(({ message }) => message).join('\n')).toContain(limit);
    expect(status).toBeGreaterThan(0);
  },
);
