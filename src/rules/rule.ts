import type { Analysis, Plan } from '../analysis/analysis';
import type { Comparison } from '../protocol/comparison';
import type { Change } from '../protocol/model';
import type { RuleName, RuleSetting, Severity } from '../protocol/rule';
import type { Problem, ReadModel } from '../spec/reading';
import type { Location, Place } from '../text/location';

/** A model with its figures: all that a rule may look at. */
export interface AnalysedModel extends Pick<ReadModel, 'spec' | 'solver' | 'recording' | 'libraryLoss'> {
  source: 'config' | 'python';
  analysis: Analysis;
  /** Retraining is still to come, so `analysis` holds predictions. */
  awaiting: boolean;
  /** False where `missing-ridge` is turned off: the user wants no ridge, also as another rule's fix. */
  mayRidge: boolean;
}

/** A fix in the making. The reader turns the change into edits, or declines. */
export interface Proposal {
  title: string;
  change: Change;
}

/** What a rule has to say, before settings and ignore comments make a finding of it. */
export interface Remark {
  /** Tells it from the rule's other remarks, and holds no figure. */
  topic: string;
  severity: Severity;
  /** What is so, in a sentence. */
  message: string;
  /** The way out, in a sentence. Like the proposals, it is left off a hint. */
  advice?: string;
  location: Location;
  details?: string[];
  related?: ({ message: string } & ({ place: Place } | { location: Location }))[];
  comparison?: Comparison;
  /** What is blamed, as a noun phrase for the model's summary. */
  culprit?: string;
  /** Best first, since `--fix` takes the first. */
  proposals?: Proposal[];
  /** A model config to offer. */
  draft?: { uri: string; text: string };
  gaming?: Problem['gaming'];
  mend?: Problem['mend'];
  /** Whether to offer Run and Record. */
  recordable?: boolean;
}

export interface Rule {
  name: RuleName;
  /** One line. */
  summary: string;
  /** The highest that it gives, which is the one that a setting replaces. */
  severity: Severity | 'off';
  /** Markdown: what it looks for, and why that matters. */
  explanation: string;
  /** Markdown: what to do about it. */
  remedy: string;
  /** A file that draws the finding when it lies in examples/. The tests lint it there. */
  example: { file: string; text: string };
  /** What the analysis must compute for it. */
  needs?: Partial<Omit<Plan, 'reported'>>;
  /** Absent for the rules that readers and the engine raise. */
  check?: (subject: AnalysedModel, setting: RuleSetting) => Remark[];
}
