import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Engine } from '../../src/engine/engine';
import { findingOf, fixesFor, lint, marked } from '../support/lint';
import { CARS, config, quartic } from '../support/models';
import { tempWorkspace } from '../support/workspace';

const FILE = 'a.model.yaml';
const OPTIONS = { verify: 'none' };
const rulesOf = ({ findings }) => findings.filter(({ severity }) => severity !== 'hint').map(({ rule }) => rule);

function scorecard(...more: string[]): string {
  return config(
    'data: { path: data/credit.csv, target: status, positive: bad }',
    'model: { family: logistic }',
    'features: [seniority, income, job]',
    'basis:',
    '  - { type: bins, columns: [seniority], edges: [1, 3, 8, 14] }',
    '  - { type: bins, columns: [income], edges: [70, 100, 140, 200] }',
    ...more,
  );
}

const SECTION = [
  'gaming:',
  '  wants: lower',
  '  threshold: 0.3',
  '  columns: { income: { up: 20% }, seniority: { up: 1 }, job: { to: [fixed] } }',
];
const PROJECT = `[tool.robustlint.gaming]
wants = "lower"
threshold = 0.3
columns = { income = { up = "20%" }, seniority = { up = 1 }, job = { to = ["fixed"] } }
`;
const HEAD = `import numpy as np
import pandas as pd
import statsmodels.api as sm
loans = pd.read_csv("data/credit.csv")
loans["bad"] = (loans["status"] == "bad").astype(int)
`;
const script = (seniority: string, income: string, before = '') => `${HEAD}${before}
bands = pd.DataFrame({"years": ${seniority}, "earns": ${income}, "job": loans["job"]})
X = pd.get_dummies(bands, columns=list(bands.columns), drop_first=True, dtype=float)
sm.Logit(loans["bad"], sm.add_constant(X)).fit()
`;
const CUT = script(
  'pd.cut(loans["seniority"], [-1, 1, 3, 8, 14, np.inf])',
  'pd.cut(loans["income"], [-1, 70, 100, 140, 200, np.inf])',
);

/** Without the last digits, in which two fits of one model differ. */
const rounded = (value) => JSON.parse(JSON.stringify(value, (_, each) => each?.toPrecision?.(7) ?? each));

async function gamingOf(workspace, file) {
  const [model] = (await lint(workspace, file)).models;
  const detail = await new Engine({ cache: false }).gamingDetail(model.id, OPTIONS, workspace.work());
  return { ...model.gaming.figures, curve: detail.curve, lies: detail.lies };
}

describe('a scorecard as a script gives the figures and the lies of its config', () => {
  test.each([
    ['cut', CUT],
    [
      'digitize',
      script(
        'np.digitize(loans["seniority"], [1, 3, 8, 14], right=True)',
        'np.digitize(loans["income"], [70, 100, 140, 200], right=True)',
      ),
    ],
  ])('%s', async (_, text) => {
    const workspace = tempWorkspace({ [FILE]: scorecard(...SECTION), 'card.py': text, 'pyproject.toml': PROJECT });
    const [fromConfig, fromScript] = [await gamingOf(workspace, FILE), await gamingOf(workspace, 'card.py')];
    expect(fromConfig).toMatchObject({ exact: true, flipped: expect.toSatisfy((count) => count > 100) });
    expect(rounded(fromScript)).toEqual(rounded(fromConfig));
  });

  test('also where it renames a column that the section lists by its name in the file', async () => {
    const renamed = CUT.replace('.csv")', '.csv").rename(columns={"income": "pay"})').replace('["income"]', '["pay"]');
    const workspace = tempWorkspace({ 'card.py': CUT, 'renamed.py': renamed, 'pyproject.toml': PROJECT });
    const [plain, report] = [await lint(workspace, 'card.py'), await lint(workspace, 'renamed.py')];
    expect(report.models[0].gaming.figures.flipped).toBe(plain.models[0].gaming.figures.flipped);
    expect(rulesOf(report)).toEqual(['gameable']);
  });
});

test('a claim crosses the edges of weights of evidence', async () => {
  const text = `${HEAD}band = pd.cut(loans["income"], [-1, 70, 100, 140, 200, np.inf])
shares = pd.crosstab(band, loans["bad"], normalize="columns")
loans["woe"] = band.map(np.log(shares[0] / shares[1])).astype(float)
sm.Logit(loans["bad"], sm.add_constant(loans[["woe"]])).fit()
`;
  // On its own, a band's weight of evidence gives the band's share of bad loans, as its dummy does.
  const dummies = scorecard()
    .replace('[seniority, income, job]', '[income]')
    .replace(/.*\[seniority\].*\n/, '');
  const workspace = tempWorkspace({ [FILE]: dummies, 'woe.py': text, 'pyproject.toml': PROJECT });
  const fromScript = await gamingOf(workspace, 'woe.py');
  expect(fromScript.flipped).toBeGreaterThan(50);
  expect(rounded(fromScript)).toEqual(rounded(await gamingOf(workspace, FILE)));
});

