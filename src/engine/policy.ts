import type { ComparisonKind, Plan } from '../analysis/analysis';
import type { LintOptions } from '../protocol/report';
import { gravity, RULE_NAMES, type RuleName, type RuleSettings, type Severity } from '../protocol/rule';
import { RULES } from '../rules';
import type { Remark } from '../rules/rule';
import { isFatal } from '../rules/unused-ignore';

/** Which retraining is wanted. */
export interface Retraining {
  comparisons: 'none' | 'warnings' | 'all';
  self: boolean;
}

/** What the options and a file's rule settings ask for together. */
export class Policy {
  constructor(
    private readonly options: LintOptions,
    private readonly settings: RuleSettings,
  ) {}

  runs(name: RuleName): boolean {
    if (isFatal(name) || this.isRequired(name)) return true;
    const setting = this.settings[name];
    if (setting?.severity === 'off') return false;
    if (RULES[name].severity === 'error') return true;
    const { select, ignore } = this.options;
    if (ignore?.includes(name)) return false;
    return select ? select.includes(name) : RULES[name].severity !== 'off' || setting !== undefined;
  }

  severity(name: RuleName, { severity, pending }: Remark): Severity {
    if (this.isRequired(name)) return 'error';
    const set = isFatal(name) ? undefined : this.settings[name]?.severity;
    const isHighest = RULES[name].severity === severity || RULES[name].severity === 'off';
    const settled = isHighest && set !== undefined && set !== 'off' ? set : severity;
    return pending && gravity(settled) > gravity('information') ? 'information' : settled;
  }

  plan(): Plan {
    const needs = RULE_NAMES.filter((name) => this.options.dashboard === true || this.runs(name)).map(
      (name) => RULES[name].needs ?? {},
    );
    return {
      comparisons: needs.flatMap((need): ComparisonKind[] => need.comparisons ?? []),
      conditioning: needs.some((need) => need.conditioning),
      rows: needs.some((need) => need.rows),
    };
  }

  retraining(): Retraining {
    const { verify } = this.options;
    return { comparisons: verify, self: verify === 'all' || (verify !== 'none' && this.runs('sensitivity-budget')) };
  }

  private isRequired(name: RuleName): boolean {
    return name === 'not-analysed' && this.options.requireAnalysis === true;
  }
}
