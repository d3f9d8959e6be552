import * as vscode from 'vscode';
import type { DocumentEdit, Fix } from '../protocol/report';
import { editedText } from '../text/edit';
import { LineIndex } from '../text/location';
import { displayPath, editorUri, openDocument, toRange } from './documents';
import { showError } from './notify';

/** The editor gives a document one kind of line ending, whatever mixture its file has. */
function isSameText(a: string, b: string): boolean {
  const [first, second] = [a, b].map((text) => text.replace(/\r\n?/g, '\n'));
  return first === second;
}

let lastEdit: Promise<unknown> = Promise.resolve();

/**
 * Makes the fix as one undoable edit, if every document still holds the text that was analysed. Fixes take turns, and
 * one that is already there counts as made, so asking twice is asking once.
 */
export function applyFix(fix: Fix): Promise<boolean> {
  const made = lastEdit.then(() => make(fix));
  lastEdit = made.catch(() => undefined);
  return made;
}

async function holds({ uri, text }: { uri: string; text: string }): Promise<boolean> {
  try {
    return isSameText((await openDocument({ uri })).getText(), text);
  } catch {
    return false;
  }
}

async function make({ title, documents, create, run }: Fix): Promise<boolean> {
  if (run !== undefined) {
    // The run shows its own progress and errors.
    void vscode.commands.executeCommand('robustlint.record', run);
    return true;
  }
  // Everything is opened first, so that nothing can be typed between the comparison and the edit.
  const opened = await Promise.all(documents.map(openDocument));
  const isMade = (document: DocumentEdit, index: number) => isSameText(opened[index].getText(), editedText(document));
  if (documents.length > 0 && documents.every(isMade)) return true;
  const edit = new vscode.WorkspaceEdit();
  for (const [index, { uri, before, edits }] of documents.entries()) {
    if (!isSameText(opened[index].getText(), before)) {
      showError(`${displayPath(uri)} has changed since it was analysed, so it was left as it is. Try the fix again.`);
      return false;
    }
    const lines = new LineIndex(before);
    for (const change of edits) edit.replace(opened[index].uri, toRange(lines.range(change)), change.text);
  }
  if (create) edit.createFile(editorUri(create.uri), { contents: Buffer.from(create.text) });

  if (!(await vscode.workspace.applyEdit(edit)) && !(create && (await holds(create)))) {
    showError(
      create ? `${displayPath(create.uri)} was not written. Does it exist already?` : `The editor refused: ${title}.`,
    );
    return false;
  }
  if (create) await vscode.window.showTextDocument(editorUri(create.uri), { preview: false });
  return true;
}
