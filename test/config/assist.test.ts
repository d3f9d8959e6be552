import { describe, expect, test } from 'vitest';
import { complete, definition, hover } from '../../src/config/assist';
import { ignoreEdit } from '../../src/config/ignores';
import { applyEdits } from '../../src/text/edit';
import { Folder, HEAD, yaml } from './folder';

/** Calls `ask` with the cursor at the bar. */
function at<Result>(
  ask: (uri: string, offset: number, sources: Folder['sources']) => Result,
  format: string,
  text: string,
) {
  const folder = new Folder({
    [`m.model.${format}`]: text.replace('|', ''),
    'd.data.yaml': 'robustlint: 1\npath: t.csv\ntarget: y',
    'p.yaml': 'train:\n  degree: 2',
  });
  return ask(folder.main, text.indexOf('|'), folder.sources);
}

const ATTACK = 'norm epsilon budget scale wasserstein';
const TOML = 'robustlint = 1\ndata = "d.data.yaml"\n';
const JSON_HEAD = '{ "robustlint": 1, "data": "d.data.yaml",\n';

describe('completion', () => {
  test.each([
    ['yaml', '|', 'robustlint data model features basis attack gaming smoothing rules'],
    ['yaml', `${HEAD}fea|\nmodel: {}`, 'features basis attack gaming smoothing rules'],
    ['yaml', `${HEAD}attack:\n  |`, ATTACK],
    ['yaml', `${HEAD}attack:\n  norm: 2\n  eps|\nfeatures: [a]`, 'epsilon budget scale wasserstein'],
    ['yaml', `${HEAD}attack: { |\nfeatures: [a]`, ATTACK],
    ['yaml', `${HEAD}attack: { budget: | }`, 'relative absolute'],
    ['yaml', `${HEAD}basis:\n  - type: |`, 'polynomial interaction spline log bins'],
    ['yaml', `${HEAD}basis:\n  - type: spline\n    |`, 'columns knots degree'],
    ['yaml', `${HEAD}rules:\n  aliased-term: |`, 'off hint information warning error'],
    ['yaml', `${HEAD}features: [a, |`, 'b c kind flag'],
    ['yaml', `robustlint: 1\nfeatures: [a, k|\ndata: d.data.yaml`, 'b c kind flag'],
    ['yaml', `${HEAD}features:\n  - a\n  - |\n  - kind`, 'b c flag'],
    ['yaml', `${HEAD}features: [a, b, c]\nbasis: [{ type: log, columns: [b, |] }]`, 'a c'],
    ['yaml', 'robustlint: 1\ndata:\n  target: |\n  path: t.csv', 'y a b c kind flag'],
    ['yaml', 'robustlint: 1\ndata:\n  path: t.csv\n  columns:\n    y: {}\n    |', 'a b c kind flag'],
    ['yaml', 'robustlint: 1\ndata: { path: gone.csv }\nfeatures: [|]', ''],
    ['yaml', `${HEAD}# attack: |`, ''],
    ['json', `${JSON_HEAD}"attack": { "|" }}`, ATTACK],
    ['json', `${JSON_HEAD}"attack": {\n|\n"norm": 1 }}`, 'epsilon budget scale wasserstein'],
    ['json', `${JSON_HEAD}"features": ["a", "|`, 'b c kind flag'],
    ['json', '{ "Name": "Part", "|" }', ''],
    ['toml', `${TOML}[attack]\n|`, ATTACK],
    ['toml', `${TOML}oops\nattack.|\nalso bad`, ATTACK],
    ['toml', `${TOML}[a|`, 'model features basis attack gaming smoothing rules'],
    ['toml', `${TOML}[[basis]]\ntype = |`, 'polynomial interaction spline log bins'],
    ['toml', 'robustlint = 1\nfeatures = ["a", "|\ndata = "d.data.yaml"', 'b c kind flag'],
  ])('%s %j', async (format, text, labels) => {
    expect((await at(complete, format, text)).map(({ label }) => label).join(' ')).toBe(labels);
  });

  test.each([
    ['yaml', `${HEAD}rules:\n  ill-c|`, 'ill-conditioned', `${HEAD}rules:\n  ill-conditioned: `],
    ['yaml', `${HEAD}attack: { e|ps: 1 }`, 'epsilon', `${HEAD}attack: { epsilon: 1 }`],
    ['json', `${JSON_HEAD}"features": [k|]}`, 'kind', `${JSON_HEAD}"features": ["kind"]}`],
    ['json', `${JSON_HEAD}"model": {"intercept": |}}`, 'true', `${JSON_HEAD}"model": {"intercept": true}}`],
    ['toml', `${TOML}features = ["k|"]`, 'kind', `${TOML}features = ["kind"]`],
    ['toml', `${TOML}[att|]`, 'attack', `${TOML}[attack]`],
  ])('what it inserts: %s %j', async (format, text, label, after) => {
    const chosen = (await at(complete, format, text)).find((each) => each.label === label)!;
    const typed = text.replace('|', '');
    expect(typed.slice(0, chosen.start) + chosen.text + typed.slice(chosen.end)).toBe(after);
  });
});

