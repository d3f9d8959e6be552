import { closest } from 'fastest-levenshtein';
import { RULE_NAMES, type RuleName } from '../protocol/rule';
import type { IgnoreComment } from '../spec/reading';
import type { Location } from '../text/location';
import type { Remark, Rule } from './rule';
import { quoted } from './wording';

export const unusedIgnore: Rule = {
  name: 'unused-ignore',
  summary: 'An ignore comment silences nothing.',
  severity: 'information',
  explanation: `A comment that has outlived its finding would hide the next one on that line. A comment is also reported
when it names no rule, a rule that does not exist, or \`config\` or \`data\`, which cannot be silenced.

Only rules that ran are judged. A comment in a file that models share, such as a data config, is reported only when a
whole folder or workspace is checked and none of its models needs the comment.`,
  remedy: 'Delete the comment, or move it to the line of the finding or the line above.',
  example: {
    file: 'cars.model.yaml',
    text: `robustlint: 1
data: { path: data/cars.csv, target: mpg }
features:
  - weight # robustlint-ignore dominant-rows
  - year
`,
  },
};

/** The rules that no setting, option or comment silences: without a usable file there is nothing else to report. */
export function isFatal(rule: string): boolean {
  return rule === 'config' || rule === 'data';
}

/** `isIdle` says whether a rule is known to have found nothing on the comment's line. */
export function judgeIgnore({ rules, location }: IgnoreComment, isIdle: (rule: RuleName) => boolean): Remark[] {
  const remark = (topic: string, message: string): Remark[] => [{ topic, severity: 'information', message, location }];
  if (rules.length === 0) {
    return remark('', 'This comment names no rule, so it silences nothing. Add the name of the rule after it.');
  }
  return [...new Set(rules)].flatMap((written) => {
    const rule = RULE_NAMES.find((name) => name === written);
    if (!rule) return misspelt(written, location);
    if (isFatal(rule))
      return remark(rule, `A ${rule} error cannot be silenced. Remove ${quoted(rule)} from this comment.`);
    return isIdle(rule) ? remark(rule, `There is no ${rule} finding here for this comment to silence. Remove it.`) : [];
  });
}

function misspelt(written: string, location: Location): Remark {
  const meant = closest(written, RULE_NAMES);
  const message = `There is no rule ${quoted(written)}, so this silences nothing. Did you mean ${quoted(meant)}?`;
  const respelt = (comment: string) => comment.replace(/[\w-]+/g, (word) => (word === written ? meant : word));
  const edits = (text: string) => [{ location, text: respelt(text.slice(location.start, location.end)) }];
  return {
    topic: written,
    severity: 'information',
    message,
    location,
    mend: { title: `Change to ${quoted(meant)}`, edits },
  };
}
