import type { ModelScene } from '../scene';
import type { Child } from '../ui/dom';
import { budget } from './budget';
import { coefficients } from './coefficients';
import { complexity } from './complexity';
import { features } from './features';
import { overview } from './overview';
import { rows } from './rows';
import { whatIf } from './what-if';

/** By title, in the order of the tabs. */
export const VIEWS = {
  Overview: overview,
  Features: features,
  Complexity: complexity,
  Budget: budget,
  Coefficients: coefficients,
  Rows: rows,
  'What if': whatIf,
} satisfies Record<string, (scene: ModelScene) => Child>;

export type ViewName = keyof typeof VIEWS;

export const VIEW_NAMES = Object.keys(VIEWS) as ViewName[];
