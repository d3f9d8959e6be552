import type { Plan } from '../analysis/analysis';
import type { ComparisonKind } from '../protocol/comparison';
import type { LintOptions } from '../protocol/report';
import { RULE_NAMES, type RuleName, type RuleSettings, type Severity } from '../protocol/rule';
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

  /** Unlike a rule that is merely not selected. */
  isTurnedOff(name: RuleName): boolean {
    return this.settings[name]?.severity === 'off' || this.options.ignore?.includes(name) === true;
  }

  severity(name: RuleName, { severity }: Remark): Severity {
    if (this.isRequired(name)) return 'error';
    const set = isFatal(name) ? undefined : this.settings[name]?.severity;
    const isHighest = RULES[name].severity === severity || RULES[name].severity === 'off';
    return isHighest && set !== undefined && set !== 'off' ? set : severity;
  }

  plan(): Plan {
    const running = RULE_NAMES.filter((name) => this.runs(name));
    const computed = this.options.dashboard ? RULE_NAMES : running;
    const kindsOf = (name: RuleName): ComparisonKind[] => RULES[name].needs?.comparisons ?? [];
    const needs = computed.map((name) => RULES[name].needs ?? {});
    return {
      comparisons: computed.flatMap(kindsOf),
      reported: running.flatMap(kindsOf),
      conditioning: needs.some((need) => need.conditioning),
      rows: needs.some((need) => need.rows),
      // A fix must say if it makes gaming worse, so whatever may lead to one needs these figures too.
      gaming: needs.some((need) => need.gaming ?? need.comparisons ?? need.conditioning),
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
