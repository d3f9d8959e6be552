import type { FarValue } from '../analysis/analysis';
import { fileName } from '../protocol/file-name';
import { formatNumber, formatPercent, formatRatio } from '../protocol/format';
import type { ExposedRow } from '../protocol/model';
import { lineOf } from '../text/location';
import type { Remark, Rule } from './rule';
import { capitalised, quoted } from './wording';

const LEAST_ROWS = 100;
const TIMES_MEAN = 40;
const LEAST_SHARE = 0.05;

export const dominantRows: Rule = {
  name: 'dominant-rows',
  summary: 'One row or value stands so far from the rest that it is probably a typo.',
  severity: 'information',
  explanation: `One misplaced decimal point can decide every other figure, so look at this finding first. In a table of
${LEAST_ROWS} rows or more it reports:

- a row that an attack harms at least ${TIMES_MEAN} times as much as the average row, and that bears ${formatPercent(LEAST_SHARE)} of all the harm;
- a value of a mutable column or of a numeric target that lies at least 4 times as far from the median as any other.

The finding links to the line of the table.`,
  remedy: `Correct the value or delete the row. If the value is a code for "missing", list it under \`missingValues\`.
If it is real, ignore the finding.`,
  example: {
    file: 'typo.model.yaml',
    text: `robustlint: 1
data: { path: data/cars-typo.csv, target: mpg }
features: [weight, year]
`,
  },
  needs: { rows: true },
  check({ spec: { train, places }, analysis: { exposedRows, farValues } }) {
    if (train.count < LEAST_ROWS) return [];
    const { uri } = train.table;
    const dominant = exposedRows.filter(({ timesMean, share }) => timesMean >= TIMES_MEAN && share >= LEAST_SHARE);
    const lines = new Set([...farValues, ...dominant].map(({ line }) => line));
    return [...lines].map((line): Remark => {
      const far = farValues.filter((value) => value.line === line);
      const row = dominant.find((candidate) => candidate.line === line);
      const facts = [...far.map(farFact), ...(row ? [exposedFact(row)] : [])];
      const where = `${/\.parquet$/i.test(uri) ? 'row' : 'line'} ${line} of ${fileName(uri)}`;
      return {
        topic: far.at(0)?.column ?? 'row',
        severity: 'information',
        message: `On ${where}, ${facts[0]}. Check it for a typo, since one such row can decide the other findings.`,
        location: places.path ?? places.model,
        details: facts.slice(1).map((fact) => `${capitalised(fact)}.`),
        related: [{ place: lineOf(uri, line), message: 'The row that stands out' }],
      };
    });
  },
};

function farFact({ column, value, median, nextFarthest }: FarValue): string {
  const times = Math.abs(value - median) / Math.abs(nextFarthest - median);
  return (
    `${quoted(column)} is ${formatNumber(value, 6)}, which is ${formatRatio(times)} as far from the median ` +
    `(${formatNumber(median, 6)}) as any other value`
  );
}

function exposedFact({ timesMean, share }: ExposedRow): string {
  return `one row bears ${formatPercent(share)} of all the harm that an attack does, ${formatRatio(timesMean)} the average`;
}
