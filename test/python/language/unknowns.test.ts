import { describe, expect, test } from 'vitest';
import { Engine } from '../../../src/engine/engine';
import { LineIndex } from '../../../src/text/location';
import { ROOT, tempWorkspace, Workspace } from '../../support/workspace';
import { PRELUDE, readScript } from '../scripts';

const FIT = 'LinearRegression().fit(cars[["weight", "year"]], cars["mpg"])';
const HEAD = 'import os, sys, other\nflag = os.environ.get("FLAG")\n';

async function outcome(body: string, files?: Record<string, string>) {
  const text = `${HEAD}${body}${body.includes('.fit(') ? '' : `\n${FIT}`}\n`;
  const { models, problems } = await readScript(text, files);
  const lines = new LineIndex(PRELUDE + text);
  return {
    rows: models.map(({ spec }) => spec.train.count),
    faults: problems.map(({ location }) => lines.line(lines.position(location.start).line).trim()),
    specs: models.map(({ spec }) => spec),
    problems,
  };
}

describe('what may have changed the table gives no figure', () => {
  test.each([
    ['other.clean(cars)', 'other.clean(cars)'],
    ['tables = {"a": [cars]}\nother.clean(tables)', 'other.clean(tables)'],
    ['same = cars\nsame.update(other.table)', 'same.update(other.table)'],
    ['cars.eval("weight = weight * 2", inplace=True)', 'cars.eval'],
    ['cars.dropna(inplace=flag)', 'flag ='],
    ['cars["weight"].interpolate("cubic", inplace=True)', 'cars["weight"]'],
    ['cars[flag].fillna(0, inplace=True)', 'flag ='],
    ['cars[flag] = 0', 'flag ='],
    ['cars.loc[other.rows, "weight"] = 0', 'cars.loc'],
    ['cars["weight"] = other.convert(cars.weight)', 'other.convert'],
    ['weight = cars["weight"]\nweight *= 2', 'weight *= 2'],
    ['view = cars.values\nview[:, 5] = 0', 'view[:, 5]'],
    ['view = cars.values\nnp.random.shuffle(view)', 'shuffle'],
    ['view = np.swapaxes(cars.values, 0, 1)\nview[0] = 1', 'swapaxes'],
    ['if flag:\n    cars = cars.head(50)', 'if flag'],
    ['if flag:\n    cars.drop(index=0, inplace=True)', 'if flag'],
    ['flag and cars.drop(index=0, inplace=True)', 'flag ='],
    ['table = cars if flag else cars.copy()\ntable["weight"] = 1', 'flag ='],
    ['for name in other.names:\n    cars = cars[cars.year > 1971]', 'other.names'],
    ['for table in other.pick([cars]):\n    pass', 'other.pick'],
    ['held = []\nif flag:\n    held.append(1)\nheld.append(cars)\nheld[-1].dropna(axis=1, inplace=True)', 'if flag'],
    ['while flag:\n    del cars["name"]', 'while flag'],
    ['for year in [1970, 1971]:\n    if flag:\n        break\n    cars = cars[cars.year != year]', 'if flag'],
    ['for year in [1970, 1971]:\n    if flag:\n        continue\n    cars = cars[cars.year != year]', 'if flag'],
    ['def clean(t):\n    if flag:\n        return t\n    return t.head(50)\ncars = clean(cars)', 'if flag'],
    ['def clean(t):\n    if flag:\n        return\n    t.drop(index=0, inplace=True)\nclean(cars)', 'if flag'],
    ['def clean():\n    cars.drop(index=0, inplace=True)\nother.run(clean)', 'other.run'],
    ['def load():\n    global cars\n    cars = None\nother.run(load)', 'other.run'],
    ['@other.wrap\ndef clean(t):\n    return t\ncars = clean(cars)', 'other.wrap'],
    ['def rows(t):\n    t["weight"] = 1\n    yield\nlist(rows(cars))', 'rows(cars)'],
    ['try:\n    other.check()\n    cars = cars.head(50)\nexcept Exception:\n    pass', 'other.check'],
    ['try:\n    other.check()\nexcept Exception:\n    cars = cars.head(50)', 'other.check'],
    ['class Box:\n    pass\nbox = Box()\nbox.table = cars\nother.clean(box)', 'other.clean'],
    ['class Box(other.Base):\n    pass\nBox().clean(cars)', 'other.Base'],
    ['X = np.array(cars[["weight", "year"]])\nX[0][1] = 5\nRidge().fit(X, cars.mpg)', 'X[0][1]'],
    ['try:\n    cars.loc[999] = 1\nexcept KeyError:\n    pass', 'cars.loc'],
    [
      'def f(row):\n    row["weight"] = 1\n    return row["weight"]\ncars["weight"] = cars.apply(f, axis=1)',
      'row["weight"] = 1',
    ],
    ['cars = cars.sort_values("year")\ncars = cars.drop(cars.index[:50])', 'sort_values'],
    ['exec(flag)', 'exec'],
    ['cars = cars.sort_values("year").head(100)', 'sort_values'],
    ['cars = cars.sample(100)', 'sample'],
    ['np.random.seed(0)\nother.run()\ncars = cars.sample(100)', 'sample'],
    ['np.random.seed(0)\nnp.random.normal(size=3)\ncars = cars.sample(100)', 'sample'],
    ['cars = cars[cars.origin == list(set(cars.origin))[0]]', 'set('],
    ['cars = pd.read_csv("data/cars.csv", skipfooter=3).dropna()', 'skipfooter'],
    ['cars.head(9).to_csv("data/cars.csv")\ncars = pd.read_csv("data/cars.csv")', 'read_csv'],
    ['cars["weight"] = cars.weight.astype(int) ** 6', '** 6'],
    ['seen = []\ncars["weight"] = cars.weight.apply(lambda w: seen.append(w) or len(seen))', 'apply'],
    [`for name in other.names:\n    ${FIT}\n    cars = cars.iloc[1:]`, 'other.names'],
  ])('%s', async (body, line) => {
    const { rows, faults } = await outcome(body);
    expect(rows).toEqual([]);
    expect(faults).toEqual([expect.stringContaining(line)]);
  });
});

