import { expect, test } from 'vitest';
import { findingOf, lint } from '../support/lint';
import { tempWorkspace } from '../support/workspace';

const SCRIPT = `import pandas as pd
from sklearn.linear_model import LinearRegression
t = pd.read_csv("t.csv")
LinearRegression().fit(t[["x", "z"]], t["y"])
`;

function lintColumn(x: (row: number) => unknown, keys = '', file = 'm.model.yaml') {
  const rows = Array.from({ length: 200 }, (_, row) => `${Math.sin(row)},${x(row)},${Math.cos(3 * row)}`);
  const config = `robustlint: 1\ndata: { path: t.csv, target: y, ${keys} }\nfeatures: [x, z]`;
  return lint(
    tempWorkspace({ 't.csv': `y,x,z\n${rows.join('\n')}`, 'm.model.yaml': config, 'train.py': SCRIPT }),
    file,
  );
}

const withCode = (code: number, others: (row: number) => number) => (row: number) =>
  row % 20 === 3 ? code : others(row);
const codeMessages = ({ findings }) => findings.map(({ message }) => message).filter((text) => /stands for/.test(text));

test.each([
  [-200, (row) => 650 + 7 * row],
  [-1, (row) => 18 + (row % 60)],
  [99, (row) => 1 + (row % 5)],
  [999.9, (row) => row / 7],
  [0, (row) => 1990 + (row % 30)],
])('%d far from the other values is pointed out, until it is listed', async (code, others) => {
  const report = await lintColumn(withCode(code, others));
  expect(codeMessages(report)).toEqual([expect.stringMatching(`^"x" is ${code} in 10 rows.*missingValues`)]);
  expect(report.findings.find(({ message }) => /stands for/.test(message))).toMatchObject({
    severity: 'information',
    related: [{ place: { range: { start: { line: 5 } } } }],
  });
  expect(codeMessages(await lintColumn(withCode(code, others), `missingValues: [${code}]`))).toEqual([]);
});

test.each([
  ['a scale from -1', withCode(-1, (row) => row % 4)],
  ['a score up to 99', withCode(99, (row) => row % 97)],
  ['amounts that are often 0', withCode(0, (row) => 500 + 40 * row)],
  ['a few sizes', withCode(64, (row) => 2 ** (row % 3))],
])('%s holds no code', async (_, x) => {
  expect(codeMessages(await lintColumn(x))).toEqual([]);
});

test('a cell of 1e300 is an error that names its line, in a config and in a script', async () => {
  const x = (row: number) => (row === 7 ? '1e300' : row);
  const config = await lintColumn(x);
  expect(config.findings).toMatchObject([{ rule: 'data', message: expect.stringMatching(/line 9: .*"x".*1e\+300/) }]);
  expect(findingOf(await lintColumn(x, '', 'train.py'), 'not-analysed').message).toContain('1e+300 on line 9');
  expect((await lintColumn(x, 'missingValues: [1e300]')).models).toMatchObject([{ rows: 199 }]);
});
