import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RULE_NAMES } from '../../src/protocol/rule';
import { CARS, NOTEBOOK, project, QUARTIC, QUICK, SCRIPT, SOUND } from './support/project';

describe('--fix', () => {
  test.each([
    ['a.model.yaml', QUARTIC],
    ['windows.model.yaml', `\ufeff${QUARTIC.replaceAll('\n', '\r\n')}`],
    ['train.py', SCRIPT],
    ['study.ipynb', NOTEBOOK],
  ])('changes the degree in %s, and no other byte', (name, text) => {
    const cars = project({ [name]: text });
    expect(cars.json('--fix', ...QUICK)).toMatchObject({ status: 0, fixes: [{ file: name }] });
    expect(cars.read(name)).toBe(text.replace(/(degree(: |=))4/, '$12'));
    expect(cars.json('--fix', ...QUICK).fixes).toEqual([]);
  });

  test('edits a referenced value, unless a model that was not named uses it too', () => {
    const config = QUARTIC.replace('4 #', '{ $ref: "params.yaml#/degree" } #');
    const other = config.replace('cars.csv', '../cars.csv').replace('params', '../params');
    const files = { 'a.model.yaml': config, 'params.yaml': 'degree: 4\n' };
    const [alone, shared] = [project(files), project({ ...files, 'other/b.model.yaml': other })];
    expect([alone, shared].map((cars) => cars.check('a.model.yaml', '--fix', ...QUICK).status)).toEqual([0, 1]);
    expect([alone, shared].map((cars) => cars.read('params.yaml'))).toEqual(['degree: 2\n', 'degree: 4\n']);
  });

  test.each([
    ['text', 'stdout'],
    ['json', 'stderr'],
  ])('has named each file that it changed when it is interrupted, in %s', async (format, stream) => {
    const names = Array.from({ length: 10 }, (_, index) => `m${index + 10}`);
    const files = names.flatMap((name) => [
      [`${name}.model.yaml`, QUARTIC.replace('4 #', `{ $ref: "${name}.yaml#/degree" } #`)],
      [`${name}.yaml`, 'degree: 4\n'],
    ]);
    const cars = project(Object.fromEntries(files));
    const child = cars.start('check', '--fix', '--format', format, ...QUICK);
    let output = '';
    child[stream].on('data', (chunk) => (output += chunk)).once('data', () => child.kill('SIGINT'));
    expect(await once(child, 'close')).toEqual([null, 'SIGINT']);
    const changed = names.filter((name) => cars.read(`${name}.yaml`) === 'degree: 2\n');
    expect(output).toBe(changed.map((name) => `Fixed ${name}.yaml: use degree 2, for ${name}.model.yaml\n`).join(''));
  });

  test('leaves what the baseline holds', () => {
    const cars = project({ 'a.model.yaml': QUARTIC });
    cars.check('--baseline', 'known.json', '--update-baseline', ...QUICK);
    cars.write('b.model.yaml', QUARTIC);
    expect(cars.json('--baseline', 'known.json', '--fix', ...QUICK).fixes).toEqual([
      { file: 'b.model.yaml', title: 'use degree 2', changed: ['b.model.yaml'] },
    ]);
    expect(cars.read('a.model.yaml')).toBe(QUARTIC);
  });
});

describe('init', () => {
  test('takes the encoding of a table that is not UTF-8', () => {
    const shop = project({});
    const table = 'Gr\xf6\xdfe;Preis \x80\n1,5;3\n2,5;4\n4;9\n3;2\n';
    writeFileSync(shop.path('shop.csv'), table, 'latin1');
    expect(shop.run(['init', 'shop.csv'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--encoding') });
    expect(shop.run(['init', 'shop.csv', '--encoding', 'windows-1252', '--target', 'Preis €']).status).toBe(0);
    expect(shop.run(['check', '--fail-on', 'error']).status).toBe(0);
  });

  test('writes a config that can be checked, and never overwrites one', () => {
    const cars = project();
    expect(cars.run(['init', 'cars.csv', '--target', 'mpg']).status).toBe(0);
    expect(cars.json(...QUICK).models).toMatchObject([{ file: 'cars.model.yaml', target: 'mpg' }]);

    cars.write('cars.model.yaml', SOUND);
    expect(cars.run(['init', 'cars.csv', '--target', 'mpg'])).toMatchObject({ status: 2, stdout: '' });
    expect(cars.read('cars.model.yaml')).toBe(SOUND);
  });

  test('names the target that it guessed, and a next command that a shell takes', () => {
    const cars = project({ "Bo's $(cars).csv": CARS });
    const { stdout } = cars.run(['init', "Bo's $(cars).csv"]);
    expect(stdout).toContain('with "origin" as a guess at the target');
    const [, argument] = /"robustlint check (.*)"/.exec(stdout);
    expect(execSync(`ls ${argument}`, { cwd: cars.folder, encoding: 'utf8' })).toBe("Bo's $(cars).model.yaml\n");
  });

  test.each([
    [['cars.csv', '--target', 'wieght'], 'weight'],
    [['car.csv'], 'cars.csv'],
  ])('%j gets the nearest name', (args, name) => {
    const cars = project();
    expect(cars.run(['init', ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(name) });
    expect(existsSync(cars.path('cars.model.yaml'))).toBe(false);
  });
});

describe('report', () => {
  test('writes one page with the hash of the table, the same each time', () => {
    const cars = project({ 'a.model.yaml': QUARTIC });
    const pages = [1, 2].map(() => {
      expect(cars.run(['report', '--out', 'out/review.html', ...QUICK]).status).toBe(0);
      return cars.read('out/review.html');
    });
    expect(pages[0].includes(createHash('sha256').update(CARS).digest('hex'))).toBe(true);
    expect(pages[0].includes(cars.folder)).toBe(false);
    expect(pages[1] === pages[0]).toBe(true);
  });

  test('writes nothing without a model', () => {
    const cars = project({ 'a.model.yaml': SOUND.replace('weight', 'wieght') });
    const result = cars.run(['report', '--out', 'review.html']);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('a.model.yaml:3:12') });
    expect(existsSync(cars.path('review.html'))).toBe(false);
  });
});

test('explain lists the rules, and explains one', () => {
  const cars = project();
  const names = cars.run(['explain']).stdout.match(/^[a-z-]+/gm);
  expect(names).toEqual(RULE_NAMES);
  expect(cars.run(['explain', 'basis-sensitivity'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/degree/),
  });
});
