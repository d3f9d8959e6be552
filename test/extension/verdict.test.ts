import { expect, test } from 'vitest';
import { cancelledReport } from '../../src/extension/fault-report';
import { tally, verdictOf } from '../../src/extension/verdict';
import { listingOf, subjectsOf } from '../../src/protocol/subjects';
import { lint } from '../support/lint';
import { CARS, config, DIABETES, quartic } from '../support/models';
import { tempWorkspace } from '../support/workspace';

const YAML = 'a.model.yaml';
const illPosed = (...more: string[]) => config(CARS, ...more);
const script = (body: string) => `import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
cars = pd.read_csv("data/cars.csv").dropna()
X, y = cars[["weight", "year"]], cars["mpg"]
${body}
`;
const check = (file: string, text: string, options = {}) => lint(tempWorkspace({ [file]: text }), file, options);
const listings = (report) => subjectsOf([report]).map((subject) => listingOf(subject, 'a'));

test.each([
  ['a sound model', YAML, config(DIABETES, 'features: [bmi, bp]'), 'check', undefined, /: 0 errors, 0 warnings\.$/],
  [
    'an ignored ill-posed',
    YAML,
    illPosed('features: [origin] # robustlint-ignore ill-posed'),
    'info',
    'not analysed',
    /not analysed, in 1 file/,
  ],
  [
    'ill-posed turned off',
    YAML,
    illPosed('features: [origin]', 'rules: { ill-posed: "off" }'),
    'info',
    'not analysed',
    /not analysed, in 1 file/,
  ],
  [
    'an ignored warning',
    YAML,
    quartic().replace('4\n', '4 # robustlint-ignore basis-sensitivity\n'),
    'mute',
    '1 warning silenced',
    /1 more is silenced/,
  ],
  [
    'a warning made a hint',
    YAML,
    quartic('rules: { basis-sensitivity: hint }'),
    'mute',
    '1 warning silenced',
    /1 more is silenced/,
  ],
  [
    'a rule turned off',
    YAML,
    config(DIABETES, 'features: [bmi, bp]', 'rules: { feature-count: "off" }'),
    'mute',
    'rules off',
    /turned off/,
  ],
  [
    'a forest beside a ridge',
    'a.py',
    script('Ridge().fit(X, y)\nRandomForestRegressor().fit(X, y)'),
    'info',
    'partly analysed',
    /not analysed, in 1 file/,
  ],
  [
    'a script past the limit',
    'a.py',
    script(`#${' '.repeat(2 ** 20)}`),
    'info',
    'not analysed',
    /not analysed, in 1 file/,
  ],
])('only a full pass gets a tick: %s', async (_, file, text, icon, words, told) => {
  const report = await check(file, text);
  expect(verdictOf(report)).toEqual({ icon, text: words });
  expect(tally([report])).toMatch(told);
  expect(listings(report).every(({ mark }) => mark === 'none')).toBe(icon === 'check');
});

test('a script past the limit gets a finding that is shown by default', async () => {
  const { findings } = await check('a.py', script(`#${' '.repeat(2 ** 20)}`));
  expect(findings).toMatchObject([{ severity: 'information', message: expect.stringContaining('1 MB') }]);
});

test('a warning counts alike in the status item and in a command’s message', async () => {
  const report = await check(YAML, quartic());
  expect(verdictOf(report).text).toBe('1 warning');
  expect(tally([report])).toBe('Analysed 1 model: 0 errors, 1 warning.');
  expect(tally([report, cancelledReport('file:///b.model.yaml')], 2)).toMatch(
    /^The analysis was cancelled.* 3 files to go/,
  );
});

test('the candidates of a search have a name each, and the losers no tick', async () => {
  const all = listings(await check('a.py', script('GridSearchCV(Ridge(), {"alpha": [0.1, 10, 1000]}).fit(X, y)')));
  expect(all.map(({ name }) => name).sort()).toEqual(
    ['0.1', '10', '1000'].map((alpha) => `a.py, line 7 (alpha=${alpha})`),
  );
  expect(all.filter(({ mark }) => mark === 'partial')).toHaveLength(2);
});

test('fits that nothing else tells apart are numbered', async () => {
  const { models } = await check('a.py', script('for n in [200, 300]:\n    Ridge(alpha=2).fit(X[:n], y[:n])'));
  expect(models.map(({ variant }) => variant)).toEqual(['fit 1', 'fit 2']);
});
