// The worker's own classes in this process, on a clock that moves only when a test says so.
import { expect, onTestFinished, test, vi } from 'vitest';
import { Results } from '../../src/extension/results';
import type { FromWorker } from '../../src/protocol/worker';
import { Analyses } from '../../src/worker/analyses';
import { PREVIEW_DELAY_MS } from '../../src/worker/preview';
import { folderWith } from '../host/folder';
import { CARS, QUARTIC } from '../cli/support/project';

const MODEL = `${QUARTIC}rules: { sensitivity-budget: { max: 0.0001 } }\n# robustlint-ignore feature-count\n`;

/** Each fit of a model with its comparisons seems to take `milliseconds`, and `meanwhile` hears of each preview. */
function open(milliseconds: number, meanwhile?: (analyses: Analyses, uri: string) => void) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  vi.stubEnv('ROBUSTLINT_THREADS', '1');
  const folder = folderWith({ 'cars.csv': CARS, 'a.model.yaml': MODEL });
  const uri = folder.uri('a.model.yaml');
  const sent: Extract<FromWorker, { kind: 'preview' | 'report' }>[] = [];
  const analyses = new Analyses('', (message) => {
    if (message.kind === 'preview' || message.kind === 'report') sent.push(message);
    if (message.kind === 'preview') meanwhile?.(analyses, uri);
  });
  const { scheduler, workspace } = analyses;
  vi.spyOn(workspace, 'watch').mockReturnValue();
  const work = workspace.work.bind(workspace);
  vi.spyOn(workspace, 'work').mockImplementation((pace) =>
    work({
      // Gives way at once, as it does at the end of a slice.
      async checkpoint() {
        await new Promise(setImmediate);
        await pace.checkpoint();
      },
      progress: (activity) => /^Fitting \d+ models/.test(activity) && vi.advanceTimersByTime(milliseconds),
    }),
  );
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
  async function settled() {
    while (!scheduler.idle) await new Promise(setImmediate);
    return sent.splice(0);
  }
  analyses.configure({ roots: [folder.uri('./')], confined: false, trigger: 'onType', confirm: false });
  analyses.track([uri]);
  return { analyses, uri, settled };
}

const kinds = (messages) => messages.map(({ kind }) => kind);

test('a slow analysis shows the own figures first, with no verdict, and ends as a quick one does', async () => {
  const quick = open(PREVIEW_DELAY_MS - 1);
  const [alone, ...others] = await quick.settled();
  vi.advanceTimersByTime(PREVIEW_DELAY_MS);
  expect(kinds([alone, ...others, ...(await quick.settled())])).toEqual(['report']);

  const slow = open(PREVIEW_DELAY_MS);
  const messages = await slow.settled();
  expect(kinds(messages)).toEqual(['preview', 'report']);
  const [preview, { models }] = messages.map(({ report }) => report);
  expect(preview).toMatchObject({ findings: [], models: [{ unchecked: true, comparisons: [] }] });
  expect(preview.models[0].summary).toMatch(/^Not checked yet: RMSE is [\d.]+ on clean rows/);
  expect(preview.models[0].attackedLoss / models[0].attackedLoss).toBeCloseTo(1, 6);
  expect(models[0].unchecked).toBeUndefined();
  expect(models[0].comparisons).toEqual(alone.report.models[0].comparisons);
  expect(messages[1].report.findings.map(({ rule }) => rule)).toContain('sensitivity-budget');
});

test('cancelling after the preview leaves no report', async () => {
  expect(kinds(await open(PREVIEW_DELAY_MS, (analyses) => analyses.cancel()).settled())).toEqual(['preview']);
});

test('an edit calls off a preview that is due, and the new text gets its own', async () => {
  const { analyses, uri, settled } = open(PREVIEW_DELAY_MS);
  const add = analyses.scheduler.add.bind(analyses.scheduler);
  vi.spyOn(analyses.scheduler, 'add').mockImplementationOnce((preview) => {
    setImmediate(() => analyses.edited(uri, MODEL.replace('degree: 4', 'degree: 2'), 1));
    return add(preview);
  });
  expect(await settled()).toEqual([]);
  vi.runOnlyPendingTimers();
  expect(await settled()).toMatchObject([
    { kind: 'preview', revision: 1, report: { models: [{ terms: 15 }] } },
    { kind: 'report' },
  ]);
});

const REPORT = { uri: 'file:///a', recognised: true, models: [], findings: [], omissions: [], dependencies: [] };

test.each([
  ['its report', (results) => results.put(REPORT)],
  ['an edit', (results) => results.outdate(REPORT.uri)],
  ['the end of its analysis', (results) => results.setActivities([])],
])('the editor never counts a preview as a report, and drops it on %s', (_, end) => {
  const [results, preview] = [new Results(), { ...REPORT }];
  results.putPreview(preview);
  results.setActivities([{ uri: REPORT.uri, stage: 'analysing' }]);
  expect([results.reports(), results.latest()]).toEqual([[], [preview]]);
  end(results);
  expect(results.preview(REPORT.uri)).toBeUndefined();
});

test('a preview does not hide a report that still holds', () => {
  const results = new Results();
  results.put(REPORT);
  results.putPreview({ ...REPORT });
  expect(results.latest()[0]).toBe(REPORT);
});
