import { formatNumber } from '../protocol/format';
import type { Feature } from '../spec/spec';
import { compared } from './compared';
import type { Proposal, Remark, Rule, Subject } from './rule';
import { quoted } from './wording';

export const featureSensitivity: Rule = {
  name: 'feature-sensitivity',
  summary: 'A feature makes the model more sensitive to small changes in its inputs.',
  severity: 'warning',
  explanation: `The model is fitted again without each feature, on the same rows. A feature is reported when the model
is at least 1.25 times as sensitive with it as without it. The usual cause is a column that nearly repeats another: the
two get large coefficients of opposite sign, which cancel on honest rows and stop cancelling when someone nudges one.

Good predictors raise sensitivity too, so the severity depends on the loss under attack: a warning if removing the
feature lowers that loss by more than 1%, information if by less, and a hint if the feature earns its place. The one row
that would gain most is not counted, so a typo cannot condemn a feature.`,
  remedy: `Remove the feature. If nobody can tamper with the column, keep it and set \`mutable: false\` for it. Make one
change at a time: of two columns that repeat each other either can go, but not both.`,
  example: {
    file: 'tumours.model.yaml',
    text: `robustlint: 1
data: { path: data/breast-cancer.csv, target: concavity }
features: [radius, perimeter, texture]
`,
  },
  needs: { comparisons: ['features'] },
  check: (subject) => subject.spec.features.flatMap((feature) => judge(subject, feature)),
};

function judge(subject: Subject, { name, inputs, location }: Feature): Remark[] {
  const { spec, analysis } = subject;
  const comparison = analysis.comparisons.find(({ id }) => id === `features/${name}`);
  if (!comparison) return [];
  const repeat = analysis.repeats.find(({ feature }) => feature === name);
  const mutable = inputs.some((input) => spec.inputs[input].mutable);
  const reason = repeat ? `, since it nearly repeats ${quoted(repeat.column)}` : '';
  const wayOut = `Remove it${reason}${mutable ? ', or mark it immutable if nobody can tamper with it' : ''}.`;
  const remark = compared(subject, comparison, { culprit: `feature ${quoted(name)}`, wayOut });
  if (!remark) return [];

  const proposals: Proposal[] = [{ title: `Remove ${quoted(name)}`, change: comparison.change }];
  if (mutable) {
    proposals.push({ title: `Mark ${quoted(name)} immutable`, change: { kind: 'mark-immutable', feature: name } });
  }
  if (!repeat) return [{ ...remark, topic: name, location, proposals }];
  const twin = spec.features.find((other) => other.inputs.some((input) => spec.inputs[input].name === repeat.column));
  const correlation = `Its correlation with ${quoted(repeat.column)} is ${formatNumber(repeat.correlation)}.`;
  return [
    {
      ...remark,
      topic: name,
      location,
      proposals,
      details: [...(remark.details ?? []), correlation],
      related: twin && [{ location: twin.location, message: `${quoted(name)} nearly repeats this column` }],
    },
  ];
}
