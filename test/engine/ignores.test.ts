import { describe, expect, test } from 'vitest';
import { mergeFindings } from '../../src/protocol/merge';
import { findingOf, fixesFor, lint, marked } from '../support/lint';
import { CARS, collinear, config, quartic } from '../support/models';
import { tempWorkspace } from '../support/workspace';

const check = (text, options) => lint(tempWorkspace({ 'a.model.yaml': text }), 'a.model.yaml', options);
const only = (findings, rule) => findings.filter((finding) => finding.rule === rule);

describe('an ignore comment', () => {
  test.each([
    ['on the line', '  - s1 # robustlint-ignore feature-sensitivity'],
    ['on the line above', '  # robustlint-ignore feature-sensitivity\n  - s1'],
  ])('%s silences that line alone', async (_, lines) => {
    const { findings } = await check(collinear().replace('  - s1', lines));
    const names = only(findings, 'feature-sensitivity').map(marked);
    expect(names).toContain('s2');
    expect(names).not.toContain('s1');
    expect(only(findings, 'unused-ignore')).toEqual([]);
  });

  test('for another rule silences nothing, and is reported', async () => {
    const report = await check(collinear().replace('  - s1', '  - s1 # robustlint-ignore dropped-rows'));
    expect(findingOf(report, 'feature-sensitivity', 's1').severity).toBe('warning');
    expect(marked(findingOf(report, 'unused-ignore'))).toBe('# robustlint-ignore dropped-rows');
  });

  test('is not judged when its rule did not run, or the model has no figures', async () => {
    const comment = '# robustlint-ignore dominant-rows';
    const skipped = await check(config(CARS, `features: [weight] ${comment}`), { ignore: ['dominant-rows'] });
    const illPosed = await check(config(CARS, `features: [origin] ${comment}`));
    expect(only([...skipped.findings, ...illPosed.findings], 'unused-ignore')).toEqual([]);
  });

  test.each([
    ['feature-sensitivty', /Did you mean "feature-sensitivity"/],
    ['config', /cannot be silenced/],
    ['', /names no rule/],
  ])('that names "%s" says what is wrong', async (rule, message) => {
    const report = await check(config(CARS, `features: [weight] # robustlint-ignore ${rule}`));
    expect(findingOf(report, 'unused-ignore').message).toMatch(message);
  });

  test.each([
    ['features: [weight]  # robustlint-ignore dominant-rows\n', 'features: [weight]\n'],
    ['  # robustlint-ignore dominant-rows\r\nfeatures: [weight]\n', 'features: [weight]\n'],
    ['features: [weight] # robustlint-ignore dominant-rows since 2020\n', undefined],
    ['features: [weight] # robustlint-ignore dominant-rows, sensitivity-budget\n', undefined],
  ])('that is unused is removed by a fix, if it says nothing else: %j', async (before, after) => {
    const workspace = tempWorkspace({ 'a.model.yaml': config(CARS) + before });
    const finding = findingOf(await lint(workspace, 'a.model.yaml'), 'unused-ignore');
    for (const fix of await fixesFor(workspace, finding)) workspace.apply(fix);
    expect(workspace.read('a.model.yaml')).toBe(config(CARS) + (after ?? before));
  });

  test('does not hide a config error', async () => {
    const report = await check(config(CARS, 'features: [wieght] # robustlint-ignore config, data'));
    expect(report.findings.filter(({ severity }) => severity === 'error')).toHaveLength(1);
  });

  test("takes the finding out of the model's summary", async () => {
    const select = ['basis-sensitivity'];
    expect((await check(quartic(), { select })).models[0].summary).toMatch(/^Degree 4 makes/);
    const [model] = (await check(quartic().replace('4\n', '4 # robustlint-ignore basis-sensitivity\n'), { select }))
      .models;
    expect(model.summary).toMatch(/^1 warning is silenced: RMSE is 3.13 on clean rows and 4.00 under attack/);
    expect(model.severity).toBeUndefined();
  });

  test('is offered as a fix', async () => {
    const workspace = tempWorkspace({ 'a.model.yaml': quartic() });
    const before = await lint(workspace, 'a.model.yaml');
    const finding = findingOf(before, 'basis-sensitivity');
    workspace.apply((await fixesFor(workspace, finding)).find(({ kind }) => kind === 'ignore'));
    const ids = ({ findings }) => findings.map(({ id }) => id);
    expect(ids(await lint(workspace, 'a.model.yaml'))).toEqual(ids(before).filter((id) => id !== finding.id));
  });
});

describe('an ignore comment in a shared data config', () => {
  // Only `horsepower` is ever missing among these columns, and `year` never.
  const files = {
    'cars.data.yaml': config('path: data/cars.csv # robustlint-ignore dropped-rows', 'target: year'),
    'needs.model.yaml': config('data: cars.data.yaml', 'features: [horsepower]'),
    'spare.model.yaml': config('data: cars.data.yaml', 'features: [weight]'),
    'other.model.yaml': config('data: cars.data.yaml', 'features: [acceleration]'),
    'broken.model.yaml': config('data: cars.data.yaml', 'features: [horsepowr]'),
  };
  async function unusedAmong(names, options = {}) {
    const workspace = tempWorkspace(files);
    const reports = [];
    for (const name of ['cars.data', ...names]) reports.push(await lint(workspace, `${name}.yaml`, options));
    return only(mergeFindings(reports), 'unused-ignore');
  }

  test('is reported once when no model needs it', async () => {
    expect(await unusedAmong(['spare.model', 'other.model'])).toHaveLength(1);
  });

  test('is not reported when a model needs it, or may', async () => {
    expect(await unusedAmong(['spare.model', 'needs.model'])).toEqual([]);
    expect(await unusedAmong(['spare.model', 'broken.model'])).toEqual([]);
    expect(await unusedAmong(['spare.model'], { named: true })).toEqual([]);
  });
});
