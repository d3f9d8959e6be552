import type { Rule } from './rule';

export const data: Rule = {
  name: 'data',
  summary: 'A table cannot be read without guessing.',
  severity: 'error',
  explanation: `The table is absent, empty or damaged, a row has the wrong number of cells, or a column that the model
uses holds something unclear, such as text among numbers, or a value that is infinite or above 1e150. Columns that the
model does not use never cause it. It cannot be turned off, and the command line exits with status 2.`,
  remedy: `Correct the line that the message names, or set the key that it suggests, such as \`missingValues\`,
\`thousands\`, \`units\`, \`decimal\` or \`encoding\`. docs/tables.md describes them.`,
  example: {
    file: 'cars.model.yaml',
    text: `robustlint: 1
data: { path: data/cars.csv, target: mpg, missing: error }
features: [horsepower, year]
`,
  },
};
