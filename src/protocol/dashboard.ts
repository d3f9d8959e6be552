import type { GamingDetail, GamingDraft } from './gaming';
import type { BudgetPoint, Change, Complexity } from './model';
import type { ChangedModel, Finding, ModelReport, Omission, Place, Silenced } from './report';
import type { RuleName, Severity } from './rule';

/** What the dashboard shows at one time: a model, or a file whose model could not be analysed. */
export interface Subject {
  /** The model's id, or else the file's URI. */
  id: string;
  uri: string;
  model?: ModelReport;
  /** Gravest first, then in the order in which to act. */
  findings: Finding[];
  /** Why models of the file have no figures, where none of the findings says so. Only where there is no `model`. */
  omissions: Omission[];
  silenced: Silenced[];
  rulesOff: RuleName[];
  /** In a report: the files that it rests on which had unsaved edits. */
  unsaved: string[];
}

/** What stands beside a verdict. `partial` takes the place of a tick where not everything was heard or checked. */
export type Mark = Severity | 'none' | 'partial' | 'unchecked';

/** A subject with the names of its files as the reader knows them, by URI. */
export interface NamedSubject extends Subject {
  name: string;
  paths: [uri: string, path: string][];
}

/** One line of the list of models. */
export interface Listing {
  id: string;
  name: string;
  mark: Mark;
  summary: string;
}

export interface WorkspaceState {
  /** Worst first. */
  listings: Listing[];
  /** What is being analysed, if anything. */
  progress?: string;
  /** Something that the subject rests on has changed since it was analysed. */
  outdated: boolean;
  /** The subject's tables that have unsaved edits, so that their lines are no longer those that were analysed. */
  editedTables: string[];
}

/** The state of a computation that runs only when the dashboard asks for it. */
export type Answer<T> =
  { status: 'idle' } | { status: 'working' } | { status: 'failed'; message: string } | { status: 'done'; value: T };

/** A changed model. `applicable` tells whether the changes can be written to the file. */
export interface Trial extends ChangedModel {
  applicable: boolean;
}

/** The host sends nothing before `ready`. Answers are always about the latest `subject`. */
export type ToDashboard =
  | ({ kind: 'workspace' } & WorkspaceState)
  /** It puts the trial back to idle, and the other answers too unless `curvesHold`. */
  | { kind: 'subject'; subject?: NamedSubject; curvesHold: boolean }
  | { kind: 'complexity'; answer: Answer<Complexity> }
  | { kind: 'budget'; answer: Answer<BudgetPoint[]> }
  | { kind: 'gaming'; answer: Answer<GamingDetail | undefined> }
  | { kind: 'setUp'; answer: Answer<undefined> }
  | { kind: 'trial'; answer: Answer<Trial> };

export type FromDashboard =
  | { kind: 'ready' }
  | { kind: 'select'; id: string }
  | { kind: 'reveal'; place: Place }
  | { kind: 'fix'; uri: string; finding: string; title: string }
  | { kind: 'explore'; model: string }
  | { kind: 'explore-gaming'; model: string }
  | { kind: 'set-up-gaming'; model: string; draft: GamingDraft }
  | { kind: 'retrain'; model: string; epsilons: number[] }
  | { kind: 'try'; model: string; changes: Change[] }
  | { kind: 'apply-trial' }
  | { kind: 'cancel'; what: 'analyses' | 'complexity' | 'gaming' | 'budget' | 'trial' }
  | { kind: 'run'; action: 'create-model' | 'open-example' | 'analyse-workspace' }
  | { kind: 'run-on-file'; action: 'analyse' | 'confirm'; uri: string };

/** What a report page embeds, as JSON in the element of id `REPORT_DATA_ID`. */
export interface ReportData {
  version: string;
  subjects: (NamedSubject & { complexity?: Complexity; gaming?: GamingDetail; budget?: BudgetPoint[] })[];
}

export const REPORT_DATA_ID = 'report-data';
