import type * as vscode from 'vscode';
import type { FileReport, Fix, Place } from '../protocol/report';
import type { Activity, Method, Params, Result } from '../protocol/worker';

/** What the dashboard may use of the rest of the extension. Files are named by the URIs that reports use. */
export interface Services {
  /** The latest report of every file that is ours, by URI. A report is replaced, never changed in place. */
  reports(): FileReport[];
  /** True from a change to anything that this file's report rests on until its next report. */
  isOutdated(uri: string): boolean;
  /** The files being analysed or waiting their turn, the running one first. */
  activities(): Activity[];
  /** Fires when any of the above changes, at most every few dozen milliseconds. */
  onDidChange: vscode.Event<void>;

  /** Every file that may hold a model, open or not. */
  allFiles(): Promise<string[]>;
  /** Has a script of the workspace analysed even while it is not open. */
  keepAnalysed(uri: string): void;
  /** The files that have unsaved edits. */
  unsaved(): string[];
  onDidChangeUnsaved(listener: () => void): vscode.Disposable;

  /** The URI of the report that the active editor is about, even if that has no model. */
  activeFile(): string | undefined;
  /** The id of the model that the active editor is about: in a script, the one nearest the cursor. */
  activeModel(): string | undefined;
  onDidChangeActiveModel: vscode.Event<void>;

  /** Stops every analysis that is running or waiting. */
  cancel(): void;
  /** Asks the worker. Rejects with the signal's reason once aborted, and otherwise with a message fit to show. */
  request<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>>;
  /** Makes one undoable edit. If the text has changed since it was analysed, tells the user and returns false. */
  applyFix(fix: Fix): Promise<boolean>;
  /** Opens a file or notebook cell, and selects the range. */
  reveal(place: Place): Promise<void>;
  /** A file's path within the workspace, with its folder's name where there are several. */
  displayPath(uri: string): string;
  /** Shows an error notification, in which the text stays text. */
  showError(text: string): void;
}
