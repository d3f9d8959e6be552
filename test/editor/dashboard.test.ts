import type { FrameLocator, Locator } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { CARS, HOSTILE_NAMES, hostileFiles, referenceTable, seriousViolations } from '../dashboard/support';
import { Editor, textsOf } from './support/editor';

const VIEWS = {
  Overview: 'What makes it sensitive',
  Gaming: 'Who could gain by misreporting?',
  Features: 'Does each part pay its way?',
  Complexity: 'Polynomial degree',
  Budget: 'If the model is attacked',
  Coefficients: 'Where the coefficients go',
  Rows: 'The rows that the attack harms most',
  'What if': 'Features',
};

// The tests share one editor, and each starts where the last left off.
let editor: Editor;
let panel: FrameLocator;

beforeAll(async () => {
  // The workbench's tooltips would open under a resting pointer, and cover the dashboard.
  const settings = { 'workbench.hover.delay': 3_600_000 };
  editor = await Editor.open({ files: { 'data/cars.csv': referenceTable('cars.csv') }, settings });
  panel = editor.webview('panel');
});
afterEach(() => expect(editor.errors).toEqual([]));
afterAll(() => editor?.close());

async function openView(name: keyof typeof VIEWS, frame = panel) {
  await frame.getByRole('tab', { name }).click();
  await frame.getByRole('heading', { name: VIEWS[name], exact: true }).waitFor();
}

async function clickToReach(target: Locator, file: string, line: number) {
  await target.click();
  await editor.page.locator(`.editor-group-container.active .tab.active[data-resource-name="${file}"]`).waitFor();
  await editor.page.locator('.statusbar-item', { hasText: `Ln ${line},` }).waitFor();
}

function showing(name: string, frame = panel) {
  return frame.getByRole('heading', { name, level: 2 }).waitFor({ state: 'attached' });
}

async function settled() {
  await panel.locator('body:not(.outdated):not(:has(footer .working))').waitFor();
}

test('with no model it offers to create one, and shows one as soon as it exists', async () => {
  await editor.command('robustlint: Show Dashboard');
  await panel.getByRole('heading', { name: 'No models yet' }).waitFor();
  expect(await seriousViolations(panel.locator('body'))).toEqual([]);
  await panel.getByRole('button', { name: 'Create a model from a table' }).click();
  await editor.page.locator('.quick-input-widget').filter({ visible: true }).waitFor();
  await editor.page.keyboard.press('Escape');

  editor.write('cars.model.yaml', CARS);
  await panel.locator('.verdict', { hasText: /Degree 4 makes/ }).waitFor();
  await settled();
  expect(await panel.locator('.tiles .figure').allInnerTexts()).toEqual([
    '3.13',
    '4.00',
    expect.stringMatching(/^\+0\.05/),
  ]);
});

test('a bar goes to its line, by pointer and by keyboard', async () => {
  const bars = panel.locator('.chart').getByRole('button');
  await clickToReach(bars.and(panel.getByLabel(/^degree 4 vs 2/)), 'cars.model.yaml', 7);
  await settled();
  await bars.first().focus();
  await editor.page.keyboard.press('End');
  await editor.page.keyboard.press('Enter');
  await editor.page.locator('.statusbar-item', { hasText: 'Ln 4,' }).waitFor();
});

test('every view draws, within the side panel, with nothing serious for axe-core', async () => {
  for (const name of Object.keys(VIEWS)) {
    await openView(name);
    expect(await panel.getByRole('tabpanel').innerText()).not.toMatch(/undefined|NaN|[α-δζ-ωΑ-Ω]/);
    expect(await panel.locator('html').evaluate((page) => page.scrollWidth - page.clientWidth), name).toBe(0);
    expect(await seriousViolations(panel.locator('body')), name).toEqual([]);
    await editor.screenshot(`dashboard-${name.toLowerCase().replace(' ', '-')}`);
  }
});

test('the tabs work by keyboard', async () => {
  await panel.getByRole('tab', { name: 'What if' }).focus();
  for (const key of ['Home', 'ArrowRight', 'ArrowRight', 'Enter']) await editor.page.keyboard.press(key);
  await panel.getByRole('tabpanel', { name: 'Features' }).waitFor();
  await panel.locator('[role=tab]:focus', { hasText: 'Features' }).waitFor();
  expect(
    await panel
      .getByRole('row', { name: /degree 4 vs 2/ })
      .locator('td')
      .allInnerTexts(),
  ).toEqual([
    expect.stringMatching(/^[\d.]+×$/),
    expect.stringMatching(/^3\.\d×$/),
    '+19%',
    expect.stringMatching(/^\+9\.\d%$/),
  ]);
});

test('every ratio can be confirmed by retraining', async () => {
  const confirmed = panel.getByRole('row', { name: /^year/ }).locator('td').nth(1);
  expect(await confirmed.innerText()).toBe('–');
  await panel.getByRole('button', { name: 'Confirm all by retraining' }).click();
  await expect.poll(() => confirmed.innerText(), { timeout: 180_000 }).toMatch(/×$/);
  await settled();
});

test('a row opens its line of the table', async () => {
  await openView('Rows');
  const card = panel.locator('.card').first();
  const [, line, mpg] = /Line (\d+)[^]*mpg is ([\d.]+)/.exec(await card.innerText());
  expect(editor.read('data/cars.csv').split('\n')[line - 1].split(',')[1]).toBe(mpg);
  await clickToReach(card, 'cars.csv', Number(line));
});

