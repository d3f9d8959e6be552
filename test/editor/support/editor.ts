import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { chromium, type FrameLocator, type Locator, type Page } from 'playwright-core';
import { expect, inject } from 'vitest';
import { BROWSER_FLAGS, PROJECT } from './install';
import { startServer } from './server';

const PATIENCE_MS = 60_000;

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.reduceMotion': 'on',
  'workbench.editor.enablePreviewFromQuickOpen': false,
  'files.autoSave': 'off',
  'files.simpleDialog.enable': true,
  'editor.minimap.enabled': false,
  'json.schemaDownload.enable': false,
  'telemetry.telemetryLevel': 'off',
  'chat.disableAIFeatures': true,
  'chat.commandCenter.enabled': false,
  'extensions.ignoreRecommendations': true,
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

export interface EditorOptions {
  /** The workspace's files, by relative path. */
  files?: Record<string, string | Uint8Array>;
  settings?: Record<string, unknown>;
  /** Opens these subfolders as a multi-root workspace. */
  roots?: string[];
  /** Opens the workspace in Restricted Mode. */
  untrusted?: boolean;
  viewport?: { width: number; height: number };
}

/** The bytes of a file under test/fixtures. */
export function fixture(path: string): Buffer {
  return readFileSync(join(PROJECT, 'test/fixtures', path));
}

