import * as vscode from 'vscode';
import type { FileReport, ModelReport } from '../protocol/report';
import { chosenModels } from '../protocol/subjects';
import { activeUri, nameOf } from './documents';
import type { Session } from './session';

/** Lines, with a cell counting for more than any number of them. */
function distance({ place }: ModelReport, cell: number, line: number): number {
  return Math.abs((place.cell ?? 0) - cell) * 1e6 + Math.abs(place.range.start.line - line);
}

/** What the active editor is about. Tells the worker, which takes that first, and the menus. */
export class ActiveModel implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly listeners: vscode.Disposable;
  private known: { uri?: string; file?: string; model?: string } = {};

  constructor(private readonly session: Session) {
    const update = () => this.update();
    session.results.on('change', update);
    this.listeners = vscode.Disposable.from(
      { dispose: () => session.results.off('change', update) },
      this.changed,
      vscode.window.onDidChangeActiveTextEditor(update),
      vscode.window.onDidChangeActiveNotebookEditor(update),
      vscode.window.onDidChangeTextEditorSelection(update),
    );
    update();
  }

  /** The editor's own report if that has a model, and otherwise that of a model that reads the file. */
  report(): FileReport | undefined {
    const uri = activeUri();
    const { results } = this.session;
    const reports = uri === undefined ? [] : results.about(uri, results.latest());
    const own = reports.find((report) => report.uri === uri && report.findings.length + report.omissions.length > 0);
    return own ?? reports.find((report) => report.models.length > 0) ?? reports.at(0);
  }

  /** In a script with several models, the one nearest the cursor. */
  model(): ModelReport | undefined {
    const editor = vscode.window.activeTextEditor;
    const cell = (editor && nameOf(editor.document)?.cell) ?? 0;
    const line = (editor?.selection.active.line ?? 0) + 1;
    const models = chosenModels(this.report() ?? { models: [] });
    return models.toSorted((a, b) => distance(a, cell, line) - distance(b, cell, line)).at(0);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private update(): void {
    const [before, now] = [this.known, { uri: activeUri(), file: this.report()?.uri, model: this.model()?.id }];
    this.known = now;
    if (now.uri !== before.uri) this.session.focus(now.uri);
    if (now.file !== before.file)
      void vscode.commands.executeCommand('setContext', 'robustlint.hasModel', now.file !== undefined);
    if (now.uri !== before.uri || now.file !== before.file || now.model !== before.model) this.changed.fire();
  }
}
