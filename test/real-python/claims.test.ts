import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { stepValues } from '../../src/model/step-values';
import { activeTerms } from '../../src/spec/spec';
import { expectNear } from '../model/support';
import { readIn } from '../python/scripts';
import { FIXTURES, tempWorkspace } from '../support/workspace';

const FOLDER = join(FIXTURES, 'estimators');
const PRELUDE = `import numpy as np
import pandas as pd
import patsy
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, OrdinalEncoder, StandardScaler
df = pd.read_csv("credit.csv").head(600)
df["bad"] = (df.status == "bad").astype(int)
df.loc[df.seniority == 17, "assets"] = np.nan
df.loc[df.seniority == 17, "home"] = np.nan
E = [-1, 70, 100, 140, 200, 1000, 2000]
`;

const EDGES = { income: '[-50, *E, 5000]' };
const JOBS = { job: 'sorted(df.job.unique())' };
const of = (expression, setup = '') => `${setup}\ndef terms(t):\n    return pd.DataFrame(${expression})\n`;
const fitted = (step, columns) =>
  `step = ${step}.fit(df[${columns}])\ndef terms(t):\n    return step.transform(t[${columns}])\n`;
const woe = (setup) => of('pd.cut(t.income, E).map(woe).astype(float)', `band = pd.cut(df.income, E)\n${setup}`);
const BINS = { income: '[-50, *step.bin_edges_[0], 5000]', time: 'list(step.bin_edges_[1])' };

/** Each defines `terms`, and lists values of some columns. A number is also tried just below and just above. */
const CASES = [
  [
    'weights of evidence from crosstab',
    woe('s = pd.crosstab(band, df.bad, normalize="columns")\nwoe = np.log(s[0] / s[1])'),
    EDGES,
  ],
  [
    'weights of evidence from groupby',
    woe(
      'g = df.groupby(band)["bad"].agg(["sum", "count"])\nwoe = np.log((g["count"] - g["sum"]) / g["sum"]).to_dict()',
    ),
    EDGES,
  ],
  [
    'weights of evidence from counts',
    woe(
      'woe = np.log(band[df.bad == 0].value_counts(normalize=True) / band[df.bad == 1].value_counts(normalize=True))',
    ),
    EDGES,
  ],
  ['codes', of('pd.cut(t.income, E, right=False).cat.codes'), EDGES],
  ['numbered bins, filled in', of('pd.cut(t.income, E, labels=False, include_lowest=True).fillna(-3)'), EDGES],
  [
    'labels in a dict',
    of('pd.cut(t.income, E, labels=list("abcdef")).astype(str).map(dict(zip("abcdef", [5, 3, 3, 2, 9, 7]))).fillna(0)'),
    EDGES,
  ],
  ['dummies of a band', of('pd.get_dummies(pd.cut(t.income, E), drop_first=True)'), EDGES],
  [
    'a band with gaps',
    of('pd.cut(t.assets, [-1, 0, 3000, 1e6], labels=False).fillna(7)'),
    { assets: '[-1, 0, 3000, 1e6]', age: '[1]' },
  ],
  [
    'a band of a ratio',
    of('pd.cut(t.amount / t.price, [0, 0.5, 0.8, 2], labels=[1, 4, 2]).astype(float)'),
    { amount: '[0, 423, 676.8, 1692]', price: '[400, 1000, 1600]' },
  ],
  [
    'digitize',
    of('np.c_[np.digitize(t.income, E), np.digitize(t.assets, [0, 3000], right=True)]'),
    { ...EDGES, assets: '[0, 3000]' },
  ],
  [
    'caps',
    of('np.c_[t.income.clip(50, 200), np.log(np.clip(t.age, 20, 500)), np.maximum(t.amount, t.price)]'),
    { income: '[0, 50, 200, 900]', age: '[20, 500, 900]', amount: '[846, 5000]' },
  ],
  ['a cap on a logarithm', of('np.log(t.income).clip(upper=5.5)'), { income: '[-5, 100, 900]' }],
  [
    'comparisons',
    of(
      'np.c_[t.age >= 30, 25 < t.age, t.debt == 0, t.time.isin([12, 60]), t.assets != 0, t.income.between(70, 140), t.amount > t.price].astype(float)',
    ),
    { age: '[25, 30]', debt: '[0]', time: '[12, 60]', assets: '[0]', ...EDGES, amount: '[846]' },
  ],
  [
    'conditions on several columns',
    of('(((t.age > 30) & (t.job == "fixed")) | ~(t.assets < 2000)).astype(int)'),
    { age: '[30]', assets: '[2000]', ...JOBS },
  ],
  [
    'where',
    of(
      'np.c_[np.where(t.income > 100, t.amount, t.price / 2), np.where(t.job == "fixed", 1, t.age), np.where(t.debt > 1e6, 3, t.debt)]',
    ),
    { ...EDGES, ...JOBS, debt: '[1e6]' },
  ],
  [
    'select among labels',
    of('pd.Series(np.select([t.age < 25, t.income > 140], ["a", "b"], "c")).map({"a": 1, "b": 5, "c": 2})'),
    { age: '[25]', ...EDGES },
  ],
  [
    'assignments under a mask',
    'def terms(t):\n    t = t.astype({"income": float})\n    t["young"] = 0\n    t.loc[t.age < 25, "young"] = 1\n    t.loc[t.income > 2000, "income"] = 2000\n    return t[["young", "income"]]\n',
    { age: '[25]', ...EDGES },
  ],
  ['replaced numbers', of('t.seniority.replace(0, 4.5)'), { seniority: '[0, 3]' }],
  [
    'levels',
    of(
      'np.c_[t.job.map(rates), t.job.str.upper().str.startswith("F"), t.home.fillna("rent").replace({"owner": "rent"}) == "rent"].astype(float)',
      'rates = df.groupby("job").bad.mean()',
    ),
    { ...JOBS, home: '["owner", "parents"]' },
  ],
  [
    'a function that bins by its tests',
    of(
      't.assets.apply(band).map({"none": 4, "low": 1, "middle": 7, "high": 2})',
      'def band(x):\n    if pd.isna(x):\n        return "none"\n    elif x <= 0:\n        return "low"\n    elif not x >= 3000 or 9e6 < x < 1e7:\n        return "middle"\n    return "high"',
    ),
    { assets: '[0, 3000, 9e6, 1e7]', age: '[1]' },
  ],
  [
    'a function of a row, with a branch that no row takes',
    of(
      't.apply(lambda row: row.amount / 2 if row.income < 5000 and row.age > 30 else 3 if row.age < 500 else row.time, axis=1)',
    ),
    { ...EDGES, age: '[30, 500]', amount: '[7]' },
  ],
  [
    'a table of evidence, with a band for missing values',
    of(
      'banded(t).map(dict(zip(g.band, np.log((g.n - g.bad + 1) / (g.bad + 1))))).astype(float)',
      '_, edges = pd.qcut(df.assets, 4, retbins=True, duplicates="drop")\ndef banded(t):\n    return pd.cut(t.assets, edges, labels=["a", "b", "c"][:len(edges) - 1], include_lowest=True).cat.add_categories("none").fillna("none")\ng = df.assign(band=banded(df)).groupby("band", as_index=False).agg(n=("bad", "count"), bad=("bad", "sum"))',
    ),
    { assets: 'edges', age: '[1]' },
  ],
  ['a function of levels', of('t.job.apply(lambda job: len(job) if job != "fixed" else 0)'), JOBS],
  [
    'one-hot levels',
    fitted(
      'make_column_transformer((OneHotEncoder(), ["job", "home"]), (OrdinalEncoder(), ["job"]))',
      '["job", "home"]',
    ),
    { ...JOBS, home: '["owner", "parents"]' },
  ],
  ['bins of quantiles', fitted('KBinsDiscretizer([7, 10])', '["income", "time"]'), BINS],
  [
    'bins of linear quantiles',
    fitted('KBinsDiscretizer(6, encode="ordinal", quantile_method="linear")', '["income", "time"]'),
    BINS,
  ],
  ['even bins', fitted('KBinsDiscretizer(encode="onehot-dense", strategy="uniform")', '["income", "time"]'), BINS],
  [
    'bins after a scaler',
    fitted('make_pipeline(StandardScaler(), KBinsDiscretizer(4))', '["income"]'),
    { income: '[0, 80.5, 120.5, 160.5, 999]' },
  ],
  [
    'a formula',
    'def terms(t):\n    return patsy.dmatrix("0 + C(pd.cut(income, E)) + I(age > 30):amount", t)\n',
    { ...EDGES, age: '[30]' },
  ],
  [
    'qcut',
    'edges = [df.income.quantile(q) for q in [0, 0.25, 0.5, 0.75, 1]]\ndef terms(t):\n    return pd.DataFrame(pd.qcut(t.income, 4, labels=False) if len(t) > 1 else pd.cut(t.income, edges, labels=False, include_lowest=True))\n',
    { income: 'edges' },
  ],
];

