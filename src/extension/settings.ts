import * as vscode from 'vscode';
import type { Trigger, WorkerSettings } from '../protocol/worker';
import { reportUri } from './documents';

/** The settings that the manifest declares, which gives each its default. */
interface Settings {
  run: Trigger;
  confirmWarnings: boolean;
  showHints: boolean;
  inlayHints: boolean;
  codeLens: boolean;
}

export function settings(): Settings {
  return vscode.workspace.getConfiguration('robustlint') as vscode.WorkspaceConfiguration & Settings;
}

export function onDidChangeSettings(listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('robustlint') && listener());
}

/** `examples` is the folder of the extension's own copy of them, which may be read even in Restricted Mode. */
export function workerSettings(examples: vscode.Uri): WorkerSettings {
  const folders = [...(vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri), examples];
  return {
    roots: folders.flatMap((folder) => reportUri(folder)?.replace(/\/?$/, '/') ?? []),
    confined: !vscode.workspace.isTrusted,
    trigger: settings().run,
    confirm: settings().confirmWarnings,
  };
}
