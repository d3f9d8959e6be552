import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { describe, expect, test } from 'vitest';
import { lineHashes } from '../../src/cli/formats/line-hash';
import { CARS, NOTEBOOK, project, QUARTIC, QUICK, SOUND } from './support/project';

const MIXED = {
  'my cars, 100%.model.yaml': QUARTIC,
  'study.ipynb': NOTEBOOK,
  'sound.model.yaml': SOUND,
  'typo.model.yaml': SOUND.replace('cars.csv', 'typo.csv'),
  'typo.csv': CARS.replace(',3504,', ',3504 lb,'),
};

/** The schema is draft 4, which differs from ajv's draft 7 only in these two keys, for what it uses. */
function sarifFaults(log) {
  const schema = JSON.parse(readFileSync('test/fixtures/sarif/sarif-2.1.0-rtm.5.json', 'utf8'));
  delete schema.$schema;
  delete schema.id;
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  return validate(log) ? [] : validate.errors;
}

function parseXml(xml) {
  expect(XMLValidator.validate(xml)).toBe(true);
  const isArray = (name) => name === 'testsuite' || name === 'testcase';
  return new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', htmlEntities: true, isArray }).parse(xml);
}

describe('SARIF', () => {
  const sarif = (cars) => JSON.parse(cars.check('--format', 'sarif', ...QUICK).stdout);

  test('is valid, with relative URIs and help for each rule', () => {
    const log = sarif(project(MIXED));
    expect(sarifFaults(log)).toEqual([]);
    expect(sarifFaults({ ...log, version: '2.0' })).not.toEqual([]);

    const [{ results, tool }] = log.runs;
    const places = results.map(({ locations }) => locations[0].physicalLocation);
    expect(places.map(({ artifactLocation }) => artifactLocation.uri)).toEqual([
      'my%20cars%2C%20100%25.model.yaml',
      'study.ipynb',
      'typo.model.yaml',
    ]);
    expect(results.map(({ level }) => level)).toEqual(['warning', 'warning', 'error']);
    for (const { ruleId, ruleIndex } of results) expect(tool.driver.rules[ruleIndex].id).toBe(ruleId);
    for (const { help } of tool.driver.rules) expect(help.text.length).toBeGreaterThan(100);

    expect(NOTEBOOK.split('\n')[places[1].region.startLine - 1]).toContain('degree=4');
    expect(results[1].partialFingerprints.primaryLocationLineHash).toBe(
      lineHashes(NOTEBOOK)(places[1].region.startLine),
    );
    expect(results[1].message.text).toMatch(/^Cell 3, line 2: /);
  });

  test('is valid with nothing to say', () => {
    const log = sarif(project());
    expect(sarifFaults(log)).toEqual([]);
    expect(log.runs[0].results).toEqual([]);
  });

  test('keeps fingerprints when lines, figures and the checkout move', () => {
    const results = (files) => sarif(project(files)).runs[0].results;
    const before = results({ 'a.model.yaml': QUARTIC, 'b.model.yaml': QUARTIC });
    const [after] = results({ 'a.model.yaml': `# moved\n${QUARTIC.replace('degree: 4', 'degree: 5')}` });
    expect(after.message).not.toEqual(before[0].message);
    const [first, second, moved] = [...before, after].map((result) => result.partialFingerprints['robustlint/v1']);
    expect(moved).toBe(first);
    expect(moved).not.toBe(second);
  });

  // The expected values are what GitHub's upload action gives for these texts.
  test.each([
    ['', 1, 'c129715d7a2bc9a3:1'],
    [' a\nb\n  \t\tc\n d', 2, '54703d4cd895b18:1'],
    [' a\r\nb\r  \t\tc\r\n d', 1, '271789c17abda88f:1'],
    ['Lorem ipsum dolor sit amet.\n'.repeat(10), 6, 'a7f2ff13bc495cf2:6'],
    ['Lorem ipsum dolor sit amet.\n'.repeat(10), 7, 'a7f2ff1481e87703:1'],
  ])("gives GitHub's hash of a line, case %#", (text, line, hash) => expect(lineHashes(text)(line)).toBe(hash));
});

test('JUnit fails the cases that fail the run', () => {
  const cars = project(MIXED);
  const junit = (...args) => parseXml(cars.check('--format', 'junit', ...QUICK, ...args).stdout).testsuites;
  const { testsuite, ...totals } = junit();
  expect(totals).toMatchObject({ tests: '6', failures: '2', errors: '1' });
  expect(testsuite[0].testcase[1]).toMatchObject({ line: '6', failure: { type: 'basis-sensitivity' } });
  expect(junit('--fail-on', 'error')).toMatchObject({ tests: '6', failures: '0', errors: '1' });
});

test('annotations name the file and the token', () => {
  const lines = project(MIXED)
    .check('--format', 'github', ...QUICK)
    .stdout.split('\n');
  expect(lines[0]).toContain('file=my cars%2C 100%25.model.yaml,line=6,endLine=6,col=5,endColumn=14::');
  expect(lines.map((line) => line.split(' ')[0])).toEqual(['::warning', '::warning', '::error', 'Analysed', '']);
});

describe("users' text", () => {
  const name = 'hp\x1b[2J\x9b\u202e\ufffe\x01\n::error::x ##[error] %0A <b>&]]> {0} [a](1)';
  const cars = () =>
    project({
      'cars.csv': CARS.replace('acceleration', `"${name}"`),
      '::stop-commands::x.model.json': JSON.stringify({
        robustlint: 1,
        data: { path: 'cars.csv', target: 'mpg' },
        features: [name, 'weight', 'horsepower', 'cylinders', 'year'],
        attack: { epsilon: 0.1 },
      }),
    });
  const output = (format) =>
    cars().check('--format', format, '--verify', 'none', '--select', 'feature-sensitivity').stdout;

  test.each(['text', 'json', 'sarif', 'junit', 'github'])('can do nothing to a terminal or a log in %s', (format) => {
    const printed = output(format);
    expect(printed).toContain('u001b[2J'.replace('[', format === 'sarif' ? '\\\\[' : '['));
    expect(printed.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e\ufffe]|##\[/u);
    expect(printed.match(/^\s*::\w+/gm) ?? []).toEqual(format === 'github' ? ['::warning'] : []);
  });

  test('comes back unchanged from JSON', () => {
    expect(JSON.parse(output('json')).models[0].features[0].name).toBe(name);
  });

  test('is no markup in JUnit, SARIF or an annotation', () => {
    expect(parseXml(output('junit')).testsuites.testsuite[0].testcase[1].failure.message).toContain('<b>&]]>');
    expect(JSON.parse(output('sarif')).runs[0].results[0].message.text).toContain('{{0}} \\[a\\](1)');
    expect(output('github')).toContain('%250A');
  });
});
