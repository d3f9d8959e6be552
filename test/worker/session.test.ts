import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Cancelled } from '../../src/extension/session';
import { draws } from '../support/draws';
import { CARS, config, eventually, firstRows, open } from './support';

const FILES = { 'cars.csv': CARS, 'a.model.yaml': config() };
const A = 'a.model.yaml';
/** With four features and an intercept, by degree. */
const TERMS = { 1: 5, 2: 15, 3: 35, 4: 70 };

const basisFinding = (report) => report?.findings.find(({ rule }) => rule === 'basis-sensitivity');

test('starts no worker until there is a file to analyse', () => {
  const w = open(FILES);
  w.session.setBuffer(w.uri('other.yaml'), 'a: 1');
  w.session.focus(w.uri('other.yaml'));
  w.track();
  expect(w.session.pid).toBeUndefined();
  w.track(A);
  expect(w.session.pid).toBeDefined();
});

describe('confirmation', () => {
  test('shows the warning first, then its measured ratio', async () => {
    const w = open(FILES, { confirm: true });
    w.track(A);
    await w.settled();
    expect(w.shown.map(basisFinding)).toMatchObject([
      { severity: 'warning', message: expect.not.stringContaining('×') },
      { severity: 'warning', message: expect.stringContaining('× as sensitive as degree 2,') },
    ]);
  });

  test('survives an edit to a comment, and moves with the text', async () => {
    const w = open(FILES, { confirm: true });
    w.track(A);
    await w.settled();
    w.shown.length = 0;
    w.session.setBuffer(w.uri(A), `# note\n${config()}`);
    await w.settled();
    expect(w.shown.map(basisFinding)).toMatchObject([
      { severity: 'warning', place: { range: { start: { line: 6 } } } },
    ]);
  });

  test('that was under way during an edit ends up in the right place', async () => {
    const w = open(FILES, { confirm: true });
    w.track(A);
    await eventually(() => expect(w.shown).not.toEqual([]));
    w.shown.length = 0;
    w.session.setBuffer(w.uri(A), `# note\n${config()}`);
    await w.settled();
    expect(new Set(w.shown.map((report) => basisFinding(report).place.range.start.line))).toEqual(new Set([6]));
    expect(basisFinding(w.report(A)).message).toContain('× as sensitive as degree 2,');
  });

  test('once cancelled, is no longer promised', async () => {
    const w = open({ ...FILES, [A]: config({ degree: 5 }) }, { confirm: true });
    const put = w.results.put;
    w.results.put = (report) => {
      put(report);
      if (w.shown.length === 1) w.session.cancel();
    };
    w.track(A);
    await eventually(() => expect(basisFinding(w.report(A))?.message).toContain('(predicted)'));
    await w.settled();
    expect(w.shown).toHaveLength(2);
  });

  test('waits until every file has its prediction', async () => {
    const w = open({ ...FILES, 'b.model.yaml': config({ degree: 1 }) }, { confirm: true });
    w.session.focus(w.uri(A));
    w.track(A, 'b.model.yaml');
    await w.settled();
    expect(w.shown.slice(0, 3).map(({ uri }) => uri)).toEqual([A, 'b.model.yaml', A].map(w.uri));
  });

  test('of every comparison can be asked for, and lasts until the model changes', async () => {
    const w = open({ ...FILES, [A]: config({ degree: 1 }) });
    w.track(A);
    await w.session.analyse([w.uri(A)], true);
    const retrained = () => w.model(A).comparisons.filter(({ id, verified }) => id.kind === 'features' && verified);
    expect(retrained()).toHaveLength(4);
    w.session.setBuffer(w.uri(A), `# note\n${config({ degree: 1 })}`);
    await w.settled();
    expect(retrained()).toHaveLength(4);
    w.session.setBuffer(w.uri(A), config({ degree: 2 }));
    await w.settled();
    expect(retrained()).toHaveLength(0);
  });
});

