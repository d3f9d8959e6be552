import { expect, test } from 'vitest';
import { Engine } from '../../src/engine/engine';
import { conclusionOf } from '../../webview/data/trial';
import { findingOf, fixesFor, lint } from '../support/lint';
import { config } from '../support/models';
import { tempWorkspace } from '../support/workspace';

/** `twin` nearly repeats `x`, and is missing from 30% of the rows, which are far noisier than the rest. */
function table(): string {
  let state = 7;
  const noise = () => (state = (state * 48271) % 2147483647) / 2147483647 - 0.5;
  const rows = Array.from({ length: 400 }, (_, row) => {
    const [x, z, slip, isGap] = [noise(), noise(), 0.02 * noise(), row % 10 < 3];
    return [3 * x + z - 15 * slip + (isGap ? 6 : 0.3) * noise(), x, z, isGap ? '' : x + slip].join();
  });
  return ['y,x,z,twin', ...rows].join('\n');
}

const script = (body: string) => `import pandas as pd
from sklearn.linear_model import LinearRegression
import statsmodels.formula.api as smf
table = pd.read_csv("t.csv")
${body}
`;
const FILES = {
  'a.model.yaml': config('data: { path: t.csv, target: y }', 'features: [x, z, twin]'),
  'formula.py': script('smf.ols("y ~ x + z + twin", table).fit()'),
  'dropna.py': script(`features = ["x", "z", "twin"]
table = table.dropna(subset=features)
LinearRegression().fit(table[features], table["y"])`),
};
const DROP = { kind: 'drop-features', names: ['twin'] };
const rmse = (loss: number, digits = 3) => Math.sqrt(2 * loss).toPrecision(digits);

function open(file: string) {
  const workspace = tempWorkspace({ 't.csv': table(), [file]: FILES[file] });
  const ask = () =>
    new Engine({ cache: false }).whatIf(`${workspace.uri(file)}#0`, [DROP], { verify: 'none' }, workspace.work());
  return { workspace, ask };
}

test.each(Object.keys(FILES))('What if promises what %s gives once the rows are back', async (file) => {
  const { workspace, ask } = open(file);
  const [[before], trial] = [(await lint(workspace, file)).models, await ask()];
  workspace.apply(trial.fix);
  const [after] = (await lint(workspace, file)).models;
  expect([before.rows, trial.rows, after.rows]).toEqual([280, 400, 400]);
  for (const figure of ['heldOutLoss', 'attackedLoss', 'sensitivity'])
    expect(trial.figures[figure] / after[figure]).toBeCloseTo(1, 9);

  const compared = before.comparisons.find(({ id }) => id.name === 'twin');
  expect(conclusionOf(before, trial)).toEqual({
    verdict: 'The error rises only because the rows change',
    evidence: expect.stringContaining(`from ${rmse(before.attackedLoss, 4)} to ${rmse(compared.attackedLoss, 4)}`),
    rows: expect.stringContaining('400 rows instead of 280'),
  });
});

test.each(Object.keys(FILES))('a finding in %s promises the same of its fix', async (file) => {
  const { workspace } = open(file);
  const { findings } = await lint(workspace, file);
  const finding = findingOf(
    { findings: findings.filter(({ severity }) => severity === 'warning') },
    'feature-sensitivity',
  );
  workspace.apply((await fixesFor(workspace, finding)).find(({ title }) => title === 'Remove "twin"'));
  const [after] = (await lint(workspace, file)).models;
  expect(finding.message).toContain(
    `400 rows instead of 280, and on those, RMSE under attack will be ${rmse(after.attackedLoss)} (${rmse(after.heldOutLoss)} on clean rows).`,
  );
});

test('What if does not say "worse" beside an error that fell', () => {
  const model = { family: 'linear', rows: 9, tables: [], features: [{ columns: [{ reach: 1 }] }], attackedLoss: 8 };
  const verdict = (shown: number, fair: number) =>
    conclusionOf(model, { rows: 9, figures: { attackedLoss: shown }, likeForLike: { attackedLoss: fair } }).verdict;
  expect(verdict(7.5, 8.5)).toBe('The error falls only because the attack is resized to the features');
  expect([verdict(8.2, 8.5), verdict(7, 7.5), verdict(8, 8)]).toEqual(
    ['Worse', 'Better', 'About the same'].map((word) => `${word} under attack`),
  );
});

test('Fix All says that the rows have changed', async () => {
  const { workspace } = open('a.model.yaml');
  workspace.write('a.model.yaml', `${FILES['a.model.yaml']}rules: { missing-ridge: "off" }\n`);
  const { fix } = await new Engine({ cache: false }).fixAll(
    workspace.uri('a.model.yaml'),
    { verify: 'none' },
    workspace.work(),
    [],
  );
  expect(fix.title).toBe('Fix all: remove "twin" (now 400 rows instead of 280)');
});
