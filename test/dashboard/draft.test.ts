import { expect, test } from 'vitest';
import { Engine } from '../../src/engine/engine';
import { changesOf, draftFor, draftWith } from '../../webview/data/draft';
import { lint } from '../support/lint';
import { tempWorkspace } from '../support/workspace';

const DATA = 'robustlint: 1\ndata: { path: data/cars.csv, target: mpg }\n';
const MIXED = `${DATA}features: [horsepower, weight, acceleration, year]
basis:
  - { type: spline, columns: [year] }
  - { type: polynomial, degree: 3, columns: [horsepower, weight] }
  - { type: log, columns: [acceleration] }
smoothing: { sigma: 0.2 }
`;
const KERNEL = `${DATA}features: [horsepower, weight]\nmodel: { family: kernel, ridge: 0.01 }\n`;
const PLAIN = `${DATA}features: [horsepower, weight, displacement, cylinders, acceleration, year]\n`;

async function modelOf(text: string) {
  const workspace = tempWorkspace({ 'a.model.yaml': text });
  const { models } = await lint(workspace, 'a.model.yaml', { dashboard: true });
  return { workspace, model: models[0] };
}

test.each([MIXED, KERNEL, PLAIN])(
  'the controls can stand for each comparison, and untouched for none',
  async (text) => {
    const { model } = await modelOf(text);
    expect(changesOf(model, draftFor(model))).toEqual({ changes: [] });
    expect(model.comparisons.length).toBeGreaterThan(2);
    for (const { change } of model.comparisons) {
      const expected =
        change.kind === 'drop-features' ? { ...change, names: expect.arrayContaining(change.names) } : change;
      expect(changesOf(model, draftWith(model, change))).toEqual({ changes: [expected] });
    }
  },
);

test('several changes at once reach the entries that were meant', async () => {
  const { workspace, model } = await modelOf(MIXED);
  const draft = { ...draftFor(model), degrees: [1, 2, 2], dropped: new Set(['year']), ridge: '0.1', sigma: '0' };
  const { changes } = changesOf(model, draft);
  const trial = await new Engine({ cache: false }).whatIf(model.id, changes, { verify: 'none' }, workspace.work());
  workspace.apply(trial.fix);

  const [changed] = (await lint(workspace, 'a.model.yaml')).models;
  expect(changed.basis.map(({ label }) => label)).toEqual(['polynomial of degree 2', 'log of acceleration']);
  expect(changed.features.map(({ name }) => name)).toEqual(['horsepower', 'weight', 'acceleration']);
  expect([changed.ridge, changed.smoothing]).toEqual([0.1, undefined]);
  expect(draftFor(changed, draft)).not.toBe(draft);
  expect(draftFor(model, draft)).toBe(draft);
});

test('says what is wrong with a control', async () => {
  const { model } = await modelOf(KERNEL);
  const problem = (edits) => changesOf(model, { ...draftFor(model), ...edits }).problem;
  expect(problem({ ridge: '0,1' })).toMatch(/^Ridge must be a number/);
  expect(problem({ sigma: '-1' })).toMatch(/^Smoothing must be a number/);
  expect(problem({ dropped: new Set(['horsepower', 'weight']) })).toBe('Keep at least one feature.');
});
