import { findComparison } from '../protocol/comparison';
import { measureOf } from '../protocol/measure';
import { comparisonDetails, ratioClause } from './compared';
import type { Rule } from './rule';
import { bothLosses } from './wording';

export const missingBasis: Rule = {
  name: 'missing-basis',
  summary: 'The model is too simple for its data: a quadratic one is less sensitive and better under attack.',
  severity: 'information',
  explanation: `Simpler is not always safer. A straight line through curved data leaves large residuals, and the harm
that an attacker can do to a row grows with its residual.

A model with no basis is compared with one that has every square and product of its numeric columns, if that makes at
most 100 terms. In a config, a column of yes and no is left out of them. The rule speaks when the model is at least 1.25
times as sensitive as the quadratic one, and the quadratic one's loss under attack is lower by more than 1% and more than
two standard errors. This ratio is never measured by retraining.`,
  remedy: 'Add a polynomial of degree 2.',
  example: {
    file: 'cars.model.yaml',
    text: `robustlint: 1
data: { path: data/cars.csv, target: mpg }
features: [weight, horsepower, acceleration, year]
`,
  },
  needs: { comparisons: ['quadratic'] },
  check(subject) {
    const { spec, analysis } = subject;
    const comparison = findComparison(analysis, { kind: 'quadratic' });
    if (comparison?.verdict !== 'information') return [];
    const ratio = ratioClause(subject, comparison, 'a quadratic one') ?? '';
    const losses = `${measureOf(spec).name} is ${bothLosses(spec, analysis.figures, comparison)}`;
    return [
      {
        topic: 'quadratic',
        severity: 'information',
        message: `This model is too simple for its data, ${ratio} and worse under attack: ${losses}.`,
        advice: 'Add a polynomial of degree 2.',
        location: spec.places.features ?? spec.places.model,
        details: comparisonDetails(subject, comparison),
        comparison,
        proposals: [{ title: 'Add a polynomial of degree 2', change: comparison.change }],
      },
    ];
  },
};
