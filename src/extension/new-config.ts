import * as vscode from 'vscode';
import { fileName } from '../protocol/file-name';
import type { Result } from '../protocol/worker';
import { applyFix } from './apply-fix';
import { findFiles } from './catalog';
import { activeUri, displayPath, editorUri, reportUri } from './documents';
import { withProgress } from './notify';
import { labelText } from './plain-text';
import type { Session } from './session';

const TABLE_ENDINGS = ['csv', 'tsv', 'csv.gz', 'tsv.gz', 'parquet', 'pq', 'xlsx'];
const TITLE = 'Create Model Config from Table';
const ENCODINGS = Object.entries({
  'windows-1252': 'Western European, as Excel saves CSV; also Latin-1',
  'utf-16': 'What Excel calls Unicode Text',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-1257': 'Baltic',
  macintosh: 'Mac Roman',
  shift_jis: 'Japanese',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  'euc-kr': 'Korean',
}).map(([label, description]) => ({ label, description }));

async function chooseTable(): Promise<string | undefined> {
  const active = activeUri();
  if (TABLE_ENDINGS.some((ending) => active?.toLowerCase().endsWith(`.${ending}`))) return active;
  const tables = await findFiles(`**/*.{${TABLE_ENDINGS.join()}}`);
  const items = [
    ...tables.map((uri) => ({ label: labelText(fileName(uri)), description: labelText(displayPath(uri)), uri })),
    { label: 'Browse…', uri: undefined, alwaysShow: true },
  ];
  const chosen = await vscode.window.showQuickPick(items, {
    title: TITLE,
    placeHolder: 'The table to model',
    matchOnDescription: true,
  });
  if (!chosen || chosen.uri !== undefined) return chosen?.uri;
  const picked = (await vscode.window.showOpenDialog({ title: TITLE }))?.at(0);
  return picked && reportUri(picked);
}

function exists(uri: vscode.Uri): Promise<boolean> {
  return Promise.resolve(vscode.workspace.fs.stat(uri)).then(
    () => true,
    () => false,
  );
}

/** Asks for a table, unless the explorer's menu gave one, and for its target; then writes and opens a config. */
export async function createConfig(session: Session, clicked: unknown): Promise<void> {
  const table = clicked instanceof vscode.Uri ? reportUri(clicked) : await chooseTable();
  if (table === undefined) return;
  const reading = labelText(`Reading ${fileName(table)}`);
  const columnsIn = (encoding?: string) =>
    withProgress(reading, (signal) => session.request('columns', { table, encoding }, signal));
  let [columns, encoding]: [Result<'columns'>, string?] = [await columnsIn()];
  while ('wrongEncoding' in columns) {
    const placeHolder = `${columns.wrongEncoding} Which encoding does it have?`;
    encoding = (await vscode.window.showQuickPick(ENCODINGS, { title: TITLE, placeHolder, matchOnDescription: true }))
      ?.label;
    if (encoding === undefined) return;
    columns = await columnsIn(encoding);
  }
  const target = await vscode.window.showQuickPick(
    columns.names.map((name) => ({ label: labelText(name), name })),
    { title: TITLE, placeHolder: 'The column to predict' },
  );
  if (!target) return;
  const draft = await withProgress(reading, (signal) =>
    session.request('draft', { table, target: target.name, encoding }, signal),
  );

  // A table may have several models, so a config that is there already is left alone.
  let { uri } = draft;
  for (let copy = 2; await exists(editorUri(uri)); copy++) uri = draft.uri.replace(/\.model\.\w+$/, `-${copy}$&`);
  await applyFix({ title: TITLE, kind: 'write-config', documents: [], create: { uri, text: draft.text } });
}
