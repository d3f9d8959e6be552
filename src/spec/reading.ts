import type { GamingDraft } from '../protocol/gaming';
import type { Change } from '../protocol/model';
import type { RuleName, RuleSettings, Severity } from '../protocol/rule';
import type { TableRequest, TableResult } from '../table/table';
import type { TextEdit } from '../text/edit';
import type { Location, Place } from '../text/location';
import type { OffsetColumn } from './gaming';
import type { Recipe } from './recipe';
import type { ModelSpec } from './spec';

export type TextResult = { text: string } | { fault: string; absent?: boolean };

/** All that a reader may know of the world. Files are named by URI, and no call throws for a bad file. */
export interface Sources {
  /**
   * The unsaved buffer if there is one, without a byte order mark. A file above `limit` bytes is refused unread. A URI
   * that ends in a slash is a folder's, which reads as the relative paths of all that lies beneath it, one to a line.
   */
  text(uri: string, limit: number): Promise<TextResult>;
  table(uri: string, request: TableRequest): Promise<TableResult>;
  /** The URI of a path as the user wrote it: absolute, or relative to the folder that holds the file `from`. */
  resolve(from: string, path: string): string;
  /** The URI, ending in a slash, of the workspace folder or the current folder that holds this file. */
  root(uri: string): string;
}

/** The same sources, but for one file, which holds this text. */
export function withText(sources: Sources, uri: string, text: string): Sources {
  return {
    text: (file, limit) =>
      file === uri && text.length <= limit ? Promise.resolve({ text }) : sources.text(file, limit),
    table: (file, request) => sources.table(file, request),
    resolve: (from, path) => sources.resolve(from, path),
    root: (file) => sources.root(file),
  };
}

/** A fix for what has no figures to compare: edits, given the text that holds the finding, or a change to a model. */
export type Mend = { title: string } & ({ edits: (text: string) => TextEdit[] } | { model: number; change: Change });

/** Something that a reader has to say without fitting anything. */
export interface Problem {
  rule: Extract<
    RuleName,
    'config' | 'data' | 'ill-posed' | 'not-analysed' | 'ill-conditioned' | 'moved-table' | 'unattacked'
  >;
  /** Absent means the rule's own. */
  severity?: Severity;
  message: string;
  /** What it is about, where its message less its figures would not tell it from another. */
  topic?: string;
  location: Location;
  related?: { place: Place; message: string }[];
  /** For `not-analysed`: a model config that holds what was understood. */
  draft?: { uri: string; text: string };
  /** For `unattacked`: a section to offer for the model at this place among the reading's. */
  gaming?: { model: number; draft: GamingDraft };
  mend?: Mend;
  /** Running and recording the file would settle it. */
  recordable?: boolean;
}

/** A `robustlint-ignore` comment. */
export interface IgnoreComment {
  /** As written, so perhaps misspelt. */
  rules: string[];
  location: Location;
  /** The line that it silences, from 1: its own, or the next if it stands alone. */
  line: number;
}

/** Why a change cannot be written to a file. */
export interface Obstacle {
  /** A clause that can follow "since", such as "line 12 reads coef_ by position". */
  reason: string;
  /** What stands in the way. */
  location?: Location;
}

export interface ReadModel {
  spec: ModelSpec;
  /** The edits that make the text describe the changed model, keeping comments and layout. Never an empty list. */
  edits(change: Change): TextEdit[] | Obstacle;
  /** Worked out only when a model is to be exported. */
  recipe: () => Recipe;
  /** The columns of the tables that it was read from. Absent where only its own are known, as in a recording. */
  header?: string[];
  /** What a script calls a column of the header. */
  labelOf?: (name: string) => string;
  /** Set where the offset is one column of the table, or its logarithm. */
  offsetColumn?: OffsetColumn;
  /** The columns that the user has marked immutable. */
  trusted?: string[];
  /** Set where a library's iterative solver or cut-off may stop short of the exact optimum; says which, in a clause. */
  solver?: { kind: 'iterative' | 'cut-off'; description: string };
  /** Set for a candidate that lost its search. It has figures, and no comparisons or findings. */
  outscored?: boolean;
  /** Set where it stands for all the fits of a loop over folds. */
  isLastFold?: boolean;
  /** Set where the model is known only from a recorded run: whether its source is still as it ran. */
  recording?: 'current' | 'outdated';
  /** The training loss of the library's own coefficients, where a run has been recorded. */
  libraryLoss?: number;
}

/** What one file says. */
export interface Reading {
  /** False for a file that is not ours. */
  recognised: boolean;
  /** In fitting order. The models of a sweep share `spec.places.model`. */
  models: ReadModel[];
  problems: Problem[];
  /** From every file that was read as text. */
  ignores: IgnoreComment[];
  rules: RuleSettings;
}

/** What a file that is not ours says. */
export function emptyReading(): Reading {
  return { recognised: false, models: [], problems: [], ignores: [], rules: {} };
}
