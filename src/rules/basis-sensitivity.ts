import { decisive } from '../analysis/verdict';
import { listed } from '../protocol/format';
import type { Location } from '../text/location';
import type { BasisEntry } from '../spec/spec';
import { compared } from './compared';
import type { Remark, Rule, Subject } from './rule';
import { quoted } from './wording';

export const basisSensitivity: Rule = {
  name: 'basis-sensitivity',
  summary: 'A polynomial, interaction, spline, log or kernel makes the model more sensitive than a simpler one.',
  severity: 'warning',
  explanation: `A richer basis can bend more sharply, and wherever the fitted function is steep a small change in the
inputs moves the prediction a long way. Each basis entry is compared with the model without it, a polynomial also with
each lower degree, and a kernel with a linear model.

An entry gives at most one finding, which names the best of those simpler models. It needs a sensitivity at least 1.25
times as high. It is a warning if the simpler model's loss under attack is more than 1% lower, information if it is
lower by less, and a hint if the expansion earns its place. A script that tries several degrees in a loop or a grid
search gets one finding, which names the best of them.`,
  remedy: 'Switch to the simpler model that the message names. A ridge is the other way to flatten a steep fit.',
  example: {
    file: 'cars.model.yaml',
    text: `robustlint: 1
data: { path: data/cars.csv, target: mpg }
features: [horsepower, weight, acceleration, year]
basis:
  - { type: polynomial, degree: 4 }
`,
  },
  needs: { comparisons: ['basis', 'kernel'] },
  check: (subject) => [
    ...subject.spec.basis.flatMap((entry, index) => judgeEntry(subject, entry, index)),
    ...judgeKernel(subject),
  ],
};

/** Such as `the spline of "weight"`. */
export function entryName({ type, columns, degree }: BasisEntry): string {
  if (type === 'polynomial') return `the degree ${degree ?? 2} polynomial`;
  return columns.length === 0 ? `the ${type}` : `the ${type} of ${listed(columns.map(quoted), 3)}`;
}

/** One place whichever simpler model wins, so that an ignore comment keeps working as the data changes. */
export function entryLocation({ type, degreeLocation, location }: BasisEntry): Location {
  return type === 'polynomial' ? (degreeLocation ?? location) : location;
}

function judgeEntry(subject: Subject, entry: BasisEntry, index: number): Remark[] {
  const comparison = decisive(
    subject.analysis.comparisons.filter(({ id }) => id === `basis/${index}` || id.startsWith(`basis/${index}/`)),
  );
  if (!comparison) return [];
  const { change } = comparison;
  const lower = change.kind === 'set-degree' ? `degree ${change.degree}` : undefined;
  const replaces = entry.type === 'spline' || entry.type === 'log';
  const title = lower ? `Use ${lower}` : `Remove ${entryName(entry)}`;
  const remark = compared(
    subject,
    comparison,
    lower
      ? { culprit: `degree ${entry.degree ?? 2}`, rival: lower, wayOut: `${title}.` }
      : { culprit: entryName(entry), wayOut: replaces ? 'Use the plain values instead.' : 'Remove it.' },
  );
  return remark
    ? [{ ...remark, topic: entry.type, location: entryLocation(entry), proposals: [{ title, change }] }]
    : [];
}

function judgeKernel(subject: Subject): Remark[] {
  const { kernel, places } = subject.spec;
  const comparison = subject.analysis.comparisons.find(({ id }) => id === 'kernel');
  if (!comparison || !kernel) return [];
  const title = 'Use a linear model';
  const remark = compared(subject, comparison, {
    culprit: `the ${kernel.type} kernel`,
    rival: 'a linear model',
    wayOut: `${title}.`,
  });
  const location = places.kernel ?? places.estimator ?? places.model;
  return remark ? [{ ...remark, topic: 'kernel', location, proposals: [{ title, change: comparison.change }] }] : [];
}
