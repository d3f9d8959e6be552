import { describe, expect, test } from 'vitest';
import { activeTerms, type ModelSpec } from '../../src/spec/spec';
import { figuresOf, readScript, textAt } from './scripts';

async function specOf(body: string, files?: Record<string, string>) {
  const { models, problems } = await readScript(body, files);
  expect(problems, problems.at(0)?.message).toEqual([]);
  return models[0].spec;
}

const PARAMS = { 'params.yaml': 'degree: 3\nfeatures: [weight, year]\n' };
const LOAD = 'import yaml\nparams = yaml.safe_load(open("params.yaml"))\n';

describe('features are columns of the file, and sit on the literals that chose them', () => {
  test.each([
    ['Ridge().fit(cars[["weight", "year"]].values, cars.mpg)', { weight: '"weight"', year: '"year"' }],
    ['Ridge().fit(pd.get_dummies(cars[["origin", "year"]]), cars.mpg)', { year: '"year"', origin: '"origin"' }],
    [
      'cars["ratio"] = cars.weight / cars.horsepower\nRidge().fit(cars[["ratio"]], cars.mpg)',
      { weight: '"ratio"', horsepower: '"ratio"' },
    ],
    ['two = cars.iloc[:, 1:8:6]\nRidge().fit(two.drop(columns="mpg"), cars.mpg)', { year: 'two.drop(columns="mpg")' }],
    ['Ridge().fit(cars.iloc[:, 5:6], cars.mpg)', { weight: 'cars.iloc[:, 5:6]' }],
    ['Ridge().fit(cars.rename(columns={"weight": "w"})[["w"]], cars.mpg)', { w: '"w"' }],
    [
      'smf.ols("mpg ~ np.log(weight) + C(origin):year + year", cars).fit()',
      { weight: 'np.log(weight)', year: 'year', origin: 'C(origin)' },
    ],
    ['smf.ols("mpg ~ " + " + ".join(["weight", "year"]), cars).fit()', { weight: 'weight', year: 'year' }],
    [`${LOAD}Ridge().fit(cars[params["features"]], cars.mpg)`, { weight: 'weight', year: 'year' }],
  ])('%s', async (body, places) => {
    const { features } = await specOf(body, PARAMS);
    expect(Object.fromEntries(features.map(({ name, location }) => [name, textAt(location)]))).toEqual(places);
  });
});

describe('basis entries', () => {
  const fit = (step: string) => `make_pipeline(${step}, Ridge()).fit(cars[["weight", "year"]], cars.mpg)`;
  test.each([
    [fit('PolynomialFeatures(degree=4)'), [['polynomial', 4, 'degree=4']]],
    [fit('PolynomialFeatures()'), [['polynomial', 2, 'PolynomialFeatures()']]],
    [fit('PolynomialFeatures(1)'), []],
    [`DEGREE = 3\n${fit('PolynomialFeatures(DEGREE)')}`, [['polynomial', 3, '3']]],
    [`for d in [3, 4]:\n    ${fit('PolynomialFeatures(degree=d)')}`, [['polynomial', 3, 'degree=d']]],
    [LOAD + fit('PolynomialFeatures(params["degree"])'), [['polynomial', 3, 'degree: 3']]],
    [fit('SplineTransformer(4)'), [['spline', undefined, 'SplineTransformer(4)']]],
    ['np.polyfit(cars.weight, cars.mpg, deg=5)', [['polynomial', 5, 'deg=5']]],
    ['smf.ols("mpg ~ year + I(year**2) + I(year**3)", cars).fit()', [['polynomial', 3, 'I(year**3)']]],
    [
      'smf.ols("mpg ~ year * weight + bs(horsepower, df=4)", cars).fit()',
      [
        ['interaction', undefined, 'year * weight'],
        ['spline', undefined, 'bs(horsepower, df=4)'],
      ],
    ],
    ['cars["w2"] = cars.weight ** 2\nRidge().fit(cars[["weight", "w2"]], cars.mpg)', [['polynomial', 2, '"w2"']]],
    ['cars["w2"] = cars.weight ** 2\nRidge().fit(cars[["year", "w2"]], cars.mpg)', []],
  ])('%s', async (body, entries) => {
    const { basis } = await specOf(body, PARAMS);
    expect(basis.map(({ type, degree, location }) => [type, degree, textAt(location)])).toEqual(entries);
  });
});

