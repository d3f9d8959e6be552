import { createHash } from 'node:crypto';
import { join, relative } from 'node:path';
import { chromium, type Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Engine } from '../../src/engine/engine';
import { reportPage } from '../../src/host/report-page';
import { toPath } from '../../src/host/uri';
import { curveKey } from '../../src/protocol/measured-curve';
import { listingOf, named, subjectsOf } from '../../src/protocol/subjects';
import { BROWSER_FLAGS, installBrowser } from '../editor/support/install';
import { DIST } from '../support/build';
import { ROOT, tempWorkspace, Workspace } from '../support/workspace';
import { CARS, HOSTILE_NAMES, hostileFiles, seriousViolations, wideFiles } from './support';

let browser: Browser;

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: installBrowser(), args: BROWSER_FLAGS });
});

afterAll(() => browser.close());

async function write(workspace: Workspace, files: string[], base = workspace.folder, more = {}) {
  const engine = new Engine({ cache: true });
  const options = { verify: 'none', dashboard: true } as const;
  const [reports, complexity, gaming] = [[], new Map(), new Map()];
  for (const file of files) reports.push(await engine.lint(workspace.uri(file), options, workspace.work()));
  const models = reports.flatMap((report) => report.models);
  for (const { id } of models) {
    complexity.set(id, await engine.complexity(id, options, workspace.work()));
    gaming.set(id, await engine.gamingDetail(id, options, workspace.work()));
  }
  const displayPath = (uri) => relative(base, toPath(uri)).replaceAll('\\', '/');
  return {
    reports,
    models,
    complexity,
    gaming,
    html: reportPage({ reports, complexity, gaming, version: '1.2.3', displayPath, ...more }, DIST),
  };
}

/** Opens the page, and fails the test if it logs anything, opens a dialog or asks for another file. */
async function open(workspace: Workspace, html: string) {
  const page = await browser.newPage();
  const incidents = [];
  workspace.write('report.html', html);
  page.on('console', (message) => incidents.push(message.text()));
  page.on('pageerror', (error) => incidents.push(error.message));
  page.on('dialog', (dialog) => incidents.push(dialog.message()) && dialog.dismiss());
  page.on('request', (request) => request.isNavigationRequest() || incidents.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(incidents).toEqual([]);
  });
  await page.goto(workspace.uri('report.html'));
  return page;
}

test('shows every view of a model, with what a reviewer needs to repeat it', async () => {
  const workspace = tempWorkspace({ 'cars.model.yaml': CARS });
  const { models, html } = await write(workspace, ['cars.model.yaml']);
  const page = await open(workspace, html);

  const { heldOutLoss, attackedLoss, sensitivity } = models[0];
  const rmse = (loss) => Math.sqrt(2 * loss);
  const [clean, attacked, cost] = (await page.locator('.tiles .figure').allInnerTexts()).map(Number);
  expect(clean).toBeCloseTo(rmse(heldOutLoss), 2);
  expect(attacked).toBeCloseTo(rmse(attackedLoss), 2);
  expect(cost).toBeCloseTo(rmse(heldOutLoss + sensitivity) - rmse(heldOutLoss), 2);

  for (const view of ['Overview', 'Features', 'Complexity', 'Budget', 'Coefficients']) {
    expect(await page.locator(`[data-view="${view}"] .chart svg`).count(), view).toBeGreaterThan(0);
  }
  const text = await page.locator('main').innerText();
  expect(text).toContain(`Line ${models[0].exposedRows[0].line}`);
  expect(text).toContain(createHash('sha256').update(workspace.read('data/cars.csv')).digest('hex'));
  expect(text).toContain('robustlint 1.2.3');
  expect(text).toContain('norm: 2');
  expect(text).not.toMatch(/undefined|NaN|Infinity|exposure|[α-δζ-ωΑ-Ω]/);
});