let real;
beforeAll(() => {
  const input = JSON.stringify([PRELUDE, CASES.map(([, code, claims]) => [code, claims])]);
  const script = join(import.meta.dirname, 'support/claims.py');
  real = JSON.parse(execFileSync(inject('python'), [script], { cwd: FOLDER, input, encoding: 'utf8' }));
}, 120_000);

function termsOf(spec, row) {
  const inputs = spec.inputs.map(({ name, levels }) =>
    Float64Array.of(row[name] === null ? NaN : levels ? levels.indexOf(row[name]) : row[name]),
  );
  const ids = activeTerms(spec).map(({ step }) => step);
  const terms = stepValues(spec.steps, inputs, ids, 1).map(([value]) => value);
  return terms.every(Number.isFinite) ? terms : null;
}

test.each(CASES.map(([name, code], index) => [name, code, index]))(
  'values that the table lacks give the terms of the libraries: %s',
  async (_, code, index) => {
    const { models, problems } = await readIn(
      tempWorkspace({
        'train.py': `${PRELUDE}${code}Ridge(fit_intercept=False).fit(terms(df), df.expenses)\n`,
        'credit.csv': readFileSync(join(FOLDER, 'credit.csv'), 'utf8'),
      }),
    );
    expect(problems).toEqual([]);
    const [{ spec }] = models;
    expect([spec.unfollowed, spec.inputs.filter(({ derivedFrom }) => derivedFrom)]).toEqual([undefined, []]);
    expect(real[index].some(({ terms }) => terms)).toBe(true);
    for (const { row, terms } of real[index]) {
      const own = termsOf(spec, row);
      expect(own === null, JSON.stringify({ row, own, terms })).toBe(terms === null);
      if (terms) expectNear(own, terms, 1e-12);
    }
  },
);