describe('changes', () => {
  test('no report from before an edit is shown after it', async () => {
    const w = open(FILES);
    w.track(A);
    await w.settled();
    // The worker answers with degree 4 while this process is busy, so its report crosses the edit.
    const asked = w.session.request('analyse', { uris: [w.uri(A)], verifyAll: false });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
    w.shown.length = 0;
    w.session.setBuffer(w.uri(A), config({ degree: 3 }));
    w.session.setBuffer(w.uri(A), config({ degree: 2 }));
    expect(w.report(A)).toBeUndefined();
    await asked;
    await w.settled();
    expect(w.shown.map(({ models }) => models[0].terms)).toEqual([TERMS[2]]);
  });

  test('closing without saving goes back to the disk', async () => {
    const w = open(FILES);
    w.session.setBuffer(w.uri(A), config({ degree: 2 }));
    w.track(A);
    await eventually(() => expect(w.model(A)?.terms).toBe(TERMS[2]));
    w.session.setBuffer(w.uri(A), undefined);
    await eventually(() => expect(w.model(A)?.terms).toBe(TERMS[4]));
  });

  test('a table that is rewritten, deleted, and replaced by rename', async () => {
    const w = open({ ...FILES, [A]: config({ degree: 1, table: '../outside/t.csv' }), '../outside/t.csv': CARS });
    w.track(A);
    await eventually(() => expect(w.model(A)?.rows).toBe(392));
    w.write('../outside/t.csv', firstRows(10));
    await eventually(() => expect(w.model(A)?.rows).toBe(10));
    rmSync(w.path('../outside/t.csv'));
    await eventually(() =>
      expect(w.report(A)?.findings).toMatchObject([{ severity: 'error', message: expect.stringMatching(/t\.csv/) }]),
    );
    w.write('../outside/t.tmp', firstRows(9));
    renameSync(w.path('../outside/t.tmp'), w.path('../outside/t.csv'));
    await eventually(() => expect(w.model(A)?.rows).toBe(9));
  });

  test('an unsaved data config reaches every model that uses it', async () => {
    const model = 'robustlint: 1\ndata: cars.data.yaml\nfeatures: [weight, year]\n';
    const data = (target) => `robustlint: 1\npath: cars.csv\ntarget: ${target}\n`;
    const w = open({ ...FILES, [A]: model, 'b.model.yaml': model, 'cars.data.yaml': data('mpg') });
    w.track(A, 'b.model.yaml');
    await w.settled();
    w.session.setBuffer(w.uri('cars.data.yaml'), data('acceleration'));
    await w.settled();
    expect([w.model(A).target, w.model('b.model.yaml').target]).toEqual(['acceleration', 'acceleration']);
  });

  test('a deleted config loses its findings, and has them again when it is back', async () => {
    const w = open(FILES);
    w.track(A);
    await w.settled();
    rmSync(w.path(A));
    await eventually(() => expect(w.results.reports()).toEqual([]));
    w.write(A, config());
    await eventually(() => expect(basisFinding(w.report(A))).toBeDefined());
  });

  test('a branch switch of many configs takes the active file first, and leaves nothing stale', async () => {
    const names = Array.from({ length: draws(200) }, (_, index) => `models/m${index}.model.yaml`);
    const text = (degree, index) =>
      `${config({ degree, table: '../cars.csv', features: 'weight' })}model: { ridge: ${index + 1}e-3 }\n`;
    const w = open({ 'cars.csv': firstRows(60), ...Object.fromEntries(names.map((name, i) => [name, text(1, i)])) });
    const active = w.uri(names.at(-10));
    w.session.focus(active);
    w.track(...names);
    await w.settled();
    expect(w.shown[0].uri).toBe(active);

    w.shown.length = 0;
    process.kill(w.session.pid, 'SIGSTOP');
    rmSync(w.path('models'), { recursive: true });
    names.forEach((name, index) => w.write(name, text(2, index)));
    process.kill(w.session.pid, 'SIGCONT');
    await eventually(() => expect(names.filter((name) => w.model(name)?.terms !== 3)).toEqual([]));
    expect(w.shown[0].uri).toBe(active);
    expect(w.shown).toHaveLength(names.length);
  });

  test('memory is flat after hundreds of edits', async () => {
    const w = open({ ...FILES, 'cars.csv': firstRows(100) }, { trigger: 'manual' });
    w.track(A);
    // Each edit is analysed. The text is large and always new, so keeping any copy of it would show.
    const edit = async (from, to) => {
      for (let edit = from; edit < to; edit++) {
        const model = config({ degree: 1 + (edit % 2), features: 'weight, year' });
        w.session.setBuffer(w.uri(A), `${model}# ${edit} ${'x'.repeat(50_000)}\n`);
        const before = w.shown.length;
        await w.session.request('analyse', { uris: [w.uri(A)], verifyAll: false });
        await eventually(() => expect(w.shown.length).toBeGreaterThan(before));
      }
    };
    await edit(0, 50);
    const before = await w.memory();
    await edit(50, 50 + 2 * draws(250));
    expect(w.model(A).terms).toBe(6);
    expect((await w.memory()) - before).toBeLessThan(5e6);
  });
});

describe('triggers', () => {
  test('on save, typing only marks the report as outdated', async () => {
    const w = open(FILES, { trigger: 'onSave' });
    w.track(A);
    await w.settled();
    w.session.setBuffer(w.uri(A), config({ degree: 2 }));
    await w.settled();
    expect([w.shown.length, w.results.isOutdated(w.uri(A))]).toEqual([1, true]);
    w.write(A, config({ degree: 2 }));
    w.session.setBuffer(w.uri(A), undefined);
    await eventually(() => expect(w.model(A)?.terms).toBe(TERMS[2]));
  });

  test('manually, only a command analyses, until the setting changes', async () => {
    const w = open(FILES, { trigger: 'manual' });
    w.track(A);
    await w.settled();
    expect(w.shown).toEqual([]);
    await w.session.analyse([w.uri(A)]);
    w.write(A, config({ degree: 2 }));
    await eventually(() => expect(w.results.isOutdated(w.uri(A))).toBe(true));
    await w.settled();
    expect(w.shown).toHaveLength(1);
    w.session.configure({ ...w.settings, trigger: 'onType' });
    await eventually(() => expect(w.model(A)?.terms).toBe(TERMS[2]));
  });

  test('cancelling stops what is waiting, and says so until the file is analysed', async () => {
    const w = open(FILES);
    w.track(A);
    w.session.cancel();
    await w.settled();
    const trace = { rule: 'not-analysed', message: expect.stringContaining('cancelled') };
    expect(w.shown).toMatchObject([{ models: [], findings: [trace] }]);
    await w.session.analyse([w.uri(A)]);
    expect(w.model(A).terms).toBe(TERMS[4]);
  });
});