test('shows gaming for a scorecard and a price, and leaves out the views of an attack that can move nothing', async () => {
  const examples = new Workspace(join(ROOT, 'examples'));
  const { models, html } = await write(examples, ['gaming/scorecard.model.yaml', 'gaming/pricing.model.yaml']);
  const page = await open(tempWorkspace(), html);
  const [card, price] = ['scorecard', 'pricing'].map((name) =>
    page.locator('article', { has: page.getByRole('heading', { name }) }),
  );
  const views = await card.locator('[data-view]').evaluateAll((all) => all.map((view) => view.dataset.view));
  expect(views).toEqual(['Overview', 'Gaming', 'Coefficients']);

  const { refused, flipped, flippedPositive, columns } = models[0].gaming.figures;
  const view = card.locator('[data-view="Gaming"]');
  expect((await view.locator('.tiles .figure').allInnerTexts()).map(Number)).toEqual([
    refused,
    flipped,
    flippedPositive,
  ]);
  for (const { name, alone, checked } of columns) {
    const cells = await view.getByRole('row', { name }).locator('td').allInnerTexts();
    expect(cells.map(Number)).toEqual([alone.flipped, checked.flipped]);
  }
  for (const article of [card, price]) {
    expect(await article.locator('[data-view="Gaming"] .chart').count()).toBe(3);
    expect(await article.locator('[data-view="Gaming"] .card').first().innerText()).toMatch(/^Line [\d,]+[^]* → /);
  }
  expect(await page.locator('main').innerText()).not.toMatch(/undefined|NaN|Infinity/);
  expect(await seriousViolations(page.locator('body'))).toEqual([]);
});

test('its slider gives the figures of a model that is configured with that ε', async () => {
  const workspace = tempWorkspace({
    'cars.model.yaml': CARS,
    'doubled.model.yaml': `${CARS}attack: { epsilon: 0.1 }\n`,
  });
  const page = await open(workspace, (await write(workspace, ['cars.model.yaml'])).html);
  const [refitted] = (await write(workspace, ['doubled.model.yaml'])).models;
  const rmse = (loss) => Math.sqrt(2 * loss).toPrecision(4);

  await page.getByRole('slider').fill(String(refitted.attackCurve.findIndex(({ multiple }) => multiple === 2)));
  const cell = (name) =>
    page.getByRole('table', { name: 'Error under attack at this ε' }).getByRole('row', { name }).locator('td');
  expect(await cell('Yours').innerText()).toBe(rmse(refitted.attackedLoss));
  const quadratic = refitted.comparisons.find(({ id }) => id.degree === 2);
  expect(await cell('Degree 2').innerText()).toBe(rmse(quadratic.attackedLoss));
  expect(await page.getByText('At this ε it is predicted').innerText()).toContain(
    `to ${rmse(refitted.heldOutLoss + refitted.sensitivity)}.`,
  );
});

test('lists what was ignored, turned off, held back, unsaved or not analysed, and gives none of it a tick', async () => {
  const sound = 'robustlint: 1\ndata: { path: data/cars.csv, target: mpg }\nfeatures: [weight, year]\n';
  const cases = {
    ignored: [CARS.replace('degree: 4', '$& # robustlint-ignore basis-sensitivity'), /Ignored warning. Degree 4 makes/],
    lowered: [`${CARS}rules: { basis-sensitivity: hint }`, /Held back from warning by a setting. Degree 4 makes/],
    off: [`${sound}rules: { feature-count: "off" }`, /Turned off. feature-count did not run/],
    unsaved: [sound, /With unsaved edits[^]*Unsaved. unsaved.model.yaml had unsaved edits/],
    unposed: [sound.replace('weight, year]', 'origin] # robustlint-ignore ill-posed'), /Not analysed. .*mutable/],
  };
  const files = Object.fromEntries(Object.entries(cases).map(([name, [text]]) => [`${name}.model.yaml`, text]));
  const workspace = tempWorkspace(files);
  const unsaved = [workspace.uri('unsaved.model.yaml')];
  const { html } = await write(workspace, Object.keys(files), workspace.folder, { unsaved });
  const page = await open(workspace, html);
  for (const [name, [, words]] of Object.entries(cases)) {
    const article = page.locator('article', { has: page.getByRole('heading', { name: `${name}.model.yaml` }) });
    expect(await article.innerText()).toMatch(words);
  }
  expect(await page.locator('.models .icon').count()).toBe(5);
  expect(await page.getByRole('img', { name: 'No warning' }).count()).toBe(0);
  expect(html.includes('file://')).toBe(false);
});

