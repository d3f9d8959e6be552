import type { Answer, FromDashboard, NamedSubject, Trial } from '../src/protocol/dashboard';
import type { GamingDetail } from '../src/protocol/gaming';
import type { BudgetPoint, Change, Complexity } from '../src/protocol/model';
import type { ModelReport } from '../src/protocol/report';
import type { Draft } from './data/draft';
import type { GamingForm } from './data/gaming-form';

export interface Answers {
  complexity: Answer<Complexity>;
  gaming: Answer<GamingDetail | undefined>;
  setUp: Answer<undefined>;
  budget: Answer<BudgetPoint[]>;
  trial: Answer<Trial>;
}

export function noAnswers(): Answers {
  const idle = { status: 'idle' } as const;
  return { complexity: idle, gaming: idle, setUp: idle, budget: idle, trial: idle };
}

/** What the reader has set for one model. It outlives each report of that model. */
export interface Choices {
  /** The slider's ε as a multiple of the configured one. */
  budget: number;
  /** The keys of the disclosures and long lists that are open. */
  opened: Set<string>;
  draft?: Draft;
  gaming?: GamingForm;
}

export function noChoices(): Choices {
  return { budget: 1, opened: new Set() };
}

export interface Editor {
  send: (message: FromDashboard) => void;
  /** Whether this table has unsaved edits. */
  isEdited: (table: string) => boolean;
  /** Opens the What if view with this change made. */
  tryOut: (change: Change) => void;
}

/** All that a view draws from. `answers` and `choices` change in place, and live regions watch them. */
export interface Scene {
  subject: NamedSubject;
  answers: Answers;
  choices: Choices;
  /** Absent in a report. */
  editor?: Editor;
}

export interface ModelScene extends Scene {
  model: ModelReport;
}

export function pathOf({ subject }: Scene, uri: string): string {
  return new Map(subject.paths).get(uri) ?? uri;
}
