import * as vscode from 'vscode';

const CONFIG = 'cars.model.yaml';
const FILES = ['data/cars.csv', CONFIG];

/** Where the user's copies of the example live. The installed one would be lost on an update. */
export function examplesFolder(context: vscode.ExtensionContext): vscode.Uri {
  return vscode.Uri.joinPath(vscode.Uri.file(context.globalStorageUri.fsPath), 'examples');
}

/** With its unsaved edits. Undefined if there is no such file. */
async function textOf(uri: vscode.Uri): Promise<string | undefined> {
  const unsaved = vscode.workspace.textDocuments.find((open) => open.isDirty && open.uri.fsPath === uri.fsPath);
  if (unsaved) return unsaved.getText();
  return Promise.resolve(vscode.workspace.fs.readFile(uri)).then(
    (bytes) => Buffer.from(bytes).toString(),
    () => undefined,
  );
}

/** Opens an untouched copy, or one that the user has edited if they choose it. Edits are never overwritten. */
export async function openExample(context: vscode.ExtensionContext): Promise<void> {
  const textsIn = (folder: vscode.Uri) => Promise.all(FILES.map((file) => textOf(vscode.Uri.joinPath(folder, file))));
  const originals = await textsIn(vscode.Uri.joinPath(context.extensionUri, 'examples'));
  const isEdited = async (folder: vscode.Uri) =>
    (await textsIn(folder)).some((text, index) => text !== undefined && text !== originals[index]);

  const edited: { label: string; folder: vscode.Uri }[] = [];
  let fresh = examplesFolder(context);
  while (await isEdited(fresh)) {
    edited.push({
      label: edited.length > 0 ? `Your edited copy ${edited.length + 1}` : 'Your edited copy',
      folder: fresh,
    });
    fresh = vscode.Uri.joinPath(examplesFolder(context), `copy-${edited.length + 1}`);
  }
  const choices = [{ label: 'A fresh copy', description: 'Your edits are kept', folder: fresh }, ...edited];
  const chosen = edited.length > 0 ? await vscode.window.showQuickPick(choices, { title: 'Open Example' }) : choices[0];
  if (!chosen) return;

  for (const [index, text] of (await textsIn(chosen.folder)).entries()) {
    const copy = vscode.Uri.joinPath(chosen.folder, FILES[index]);
    if (text === undefined) await vscode.workspace.fs.writeFile(copy, Buffer.from(originals[index] ?? ''));
  }
  await vscode.window.showTextDocument(vscode.Uri.joinPath(chosen.folder, CONFIG), { preview: false });
}
