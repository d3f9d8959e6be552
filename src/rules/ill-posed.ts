import type { IllPosed } from '../analysis/analysis';
import { FIRST_RIDGE } from '../analysis/ill-posed';
import { RoundRidges } from '../analysis/round-ridges';
import type { Problem, ReadModel } from '../spec/reading';
import type { ModelSpec } from '../spec/spec';
import type { Location } from '../text/location';
import type { Rule } from './rule';
import { ridgeProposal } from './wording';

export const illPosed: Rule = {
  name: 'ill-posed',
  summary: 'The model has no meaningful fit, so no figure would mean anything.',
  severity: 'error',
  explanation: `No figures are given for a model when:

- it has no ridge, and has more terms than rows, classes that it separates perfectly, or a fit that is exact;
- its target is constant, or lies outside the family's range, such as a negative count or a third class;
- it takes the log of a value that is 0 or less;
- none of its columns is mutable, and it has no \`gaming\` section, so there is nothing to measure;
- a relative budget on the raw scale would move a column by more than its standard deviation;
- too few rows lie within a Huber model's \`delta\`: fewer than twice the number of terms.

In a script the same causes give \`not-analysed\`.`,
  remedy:
    'The message names the column or the setting at fault. Where the lack of a ridge is the cause, a small one is enough, and a quick fix adds it.',
  example: {
    file: 'cars.model.yaml',
    text: `robustlint: 1
data: { path: data/cars.csv, target: origin }
model: { family: logistic }
features: [weight, year]
`,
  },
};

/** `index` is the model's place among those of its file. */
export function illPosedProblem(model: ReadModel, index: number, { message, at, needsRidge }: IllPosed): Problem {
  const { spec } = model;
  const problem: Problem = { rule: 'ill-posed', message, location: locationOf(spec, at) ?? spec.places.model };
  if (!needsRidge) return problem;
  const ridges = new RoundRidges(spec);
  const proposal = ridgeProposal(spec, ridges.at(ridges.rungNear(FIRST_RIDGE)));
  return 'reason' in model.edits(proposal.change) ? problem : { ...problem, mend: { ...proposal, model: index } };
}

function locationOf({ features, basis, places }: ModelSpec, at: IllPosed['at']): Location | undefined {
  if ('feature' in at) return features.find(({ name }) => name === at.feature)?.location ?? places.features;
  return 'entry' in at ? basis.at(at.entry)?.location : places[at.place];
}