test('a column that cannot be followed is named and gets no figure, and the rest are a lower bound', async () => {
  const text = CUT.replace('pd.cut(loans["seniority"], [-1, 1, 3, 8, 14, np.inf])', 'loans["seniority"] % 3');
  const report = await lint(tempWorkspace({ 'card.py': text, 'pyproject.toml': PROJECT }), 'card.py');
  const { unfollowed, figures } = report.models[0].gaming;
  expect([unfollowed, figures.columns.map(({ name }) => name)]).toEqual([['seniority'], ['income', 'job']]);
  expect(findingOf(report, 'gameable').message).toMatch(
    /^At least .*"seniority" reaches the model by a way that cannot/,
  );
});

test('a missing level that the script encodes stays missing', async () => {
  const text = `import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
train = pd.read_csv("train.csv")
encoder = make_column_transformer((OneHotEncoder(), ["zone"]), remainder="passthrough")
model = make_pipeline(encoder, Ridge()).fit(train[["zone", "size"]], train["y"])
`;
  const table = (zones) =>
    ['zone,size,y', ...zones.map((zone, row) => `${zone},${row % 5},${(row % 3) + 'a bc'.indexOf(zone || ' ')}`)].join(
      '\n',
    );
  const workspace = tempWorkspace({
    'train.csv': table(Array.from({ length: 40 }, (_, row) => ['a', 'b', 'c', ''][row % 4])),
    'fit.py': text,
    'pyproject.toml': '[tool.robustlint.gaming]\nwants = "higher"\ncolumns = { zone = { to = ["c"] } }\n',
  });
  const [{ gaming, coefficients }] = (await lint(workspace, 'fit.py')).models;
  const of = (level) => coefficients.find(({ term }) => term === `zone=${level}`).value;
  expect(gaming.figures.mean - gaming.figures.honestMean).toBeCloseTo((2 * of('c') - of('a') - of('b')) / 4, 10);
});

test('a column of yes and no is claimed, and its lies are told, in those words', async () => {
  const text = scorecard('gaming: { wants: lower, threshold: 0.3, columns: { records: { to: [no] } } }');
  const workspace = tempWorkspace({ [FILE]: text.replace('job]', 'records]') });
  expect((await lint(workspace, FILE)).models[0].gaming.allowed).toEqual([{ name: 'records', text: 'as no' }]);
  expect((await gamingOf(workspace, FILE)).lies[0].claims).toEqual([{ column: 'records', value: 'yes', claim: 'no' }]);
});

describe('gameable', () => {
  const severityWith = async (rule) =>
    findingOf(await lint(tempWorkspace({ [FILE]: scorecard(...SECTION, rule) }), FILE), 'gameable').severity;

  test('is a warning only past max, and takes a severity', async () => {
    expect(await severityWith('')).toBe('warning');
    expect(await severityWith('rules: { gameable: { max: 0.95 } }')).toBe('information');
    expect(await severityWith('rules: { gameable: error }')).toBe('error');
  });

  test('sits on the section, where a comment silences it and leaves the figures', async () => {
    const workspace = tempWorkspace({ [FILE]: scorecard(...SECTION) });
    const finding = findingOf(await lint(workspace, FILE), 'gameable');
    expect(marked(finding)).toBe('gaming');
    workspace.apply((await fixesFor(workspace, finding)).find(({ kind }) => kind === 'ignore'));
    const after = await lint(workspace, FILE);
    expect([rulesOf(after), after.models[0].gaming.figures.flipped > 0]).toEqual([[], true]);
  });

  test('says so if the model uses none of the columns', async () => {
    const text = scorecard('gaming: { wants: lower, columns: { assets: { up: 20% } } }');
    expect(findingOf(await lint(tempWorkspace({ [FILE]: text }), FILE), 'gameable').message).toContain('uses none');
  });

  test('is not computed where it is not selected and no fix needs it', async () => {
    const workspace = tempWorkspace({ [FILE]: scorecard(...SECTION) });
    expect((await lint(workspace, FILE, { select: ['dropped-rows'] })).models[0].gaming.figures).toBeUndefined();
  });

  test('lets a model with nothing mutable be analysed', async () => {
    const [model] = (await lint(tempWorkspace({ [FILE]: scorecard(...SECTION) }), FILE, { verify: 'all' })).models;
    expect(model).toMatchObject({ radius: 1, exposure: 0, sensitivity: 0, comparisons: [] });
    expect(model.attackedLoss).toBe(model.heldOutLoss);
    expect(rulesOf(await lint(tempWorkspace({ [FILE]: scorecard() }), FILE))).toContain('ill-posed');
  });

  test('follows an edit of the section in a cached engine', async () => {
    const [workspace, engine] = [tempWorkspace(), new Engine({ cache: true })];
    const flips = [];
    for (const up of ['5%', '50%']) {
      workspace.write(FILE, scorecard(...SECTION).replace('20%', up));
      const [model] = (await engine.lint(workspace.uri(FILE), OPTIONS, workspace.work())).models;
      flips.push(model.gaming.figures.flipped);
      expect((await engine.gamingDetail(model.id, OPTIONS, workspace.work())).curve.at(-1).value).toBe(flips.at(-1));
    }
    expect(flips[1]).toBeGreaterThan(flips[0]);
  });
});

