import * as vscode from 'vscode';
import { ActiveModel } from './active-model';
import { registerAnnotations } from './annotations';
import { applyFix } from './apply-fix';
import { followBuffers } from './buffers';
import { Catalog } from './catalog';
import { registerCommands } from './commands';
import { registerConfigAssistance } from './config-assistance';
import { registerDashboard } from './dashboard/register';
import { registerDiagnostics } from './diagnostics';
import { displayPath, onDidChangeUnsaved, reveal, unsavedUris } from './documents';
import { examplesFolder } from './example';
import { showError } from './notify';
import { registerQuickFixes } from './quick-fixes';
import { registerRulePages } from './rule-pages';
import { Session } from './session';
import { onDidChangeSettings, workerSettings } from './settings';
import { registerStatus } from './status';
import type { Death } from './worker-process';

/** Where a finding can lie. */
const DOCUMENTS: vscode.DocumentSelector = [
  { scheme: 'file', pattern: '**/*.{yaml,yml,json,jsonc,toml,py}' },
  { scheme: 'untitled', language: 'python' },
  { notebookType: 'jupyter-notebook', language: 'python' },
];

async function offerRestart(death: Death): Promise<void> {
  const actions = new Map([
    ['Restart Worker', 'robustlint.restartWorker'],
    ['Show Log', 'robustlint.showLog'],
  ]);
  const message = `The robustlint worker ${death} several times in a row, and was not started again.`;
  const command = actions.get((await vscode.window.showErrorMessage(message, ...actions.keys())) ?? '');
  if (command) await vscode.commands.executeCommand(command);
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('robustlint', { log: true });
  const session = new Session(workerSettings(examplesFolder(context)), {
    script: context.asAbsolutePath('dist/worker.js'),
    log: (level, message) => log[level](message),
    onGivingUp: (death) => void offerRestart(death),
  });
  const { results } = session;
  const configure = () => session.configure(workerSettings(examplesFolder(context)));
  const buffers = followBuffers(session);
  const active = new ActiveModel(session);
  const catalog = new Catalog(session);
  const changed = new vscode.EventEmitter<void>();
  results.on('change', () => changed.fire());

  context.subscriptions.push(
    session,
    buffers,
    active,
    catalog,
    changed,
    onDidChangeSettings(configure),
    vscode.workspace.onDidChangeWorkspaceFolders(configure),
    vscode.workspace.onDidGrantWorkspaceTrust(configure),
    registerDiagnostics(results),
    registerAnnotations(results, DOCUMENTS),
    registerQuickFixes(session, DOCUMENTS),
    registerConfigAssistance(session),
    registerRulePages(session),
    registerStatus(session, active),
    registerCommands(context, session, catalog, log),
    log,
  );
  registerDashboard(context, {
    reports: () => results.latest(),
    isOutdated: (uri) => results.isOutdated(uri) && !results.preview(uri),
    activities: () => results.activities,
    onDidChange: changed.event,
    allFiles: () => catalog.allFiles(),
    keepAnalysed: (uri) => catalog.keepScript(uri),
    unsaved: unsavedUris,
    onDidChangeUnsaved,
    activeFile: () => active.report()?.uri,
    activeModel: () => active.model()?.id,
    onDidChangeActiveModel: active.onDidChange,
    cancel: () => session.cancel(),
    request: (method, params, signal) => session.request(method, params, signal),
    applyFix,
    reveal,
    displayPath,
    showError,
  });
}
