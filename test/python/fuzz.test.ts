import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DiskSources } from '../../src/host/disk-sources';
import { toUri } from '../../src/host/uri';
import { serialCompute } from '../../src/parallel/compute';
import { evaluate } from '../../src/python/language/evaluate';
import { Renaming } from '../../src/python/fit/labels';
import { RandomState } from '../../src/python/numpy/generator';
import { readPython } from '../../src/python/read';
import { draws, sampled } from '../support/draws';
import { ROOT, Workspace } from '../support/workspace';
import { readCases, run } from './language/run';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? draws(2));
const ODD = [
  'None',
  '-1',
  '0',
  '1e308',
  '[]',
  '{}',
  '""',
  '()',
  'np.nan',
  '10**9',
  '[[]]',
  'True',
  'lambda: 0',
  'pd.DataFrame()',
];

function mutated(text: string, random: RandomState): string {
  const below = (count: number) => Math.floor(random.uniform() * count);
  const tokens = text.match(/"[^"\n]*"|[\w.]+|\s+|./g) ?? [];
  const lines = text.split('\n');
  const values = [...tokens.keys()].filter((index) => index > tokens.length / 3 && /^["\w]/.test(tokens[index]));
  const place = values[below(values.length)];
  switch (below(8)) {
    case 0:
      return text.slice(0, below(text.length));
    case 1:
      return lines.toSpliced(below(lines.length), 1).join('\n');
    case 2:
      return lines.toSpliced(below(lines.length), 0, lines[below(lines.length)]).join('\n');
    case 3:
      return tokens.toSpliced(below(tokens.length), 1).join('');
    case 4:
    case 5:
      return tokens.with(place, tokens[values[below(values.length)]]).join('');
    default:
      return tokens.with(place, ODD[below(ODD.length)]).join('');
  }
}

test('scripts that are cut short or mutated are read without an exception', { timeout: 600_000 }, async () => {
  const folder = join(ROOT, 'test/python/scripts');
  const buffers = new Map<string, string>();
  const sources = new DiskSources({ roots: [`${toUri(folder)}/`], buffers, cache: true }).using(serialCompute());
  const [uri, random] = [toUri(join(folder, 'mutated.py')), new RandomState(1)];
  let models = 0;
  for (const file of readdirSync(folder)
    .filter((name) => name.endsWith('.py'))
    .sort()) {
    for (let round = 0; round < ROUNDS; round++) {
      const text = mutated(readFileSync(join(folder, file), 'utf8'), random);
      buffers.set(uri, text);
      const reading = await readPython(uri, sources).catch(
        (error) => void expect.soft(error.stack, text).toBeUndefined(),
      );
      models += reading?.models.length ?? 0;
    }
  }
  expect(models).toBeGreaterThan(10 * ROUNDS);
});

test.each(['language', 'pandas'])(
  'mutated %s cases are evaluated without an exception',
  { timeout: 600_000 },
  async (folder) => {
    const { cases, read } = readCases(folder);
    const random = new RandomState(2);
    for (const source of cases) {
      for (let round = 0; round < ROUNDS; round++) {
        const text = mutated(source, random);
        const outcome = await run((folder === 'pandas' ? read('prelude.txt') : '') + text).catch(
          (error) => error.stack,
        );
        expect.soft(outcome.records?.filter((record) => !(record instanceof Renaming)) ?? outcome, text).toEqual([]);
      }
    }
  },
);

const ENDLESS = [
  ['while True:\n    pass', '1 million steps'],
  ['x = [0] * 999999\nwhile True:\n    y = x + []', '1 million steps'],
  ['import pandas as pd\ndf = pd.read_csv("flats.csv")\nwhile True:\n    df = df.dropna()', '1 million steps'],
  ['def f(n):\n    return f(n + 1)\nf(0)', '200 levels'],
  ['def f(n):\n    return n and f(n - 1) + f(n - 1) + 1\nf(150)', '1 million steps'],
  [`x = ${'-'.repeat(30_000)}1`, 'Python'],
];

test.each(sampled(ENDLESS))('%#: an endless script ends at a limit', { timeout: 60_000 }, async (text, reason) => {
  expect((await run(text)).halted?.reason).toContain(reason);
});

test.each([
  'a = [1]\nfor _ in range(80):\n    a = [a, a]\nb = str(a), a == a[0], {tuple(a): 1}',
  'a = []\na.append(a)\nb = str(a), a < a, a == [a]',
  'a = "ab"\nfor _ in range(80):\n    a = a + a',
  'import itertools\na = list(itertools.combinations(range(500), 9))',
  'import pandas as pd\nx = pd.read_csv("flats.csv").rent\nfor _ in range(1500):\n    x = x * x + x',
])('a value that grows without bound becomes unknown: %s', { timeout: 60_000 }, async (text) => {
  const { values, halted } = await run(`${text}\nimport probe\nprobe.show(1)`);
  expect([halted, values.length]).toEqual([undefined, 1]);
});

test('a run can be cancelled', async () => {
  const workspace = new Workspace(ROOT);
  let calls = 0;
  const checkpoint = () => (++calls < 3 ? Promise.resolve() : Promise.reject(new Error('cancelled')));
  const text = 'try:\n    while True:\n        pass\nexcept BaseException:\n    pass';
  const script = { uri: workspace.uri('a.py'), text, sources: workspace.work().sources, libraries: [], checkpoint };
  await expect(evaluate(script)).rejects.toThrow('cancelled');
});