test('encoded, compared and two-valued columns cannot move', async () => {
  const { inputs } = await specOf(`cars["heavy"] = cars.weight > 3000
cars["four"] = cars.cylinders.map({3: 0, 4: 1, 5: 0, 6: 0, 8: 0})
columns = ColumnTransformer([("a", OneHotEncoder(), ["year"]), ("b", StandardScaler(), ["weight", "heavy", "four"])])
make_pipeline(columns, Ridge()).fit(cars, cars.mpg)`);
  expect(inputs.filter(({ mutable }) => mutable).map(({ name }) => name)).toEqual(['weight']);
  expect(inputs.map(({ name }) => name)).toEqual(['year', 'weight', 'cylinders']);
});

describe('a column whose way into the model no step describes is named', () => {
  const hidden = ({ inputs, unfollowed = [] }: ModelSpec) => [
    ...new Set([...inputs.flatMap(({ derivedFrom = [] }) => derivedFrom), ...unfollowed]),
  ];
  const FIT = 'Ridge().fit(cars[["x", "year"]], cars.mpg)';

  test.each([
    ['cars["x"] = cars.weight % 7', ['weight']],
    ['cars["x"] = (cars.weight / 500).round()', ['weight']],
    ['cars["x"] = np.where(cars.weight % 7 > 2, cars.acceleration, 0)', ['weight']],
    [
      'cars = cars.merge(pd.DataFrame({"origin": ["USA", "Europe", "Japan"], "x": [1, 2, 4]}), on="origin")',
      ['origin'],
    ],
    ['cars["x"] = pd.cut(cars.weight, 4, labels=False)', []],
  ])('%s', async (body, names) => {
    expect(hidden(await specOf(`${body}\n${FIT}`)).sort()).toEqual(names);
  });

  test.each([
    'cars["x"] = [2 if weight > 3000 else 0 for weight in cars.weight]',
    'cars["x"] = 0\ncars.loc[cars[cars.weight > 3000].index, "x"] = 2',
    'cars["x"] = cars[cars.weight > 3000].acceleration\ncars["x"] = cars.x.fillna(0)',
    'cars = pd.concat([cars[cars.weight > 3000].assign(x=2), cars[cars.weight <= 3000].assign(x=0)])',
  ])('also where it cannot be told which column that is: %s', async (body) => {
    expect(hidden(await specOf(`${body}\n${FIT}`))).toContain('weight');
  });

  test('also behind an exposure', async () => {
    const spec = await specOf('sm.GLM(cars.mpg, cars[["year"]], sm.families.Poisson(), exposure=cars.weight).fit()');
    expect(hidden(spec)).toEqual(['weight']);
  });
});

test('terms are named by the columns of the file', async () => {
  const spec = await specOf(
    'make_pipeline(StandardScaler(), PolynomialFeatures(), Ridge()).fit(cars[["weight", "year"]].values, np.log(cars.mpg))',
  );
  expect(activeTerms(spec).map(({ name }) => name)).toEqual([
    'intercept',
    'constant',
    'weight',
    'year',
    'weight²',
    'weight·year',
    'year²',
  ]);
  expect(spec.target.name).toBe('log(mpg)');
});

test.each([
  ['LogisticRegression().fit(cars[["weight"]], np.where(cars.mpg > 25, "yes", "no"))', ['no', 'yes']],
  [
    'cars["t"] = np.where(cars.mpg > 25, "yes", "no")\nsmf.glm("t ~ weight", cars, family=sm.families.Binomial()).fit()',
    ['yes', 'no'],
  ],
])('the positive class of %s', async (body, classes) => {
  expect((await specOf(body)).target.classes).toEqual(classes);
});

test('pyproject.toml sets the attack, the columns and the rules', async () => {
  const toml =
    '[tool.robustlint]\nattack = { norm = "inf", epsilon = 0.1 }\ncolumns.year.mutable = false\nrules.missing-basis = "off"\n';
  const { models, rules } = await readScript('Ridge().fit(cars[["weight", "year"]], cars.mpg)', {
    'pyproject.toml': toml,
  });
  expect(models[0].spec.attack).toMatchObject({ norm: Infinity, epsilon: 0.1, scale: 'standard' });
  expect(models[0].spec.inputs.map(({ mutable }) => mutable)).toEqual([true, false]);
  expect(rules).toEqual({ 'missing-basis': { severity: 'off' } });
});