test.each([
  ['features:\n  - fuel t|', 'features:\n  - fuel type'],
  ['features:\n  - fuel | # mine', 'features:\n  - fuel type # mine'],
  ['features: [a, fuel t|, b]', 'features: [a, fuel type, b]'],
  ['features: [fu|el typo ]', 'features: [fuel type ]'],
  ['features: ["fuel t|"]', 'features: ["fuel type"]'],
  [
    'features: [fuel type]\ngaming:\n  columns:\n    fuel t|',
    'features: [fuel type]\ngaming:\n  columns:\n    fuel type: ',
  ],
])('completion goes on after a space in a name: %j', async (marked, after) => {
  const typed = HEAD + marked.replace('|', '');
  const { main, sources } = yaml(typed, { 't.csv': 'y,a,b,fuel type\n1,2,3,4\n' });
  const chosen = (await complete(main, HEAD.length + marked.indexOf('|'), sources)).find(
    ({ label }) => label === 'fuel type',
  )!;
  expect(typed.slice(0, chosen.start) + chosen.text + typed.slice(chosen.end)).toBe(HEAD + after);
});

test('hover explains a key as its section means it, despite errors elsewhere', async () => {
  expect((await at(hover, 'yaml', `${HEAD}basis: [{ type: spline, deg|ree: 1 }]\noops: [`))?.text).toContain('pieces');
  expect((await at(hover, 'toml', `${TOML}oops\nattack.bud|get = 1`))?.text).toContain('Takes relative or absolute.');
  expect(await at(hover, 'yaml', `${HEAD}unkno|wn: 1`)).toBeUndefined();
});

test('definition follows paths and references', async () => {
  expect((await at(definition, 'yaml', 'robustlint: 1\ndata: { path: t.c|sv }'))?.uri).toMatch(/project\/t\.csv$/);
  expect(await at(definition, 'yaml', `${HEAD}model: { ridge: { $ref: "p.y|aml#/train/degree" } }`)).toEqual({
    uri: expect.stringMatching(/p\.yaml$/),
    range: { start: { line: 2, column: 3 }, end: { line: 2, column: 9 } },
  });
  expect(await at(definition, 'yaml', `${HEAD}features: [a|]`)).toBeUndefined();
});

describe('ignore comments', () => {
  test('silence their own line, or the next if they stand alone, in every file read', async () => {
    const folder = yaml(
      `${HEAD}# robustlint-ignore missing-basis, feature-count since it is a baseline
features:
  - a # kg # robustlint-ignore: feature-sensitivity aliased-term
  - { name: "# robustlint-ignore x", columns: { $ref: "p.json" } }`,
      { 'p.json': '["b"] /* robustlint-ignore typo */' },
    );
    expect(
      (await folder.read()).ignores.map(({ rules, line, location }) => [rules, line, folder.marked(location)]),
    ).toEqual([
      [['missing-basis', 'feature-count'], 4, '# robustlint-ignore missing-basis, feature-count'],
      [['feature-sensitivity', 'aliased-term'], 5, '# robustlint-ignore: feature-sensitivity aliased-term'],
      [['typo'], 1, 'p.json: /* robustlint-ignore typo'],
    ]);
  });

  test.each([
    ['m.model.yaml', 'a:\r\n  - b', 'a:\r\n  # robustlint-ignore data\r\n  - b'],
    ['m.model.json', '{\n\t"a": 1}', '{\n\t// robustlint-ignore data\n\t"a": 1}'],
    ['t.py', '# robustlint-ignore config -- why\nfit()', '# robustlint-ignore config, data -- why\nfit()'],
    ['params.json', '{\n"a": 1}', undefined],
    ['t.py', 'x = \\\n  fit()', undefined],
    ['t.py', 'f = """y ~\n  a"""', undefined],
  ])('are added above line 2 of %s %j', (name, text, after) => {
    const edit = ignoreEdit(`file:///${name}`, text, 2, 'data');
    expect(edit && applyEdits(text, [edit])).toBe(after);
  });
});
