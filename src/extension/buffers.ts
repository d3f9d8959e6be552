import * as vscode from 'vscode';
import { formerReportUri, reportUri } from './documents';
import type { Session } from './session';

/** What a model may read as text. Tables are always read from the disk. */
const TEXT_FILE = /\.(ya?ml|jsonc?|toml|py)$/i;
/** Longer than any limit on a text file, so the worker refuses this much just as it would the whole. */
const MOST_CHARACTERS = 2 ** 20 + 1;

function textOf(document: vscode.TextDocument): string {
  return document.getText(new vscode.Range(document.positionAt(0), document.positionAt(MOST_CHARACTERS)));
}

/** The notebook's file, less its outputs. */
function notebookJson(notebook: vscode.NotebookDocument): string {
  const cells = notebook.getCells().map(({ kind, document }) => ({
    cell_type: kind === vscode.NotebookCellKind.Code && document.languageId === 'python' ? 'code' : 'raw',
    source: document.getText(),
  }));
  return JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 });
}

/** Tells the session of all unsaved text. */
export function followBuffers(session: Session): vscode.Disposable {
  function followText(document: vscode.TextDocument): void {
    const uri = reportUri(document.uri);
    if (uri !== undefined && TEXT_FILE.test(uri))
      session.setBuffer(uri, document.isDirty ? textOf(document) : undefined);
  }

  // No event says when a notebook stops being dirty, so an open one is always read from the editor.
  function followNotebook(notebook: vscode.NotebookDocument): void {
    const uri = reportUri(notebook.uri);
    if (uri?.endsWith('.ipynb')) session.setBuffer(uri, notebookJson(notebook));
  }

  function release(document: { uri: vscode.Uri }): void {
    const uri = formerReportUri(document.uri);
    if (uri !== undefined) session.setBuffer(uri, undefined);
  }

  vscode.workspace.textDocuments.forEach(followText);
  vscode.workspace.notebookDocuments.forEach(followNotebook);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(followText),
    vscode.workspace.onDidChangeTextDocument(({ document }) => followText(document)),
    vscode.workspace.onDidCloseTextDocument(release),
    vscode.workspace.onDidOpenNotebookDocument(followNotebook),
    vscode.workspace.onDidChangeNotebookDocument(({ notebook, contentChanges, cellChanges }) => {
      if (contentChanges.length > 0 || cellChanges.some((change) => change.document)) followNotebook(notebook);
    }),
    vscode.workspace.onDidCloseNotebookDocument(release),
  );
}
