// The quick fixes of errors, which have no figures to compare.
import { describe, expect, test } from 'vitest';
import { findingOf, fixesFor, lint } from '../support/lint';
import { tempWorkspace, type Workspace } from '../support/workspace';

const DATA = 'robustlint: 1\ndata: { path: t.csv, target: y }\n';
const TABLE = `y,x,"size, net",kind,flag\n${Array.from(
  { length: 40 },
  (_, row) => `${Number(row < 20)},${row},${(row * 7) % 11},${['north', 'south'][row % 2]},${Number(row < 20)}`,
).join('\n')}`;

async function mendOf(workspace: Workspace, file: string, rule: string) {
  const finding = findingOf(await lint(workspace, file), rule);
  const mend = (await fixesFor(workspace, finding)).find(({ kind }) => kind === 'mend')!;
  expect(finding.proposals).toContain(mend.title);
  return mend;
}

describe('"Did you mean"', () => {
  const JSON_DATA = '{ "robustlint": 1, "data": { "path": "t.csv", "target": "y" },';
  const TOML_DATA = 'robustlint = 1\ndata = { path = "t.csv", target = "y" }\n';
  test.each([
    ['yaml', `${DATA}features: [x]\nattack: { § : 0.1 } # mine`, 'epsilom', 'epsilon'],
    ['yaml', `${DATA}features: [x, §]`, 'size net', '"size, net"'],
    ['yaml', `${DATA}features: [x, §]`, "'knd'", "'kind'"],
    ['yaml', `${DATA}features: [x]\nmodel: { family: § }`, 'liner', 'linear'],
    ['yaml', `${DATA}features: [x]\nmodel: { intercept: § }`, '"flase"', 'false'],
    ['yaml', `${DATA}features: [x, kind]\nbasis: [{ type: interaction, columns: [x, §] }]`, 'kinds', 'kind'],
    ['yaml', `${DATA}features: [x, kind]\ngaming: { wants: higher, columns: { §: { to: [north] } } }`, 'knd', 'kind'],
    ['yaml', `${DATA}features: [x, kind]\ngaming: { wants: higher, columns: { kind: { to: [§] } } }`, 'nort', 'north'],
    ['yaml', `${DATA}features: [x]\nattack: { epsilon: { $ref: § } }`, '"p.yaml#/train/sise"', '"p.yaml#/train/size"'],
    ['json', `${JSON_DATA} §: ["x"] }`, '"featurs"', '"features"'],
    ['toml', `${TOML_DATA}features = ["x"]\n[§]\nnorm = 1`, 'atack', 'attack'],
    [
      'toml',
      `${TOML_DATA}features = ["x"]\ndata.columns.§.mutable = false`.replace(
        /data = .*/,
        'data.path = "t.csv"\ndata.target = "y"',
      ),
      'size_net',
      '"size, net"',
    ],
  ])('%s: %j', async (format, text, wrong, right) => {
    const file = `m.model.${format}`;
    const workspace = tempWorkspace({
      't.csv': TABLE,
      'p.yaml': 'train: { size: 0.1 }',
      [file]: text.replace('§', wrong),
    });
    workspace.apply(await mendOf(workspace, file, 'config'));
    expect(workspace.read(file)).toBe(text.replace('§', right));
    expect((await lint(workspace, file)).models).toHaveLength(1);
  });

  test('in an ignore comment', async () => {
    const text = `${DATA}features: [x] # robustlint-ignore aliased-trem since it is known`;
    const workspace = tempWorkspace({ 't.csv': TABLE, 'm.model.yaml': text });
    workspace.apply(await mendOf(workspace, 'm.model.yaml', 'unused-ignore'));
    expect(workspace.read('m.model.yaml')).toBe(text.replace('trem', 'term'));
  });

  test('is withheld where the key is there already', async () => {
    const workspace = tempWorkspace({ 'm.model.yaml': `${DATA}features: [x]\nattack: { epsilon: 1, epsilom: 2 }` });
    expect(await mendOf(workspace, 'm.model.yaml', 'config')).toMatchObject({
      documents: [],
      withheld: expect.any(String),
    });
  });
});

describe('"add a ridge"', () => {
  test.each([
    ['classes that a number separates', 'model: { family: logistic }\nfeatures: [x]'],
    ['classes that a flag separates', 'model: { family: logistic, ridge: 0 }\nfeatures: ["size, net", flag]'],
    ['an exact fit', 'features: [x, flag]'],
    ['more terms than rows', 'features: [x, "size, net"]\nbasis: [{ type: polynomial, degree: 8 }]'],
    ['a kernel', 'model: { family: kernel }\nfeatures: [x]', 'config'],
  ])('gives figures for %s', async (_, text, rule = 'ill-posed') => {
    const workspace = tempWorkspace({ 't.csv': TABLE, 'm.model.yaml': DATA + text });
    workspace.apply(await mendOf(workspace, 'm.model.yaml', rule));
    expect((await lint(workspace, 'm.model.yaml')).models).toMatchObject([{ ridge: 0.01, rows: 40 }]);
  });

  test("is written in a script's own terms", async () => {
    const script = `import pandas as pd
from sklearn.linear_model import LogisticRegression
t = pd.read_csv("t.csv")
LogisticRegression(penalty=None).fit(t[["x"]], t["y"])
`;
    const workspace = tempWorkspace({ 't.csv': TABLE, 'train.py': script });
    workspace.apply(await mendOf(workspace, 'train.py', 'not-analysed'));
    expect(workspace.read('train.py')).toMatch(/LogisticRegression\(.*C=[\d.]+/);
    expect((await lint(workspace, 'train.py')).models).toHaveLength(1);
  });

  test('is not offered where a ridge is no cure', async () => {
    const workspace = tempWorkspace({ 't.csv': TABLE, 'm.model.yaml': `${DATA}features: [x]\nbasis: [{ type: log }]` });
    expect(findingOf(await lint(workspace, 'm.model.yaml'), 'ill-posed').proposals).toEqual([]);
  });
});
