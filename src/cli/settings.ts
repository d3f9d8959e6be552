import type { LintOptions } from '../protocol/report';
import type { Root } from './root';
import type { FailOn } from './status';

export const FORMATS = ['text', 'json', 'sarif', 'junit', 'github'] as const;

/** The options that `check` and `report` share. */
export type AnalysisSettings = Pick<LintOptions, 'verify' | 'select' | 'ignore' | 'epsilon' | 'requireAnalysis'> & {
  root?: Root;
};

export interface CheckSettings extends AnalysisSettings {
  format: (typeof FORMATS)[number];
  failOn: FailOn;
  hints?: boolean;
  baseline?: string;
  updateBaseline?: boolean;
  fix?: boolean;
  watch?: boolean;
}

export function lintOptions({ verify, select, ignore, epsilon, requireAnalysis }: AnalysisSettings): LintOptions {
  return { verify, select, ignore, epsilon, requireAnalysis };
}