describe('unknowns that reach no fit cost nothing', () => {
  test.each([
    'import matplotlib.pyplot as plt, seaborn as sns\nfig, axes = plt.subplots(2)\nfor ax in axes.flat:\n    ax.plot(cars.weight)\n    sns.heatmap(cars.corr(), ax=ax)',
    'print(cars.describe().T, cars.groupby("origin").agg(["mean"]))\ncars.hist()\ncars.weight.plot.box()\ndisplay(cars)',
    'cars["score"] = other.score()\ncars["when"] = pd.to_datetime(cars.year, format="%Y")',
    'summary = cars.describe()\nsummary["x"] = 1\nsummary.sort_values("mpg", inplace=True)',
    'part = cars[other.mask]\npart["weight"] = 0',
    'other.clean(cars.copy())\nother.show(cars.shape, cars.weight.mean(), cars.columns)',
    'other.logger().info("read %s", cars)',
    'from sklearn.ensemble import IsolationForest\nfrom scipy import stats\nIsolationForest().fit_predict(cars)\nstats.shapiro(cars.mpg)',
    'if flag:\n    print(cars)\nelse:\n    note = 1',
    'if not flag:\n    sys.exit(1)',
    'if flag:\n    cars = cars.dropna()\nelse:\n    raise ValueError("no")',
    'for index, row in cars.iterrows():\n    print(row["mpg"])',
    'for step in range(10 ** 12):\n    last = step',
    'try:\n    import xgboost\nexcept ImportError:\n    xgboost = None',
    'try:\n    cars = cars.drop(columns="absent")\nexcept KeyError:\n    pass',
    'try:\n    cars = pd.read_csv("absent.csv")\nexcept FileNotFoundError:\n    cars = pd.read_csv("data/cars.csv").dropna()',
    'try:\n    other.check()\n    cars = cars.dropna()\nexcept Exception:\n    raise',
    'cars = pd.read_csv("absent.csv" if os.path.exists("absent.csv") else "data/cars.csv").dropna()',
    'from pathlib import Path\nwith (Path.cwd() / "data" / "cars.csv").open() as file:\n    cars = pd.read_csv(file).dropna()',
    'try:\n    import google.colab\n    cars = None\nexcept ImportError:\n    pass',
    'try:\n    cars.drop(columns="absent", inplace=True)\nexcept KeyError:\n    pass',
    'from sklearn.svm import SVR\nnp.random.seed(0)\nSVR()\ncars = cars.sample(frac=1).head(392)',
    'for model in [Ridge()]:\n    print(model.__class__.__name__, type(model).__name__, f"{model}")\n    model.fit(cars[["year"]], cars.mpg)',
    'cars = cars.sample(frac=1).sort_values("year")',
    'big = ["a" * 10 ** 10, 2 ** 10 ** 9, [0] * 10 ** 12, np.zeros((10 ** 9, 10 ** 9)), f"{1:99999999999}"]',
  ])('%s', async (body) => {
    expect(await outcome(body)).toMatchObject({ rows: [392], faults: [] });
  });
});

