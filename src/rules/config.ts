import type { Rule } from './rule';

export const config: Rule = {
  name: 'config',
  summary: 'A config file cannot be used.',
  severity: 'error',
  explanation: `The file does not parse, or it has an unknown key, a value of the wrong type, a column that the table
lacks, the target among its features, or a \`$ref\` that leads nowhere; or it passes one of the limits. The finding sits
on the token at fault. It cannot be turned off, and the command line exits with status 2.`,
  remedy:
    'Change what the message names; for a misspelling it gives the nearest valid name, and a quick fix writes it. docs/configs.md lists every key.',
  example: {
    file: 'cars.model.yaml',
    text: `robustlint: 1
data: { path: data/cars.csv, target: mpg }
features: [weight, year]
attack: { epsilom: 0.1 }
`,
  },
};
