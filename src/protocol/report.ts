import type { Place } from '../text/location';
import type { Comparison, ComparisonId } from './comparison';
import type { FamilyName, LinkName } from './family';
import type { GamingReport, GamingTotals } from './gaming';
import type { Amplification, AttackPoint, BasisType, Change, Coefficient, ExposedRow, Figures, Losses } from './model';
import type { RowCounts } from './row-change';
import type { RuleName, Severity } from './rule';

export type { Place, Position, Range } from '../text/location';

/** Every string in a report is plain text that may hold the user's own; hosts escape it for their medium. */
export interface Finding {
  /** Names the finding among those of its file across edits: it holds no figure and no line number. */
  id: string;
  /** The URI of the file whose linting found it, which `place` may lie outside. `Engine.fixes` takes this and `id`. */
  origin?: string;
  rule: RuleName;
  severity: Severity;
  message: string;
  place: Place;
  /** Further sentences, for the hover. */
  details: string[];
  related: { place: Place; message: string }[];
  /** The id of the model that it is about. */
  model?: string;
  comparison?: ComparisonId;
  /** The titles of the fixes that the reader can write. `Engine.fixes` may still refuse one, on reading the result. */
  proposals: string[];
}

/** A finding that a comment silences, or a warning that a setting makes milder. `severity` is the one that it had. */
export interface Silenced extends Pick<Finding, 'rule' | 'severity' | 'message' | 'place' | 'model'> {
  by: 'comment' | 'setting';
}

export interface TableReport {
  uri: string;
  role: 'train' | 'test';
  sha256: string;
  rows: number;
  dropped: { reason: DropReason; count: number; columns: string[] }[];
}

export type DropReason = 'missing' | 'zero-weight' | 'decided-level' | 'unseen-level';

export interface FeatureReport {
  name: string;
  place: Place;
  /**
   * `reach` is how far the attacker may move the column alone, in its own units: ε·ρ·D. 0 if immutable.
   * `levels` are the first of a categorical column, or the values of a numeric one that has two.
   */
  columns: { name: string; type: 'numeric' | 'categorical'; reach: number; levels?: (string | number)[] }[];
}

export interface BasisReport {
  type: BasisType;
  /** Such as "polynomial of degree 4". */
  label: string;
  place: Place;
  degree?: number;
}

export interface ModelReport extends Figures {
  /** The file's URI, `#`, and the model's place in fitting order from 0. */
  id: string;
  uri: string;
  /** The file's name, and for a script the line of the fit. */
  name: string;
  /** What tells it from the other models of that name, such as "alpha=10". */
  variant?: string;
  source: 'config' | 'python';
  /** Set where it is known only from a recorded run: whether the source is still as it ran. */
  recording?: 'current' | 'outdated';
  /** Set for a candidate that lost its search. It has no comparisons or findings. */
  outscored?: boolean;
  /** Set in a preview: it has its own figures, and all else is still to come. */
  unchecked?: boolean;
  /** The `robustlint` key of a config, or the fit of a script. */
  place: Place;
  family: FamilyName;
  link: LinkName;
  /** The value of the family's parameter, where it has one. */
  parameter?: number;
  ridge: number;
  lasso: number;
  /** Such as "rbf"; `landmarks` is set where they stand in for the rows. */
  kernel?: { type: string; landmarks?: number; place: Place };
  smoothing?: { sigma: number; draws: number; place: Place };
  target: string;
  positive?: string;
  classes?: string[];
  /** An infinite norm or order is written "inf", since JSON has no infinity. */
  attack: {
    norm: number | 'inf';
    epsilon: number;
    budget: 'relative' | 'absolute';
    scale: 'standard' | 'raw';
    wasserstein: number | 'inf';
  };
  seed: number;
  rows: number;
  tables: TableReport[];
  features: FeatureReport[];
  basis: BasisReport[];
  /** How the model was understood, and what was assumed, one sentence each. */
  notes: string[];
  /** The verdict on the whole model, in one sentence. */
  summary: string;
  /** The gravest of its findings. */
  severity?: Severity;
  /** Set where one of its warnings is silenced, or a rule that can warn did not run. */
  muted?: boolean;
  /** Set where adversarial training does not cover this family or attack, as a clause. */
  whyNotRetrainable?: string;
  attackCurve: AttackPoint[];
  comparisons: Comparison[];
  coefficients: Coefficient[];
  amplification?: Amplification;
  exposedRows: ExposedRow[];
  gaming?: GamingReport;
}

export interface Omission {
  place: Place;
  message: string;
}

/** The result of linting one model config, data config, script or notebook. */
export interface FileReport {
  uri: string;
  /** False for a file that is not ours: no `robustlint` key, no supported import, or excluded. */
  recognised: boolean;
  models: ModelReport[];
  /** They may lie in other files, such as a data config or the target of a `$ref`. */
  findings: Finding[];
  /** The models that have no figures, and why, whether or not a finding says so. */
  omissions: Omission[];
  silenced?: Silenced[];
  /** The rules that run by default, and did not. */
  rulesOff?: RuleName[];
  /** Every URI that was asked for, absent ones too: the watch list. */
  dependencies: string[];
}

export interface LintOptions {
  verify: 'none' | 'warnings' | 'all';
  /** Absent means every rule. */
  select?: RuleName[];
  ignore?: RuleName[];
  epsilon?: number;
  requireAnalysis?: boolean;
  /** The user named this file, so a file that is not ours is an error. */
  named?: boolean;
  /** Also compute what only the dashboard shows, whatever the rules need. */
  dashboard?: boolean;
}

/** Edits to one document: a file, or one cell of a notebook. They hold only while its text is `before`. */
export interface DocumentEdit {
  uri: string;
  cell?: number;
  before: string;
  edits: { start: number; end: number; text: string }[];
}

export interface Fix {
  title: string;
  kind: 'simplify' | 'immutable' | 'mend' | 'ignore' | 'write-config' | 'record';
  documents: DocumentEdit[];
  /** A new file to write. */
  create?: { uri: string; text: string };
  /** A script or notebook to run and record. */
  run?: string;
  /** Why it cannot be made after all, as a clause. It then has no edits. */
  withheld?: string;
}

export interface FixAll {
  /** Absent where nothing can be changed. */
  fix?: Fix;
  /** What the fix is made of, and the files that each part changes. */
  steps?: { title: string; uris: string[] }[];
  /** For each warning that is left with a fix untaken: which fix, and why, as a sentence. */
  passedOver: string[];
}

/** The title of the fix that runs the user's code. Nothing applies it unasked. */
export const RECORD_TITLE = 'Run and Record';

/** A changed model, as linting will find it once the change is in the file. */
export interface ChangedModel extends RowCounts {
  changes: Change[];
  figures: Figures;
  gaming?: GamingTotals;
  /** Its losses on the current model's rows and under the current model's attack. Absent where it has none there. */
  likeForLike?: Losses;
}

export type WhatIf = (ChangedModel & { fix?: Fix }) | { changes: Change[]; error: string };
