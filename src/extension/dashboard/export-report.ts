import * as vscode from 'vscode';
import { isCancelledReport, isFaultReport } from '../fault-report';
import { isCancellation } from '../notify';
import type { Services } from '../services';
import type { CurveStore } from './measured-curves';

const FILE_NAME = 'robustlint-report.html';

/** Asks where, and writes the report of every model in the workspace there. */
export async function exportReport(
  context: vscode.ExtensionContext,
  curves: CurveStore,
  services: Services,
): Promise<void> {
  const files = await services.allFiles();
  if (files.length === 0) {
    services.showError('There is no model to report on. Open a model config or a training script first.');
    return;
  }
  const folder = vscode.workspace.workspaceFolders?.at(0)?.uri;
  const target = await vscode.window.showSaveDialog({
    title: 'Export Report',
    defaultUri: folder && vscode.Uri.joinPath(folder, FILE_NAME),
    filters: { HTML: ['html'] },
  });
  if (!target) return;

  const { version } = context.extension.packageJSON as { version: string };
  // A file whose analysis was only cancelled is analysed now.
  const failed = services.reports().filter((report) => isFaultReport(report) && !isCancelledReport(report));
  const uris = files.filter((file) => !failed.some(({ uri }) => uri === file));
  const contents = { uris, failed, unsaved: services.unsaved(), curves: curves.all(), version };
  const stop = new AbortController();
  try {
    const page = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: 'Writing the report', cancellable: true },
      (_, token) => {
        token.onCancellationRequested(() => stop.abort());
        return services.request('reportPage', contents, stop.signal);
      },
    );
    await vscode.workspace.fs.writeFile(target, Buffer.from(page));
  } catch (error) {
    if (!stop.signal.aborted && !isCancellation(error))
      services.showError(`The report was not written. ${(error as Error).message}`);
    return;
  }
  // A browser cannot open a file that lies on a remote machine.
  const actions = vscode.env.remoteName === undefined ? ['Open in Browser'] : [];
  void vscode.window.showInformationMessage('The report is written.', ...actions).then(async (chosen) => {
    if (chosen) await vscode.env.openExternal(target);
  });
}