test('ignore comments are read from the script and its parameter files', async () => {
  const body = `${LOAD}text = "# robustlint-ignore data"  # robustlint-ignore missing-basis`;
  const { ignores } = await readScript(body, { 'params.yaml': '# robustlint-ignore basis-sensitivity\ndegree: 3\n' });
  expect(ignores.map(({ rules, line }) => [rules, line])).toEqual([
    [['missing-basis'], 14],
    [['basis-sensitivity'], 2],
  ]);
});

describe('the test part', () => {
  const split = (options: string) => `train, test = train_test_split(cars${options})\n`;
  const heldOut = async (body: string) => (await figuresOf(await specOf(split(', random_state=1') + body))).heldOutLoss;

  test('without a seed, seed 0 stands in and the notes say so', async () => {
    const fit = 'Ridge().fit(train[["weight"]], train.mpg)';
    const [unseeded, zero] = [await specOf(split('') + fit), await specOf(split(', random_state=0') + fit)];
    expect(unseeded.train.lines).toEqual(zero.train.lines);
    expect([unseeded, zero].map(({ notes }) => notes.join().includes('seed 0'))).toEqual([true, false]);
  });

  test('a fit that draws makes an earlier global seed unknown', async () => {
    const draws = 'np.random.seed(3)\nLogisticRegression(solver="liblinear").fit(cars[["weight"]], cars.mpg > 20)\n';
    const { models } = await readScript(`${draws + split('')}Ridge().fit(train[["weight"]], train.mpg)`);
    expect(models[1].spec.notes.join()).toContain('seed 0');
  });

  test('goes through the training steps, even if the script refits its scaler', async () => {
    const fit = 'scaler = StandardScaler()\nmodel = Ridge().fit(scaler.fit_transform(train[["weight"]]), train.mpg)\n';
    const refitted = `${fit}model.predict(scaler.fit_transform(test[["weight"]]))`;
    expect(await heldOut(refitted)).toBe(await heldOut(fit));
    const notesOf = async (body: string) => (await specOf(split(', random_state=1') + body)).notes.join();
    expect(await notesOf(refitted)).toContain('otherwise');
    expect(await notesOf(`${fit}model.predict(scaler.transform(test[["weight"]]))`)).not.toContain('otherwise');
  });

  test('is encoded as the training rows are, also after the split', async () => {
    const before = await heldOut('smf.ols("mpg ~ origin + weight", train).fit()');
    const after = await heldOut(`model = LinearRegression().fit(pd.get_dummies(train[["origin", "weight"]]), train.mpg)
model.predict(pd.get_dummies(test[["origin", "weight"]]))`);
    expect(after).toBeCloseTo(before, 8);
  });

  test('loses the rows of a level that training lacks', async () => {
    const spec = await specOf(
      `${split(', random_state=1')}train = train[train.origin != "Japan"]\nsmf.ols("mpg ~ origin + weight", train).fit()`,
    );
    expect(spec.test?.table.dropped).toMatchObject([{ reason: 'unseen-level', columns: ['origin'] }]);
  });

  test('is not used by a model of all the rows', async () => {
    expect((await specOf(`${split(', random_state=1')}Ridge().fit(cars[["weight"]], cars.mpg)`)).test).toBeUndefined();
  });
});

test.each([
  ['LinearRegression()', 'cut-off'],
  ['LogisticRegression()', 'iterative'],
  ['LogisticRegression(max_iter=10000)', 'iterative'],
  ['LogisticRegression(solver="newton-cholesky")', undefined],
  ['Ridge()', undefined],
])('the solver of %s', async (estimator, kind) => {
  const { models } = await readScript(`${estimator}.fit(cars[["weight"]], cars.cylinders)`);
  expect(models[0].solver?.kind).toBe(kind);
});

test('the notes give the steps in their order', async () => {
  const { notes } = await specOf(`from sklearn.impute import SimpleImputer
make_pipeline(SimpleImputer(), PolynomialFeatures(), StandardScaler(), Ridge()).fit(cars[["weight", "year"]], cars.mpg)`);
  expect(notes.map((note) => note.split(' ')[0])).toEqual(['SimpleImputer', 'PolynomialFeatures', 'StandardScaler']);
});