test('the slider redraws, retraining adds the measured curve, and both outlast being hidden', async () => {
  await openView('Budget');
  const yours = panel.getByRole('row', { name: 'Yours' }).locator('td');
  const configured = Number(await yours.innerText());
  await panel.getByRole('slider').fill('6');
  await panel.getByRole('slider').press('ArrowRight');
  await panel.getByText('ε = 0.1', { exact: true }).waitFor();
  expect(Number(await yours.innerText())).toBeGreaterThan(configured + 0.3);

  await panel.getByRole('button', { name: 'Retrain at several ε' }).click();
  await expect.poll(() => panel.locator('.measured > *').count(), { timeout: 180_000 }).toBe(5);
  await editor.screenshot('dashboard-budget-measured');

  await editor.command('View: Show Explorer');
  await editor.page.locator('.explorer-folders-view').waitFor();
  await editor.command('robustlint: Show Dashboard');
  await panel.getByText('ε = 0.1', { exact: true }).waitFor();
  expect(await panel.locator('.measured > *').count()).toBe(5);
});

test('a what-if is shown beside the model, and applied as one edit that undo takes back', async () => {
  await editor.openFile('cars.model.yaml');
  await openView('Complexity');
  await panel.getByRole('button', { name: 'Try degree 2' }).click();
  const attacked = panel.getByRole('row', { name: 'Attacked RMSE' }).locator('td');
  const terms = panel.getByRole('row', { name: 'Terms' }).locator('td');
  await expect.poll(() => terms.allInnerTexts()).toEqual(['70', '15']);
  await panel.getByRole('checkbox', { name: 'acceleration' }).click();
  await panel.getByRole('textbox', { name: 'Ridge' }).fill('lots');
  await panel.getByText('Ridge must be a number').waitFor();
  await panel.getByRole('textbox', { name: 'Ridge' }).fill('0.01');
  await expect.poll(() => terms.allInnerTexts()).toEqual(['70', '10']);
  const [before, promised] = await attacked.allInnerTexts();
  await editor.screenshot('dashboard-what-if-changed');

  await panel.getByRole('button', { name: 'Apply to file' }).click();
  await expect.poll(() => attacked.allInnerTexts()).toEqual([promised, '–']);
  await editor.openFile('cars.model.yaml');
  const text = await editor.save('cars.model.yaml');
  for (const part of ['# Chosen by hand.', '[horsepower, weight, year]', 'degree: 2', 'ridge: 0.01'])
    expect(text).toContain(part);

  await editor.lines.first().click();
  await editor.page.locator('.editor-group-container.active .monaco-editor.focused').waitFor();
  await editor.page.keyboard.press('ControlOrMeta+z');
  await expect.poll(() => attacked.allInnerTexts()).toEqual([before, '–']);
  expect(await editor.save('cars.model.yaml')).toBe(CARS);
});

test('a finding’s button makes its fix', async () => {
  await openView('Overview');
  await settled();
  await panel.getByRole('button', { name: 'Use degree 2' }).click();

  await panel.locator('.verdict', { hasNotText: 'Degree 4' }).waitFor();
  expect(await editor.save('cars.model.yaml')).toBe(CARS.replace('degree: 4', 'degree: 2'));
});

test('it follows the active editor, to an error too, and links to the cause', async () => {
  editor.write('broken.model.yaml', CARS.replace('weight', 'wieght'));
  await editor.openFile('broken.model.yaml');
  await panel.getByRole('heading', { name: 'This model could not be analysed' }).waitFor();
  await expect
    .poll(() => textsOf(panel.locator('.models li > div > :first-child')))
    .toEqual(['broken.model.yaml', 'cars.model.yaml']);
  expect(await seriousViolations(panel.locator('body'))).toEqual([]);
  await clickToReach(panel.getByRole('button', { name: 'broken.model.yaml, line 4' }), 'broken.model.yaml', 4);
  await editor.openFile('cars.model.yaml');
  await showing('cars.model.yaml');
});

test('in an editor tab, a model is picked, and columns named as markup stay text', async () => {
  for (const [name, text] of Object.entries(hostileFiles())) editor.write(name, text);
  await editor.command('robustlint: Open Dashboard in Editor');
  const tab = editor.webview('tab');
  await showing('cars.model.yaml', tab);
  await tab.locator('.models li', { hasText: 'hostile.model.json' }).waitFor();
  await tab.getByRole('combobox', { name: 'Model' }).click();
  await tab.getByRole('option', { name: 'hostile.model.json' }).click();
  await showing('hostile.model.json', tab);

  for (const view of ['Overview', 'Features', 'Coefficients', 'Rows', 'What if']) {
    await openView(view, tab);
    const text = await tab.getByRole('tabpanel').textContent();
    for (const name of HOSTILE_NAMES) expect(text, view).toContain(name);
    expect(await tab.locator('main :is(img, script, a)').count()).toBe(0);
  }
});

test.each([
  ['Default Light Modern', 'vscode-light'],
  ['Default High Contrast', 'vscode-high-contrast'],
])('in the theme %s, axe-core finds nothing serious', async (theme, kind) => {
  editor.configure({ 'workbench.colorTheme': theme });
  await panel.locator(`body.${kind}`).waitFor();
  for (const view of ['Overview', 'What if']) {
    await openView(view);
    expect(await seriousViolations(panel.locator('body')), view).toEqual([]);
  }
  await editor.screenshot(`dashboard-${kind}`);
});

test('Export Report writes the page where the user says', async () => {
  await editor.command('robustlint: Export Report');
  const path = editor.page.locator('.quick-input-widget input[type="text"]');
  await expect.poll(() => path.inputValue()).toMatch(/robustlint-report\.html$/);
  await path.press('Enter');
  await editor.page.locator('.notification-toast', { hasText: 'The report is written.' }).waitFor();
  const page = editor.read('robustlint-report.html');
  expect(['cars.model.yaml', 'hostile.model.json', editor.folder].map((text) => page.includes(text))).toEqual([
    true,
    true,
    false,
  ]);
});
