import type { GamingDetail, GamingDraft } from './gaming';
import type { HardenedFormat, HardenedModel } from './hardened';
import type { MeasuredCurves } from './measured-curve';
import type { BudgetPoint, Change, Complexity } from './model';
import type { FileReport, Fix, FixAll, Place, WhatIf } from './report';
import type { RuleName } from './rule';

/** What starts an analysis, besides a command. */
export type Trigger = 'onType' | 'onSave' | 'manual';

export interface WorkerSettings {
  /** The workspace's folders, as URIs. */
  roots: string[];
  /** Read nothing outside the roots. */
  confined: boolean;
  trigger: Trigger;
  /** Whether warnings are confirmed by retraining without being asked. */
  confirm: boolean;
}

/** A file that is being analysed, or waits its turn. */
export interface Activity {
  uri: string;
  stage: 'waiting' | 'analysing' | 'confirming';
  /** What is being done now. Plain text that may hold the user's own. */
  detail?: string;
}

/** What the editor may ask of the worker. `model` is a model's id. */
export interface Requests {
  /** Starts on these tracked files whatever the trigger, and answers once the activities list them. */
  analyse: { params: { uris: string[]; verifyAll: boolean }; result: unknown };
  fixes: { params: { uri: string; finding: string }; result: Fix[] };
  fixAll: { params: { uri: string }; result: FixAll };
  whatIf: { params: { model: string; changes: Change[] }; result: WhatIf };
  complexity: { params: { model: string }; result: Complexity };
  gamingDetail: { params: { model: string }; result: GamingDetail | undefined };
  setUpGaming: { params: { model: string; draft: GamingDraft }; result: Fix };
  measureBudget: { params: { model: string; epsilons: number[] }; result: BudgetPoint[] };
  harden: { params: { model: string; format: HardenedFormat }; result: HardenedModel };
  /** The offline page for those of these files that are ours, with their warnings confirmed. `failed` ones are not run again. */
  reportPage: {
    params: { uris: string[]; failed: FileReport[]; unsaved: string[]; curves: MeasuredCurves; version: string };
    result: string;
  };
  explain: { params: { rule: RuleName }; result: string };
  columns: { params: { table: string; encoding?: string }; result: { names: string[] } | { wrongEncoding: string } };
  draft: { params: { table: string; target: string; encoding?: string }; result: { uri: string; text: string } };
  complete: { params: Cursor; result: Completion[] };
  hover: { params: Cursor; result: KeyHelp | undefined };
  definition: { params: Cursor; result: Place | undefined };
}

export type Method = keyof Requests;
export type Params<M extends Method> = Requests[M]['params'];
export type Result<M extends Method> = Requests[M]['result'];

/** The text comes along, since even a saved file may differ from the editor's in its line endings. */
export interface Cursor {
  uri: string;
  text: string;
  offset: number;
}

export interface Completion {
  label: string;
  kind: 'key' | 'value' | 'column';
  /** Replaces the text from `start` to `end`. */
  text: string;
  start: number;
  end: number;
  detail?: string;
}

export interface KeyHelp {
  text: string;
  start: number;
  end: number;
}

export type ToWorker =
  | { kind: 'settings'; settings: WorkerSettings }
  /** The unsaved text of a file. Each edit makes a new revision. */
  | { kind: 'edited'; uri: string; text: string; revision: number }
  /** The disk holds the file again: it was saved, reverted or closed. */
  | { kind: 'saved'; uri: string }
  /** Keep these files analysed. */
  | { kind: 'track'; uris: string[] }
  /** Keep this file, but do not analyse it until it or a dependency changes. */
  | { kind: 'hold'; uri: string; dependencies: string[] }
  | { kind: 'forget'; uris: string[] }
  /** The file in the active editor, which goes first. */
  | { kind: 'focus'; uri?: string }
  | { kind: 'cancel-analyses' }
  | { kind: 'request'; id: number; method: Method; params: Params<Method> }
  | { kind: 'cancel-request'; id: number }
  | { kind: 'ping' };

export type FromWorker =
  /** It holds for the buffers as they were at `revision`. */
  | { kind: 'report'; report: FileReport; revision: number }
  /** The models' own figures, while the rest of their analysis is under way. */
  | { kind: 'preview'; report: FileReport; revision: number }
  /** Something that these files' reports rest on has changed. */
  | { kind: 'outdated'; uris: string[] }
  | { kind: 'activities'; activities: Activity[] }
  /** Whose turn it is, and what it has read: who is to blame if the worker dies now. */
  | { kind: 'running'; uri?: string; dependencies: string[] }
  /** The analysis of a file threw, which is a bug of ours. */
  | { kind: 'failed'; uri: string; dependencies: string[]; message: string }
  | { kind: 'response'; id: number; result?: unknown; error?: string }
  | { kind: 'log'; level: 'info' | 'error'; message: string }
  /** Sent only while the worker is idle or getting on with its jobs. */
  | { kind: 'pong' };
