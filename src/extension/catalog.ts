import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { CONFIG_GLOB, isDataConfig, isModelConfig } from '../config/names';
import { FOREIGN_FOLDERS, Scan } from '../host/scan';
import { toPath } from '../host/uri';
import { editorUri, nameOf, reportUri } from './documents';
import type { Session } from './session';

const FOREIGN_PATH = /\/(node_modules|\.git|site-packages)\//;
const SCAN_DELAY_MS = 200;
/** The editor does not say when its file watcher is ready. Until that first speaks, scans follow at doubling intervals. */
const FIRST_RESCAN_MS = 1000;
/** Timers overflow a little past this. */
const LONGEST_WAIT_MS = 2 ** 30;
/** A larger file is left to the worker, so that it is never held here. */
const MOST_PEEKED_BYTES = 2 ** 20;

function isConfig(uri: string): boolean {
  return isModelConfig(uri) || isDataConfig(uri);
}

function isScript(uri: string): boolean {
  return /\.(py|ipynb)$/i.test(uri) && !FOREIGN_PATH.test(uri);
}

/** False only for a file that the worker would surely pass over. */
export function mayBeOurs(uri: string, text: string): boolean {
  return (isConfig(uri) ? /robustlint/ : /sklearn|statsmodels|polyfit|\.fit\b/).test(text);
}

export async function findFiles(glob: string): Promise<string[]> {
  const found = await vscode.workspace.findFiles(glob, `**/{${FOREIGN_FOLDERS.join()}}/**`);
  return found.flatMap((uri) => reportUri(uri) ?? []).sort();
}

/** Those of the files that the command line would check in the workspace's folders. */
function unignored(uris: readonly string[]): string[] {
  const folders = (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => reportUri(uri) ?? []);
  const scans = uris.length > 0 ? folders.map((folder) => new Scan(resolve(toPath(folder)))) : [];
  return uris.filter((uri) => scans.some((scan) => scan.includes(toPath(uri))));
}

/** Diffs have another kind of input, so they are passed over. */
function openFiles(): string[] {
  const inputs = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map((tab) => tab.input));
  const files = inputs.filter(
    (input) => input instanceof vscode.TabInputText || input instanceof vscode.TabInputNotebook,
  );
  return files.flatMap(({ uri }) => reportUri(uri) ?? []).filter((uri) => isConfig(uri) || isScript(uri));
}

async function peek(uri: string): Promise<boolean> {
  const open = vscode.workspace.textDocuments.filter((document) => nameOf(document)?.uri === uri);
  if (open.length > 0) return open.some((document) => mayBeOurs(uri, document.getText()));
  // A script is peeked at when its document opens.
  if (!isConfig(uri)) return false;
  // Only the worker checks where a link leads.
  if (!vscode.workspace.isTrusted) return true;
  try {
    const { type, size } = await vscode.workspace.fs.stat(editorUri(uri));
    if (!(type & vscode.FileType.File) || size > MOST_PEEKED_BYTES) return true;
    return mayBeOurs(uri, Buffer.from(await vscode.workspace.fs.readFile(editorUri(uri))).toString());
  } catch {
    return false;
  }
}

/** Decides which files are analysed: the workspace's configs, what is open, and what Analyse Workspace found. */
export class Catalog implements vscode.Disposable {
  private configs: string[] = [];
  private scripts: string[] = [];
  /** No worker is started until some file looks like ours. From then on it judges every file itself. */
  private awake = false;
  private readonly scans = { begun: 0, taken: 0 };
  private nextScan?: NodeJS.Timeout;
  /** Set until the file watcher has shown that it is ready. */
  private rescan?: NodeJS.Timeout;
  private readonly listeners: vscode.Disposable;

