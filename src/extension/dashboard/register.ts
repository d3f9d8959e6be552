import * as vscode from 'vscode';
import type { Services } from '../services';
import { Connection } from './connection';
import { exportReport } from './export-report';
import { CurveStore } from './measured-curves';
import { Selection } from './selection';
import { loadDashboard } from './webview-page';

const VIEW = 'robustlint.dashboard';
const TAB = 'robustlint.dashboardTab';
const KEEP_WHEN_HIDDEN = { retainContextWhenHidden: true };

export function registerDashboard(context: vscode.ExtensionContext, services: Services): void {
  const selection = new Selection(services, context.workspaceState);
  const curves = new CurveStore(context.workspaceState);
  let tab: vscode.WebviewPanel | undefined;

  function attach(frame: vscode.WebviewView | vscode.WebviewPanel, onDidChangeVisibility: vscode.Event<unknown>) {
    const connection = new Connection(frame, selection, curves, services);
    const listener = onDidChangeVisibility(() => connection.update());
    frame.onDidDispose(() => {
      listener.dispose();
      connection.dispose();
    });
    loadDashboard(frame.webview, context.extensionUri, frame === tab ? 'tab' : 'panel');
  }

  function adoptTab(panel: vscode.WebviewPanel) {
    tab = panel;
    panel.onDidDispose(() => (tab = undefined));
    attach(panel, panel.onDidChangeViewState);
  }

  function openTab() {
    if (tab) tab.reveal();
    else adoptTab(vscode.window.createWebviewPanel(TAB, 'robustlint', vscode.ViewColumn.Beside, KEEP_WHEN_HIDDEN));
  }

  context.subscriptions.push(
    selection,
    vscode.window.registerWebviewViewProvider(
      VIEW,
      { resolveWebviewView: (view) => attach(view, view.onDidChangeVisibility) },
      { webviewOptions: KEEP_WHEN_HIDDEN },
    ),
    vscode.window.registerWebviewPanelSerializer(TAB, {
      deserializeWebviewPanel: (panel) => Promise.resolve(panel).then(adoptTab),
    }),
    // Menus pass a Uri, and the code lens a model's id.
    vscode.commands.registerCommand('robustlint.showDashboard', async (model?: unknown) => {
      if (typeof model === 'string') selection.select(model);
      await vscode.commands.executeCommand(`${VIEW}.focus`);
    }),
    vscode.commands.registerCommand('robustlint.openDashboardTab', openTab),
    vscode.commands.registerCommand('robustlint.exportReport', () => exportReport(context, curves, services)),
  );
}