test('marks a predicted ratio as one, and draws the measured curve that it is given', async () => {
  const workspace = tempWorkspace({ 'cars.model.yaml': CARS });
  const [model] = (await write(workspace, ['cars.model.yaml'])).models;
  const curves = { [curveKey(model)]: [0.025, 0.05, 0.1].map((epsilon) => ({ epsilon, sensitivity: epsilon })) };
  const page = await open(workspace, (await write(workspace, ['cars.model.yaml'], workspace.folder, { curves })).html);
  const { ratio } = model.comparisons.find(({ id }) => id.degree === 2);
  expect(await page.locator('[data-view="Overview"] .chart').textContent()).toContain(
    `≈${Number(ratio.toPrecision(2))}×`,
  );
  expect(await page.locator('.measured > *').count()).toBe(3);
});

/** The dashboard itself, 200 px wide, with this test in the editor's place. */
async function openPanel(workspace: Workspace, file: string) {
  const { reports, complexity, gaming, html } = await write(workspace, [file]);
  const host =
    'acquireVsCodeApi = () => ({ postMessage: (message) => (sent = message), getState() {}, setState() {} }); var sent;';
  const page = await open(
    workspace,
    html
      .replace('class="report"', 'class="panel"')
      .replace(/<script type="application\/json".*?<\/script>\n(<script[^>]*>)/, `$1${host}`),
  );
  await page.setViewportSize({ width: 200, height: 800 });
  const [subject] = subjectsOf(reports);
  const post = (data) => page.evaluate((data) => dispatchEvent(new MessageEvent('message', { data })), data);
  const edit = (editedTables) =>
    post({ kind: 'workspace', listings: [listingOf(subject, file)], outdated: false, editedTables });
  const show = () =>
    post({ kind: 'subject', subject: named(subject, (uri) => relative(workspace.folder, toPath(uri))) });
  await show();
  for (const [kind, answers] of Object.entries({ complexity, gaming }))
    await post({ kind, answer: { status: 'done', value: answers.get(subject.id) } });
  await edit([]);
  return { page, edit, show };
}

const GAMED = `${CARS}gaming: { wants: higher, threshold: 25, columns: { weight: { down: 10% }, acceleration: { up: 2 } } }\n`;

test('at 200 px no view of the dashboard overflows, or breaks a word', async () => {
  const { page } = await openPanel(tempWorkspace({ 'cars.model.yaml': GAMED }), 'cars.model.yaml');
  for (const tab of await page.getByRole('tab').all()) {
    await tab.click();
    const spoilt = await page.locator('main').evaluate((main) => {
      const [texts, range, words] = [document.createTreeWalker(main, NodeFilter.SHOW_TEXT), new Range(), []];
      for (let node; (node = texts.nextNode());) {
        if (node.parentElement.closest('.unseen, details:not([open])')) continue;
        for (const { 0: word, index } of node.data.matchAll(/[\w.]+/g)) {
          range.setStart(node, index);
          range.setEnd(node, index + word.length);
          const boxes = [...range.getClientRects()];
          if (boxes.length > 1 || boxes.some(({ left, right }) => left < 0 || right > innerWidth)) words.push(word);
        }
      }
      return [...words, ...(document.documentElement.scrollWidth > innerWidth ? ['the page'] : [])];
    });
    expect.soft(spoilt, await tab.innerText()).toEqual([]);
  }
});

test('a report that arrives in the middle of a click does not swallow it', async () => {
  const { page, show } = await openPanel(tempWorkspace({ 'cars.model.yaml': CARS }), 'cars.model.yaml');
  await page.getByRole('button', { name: 'Use degree 2' }).hover();
  await page.mouse.down();
  await show();
  await page.mouse.up();
  expect(await page.evaluate('sent')).toMatchObject({ kind: 'fix', title: 'Use degree 2' });
});

