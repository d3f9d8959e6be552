import { spawnSync } from 'node:child_process';
import { copyFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { project as newProject } from '../cli/support/project';
import { expectNear } from '../model/support';
import { TRANSFORMING } from '../python/scripts';
import { FIXTURES } from '../support/workspace';

/** Hardens the model both ways, then runs `code` in a Python that has the module as `m` and the JSON as `doc`. */
function hardened(file, text, code, files = {}) {
  const project = newProject({ [file]: text, ...files });
  cpSync(join(FIXTURES, 'reference/data'), project.path('data'), { recursive: true });
  copyFileSync(join(import.meta.dirname, 'support/hardened_reference.py'), project.path('reference.py'));
  const runs = ['m.py', 'm.json'].map((out) => project.run(['harden', file, '--out', out]));
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual([
    [0, ''],
    [0, ''],
  ]);
  const prelude =
    'import json, numpy as np, pandas as pd, m, reference\ndoc = json.load(open("m.json", encoding="utf-8"))\n';
  const run = spawnSync(
    inject('python'),
    ['-c', `${prelude}${code}\nprint(json.dumps(result, default=lambda x: x.tolist()))`],
    { cwd: project.folder, encoding: 'utf8' },
  );
  expect(run.stderr).toBe('');
  return { said: runs[0].stdout, result: JSON.parse(run.stdout.trim().split('\n').at(-1)), project };
}

const config = (data, rest) => `robustlint: 1\ndata: { ${data} }\n${rest}\n`;

describe('the module gives the predictions of the JSON', () => {
  test.each([
    [
      'splines, a log, levels and products',
      'cars.csv',
      config(
        'path: data/cars-train.csv, test: data/cars-test.csv, target: mpg',
        'features: [weight, horsepower, year, origin]\nbasis:\n  - { type: spline, columns: [weight] }\n  - { type: log, columns: [horsepower] }\n  - { type: interaction, columns: [year, origin] }',
      ),
    ],
    [
      'a logistic model',
      'breast-cancer.csv',
      config(
        'path: data/breast-cancer.csv, target: diagnosis',
        'model: { family: logistic, ridge: 0.01 }\nfeatures: [radius, texture]',
      ),
    ],
    [
      'a probit model of trials, with a lasso',
      'credit-groups.csv',
      config(
        'path: data/credit-groups.csv, target: bad, trials: loans',
        'model: { family: logistic, link: probit, lasso: 0.001 }\nfeatures: [seniority, time]',
      ),
    ],
    [
      'a Tweedie model with an exposure',
      'randhie.csv',
      config(
        'path: data/randhie.csv, target: mdvis, exposure: row_weight',
        'model: { family: tweedie, power: 1.5 }\nfeatures: [lpi, disea]',
      ),
    ],
    [
      'a Poisson model with an offset and numbered levels',
      'cars.csv',
      config(
        'path: data/cars.csv, target: horsepower, offset: acceleration, columns: { cylinders: { type: categorical } }',
        'model: { family: poisson }\nfeatures: [weight, cylinders]',
      ),
    ],
  ])('for %s', (_, table, text) => {
    // Stretched, so that some rows lie beyond the splines' range.
    const { result } = hardened(
      'a.model.yaml',
      text,
      `rows = pd.read_csv("data/${table}").dropna()
if "weight" in rows: rows["weight"] = 3000 + 1.1 * (rows["weight"] - 3000)
result = [m.predict(rows), m.predict({name: list(rows[name]) for name in m.COLUMNS}), reference.predict(doc, rows)]`,
    );
    expectNear(result[0], result[2], 1e-12);
    expect(result[1]).toEqual(result[0]);
  });
});

const SCRIPT = `import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, SplineTransformer, StandardScaler

cars = pd.read_csv("data/cars.csv").dropna(subset=["mpg"])
cars["burden"] = np.log(cars["weight"]) / cars["cylinders"]
cars["late"] = ((cars["year"] >= 1978) & (cars["origin"] != "USA")).astype(int)
cars["size"] = pd.cut(cars["displacement"], [0, 120, 250, 500], labels=["small", "medium", "large"])
cars["pace"] = cars["acceleration"].clip(10, 20)
cars["far"] = cars["origin"].map({"USA": 0, "Europe": 1, "Japan": 2})
steps = make_column_transformer(
    (make_pipeline(SimpleImputer(), StandardScaler()), ["horsepower", "burden", "pace"]),
    (SplineTransformer(n_knots=4), ["weight"]),
    (OneHotEncoder(), ["size"]),
    (OrdinalEncoder(), ["origin"]),
    ("passthrough", ["late", "far"]),
)
model = make_pipeline(steps, Ridge(alpha=2)).fit(cars, cars["mpg"])
`;

test("with the plain coefficients, a script's module predicts from the raw table what scikit-learn does", () => {
  const { said, result } = hardened(
    'train.py',
    SCRIPT,
    `import train
raw = pd.read_csv("data/cars.csv").dropna(subset=["mpg"])
own = m.predict(raw)
for term in m.MODEL["terms"]: term["coefficient"] = term["plainCoefficient"]
result = {"plain": m.predict(raw), "library": train.model.predict(train.cars), "own": own, "json": reference.predict(doc, raw), "columns": m.COLUMNS}`,
  );
  expectNear(result.plain, result.library, 1e-9);
  expectNear(result.own, result.json, 1e-12);
  expect(result.columns.sort()).toEqual('acceleration cylinders displacement horsepower origin weight year'.split(' '));
  expect(said).not.toContain('Give it');
});

test('components, power transforms and a transformed target reach the module', () => {
  const script = `${TRANSFORMING}steps = ColumnTransformer([
    ("mixed", make_pipeline(StandardScaler(), PCA(2), PowerTransformer()), ["weight", "displacement", "year"]),
    ("bent", PowerTransformer("box-cox"), ["horsepower"]),
])
model = TransformedTargetRegressor(make_pipeline(steps, Ridge()), func=np.log, inverse_func=np.exp).fit(cars, y)
`;
  const { said, result } = hardened(
    'train.py',
    script,
    `from train import cars, model
own = m.predict(cars)
for term in m.MODEL["terms"]: term["coefficient"] = term["plainCoefficient"]
result = {"plain": m.predict(cars), "library": np.log(model.predict(cars)), "own": own, "json": reference.predict(doc, cars)}`,
  );
  expect(said).toContain('It predicts "log(mpg)" as fitted');
  expectNear(result.plain, result.library, 1e-6);
  expectNear(result.own, result.json, 1e-12);
});

test('a column that cannot be written down is asked for under another name, and never taken raw', () => {
  const script = `import pandas as pd
from sklearn.linear_model import LinearRegression
cars = pd.read_csv("data/cars.csv").dropna()
cars["weight"] = cars["weight"] % 997
LinearRegression().fit(cars[["weight", "year"]], cars["mpg"])
`;
  const { said, result } = hardened(
    'train.py',
    script,
    `try: result = m.predict(pd.read_csv("data/cars.csv"))
except KeyError as error: result = str(error)`,
  );
  expect(said).toContain('Give it "weight (computed)" as the script computes it');
  expect(result).toContain("needs a column 'weight (computed)'");
});

test('on a linear model its attacked training loss is within 1% of the optimum, and the test figures are real', () => {
  const names = '["horsepower", "weight", "displacement", "year"]';
  const text = config(
    'path: data/cars-train.csv, test: data/cars-test.csv, target: mpg',
    `features: ${names}\nattack: { epsilon: 0.2 }`,
  );
  const { said, result } = hardened(
    'a.model.yaml',
    text,
    `train, test = (pd.read_csv(f"data/cars-{part}.csv").dropna() for part in ("train", "test"))
result = reference.linear_attack(m.predict, train, test, ${names}, "mpg", 0.2) | doc["losses"]`,
  );
  expect(result.trained / result.optimum).toBeGreaterThan(1 - 1e-6);
  expect(result.trained / result.optimum).toBeLessThan(1.01);
  expect(result.unhardened / result.optimum).toBeGreaterThan(1.05);
  expectNear([result.hardened.heldOutLoss, result.hardened.attackedLoss], result.tested, 1e-9);
  const rmse = (loss) => Math.sqrt(2 * loss).toFixed(2);
  expect(said).toContain(
    `On the test rows, RMSE under attack is ${rmse(result.tested[1])} against ${rmse(result.plain.attackedLoss)} for the plain model (${rmse(result.tested[0])} against`,
  );
});

test('names stay text, and unseen levels and gaps give no made-up number', () => {
  const names = [`x'''); raise SystemExit(9) #`, 'a"""\\\\N{bad}\\', '__MODEL__ $& $1 größe 🚗\u2028z'];
  const cell = (text) => `"${text.replaceAll('"', '""')}"`;
  const rows = Array.from({ length: 40 }, (_, i) => [i, (i * 7) % 11, cell(names[i % 2]), i + ((i * 5) % 9)].join());
  const text = JSON.stringify({ robustlint: 1, data: { path: 't.csv', target: 'y' }, features: names });
  const { result } = hardened(
    'a.model.json',
    text,
    `rows = pd.read_csv("t.csv")
try: unseen = m.predict(rows.assign(**{m.COLUMNS[2]: "new"}))
except ValueError as error: unseen = str(error)
gap = m.predict(rows.assign(**{m.COLUMNS[0]: np.nan}))
result = [m.COLUMNS, m.MODEL == doc, bool(np.isfinite(m.predict(rows)).all()), unseen, bool(np.isnan(gap).all())]`,
    { 't.csv': [[...names.map(cell), 'y'].join(), ...rows].join('\n') },
  );
  expect(result).toEqual([names, true, true, expect.stringContaining('a level that training never saw'), true]);
});
