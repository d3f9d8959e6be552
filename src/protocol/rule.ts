export const RULE_NAMES = [
  'feature-sensitivity',
  'basis-sensitivity',
  'feature-count',
  'smoothing-sensitivity',
  'missing-ridge',
  'gameable',
  'unattacked',
  'missing-basis',
  'ill-conditioned',
  'dominant-rows',
  'few-landmarks',
  'sensitivity-budget',
  'aliased-term',
  'dropped-rows',
  'moved-table',
  'ill-posed',
  'not-analysed',
  'unused-ignore',
  'config',
  'data',
] as const;
export type RuleName = (typeof RULE_NAMES)[number];

/** From mildest to gravest. */
export const SEVERITIES = ['hint', 'information', 'warning', 'error'] as const;
export type Severity = (typeof SEVERITIES)[number];

export function gravity(severity: Severity): number {
  return SEVERITIES.indexOf(severity);
}

export function isWarning({ severity }: { severity: Severity }): boolean {
  return gravity(severity) >= gravity('warning');
}

export interface RuleSetting {
  /** Replaces the rule's highest severity. */
  severity?: Severity | 'off';
  /**
   * For `sensitivity-budget`: the largest share of the held-out loss that sensitivity may reach.
   * For `gameable`: the largest share gamed that is no warning.
   */
  max?: number;
}
export type RuleSettings = Partial<Record<RuleName, RuleSetting>>;