test.each(['Rows', 'Gaming'])('%s names no line while its table has unsaved edits', async (name) => {
  const workspace = tempWorkspace({ 'cars.model.yaml': GAMED });
  const { page, edit } = await openPanel(workspace, 'cars.model.yaml');
  await page.getByRole('tab', { name }).click();
  const saved = await page.locator('main').innerText();
  expect(saved).toMatch(/Line \d/);
  await edit([workspace.uri('data/cars.csv')]);
  expect(await page.locator('main').innerText()).toMatch(/cars.csv has unsaved edits/);
  expect(await page.locator('main').innerText()).not.toMatch(/Line \d/);
  await edit([]);
  expect(await page.locator('main').innerText()).toBe(saved);
});

test('is the same bytes wherever the project lies, and names no folder of the machine', async () => {
  const files = { 'cars.model.yaml': CARS, 'broken.model.yaml': CARS.replace('cars.csv', 'absent.csv') };
  const [one, other] = [tempWorkspace(files), tempWorkspace(files)];
  const { html } = await write(one, Object.keys(files));
  expect(html === (await write(other, Object.keys(files))).html).toBe(true);
  const fromAfar = await write(one, Object.keys(files), join(ROOT, 'test'));
  for (const page of [html, fromAfar.html]) {
    expect(page.includes(one.folder.split(/[\\/]/).at(-1))).toBe(false);
    expect(page.includes('file://')).toBe(false);
  }
});

test('keeps columns named as markup as plain text', async () => {
  const workspace = tempWorkspace(hostileFiles());
  const page = await open(workspace, (await write(workspace, ['hostile.model.json'])).html);
  for (const view of ['Overview', 'Gaming', 'Features', 'Coefficients', 'Rows']) {
    const text = await page.locator(`[data-view="${view}"]`).innerText();
    for (const name of HOSTILE_NAMES) expect(text).toContain(name);
  }
  expect(await page.locator('main :is(img, script, a)').count()).toBe(0);
});

test('draws every kind of model, worst first, with nothing serious for axe-core', { timeout: 400_000 }, async () => {
  const penguins = (target, model) =>
    `robustlint: 1\ndata: { path: data/penguins.csv, target: ${target} }\nmodel: ${model}\nfeatures: [bill_length, bill_depth, flipper_length]\n`;
  const files = {
    'multinomial.model.yaml': penguins('species', '{ family: multinomial, ridge: 0.01 }'),
    'logistic.model.yaml': penguins('sex', '{ family: logistic }'),
    'kernel.model.yaml': penguins('body_mass', '{ family: kernel, gamma: 2, ridge: 0.0001 }'),
    'single.model.yaml': 'robustlint: 1\ndata: { path: data/cars.csv, target: mpg }\nfeatures: [weight]\n',
    'broken.model.yaml': CARS.replace('weight', 'wieght'),
    'train.py': `import pandas as pd
from sklearn.linear_model import Ridge
cars = pd.read_csv("data/cars.csv").dropna()
Ridge().fit(cars[["weight", "year"]], cars.mpg)
`,
  };
  const workspace = tempWorkspace({ ...files, ...wideFiles() });
  const { models, html } = await write(workspace, [...Object.keys(files), 'wide.model.yaml']);
  expect(models).toHaveLength(6);
  const page = await open(workspace, html);

  const severities = await page.locator('.models .icon').evaluateAll((icons) => icons.map((icon) => icon.ariaLabel));
  const order = ['Error', 'Warning', 'Information', 'No warning'];
  expect(severities).toHaveLength(7);
  expect(severities).toEqual(severities.toSorted((a, b) => order.indexOf(a) - order.indexOf(b)));
  expect(await page.locator('article').first().innerText()).toMatch(/could not be analysed[^]*wieght/);
  expect(await page.locator('main').innerText()).not.toMatch(/undefined|NaN|Infinity/);
  expect(await seriousViolations(page.locator('body'))).toEqual([]);
});
