import { mutableColumns } from '../model/attack';
import { stepsBehind } from '../model/step-values';
import { hasManyOutputs } from '../protocol/family';
import { guessedGaming } from '../protocol/gaming';
import type { Problem, ReadModel } from '../spec/reading';
import { activeTerms, inputsRead, type ModelSpec } from '../spec/spec';
import { hasManyValues } from '../spec/statistics';
import { inputsOfSteps } from '../spec/step';
import type { Rule } from './rule';
import { quoted } from './wording';

export const unattacked: Rule = {
  name: 'unattacked',
  summary: 'A column is not tested as you may think it is.',
  severity: 'information',
  explanation: `The attack follows slopes, and a column that only enters binned or compared has none, whatever \`mutable\` says. Yet a
small lie that crosses an edge can move the prediction a long way. Only a \`gaming\` section measures that, so the rule
marks each such column that no section moves.

It also marks a name under \`columns\` in pyproject.toml that matches no column of a model's table, since the column that
was meant keeps its defaults; and a project's \`gaming\` section of which a model's table has no column.`,
  remedy: `The quick fix drafts a \`gaming\` section, in pyproject.toml for a script, with a comment on each thing to decide. If
nobody can misreport the column, set \`mutable: false\` for it. Correct a name that is misspelt.`,
  example: {
    file: 'loans.model.yaml',
    text: `robustlint: 1
data: { path: data/credit.csv, target: status, positive: bad }
model: { family: logistic }
features: [income, amount]
basis:
  - { type: bins, columns: [income], edges: [70, 100, 140, 200] }
`,
  },
};

/** What the draft supposes, until the user decides. */
const GUESS = { up: '10%', down: '10%' };

/** Needs no fit, so it also speaks of a model that has none because all its columns are binned. */
export function unattackedProblems({ spec, trusted = [] }: ReadModel, model: number): Problem[] {
  const moved = [...trusted, ...(spec.gaming?.columns.map(({ name }) => name) ?? [])];
  const inputs = bandedInputs(spec).filter((input) => !moved.includes(spec.inputs[input].name));
  const names = inputs.map((input) => spec.inputs[input].name);
  const canGame = !hasManyOutputs(spec.family);
  const draft = guessedGaming(
    spec.family,
    names.map((name) => ({ name, ...GUESS })),
  );
  const cure = spec.gaming ? 'List it under "gaming"' : 'Write a "gaming" section';
  return inputs.map((input, k) => ({
    rule: 'unattacked',
    topic: names[k],
    message: `${quoted(names[k])} only enters the model binned or compared, so the attack leaves it alone.${canGame ? ` ${cure} to measure what misreporting it would win.` : ''}`,
    location: spec.features.find((feature) => feature.inputs.includes(input))?.location ?? spec.places.model,
    ...(canGame && { gaming: { model, draft } }),
  }));
}

/** The numeric columns that the model cuts into bands, and the attack does not move. */
function bandedInputs(spec: ModelSpec): number[] {
  const needed = stepsBehind(
    spec.steps,
    activeTerms(spec).map(({ step }) => step),
  );
  const bands = [...needed.keys()].filter((id) => needed[id] && spec.steps[id].kind === 'bands');
  if (bands.length === 0) return [];
  const [inputsOf, attacked] = [inputsOfSteps(spec.steps), mutableColumns(spec).map(({ input }) => input)];
  return inputsRead(spec).filter(
    (input) =>
      !spec.inputs[input].levels &&
      !spec.inputs[input].derivedFrom &&
      !attacked.includes(input) &&
      bands.some((id) => inputsOf[id].has(input)) &&
      hasManyValues(spec.train.inputs[input]),
  );
}
