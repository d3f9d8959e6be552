import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FrameLocator } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { seriousViolations } from '../dashboard/support';
import { Editor, textsOf } from './support/editor';
import { PROJECT } from './support/install';

const example = (path: string) => readFileSync(join(PROJECT, 'examples', path), 'utf8');

const PLAIN = `robustlint: 1
data: { path: ../data/credit.csv, target: status, positive: bad }
model: { family: logistic }
features: [seniority, income, job, records] # as approved
`;

// The tests share one editor, and each starts where the last left off.
let editor: Editor;
let panel: FrameLocator;

beforeAll(async () => {
  const copied = ['data/credit.csv', 'data/policies.csv', 'gaming/scorecard.model.yaml', 'gaming/pricing.model.yaml'];
  const files = {
    ...Object.fromEntries(copied.map((path) => [path, example(path)])),
    'gaming/plain.model.yaml': PLAIN,
  };
  const settings = { 'workbench.hover.delay': 3_600_000 };
  editor = await Editor.open({ files, settings, viewport: { width: 1280, height: 1100 } });
  panel = editor.webview('panel');
});
afterEach(() => expect(editor.errors).toEqual([]));
afterAll(() => editor?.close());

async function openGaming(file: string, heading: string, frame = panel) {
  await frame.getByRole('heading', { name: file, level: 2 }).waitFor({ state: 'attached' });
  await frame.getByRole('tab', { name: 'Gaming' }).click();
  await frame.getByRole('heading', { name: heading, exact: true }).waitFor();
}

async function expectSound(frame: FrameLocator, screenshot: string) {
  expect(await frame.getByRole('tabpanel').innerText()).not.toMatch(/undefined|NaN|Infinity/);
  expect(await frame.locator('html').evaluate((page) => page.scrollWidth - page.clientWidth)).toBe(0);
  expect(await seriousViolations(frame.locator('body'))).toEqual([]);
  await editor.screenshot(screenshot);
}

const figures = (frame = panel) => frame.locator('.tiles .figure').allInnerTexts();

test("a scorecard's view fits the side panel, and a smallest lie opens its line", async () => {
  await editor.openFile('gaming/scorecard.model.yaml');
  await editor.command('robustlint: Show Dashboard');
  await openGaming('scorecard.model.yaml', 'The rows that flip most easily');
  expect(await figures()).toEqual(['618', '187', '69']);
  await expectSound(panel, 'gaming-narrow');

  const card = panel.locator('.card').first();
  await card.scrollIntoViewIfNeeded();
  await editor.screenshot('gaming-narrow-lies');
  const [, line, column, value] = /Line ([\d,]+)[^]*?(\w+) (\d+) → /.exec(await card.innerText());
  const [rows, number] = [editor.read('data/credit.csv').split('\n'), Number(line.replace(',', ''))];
  expect(rows[number - 1].split(',')[rows[0].split(',').indexOf(column)]).toBe(value);
  await card.click();
  await editor.page.locator('.statusbar-item', { hasText: `Ln ${number},` }).waitFor();
});

test('it follows an edit of the section', async () => {
  await editor.openFile('gaming/scorecard.model.yaml');
  const lies = () => textsOf(panel.locator('.card'));
  expect((await lies()).join()).toContain('income');
  await editor.goTo(14);
  await editor.command('Toggle Line Comment');
  await expect.poll(() => textsOf(panel.getByRole('rowheader'))).toEqual(['seniority', 'expenses']);
  await expect.poll(async () => (await lies()).join()).toMatch(/^(?!.*income).+/);
  await editor.closeEditors();
});

test('the form refuses what cannot be, and writes a section as one edit that undo takes back', async () => {
  await editor.openFile('gaming/plain.model.yaml');
  await openGaming('plain.model.yaml', 'Who could gain by misreporting?');
  await panel.getByText('Choose at least one column.').waitFor();
  for (const name of ['income', 'records']) await panel.getByRole('checkbox', { name }).click();
  await panel.getByRole('textbox', { name: 'Up by' }).fill('20%');
  await panel.getByRole('textbox', { name: 'Down by' }).fill('');
  await panel.getByRole('textbox', { name: 'Threshold' }).fill('30');
  await panel.getByRole('button', { name: 'Write the section' }).click();
  await panel.getByText(/between 0 and 1/).waitFor();
  await expectSound(panel, 'gaming-set-up');

  await panel.getByRole('textbox', { name: 'Threshold' }).fill('0.3');
  await panel.getByRole('button', { name: 'Write the section' }).click();
  await panel.getByRole('heading', { name: 'Flips by column' }).waitFor();
  await editor.openFile('gaming/plain.model.yaml');
  const columns = '    income: { up: 20% }\n    records: { to: ["no"] }\n';
  expect(await editor.save('gaming/plain.model.yaml')).toBe(
    `${PLAIN}\ngaming:\n  wants: lower\n  threshold: 0.3\n  columns:\n${columns}`,
  );

  await editor.lines.first().click();
  await editor.page.locator('.editor-group-container.active .monaco-editor.focused').waitFor();
  await editor.page.keyboard.press('ControlOrMeta+z');
  await panel.getByRole('heading', { name: 'Who could gain by misreporting?' }).waitFor();
  expect(await editor.save('gaming/plain.model.yaml')).toBe(PLAIN);
});

test('the quick fix on a binned column of a script makes pyproject.toml, and the figures follow', async () => {
  editor.write('gaming/scorecard.py', example('gaming/scorecard.py'));
  await editor.openFile('gaming/scorecard.py');
  await panel.getByRole('button', { name: 'Draft a "gaming" section' }).first().waitFor();
  await editor.screenshot('gaming-unattacked');
  await editor.goTo(18, 34);
  await editor.quickFix('Draft a "gaming" section');
  await editor.expectText(/# Decide: at which prediction/);
  expect(editor.read('pyproject.toml')).toContain('income = { up = "10%", down = "10%" }');
  await editor.openFile('gaming/scorecard.py');
  await openGaming('scorecard.py', 'Flips by column');
});

test('in an editor tab, the charts of a scorecard and of a price lie side by side', async () => {
  await editor.closeEditors();
  await editor.openFile('gaming/scorecard.model.yaml');
  await editor.command('robustlint: Open Dashboard in Editor');
  await editor.command('View: Close Primary Side Bar');
  await editor.command('View: Join All Editor Groups');
  const tab = editor.webview('tab');
  await openGaming('scorecard.model.yaml', 'The rows that flip most easily', tab);
  const tops = await Promise.all(
    ['How large a lie it takes', 'Predictions before and after'].map(
      async (name) => (await tab.getByRole('heading', { name }).boundingBox()).y,
    ),
  );
  expect(tops[0]).toBe(tops[1]);
  await expectSound(tab, 'gaming-wide');

  await tab.getByRole('combobox', { name: 'Model' }).click();
  await tab.getByRole('option', { name: 'pricing.model.yaml' }).click();
  await openGaming('pricing.model.yaml', 'The rows that win most', tab);
  expect((await figures(tab)).slice(0, 2)).toEqual(['0.3157', '0.2435']);
  await expectSound(tab, 'gaming-wide-price');
});
