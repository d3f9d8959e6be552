import * as vscode from 'vscode';
import { toPath, toUri } from '../host/uri';
import type { Place, Range } from '../protocol/report';

// Reports name a file by its canonical URI, and a cell by its number. This maps those to the editor's documents.

/** A file, or one cell of a notebook. */
export type DocumentName = Pick<Place, 'uri' | 'cell'>;

/** The editor's own URI for each untitled script or notebook that has been given a name. */
const untitled = new Map<string, vscode.Uri>();

/** An untitled script or notebook reads its tables as if it lay in the first workspace folder. */
function nameUntitled(uri: vscode.Uri): string | undefined {
  const folder = vscode.workspace.workspaceFolders?.at(0)?.uri;
  const isPython = (document: vscode.TextDocument) =>
    document.uri.scheme === 'untitled' && document.uri.path === uri.path && document.languageId === 'python';
  const extension = uri.path.endsWith('.ipynb') ? '' : '.py';
  if (!folder || uri.path.includes('/') || (extension && !vscode.workspace.textDocuments.some(isPython)))
    return undefined;
  const name = toUri(vscode.Uri.joinPath(folder, uri.path + extension).fsPath);
  untitled.set(name, uri);
  return name;
}

/** Undefined for what is not a file of the user's, such as the `git:` side of a diff. */
export function reportUri(uri: vscode.Uri): string | undefined {
  if (uri.scheme === 'untitled') return nameUntitled(uri);
  if (uri.scheme !== 'file') return undefined;
  const name = toUri(uri.fsPath);
  untitled.delete(name);
  return name;
}

/** The name that an untitled document was given, even after it has closed. */
export function formerReportUri(uri: vscode.Uri): string | undefined {
  return [...untitled].find(([, own]) => own.toString() === uri.toString())?.[0] ?? reportUri(uri);
}

export function editorUri(uri: string): vscode.Uri {
  return untitled.get(uri) ?? vscode.Uri.file(toPath(uri));
}

export function displayPath(uri: string): string {
  return vscode.workspace.asRelativePath(editorUri(uri));
}

export function nameOf(document: vscode.TextDocument): DocumentName | undefined {
  if (document.uri.scheme !== 'vscode-notebook-cell') {
    const uri = reportUri(document.uri);
    return uri === undefined ? undefined : { uri };
  }
  for (const notebook of vscode.workspace.notebookDocuments) {
    const cell = notebook.getCells().find((candidate) => candidate.document === document);
    const uri = cell && reportUri(notebook.uri);
    if (cell && uri !== undefined) return { uri, cell: cell.index + 1 };
  }
  return undefined;
}

export function isIn(place: DocumentName, document: DocumentName): boolean {
  return place.uri === document.uri && place.cell === document.cell;
}

/** A cell has a URI only while its notebook is open. */
export function cellUri({ uri, cell }: DocumentName): vscode.Uri | undefined {
  if (cell === undefined) return undefined;
  const notebook = vscode.workspace.notebookDocuments.find((open) => reportUri(open.uri) === uri);
  return notebook && cell <= notebook.cellCount ? notebook.cellAt(cell - 1).document.uri : undefined;
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line - 1, start.column - 1, end.line - 1, end.column - 1);
}

export function toLocation(place: Place): vscode.Location {
  const inCell = cellUri(place);
  const isInClosedNotebook = place.cell !== undefined && !inCell;
  const range = isInClosedNotebook ? new vscode.Range(0, 0, 0, 0) : toRange(place.range);
  return new vscode.Location(inCell ?? editorUri(place.uri), range);
}

export async function openDocument(name: DocumentName): Promise<vscode.TextDocument> {
  if (name.cell === undefined) return vscode.workspace.openTextDocument(editorUri(name.uri));
  const notebook = await vscode.workspace.openNotebookDocument(editorUri(name.uri));
  return notebook.cellAt(name.cell - 1).document;
}

export function unsavedUris(): string[] {
  const { textDocuments, notebookDocuments } = vscode.workspace;
  const unsaved = [...textDocuments, ...notebookDocuments].filter(({ isDirty }) => isDirty);
  return unsaved.flatMap(({ uri }) => reportUri(uri) ?? []);
}

/** A tab changes whenever its document becomes dirty or clean. */
export function onDidChangeUnsaved(listener: () => void): vscode.Disposable {
  return vscode.window.tabGroups.onDidChangeTabs(listener);
}

/** The file in the active editor, be it text or a notebook. */
export function activeUri(): string | undefined {
  const { activeTextEditor: text, activeNotebookEditor: notebook } = vscode.window;
  return notebook ? reportUri(notebook.notebook.uri) : text && nameOf(text.document)?.uri;
}

export async function reveal(place: Place): Promise<void> {
  // The active column may hold the dashboard, which should stay in sight.
  const shows = (uri: vscode.Uri) => reportUri(uri) === place.uri;
  const visible =
    vscode.window.visibleTextEditors.find((editor) => shows(editor.document.uri)) ??
    vscode.window.visibleNotebookEditors.find((editor) => shows(editor.notebook.uri));
  const viewColumn = visible?.viewColumn ?? vscode.ViewColumn.One;
  const document = await openDocument(place);
  await vscode.commands.executeCommand('vscode.open', document.uri, { viewColumn, selection: toRange(place.range) });
}