  constructor(private readonly session: Session) {
    const configs = vscode.workspace.createFileSystemWatcher(CONFIG_GLOB, false, false, true);
    // Moving or deleting a folder tells of the folder alone.
    const everything = vscode.workspace.createFileSystemWatcher('**/*');
    this.listeners = vscode.Disposable.from(
      configs,
      everything,
      configs.onDidCreate(() => this.scanSoon()),
      configs.onDidChange((uri) => this.consider(reportUri(uri))),
      ...[everything.onDidCreate, everything.onDidChange, everything.onDidDelete].map((on) =>
        on((uri) => this.heard(uri)),
      ),
      everything.onDidCreate((uri) => this.created(uri)),
      everything.onDidDelete((uri) => this.deleted(uri)),
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        this.scripts = this.scripts.filter((uri) => vscode.workspace.getWorkspaceFolder(editorUri(uri)));
        this.scanSoon();
      }),
      vscode.workspace.onDidOpenTextDocument((document) => this.opened(document)),
      vscode.workspace.onDidOpenNotebookDocument(({ uri }) => this.consider(reportUri(uri))),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.awake || this.consider(nameOf(document)?.uri)),
      vscode.window.tabGroups.onDidChangeTabs(
        ({ opened, closed }) => opened.length + closed.length > 0 && this.update(),
      ),
    );
    void this.update();
    void this.scan();
    this.rescanAfter(FIRST_RESCAN_MS);
  }

  /** Finds every script and notebook too, and returns all that is tracked. */
  async includeScripts(): Promise<string[]> {
    this.scripts = await this.findScripts();
    return this.wake();
  }

  /** The same files, none of which is tracked for being listed. */
  async allFiles(): Promise<string[]> {
    const scripts = await this.findScripts();
    return [...new Set([...this.files(), ...scripts])];
  }

  /** Tracks a script of the workspace as if Analyse Workspace had found it. */
  keepScript(uri: string): void {
    if (!isScript(uri) || this.files().includes(uri) || !vscode.workspace.getWorkspaceFolder(editorUri(uri))) return;
    this.scripts.push(uri);
    this.wake();
  }

  /** Lets go of the scripts that turned out not to be ours, which may be thousands. */
  dropForeignScripts(): void {
    this.scripts = this.scripts.filter((uri) => this.session.results.report(uri)?.recognised);
    this.wake();
  }

  /** Tracks a file whatever it looks like, if it is one that may be. Returns it alone, or nothing. */
  include(uri: string): string[] {
    if (!this.files().includes(uri)) return [];
    this.wake();
    return [uri];
  }

  /** It brings the list of configs up to date too. */
  private async findScripts(): Promise<string[]> {
    const [found] = await Promise.all([findFiles('**/*.{py,ipynb}'), this.scan()]);
    return unignored(found);
  }

  private wake(): string[] {
    const files = this.files();
    this.awake = true;
    this.session.track(new Set(files));
    return files;
  }

  dispose(): void {
    clearTimeout(this.nextScan);
    clearTimeout(this.rescan);
    this.listeners.dispose();
  }

  private files(): string[] {
    return [...new Set([...openFiles(), ...this.configs, ...this.scripts])];
  }

  private async update(): Promise<void> {
    if (!this.awake) for (const uri of this.files()) await this.consider(uri);
    else this.wake();
  }

  private async consider(uri: string | undefined): Promise<void> {
    if (this.awake || uri === undefined || !(isConfig(uri) || isScript(uri))) return;
    if (this.files().includes(uri) && (await peek(uri))) this.wake();
  }

  /** An untitled document opens anew when its language becomes Python. */
  private async opened(document: vscode.TextDocument): Promise<void> {
    await (document.isUntitled ? this.update() : this.consider(nameOf(document)?.uri));
  }

  private async scan(): Promise<void> {
    const scan = ++this.scans.begun;
    const found = await findFiles(CONFIG_GLOB);
    if (scan < this.scans.taken) return;
    this.scans.taken = scan;
    [this.configs, this.scripts] = [unignored(found), unignored(this.scripts)];
    await this.update();
  }

  private rescanAfter(delayMs: number): void {
    this.rescan = setTimeout(() => {
      this.scanSoon();
      this.rescanAfter(Math.min(2 * delayMs, LONGEST_WAIT_MS));
    }, delayMs);
  }

  /** The watcher's first word is the time to catch up with whatever it missed. */
  private heard({ path }: vscode.Uri): void {
    if (this.rescan ?? path.endsWith('/.gitignore')) this.scanSoon();
    clearTimeout(this.rescan);
    this.rescan = undefined;
  }

  private scanSoon(): void {
    this.nextScan ??= setTimeout(() => {
      this.nextScan = undefined;
      void this.scan();
    }, SCAN_DELAY_MS);
  }

  private async created(uri: vscode.Uri): Promise<void> {
    if (this.nextScan ?? FOREIGN_PATH.test(uri.path)) return;
    const stat = await Promise.resolve(vscode.workspace.fs.stat(uri)).catch(() => undefined);
    if (stat && stat.type & vscode.FileType.Directory) this.scanSoon();
  }

  /** The worker sees the deletion too, and clears the findings. A scan tells if the file was only being replaced. */
  private deleted(deleted: vscode.Uri): void {
    const path = reportUri(deleted);
    if (path !== undefined && this.configs.some((uri) => uri === path || uri.startsWith(`${path}/`))) this.scanSoon();
  }
}