describe('requests', () => {
  test('a fix holds the text that was analysed', async () => {
    const w = open(FILES);
    w.session.setBuffer(w.uri(A), `# unsaved\n${config()}`);
    w.track(A);
    await w.settled();
    const fixes = await w.session.request('fixes', { uri: w.uri(A), finding: basisFinding(w.report(A)).id });
    expect(fixes.map(({ kind }) => kind)).toEqual(['simplify', 'ignore']);
    expect(fixes[0].documents).toMatchObject([{ before: `# unsaved\n${config()}`, edits: [{ text: '2' }] }]);
  });

  test('one that is aborted is refused, and the next is answered', async () => {
    const w = open(FILES);
    const [model, stop] = [`${w.uri(A)}#0`, new AbortController()];
    const measuring = w.session.request('measureBudget', { model, epsilons: Array(1000).fill(0.1) }, stop.signal);
    stop.abort(new Error('enough'));
    await expect(measuring).rejects.toThrow('enough');
    const { degrees } = await w.session.request('complexity', { model });
    expect(degrees.find(({ degree }) => degree === 3).terms).toBe(TERMS[3]);
  });

  test('Cancel Analysis ends Fix All, but not what typing waits for', async () => {
    const w = open(FILES);
    const fixing = w.session.request('fixAll', { uri: w.uri(A) });
    const explaining = w.session.request('explain', { rule: 'config' });
    w.session.cancel();
    await expect(fixing).rejects.toThrow(Cancelled);
    expect(await explaining).toContain('config');
    expect((await w.session.request('fixAll', { uri: w.uri(A) })).fix.title).toContain('use degree 2');
  });

  test('the report page names each folder of a multi-root workspace, and no path of this machine', async () => {
    const w = open({
      'one/cars.csv': CARS,
      'one/a.model.yaml': config({ degree: 1 }),
      'two/a.model.yaml': config({ degree: 1, table: '../one/cars.csv' }),
    });
    w.session.configure({ ...w.settings, roots: ['one/', 'two/'].map(w.uri) });
    const page = await w.session.request('reportPage', {
      uris: ['one/a.model.yaml', 'two/a.model.yaml'].map(w.uri),
      ...{ failed: [], unsaved: [], curves: {}, version: '1' },
    });
    const found = ['"one/a.model.yaml"', '"two/a.model.yaml"', w.path('')].map((text) => page.includes(text));
    expect(found).toEqual([true, true, false]);
  });

  test('the report page takes files that are not tracked, and passes over those that are not ours', async () => {
    const w = open({ 'cars.csv': CARS, 'a.model.yaml': config({ degree: 1 }), 'util.py': 'print(1)' });
    const page = (...names: string[]) =>
      w.session.request('reportPage', { uris: names.map(w.uri), failed: [], unsaved: [], curves: {}, version: '1' });
    const html = await page('util.py', 'a.model.yaml');
    expect(['"a.model.yaml"', 'util.py'].map((text) => html.includes(text))).toEqual([true, false]);
    await expect(page('util.py')).rejects.toThrow('no model');
  });

  test('a table that cannot be read is refused with its name', async () => {
    const w = open(FILES);
    await expect(w.session.request('columns', { table: w.uri('absent.csv') })).rejects.toThrow('absent.csv');
  });
});

describe('an untrusted workspace', () => {
  test.each(['../secret.csv', 'link.csv', 'linked/secret.csv'])(
    'does not read %s until it is trusted',
    async (table) => {
      const w = open({ [A]: config({ degree: 1, table }), '../secret.csv': CARS }, { confined: true });
      symlinkSync(w.path('../secret.csv'), w.path('link.csv'));
      symlinkSync(w.path('..'), w.path('linked'));
      w.track(A);
      await w.settled();
      expect(w.report(A)).toMatchObject({
        models: [],
        findings: [{ severity: 'error', message: expect.stringMatching(/outside/) }],
      });
      await expect(w.session.request('columns', { table: w.uri(table) })).rejects.toThrow('outside');
      w.session.configure({ ...w.settings, confined: false });
      await eventually(() => expect(w.model(A)?.rows).toBe(392));
    },
  );
});