describe('unattacked', () => {
  async function drafted(files, file) {
    const workspace = tempWorkspace(files);
    const { findings } = await lint(workspace, file);
    const [fix] = await fixesFor(
      workspace,
      findings.find(({ id }) => id === 'unattacked/income'),
    );
    workspace.apply(fix);
    const after = await lint(workspace, file);
    expect(rulesOf(after)).toEqual(['gameable']);
    expect(after.models[0].gaming.allowed.map(({ name }) => name).sort()).toEqual(['income', 'seniority']);
    return workspace;
  }

  test("drafts a config's section, with a comment on each thing to decide", async () => {
    expect(findingOf(await lint(tempWorkspace({ [FILE]: scorecard() }), FILE), 'unattacked', 'income')).toBeDefined();
    const text = (await drafted({ [FILE]: scorecard() }, FILE)).read(FILE);
    expect(text.startsWith(scorecard())).toBe(true);
    expect(text.match(/# Decide/g)).toHaveLength(3);
  });

  test('drafts one in JSON and in TOML', async () => {
    const data = { path: 'data/credit.csv', target: 'status' };
    const basis = [{ type: 'bins', columns: ['seniority', 'income'], edges: [30] }];
    const keys = { robustlint: 1, data, model: { family: 'logistic' }, features: ['seniority', 'income'] };
    await drafted({ 'a.model.json': JSON.stringify({ ...keys, basis }, undefined, 2) }, 'a.model.json');
    const toml = `robustlint = 1
data = { path = "data/credit.csv", target = "status" }
model = { family = "logistic" }
features = ["seniority", "income"]
[[basis]]
type = "bins"
edges = [30]
columns = [
  "seniority", "income"]`;
    await drafted({ 'a.model.toml': toml }, 'a.model.toml');
  });

  test.each([
    ['makes pyproject.toml', undefined],
    ["adds to another tool's", '[project]\r\nname = "cards"'],
    ['adds to ours', '[tool.robustlint]\nattack = { epsilon = 0.1 }\n\n[tool.ruff]\nline-length = 100\n'],
    [
      'extends a section',
      '[tool.robustlint.gaming]\nwants = "lower"\n[tool.robustlint.gaming.columns]\nseniority = { up = 1 }\n',
    ],
  ])('%s for a script', async (_, before) => {
    const workspace = await drafted({ 'card.py': CUT, ...(before && { 'pyproject.toml': before }) }, 'card.py');
    expect(workspace.read('pyproject.toml').startsWith(before ?? '[tool.robustlint.gaming]\n# Decide')).toBe(true);
  });

  test('is not quieted by mutable = true, but by false', async () => {
    const settings = '[tool.robustlint.columns]\nincome = { mutable = true }\nseniority = { mutable = false }\n';
    const report = await lint(tempWorkspace({ 'card.py': CUT, 'pyproject.toml': settings }), 'card.py');
    expect(findingOf(report, 'unattacked').message).toMatch(/^"income" only enters/);
  });

  test.each([FILE, 'card.py'])('catches a name under columns that matches nothing: %s', async (file) => {
    const settings = `${PROJECT}[tool.robustlint.columns]\nincom = { mutable = false }\nassets = { mutable = false }\n`;
    const report = await lint(tempWorkspace({ [FILE]: scorecard(), 'card.py': CUT, 'pyproject.toml': settings }), file);
    const finding = findingOf(report, 'unattacked');
    expect([marked(finding), finding.severity, report.models.length]).toEqual(['incom', 'information', 1]);
    expect(finding.message).toContain('Did you mean "income"?');
  });
});

describe('the set-up of the Gaming view', () => {
  async function setUp(workspace, draft) {
    const [{ id }] = (await lint(workspace, FILE)).models;
    return new Engine({ cache: false }).setUpGaming(id, draft, OPTIONS, workspace.work());
  }
  const plain = config(CARS, 'features: [weight, origin]');
  const columns = [
    { name: 'weight', down: '5%' },
    { name: 'origin', to: ['Japan'] },
  ];

  test('is one edit of the config', async () => {
    const workspace = tempWorkspace({ [FILE]: plain });
    const fix = await setUp(workspace, { wants: 'higher', threshold: 25, columns });
    expect(fix.documents.flatMap(({ edits }) => edits)).toHaveLength(1);
    workspace.apply(fix);
    expect(workspace.read(FILE)).toBe(
      `${plain}\ngaming:\n  wants: higher\n  threshold: 25\n  columns:\n    weight: { down: 5% }\n    origin: { to: [Japan] }\n`,
    );
    expect(existsSync(join(workspace.folder, 'pyproject.toml'))).toBe(false);
  });

  test('is withheld if it would be an error', async () => {
    const workspace = tempWorkspace({ [FILE]: `${plain}model: { family: gamma }\n` });
    const fix = await setUp(workspace, { wants: 'higher', threshold: -1, columns });
    expect([fix.documents, fix.withheld]).toEqual([[], expect.stringContaining('threshold of -1')]);
  });
});

describe('a fix that makes gaming worse', () => {
  const gaming = (column) => `gaming: { wants: higher, threshold: 25, columns: { ${column} } }`;
  const [worse, harmless] = [quartic(gaming('weight: { down: 5% }')), quartic(gaming('acceleration: { up: 10% }'))];
  const options = { ...OPTIONS, select: ['basis-sensitivity'] };
  const fixAll = (workspace) => new Engine({ cache: false }).fixAll(workspace.uri(FILE), options, workspace.work(), []);

  test('says so with the figures that it then gives, and can still be chosen', async () => {
    const workspace = tempWorkspace({ [FILE]: worse });
    const finding = findingOf(await lint(workspace, FILE, options), 'basis-sensitivity');
    workspace.apply((await fixesFor(workspace, finding, options))[0]);
    const { flipped, refused } = (await lint(workspace, FILE)).models[0].gaming.figures;
    expect(finding.message).toContain(`easier to game: ${flipped} of ${refused} refused rows would flip`);
  });

  test('is passed over by Fix All, which applies one that does not', async () => {
    expect(await fixAll(tempWorkspace({ [FILE]: worse }))).toEqual({
      passedOver: [expect.stringMatching(/^Did not use degree 2, since it would make the model easier to game/)],
    });
    expect((await fixAll(tempWorkspace({ [FILE]: harmless }))).fix.title).toBe('Fix all: use degree 2');
  });

  test('shows in What if', async () => {
    const workspace = tempWorkspace({ [FILE]: worse });
    const [model] = (await lint(workspace, FILE, options)).models;
    const changes = [{ kind: 'set-degree', entry: 0, degree: 2 }];
    const trial = await new Engine({ cache: false }).whatIf(model.id, changes, OPTIONS, workspace.work());
    workspace.apply(trial.fix);
    expect(trial.gaming.flipped).toBe((await lint(workspace, FILE)).models[0].gaming.figures.flipped);
    expect(trial.gaming.flipped).toBeGreaterThan(model.gaming.figures.flipped);
  });
});

test('What if takes the bins off a column, or drops a binned or listed one, and its edit reads back', async () => {
  for (const change of [
    { kind: 'drop-entry', entry: 1 },
    { kind: 'drop-features', names: ['income'] },
  ]) {
    const workspace = tempWorkspace({ [FILE]: scorecard(...SECTION) });
    const [{ id }] = (await lint(workspace, FILE)).models;
    const trial = await new Engine({ cache: false }).whatIf(id, [change], OPTIONS, workspace.work());
    workspace.apply(trial.fix);
    const [after] = (await lint(workspace, FILE)).models;
    expect(trial.gaming.flipped).toBe(after.gaming.figures.flipped);
    expect(trial.figures.attackedLoss).toBeCloseTo(after.attackedLoss, 8);
  }
});