function put(path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** Each attempt is given longer than the last. */
async function retry(attempt: (timeout: number) => Promise<void>): Promise<void> {
  const deadline = Date.now() + 2 * PATIENCE_MS;
  for (let timeout = 2000; ; timeout = Math.min(1.5 * timeout, 15_000)) {
    try {
      return await attempt(timeout);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** The editor draws spaces as no-break spaces, and pads its labels. */
export async function textsOf(locator: Locator): Promise<string[]> {
  return (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());
}

/** Real VS Code in a browser, with the packaged extension, on a workspace of its own. */
export class Editor {
  /** Console errors and CSP violations from webviews or from the extension. The workbench's own are left out. */
  readonly errors: string[] = [];
  readonly folder: string;
  private settings = {};

  private constructor(
    readonly page: Page,
    private readonly home: string,
    private readonly serverPid: number,
    readonly close: () => Promise<void>,
  ) {
    this.folder = join(home, 'workspace');
    const note = (text: string, source: string) => {
      if (/\/webview\/|vscode-resource|robustlint\.robustlint/.test(text + source)) this.errors.push(text);
    };
    page.on('console', (message) => message.type() === 'error' && note(message.text(), message.location().url));
    page.on('pageerror', (error) => note(error.message, error.stack ?? ''));
    page.on('dialog', (dialog) => {
      if (dialog.type() !== 'beforeunload') this.errors.push(`A script opened a dialog: ${dialog.message()}`);
      void dialog.accept();
    });
  }

  static async open(options: EditorOptions = {}): Promise<Editor> {
    const installation = inject('editor');
    const home = realpathSync(mkdtempSync(join(tmpdir(), 'robustlint-editor-')));
    const folder = join(home, 'workspace');
    const settings = { ...SETTINGS, ...options.settings };
    mkdirSync(folder);
    for (const [name, content] of Object.entries(options.files ?? {})) put(join(folder, name), content);
    put(join(home, 'data/User/settings.json'), JSON.stringify(settings));
    put(join(home, 'data/Machine/settings.json'), '{}');
    const workspace = join(home, 'test.code-workspace');
    put(workspace, JSON.stringify({ folders: options.roots?.map((root) => ({ path: join(folder, root) })) }));

    const server = await startServer(installation, home, options.untrusted ?? false);
    const stopServer = async () => {
      await server.stop();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    };
    let close = stopServer;
    try {
      const browser = await chromium.launch({ executablePath: installation.browser, args: BROWSER_FLAGS });
      close = () => browser.close().finally(stopServer);
      const page = await browser.newPage({ viewport: options.viewport ?? { width: 1280, height: 800 } });
      page.setDefaultTimeout(PATIENCE_MS);
      const editor = new Editor(page, home, server.pid, close);
      const query = new URLSearchParams(options.roots ? { workspace } : { folder });
      await page.goto(`${server.url}/?${query}`, { timeout: 3 * PATIENCE_MS });
      // The icon appears once the workbench knows the extension's commands.
      await page
        .locator('.activitybar [aria-label^="robustlint"]')
        .first()
        .waitFor({ timeout: 3 * PATIENCE_MS });
      return editor;
    } catch (error) {
      await close();
      throw error;
    }
  }

  write(name: string, content: string | Uint8Array): void {
    put(join(this.folder, name), content);
  }

  read(name: string): string {
    return readFileSync(join(this.folder, name), 'utf8');
  }

  /** Overrides settings, which the editor takes up a moment later. */
  configure(settings: Record<string, unknown>): void {
    this.settings = { ...this.settings, ...settings };
    put(join(this.home, 'data/Machine/settings.json'), JSON.stringify(this.settings));
  }

  /** The process ids of this editor's robustlint workers. */
  workers(): number[] {
    const rows = execFileSync('ps', ['-Aww', '-o', 'pid=,pgid=,args='], { encoding: 'utf8' }).split('\n');
    const workers = rows
      .filter((row) => /robustlint.*dist\/worker\.js/.test(row))
      .map((row) => row.trim().split(/\s+/));
    return workers.filter(([, group]) => Number(group) === this.serverPid).map(([pid]) => Number(pid));
  }

  /** The rows of the open quick pick whose label is exactly this. */
  private pickRow(label: string): Locator {
    const has = this.page.locator('.label-name').getByText(label, { exact: true });
    return this.page.locator('.quick-input-widget .monaco-list-row', { has }).filter({ visible: true });
  }

  /** Chooses a row of the open quick pick. */
  async pick(label: string): Promise<void> {
    await this.pickRow(label).first().click();
  }

  /**
   * Types in the palette and clicks a row. It starts over if something takes the focus, or the editor is still starting:
   * the palette lists only the commands that were there when it opened.
   */
  private quickAccess(text: string, row: Locator): Promise<void> {
    const input = this.page.locator('.quick-input-widget input[type="text"]').filter({ visible: true });
    return retry(async (timeout) => {
      // Keys pressed inside a webview may not reach the workbench.
      await this.page.evaluate(() => {
        if (document.activeElement?.tagName === 'IFRAME')
          document.querySelector<HTMLElement>('.part.statusbar')?.focus();
      });
      if (await input.isVisible()) await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('F1');
      await input.fill(text, { timeout });
      await row.first().waitFor({ timeout });
      // Long enough that a click which was made is not taken for one that failed.
      await row.first().click({ timeout: 20_000 });
    });
  }

  /** Runs a command by its whole title in the palette, such as "robustlint: Show Dashboard". */
  async command(title: string): Promise<void> {
    await this.quickAccess(`>${title}`, this.pickRow(title));
  }

  /** Opens a file of the workspace, by its relative path. */
  async openFile(name: string): Promise<void> {
    const label = name.slice(name.lastIndexOf('/') + 1);
    await this.quickAccess(join(this.folder, name), this.pickRow(label));
    await this.page.locator(`.editor-group-container.active .tab.active[data-resource-name="${label}"]`).waitFor();
    await this.lines.first().waitFor();
  }

  /** The lines that the active editor group draws, in no fixed order. */
  get lines(): Locator {
    return this.page.locator('.editor-group-container.active .view-line, .notebookOverlay .view-line').filter({
      visible: true,
    });
  }

  /** Puts the cursor at a line and column of the active editor. */
  async goTo(line: number, column = 1): Promise<void> {
    const row = this.page.locator('.quick-input-widget .monaco-list-row', { hasText: `Go to line ${line} ` });
    await this.quickAccess(`:${line}:${column}`, row);
    await this.page.locator('.statusbar-item', { hasText: `Ln ${line}, Col ${column}` }).waitFor();
  }

  /** Saves the active file, and returns its text. */
  async save(name: string): Promise<string> {
    const tab = `.tab[data-resource-name="${name.slice(name.lastIndexOf('/') + 1)}"]`;
    await this.page.locator(`${tab}.dirty`).waitFor();
    await this.command('File: Save');
    await this.page.locator(`${tab}:not(.dirty)`).waitFor();
    return this.read(name);
  }

  /** Asks once for the quick fixes at the cursor, and applies one. `meanwhile` runs while the menu is open. */
  async quickFix(title: string | RegExp, meanwhile?: () => Promise<void>): Promise<void> {
    const row = this.page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
    await this.page.keyboard.press('ControlOrMeta+.');
    await row.waitFor();
    await meanwhile?.();
    // The menu ignores the pointer until it has moved.
    await row.hover({ force: true });
    await row.hover({ force: true, position: { x: 40, y: 8 } });
    await row.click();
  }

  /** Asks once for the hover at the cursor, when the model's lens shows that it is analysed. It must hold this text. */
  async hover(text: string | RegExp): Promise<Locator> {
    const hover = this.page.locator('.monaco-hover', { hasText: text }).filter({ visible: true });
    // A pointer that rests on the editor closes the hover.
    await this.page.mouse.move(0, 0);
    await this.page.locator('.editor-group-container.active .codelens-decoration a').first().waitFor();
    for (const keys of ['Escape', 'ControlOrMeta+k', 'ControlOrMeta+i']) await this.page.keyboard.press(keys);
    await hover.first().waitFor();
    return hover.first();
  }

  /** Waits for a notification with this text. */
  async notification(text: string | RegExp): Promise<Locator> {
    const toast = this.page.locator('.notification-toast', { hasText: text }).first();
    await toast.waitFor();
    return toast;
  }

  /** Waits until the active editor's text, with its inlay hints, matches, or no longer does. */
  async expectText(pattern: RegExp, present = true): Promise<void> {
    const drawn = expect.poll(async () => (await textsOf(this.lines)).join('\n'));
    await (present ? drawn : drawn.not).toMatch(pattern);
  }

  /** Closes every editor, dropping unsaved changes. */
  async closeEditors(): Promise<void> {
    await this.page.keyboard.press('Escape');
    const tabs = this.page.locator('.tabs-container .tab');
    for (let open; (open = await tabs.count()) > 0;) {
      await tabs.first().click();
      await this.command('View: Revert and Close Editor');
      await expect.poll(() => tabs.count()).toBeLessThan(open);
    }
    await this.command('Notifications: Clear All Notifications');
  }

  /** Opens the Problems panel, whose rows `problems` reads. */
  async showProblems(): Promise<void> {
    await this.command('Problems: Focus on Problems View');
    await this.page.locator('.markers-panel').waitFor();
  }

  /** The visible rows of the Problems panel: each file, then its findings with severity, message, rule and place. */
  problems(): Promise<string[]> {
    const rows = this.page.locator('.markers-panel .monaco-list-row');
    return rows.evaluateAll((all) => all.map((row) => `${row.getAttribute('aria-label')} | ${row.textContent}`));
  }

  /** Waits for a row of the Problems panel, or for there to be none like it. */
  async expectProblem(pattern: RegExp, present = true): Promise<void> {
    const listed = expect.poll(async () => (await this.problems()).join('\n'));
    await (present ? listed : listed.not).toMatch(pattern);
  }

  /** The document of the dashboard, in the side panel or in its editor tab. */
  webview(where: 'panel' | 'tab' = 'panel'): FrameLocator {
    const view = '[src*="purpose=webviewView"]';
    const frame = `iframe.webview.ready[src*="extensionId=robustlint"]${where === 'panel' ? view : `:not(${view})`}`;
    return this.page.frameLocator(frame).frameLocator('#active-frame');
  }

  /** Saves a picture in test/editor/screenshots, for people to look at. */
  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: join(import.meta.dirname, '../screenshots', `${name}.png`) });
  }
}
