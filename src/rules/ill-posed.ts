import type { IllPosed } from '../analysis/analysis';
import type { Problem } from '../spec/reading';
import type { ModelSpec } from '../spec/spec';
import type { Location } from '../text/location';
import type { Rule } from './rule';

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
    'The message names the column or the setting at fault. Where the lack of a ridge is the cause, a small one is enough.',
  example: {
    file: 'cars.model.yaml',
    text: `robustlint: 1
data: { path: data/cars.csv, target: origin }
model: { family: logistic }
features: [weight, year]
`,
  },
};

export function illPosedProblem(spec: ModelSpec, { message, at }: IllPosed): Problem {
  return { rule: 'ill-posed', message, location: locationOf(spec, at) ?? spec.places.model };
}

function locationOf({ features, basis, places }: ModelSpec, at: IllPosed['at']): Location | undefined {
  if ('feature' in at) return features.find(({ name }) => name === at.feature)?.location ?? places.features;
  return 'entry' in at ? basis.at(at.entry)?.location : places[at.place];
}
