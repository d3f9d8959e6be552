import { formatCount, listed } from '../protocol/format';
import { compared } from './compared';
import type { Rule } from './rule';
import { quoted } from './wording';

export const featureCount: Rule = {
  name: 'feature-count',
  summary: 'Several features together make the model more sensitive, and it does better without them.',
  severity: 'warning',
  explanation: `Every column that can be tampered with gives an attacker one more direction to push in, even when no
single column stands out. The features are pruned one by one, for as long as each removal lowers the loss under attack.

The rule speaks when two or more go and the full model is at least 1.25 times as sensitive as what is left: a warning if
pruning lowers the loss under attack by more than 1%, and information if by less.`,
  remedy: `Remove the features that the message lists. Unlike the findings on single features, these were tested
together, so they can all go at once.`,
  example: {
    file: 'diabetes.model.yaml',
    text: `robustlint: 1
data: { path: data/diabetes.csv, target: progression }
features: [age, sex, bmi, bp, s1, s2, s3, s4, s5, s6]
`,
  },
  needs: { comparisons: ['subset'] },
  check(subject) {
    const { features, places } = subject.spec;
    const comparison = subject.analysis.comparisons.find(({ id }) => id === 'subset');
    if (!comparison?.dropped || comparison.verdict === 'hint') return [];
    const { dropped, change } = comparison;
    const names = listed(dropped.map(quoted));
    const remark = compared(subject, comparison, {
      culprit: `${formatCount(dropped.length)} of the ${formatCount(features.length)} features`,
      plural: true,
      wayOut: `Remove ${names}.`,
    });
    if (!remark) return [];
    const related = features
      .filter(({ name }) => dropped.includes(name))
      .map(({ name, location }) => ({ location, message: `${quoted(name)} can go` }));
    const location = places.features ?? places.model;
    return [{ ...remark, topic: 'subset', location, related, proposals: [{ title: `Remove ${names}`, change }] }];
  },
};
