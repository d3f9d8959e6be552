import * as vscode from 'vscode';
import { labelText } from './plain-text';
import { Cancelled } from './session';

/** Work that ends sooner than this gets no notification. */
const PROGRESS_DELAY_MS = 700;

export function showError(text: string): void {
  void vscode.window.showErrorMessage(labelText(text));
}

export function showInformation(text: string): void {
  void vscode.window.showInformationMessage(labelText(text));
}

/** Whether work ended because the user stopped it, which calls for no message. */
export function isCancellation(error: unknown): boolean {
  return error instanceof Cancelled || error instanceof vscode.CancellationError;
}

/** Runs `work` with a signal that the token aborts. Gives undefined if it was. */
export async function unlessCancelled<T>(
  token: vscode.CancellationToken,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T | undefined> {
  const stop = new AbortController();
  const listener = token.onCancellationRequested(() => stop.abort());
  try {
    return await work(stop.signal);
  } catch (error) {
    if (stop.signal.aborted || isCancellation(error)) return undefined;
    throw error;
  } finally {
    listener.dispose();
  }
}

/** Runs `work`, with a notification that can cancel it if it takes long. Throws a CancellationError if it was. */
export async function withProgress<T>(title: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  const result = work(stop.signal);
  const show = () =>
    vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title, cancellable: true },
      (_, token) => {
        token.onCancellationRequested(() => stop.abort(new vscode.CancellationError()));
        return Promise.allSettled([result]);
      },
    );
  const timer = setTimeout(() => void show(), PROGRESS_DELAY_MS);
  return result.finally(() => clearTimeout(timer));
}