describe('what the attack can move', () => {
  test.each([
    ['cars.weight.apply(lambda w: np.log(w / 1000) + 1)', true],
    ['cars.apply(lambda row: row.weight / row["cylinders"], axis=1)', true],
    ['cars.weight.clip(upper=4500)', true],
    ['cars.weight.astype(str).astype(object).apply(len)', false],
    ['pd.to_numeric(cars.weight.astype(str).str.replace(",", ""))', true],
    ['[np.log(w) ** 2 / 10 for w in cars.weight]', true],
    ['[int(w > 3000) for w in cars.weight]', false],
    ['list(cars.weight)', true],
    ['cars.weight.apply(lambda w: 2 if w > 4000 else 1 if w > 3000 else 0)', false],
    ['pd.cut(cars.weight, 5, labels=False)', false],
    ['cars.cylinders.map({3: 1, 4: 2, 5: 3, 6: 4, 8: 5})', false],
  ])('%s: %s', async (column, moves) => {
    const { specs } = await outcome(`cars["x"] = ${column}\nRidge().fit(cars[["x", "year"]], cars.mpg)`);
    expect(specs[0].inputs.some(({ name, mutable }) => name === 'weight' && mutable)).toBe(moves);
  });

  test('text that is cleaned into numbers moves, and its imputed cells do not', async () => {
    const files = { 'a.csv': `x,y\n${[3, 1, '?', 8, 5, 13, 9].map((x, y) => `${x},${y}`).join('\n')}\n` };
    const body = 't = pd.read_csv("a.csv")\nRidge().fit(t[["x"]].replace("?", 4).astype(float), t.y)';
    const [spec] = (await outcome(body, files)).specs;
    expect(spec.inputs).toMatchObject([{ name: 'x', mutable: true }]);
    expect(spec.train.inputs[0][2]).toBeNaN();
    const of = spec.steps.findIndex(({ kind }) => kind === 'input');
    expect(spec.steps).toContainEqual({ kind: 'impute', of, value: 4 });
  });
});

test('a chained fill changes the table, and the hover says so', async () => {
  const body =
    't = pd.read_csv("data/cars.csv").dropna(subset="mpg")\nt["horsepower"].fillna(90, inplace=True)\nRidge().fit(t[["horsepower"]], t.mpg)';
  const { rows, specs } = await outcome(body);
  expect(rows).toEqual([398]);
  expect(specs[0].notes.join()).toContain('before pandas 3');
});

test('modules of the workspace are followed through packages and relative imports', async () => {
  const files = {
    'src/kit/__init__.py': 'from .rows import *',
    'src/kit/rows.py':
      'from . import sizes\ndef first(t):\n    return t.head(sizes.COUNT)\nif __name__ == "__main__":\n    raise SystemExit',
    'src/kit/sizes.py': 'COUNT = 60',
  };
  expect(
    (await outcome('import kit.rows\nfrom kit import first\ncars = kit.rows.first(first(cars))', files)).rows,
  ).toEqual([60]);
});

test('YAML is read as PyYAML reads it', async () => {
  const body =
    'import yaml\np = yaml.safe_load(open("p.yaml"))\nif p["all"] or p["rate"] != "1e-3":\n    raise SystemExit\ncars = cars.head(p["rows"])';
  expect((await outcome(body, { 'p.yaml': 'all: no\nrate: 1e-3\nrows: 1_00\n' })).rows).toEqual([100]);
});

test('the example of docs/python.md gets the warning that the page describes', async () => {
  const [, script] = /```python\n([^]*?)```/.exec(new Workspace(ROOT).read('docs/python.md')) ?? [];
  const workspace = tempWorkspace({ 'train.py': script });
  const { findings } = await new Engine({ cache: false }).lint(
    workspace.uri('train.py'),
    { verify: 'none' },
    workspace.work(),
  );
  const { severity, place } = findings.find(({ rule }) => rule === 'basis-sensitivity') ?? expect.unreachable();
  const lines = new LineIndex(script);
  expect([severity, script.slice(lines.offset(place.range.start), lines.offset(place.range.end))]).toEqual([
    'warning',
    'degree=4',
  ]);
});

describe('an iterator gives its items once', () => {
  const USE = 'for name in names:\n    cars = cars[cars[name] > cars[name].median()]';

  test.each([
    'map(str.lower, ["YEAR"])',
    'filter(None, ["year"])',
    '(name for name, _ in zip(["year"], "a"))',
    'reversed(["year"])',
    'itertools.chain(["year"])',
  ])('%s', async (source) => {
    const start = `import itertools\nnames = ${source}\nprint(names)\n`;
    expect((await outcome(start + USE)).rows).toEqual([178]);
    for (const use of ['list(names)', 'for _ in names: pass', '"year" in names', 'cars.drop(columns=names)']) {
      const { rows, problems } = await outcome(`${start}${use}\n${USE}`);
      expect([rows, problems.at(0)?.message]).toEqual([[], expect.stringContaining('iterator has been used before')]);
    }
  });

  test('a generator whose names have changed gives no figure', async () => {
    const start = 'name = "year"\nnames = (name for _ in "a")\n';
    expect((await outcome(start + USE)).rows).toEqual([178]);
    expect((await outcome(`${start}name = "mpg"\n${USE}`)).rows).toEqual([]);
  });

  test('one that is never used does nothing', async () => {
    const body = 'sizes = [50, 60]\nmap(sizes.remove, [50])\n(sizes.clear() for _ in "a")\ncars = cars.head(sizes[0])';
    expect((await outcome(body)).rows).toEqual([50]);
  });

  test.each(['zip(["mpg"], "a")', 'enumerate(["mpg"])'])('%s', async (source) => {
    const { rows } = await outcome(`pairs = ${source}\ndict(pairs)\nfor _ in pairs:\n    cars = cars.head(50)`);
    expect(rows).toEqual([]);
  });
});
