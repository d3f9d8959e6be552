import type { FarValue, MissingCode } from '../analysis/analysis';
import { fileName, rowNoun } from '../protocol/file-name';
import { capitalised, counted, formatNumber, formatPercent, formatRatio, listed } from '../protocol/format';
import type { ExposedRow } from '../protocol/model';
import { rowsWrittenOut } from '../spec/spec';
import { lineOf } from '../text/location';
import type { Remark, Rule, AnalysedModel } from './rule';
import { quoted } from './wording';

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

In a table of any size, it also reports:

- a likely code for missing: a value such as -200 or 9999 that fills several rows of a column, far from all its others;
- two levels of a column that differ only in letter case, character width or a final full stop.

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
  check: (subject) => [...likelyCodes(subject), ...outliers(subject), ...misspeltLevels(subject)],
};

function outliers({ spec: { train, places }, analysis: { exposedRows, farValues } }: AnalysedModel): Remark[] {
  if (rowsWrittenOut(train) < LEAST_ROWS) return [];
  const { uri } = train.table;
  const dominant = exposedRows.filter(({ timesMean, share }) => timesMean >= TIMES_MEAN && share >= LEAST_SHARE);
  const lines = new Set([...farValues, ...dominant].map(({ line }) => line));
  return [...lines].map((line): Remark => {
    const far = farValues.filter((value) => value.line === line);
    const row = dominant.find((candidate) => candidate.line === line);
    const facts = [...far.map(farFact), ...(row ? [exposedFact(row)] : [])];
    return {
      topic: far.at(0)?.column ?? 'row',
      severity: 'information',
      message: `On ${where(uri, line)}, ${facts[0]}. Check it for a typo, since one such row can decide the other findings.`,
      location: places.path ?? places.model,
      details: facts.slice(1).map((fact) => `${capitalised(fact)}.`),
      related: [{ place: lineOf(uri, line), message: 'The row that stands out' }],
    };
  });
}

/** One remark for each code, since a table uses the same one in many columns. */
function likelyCodes({ spec: { train, places }, analysis: { missingCodes }, source }: AnalysedModel): Remark[] {
  return [...new Set(missingCodes.map(({ value }) => value))].map((value): Remark => {
    const [first, ...more] = missingCodes.filter((code) => code.value === value).sort((a, b) => b.rows - a.rows);
    const also =
      more.length > 0
        ? `, and likewise in ${listed(
            more.map(({ column }) => quoted(column)),
            3,
          )}`
        : '';
    const cure =
      source === 'python' ? 'make it NaN before the fit, such as with na_values' : 'list it under missingValues';
    return {
      topic: `code ${value}`,
      severity: 'information',
      message: `${codeFact(first)}${also}. If ${value} stands for a missing value, ${cure}.`,
      location: places.path ?? places.model,
      details: more.map((code) => `${codeFact(code)}.`),
      related: [{ place: lineOf(train.table.uri, first.firstLine), message: `The first row with ${value}` }],
    };
  });
}

function codeFact({ column, value, rows, others: { min, max } }: MissingCode): string {
  const rest = `${formatNumber(min, 6)} to ${formatNumber(max, 6)}`;
  return `${quoted(column)} is ${value} in ${counted(rows, 'row')}, far from its other values (${rest})`;
}

/** They stay apart, as they do in the user's own training, so only saying so keeps that from being silent. */
function misspeltLevels({ spec: { inputs, train, places } }: AnalysedModel): Remark[] {
  const { uri } = train.table;
  return inputs.flatMap(({ name, levels = [] }, input): Remark[] => {
    const spellings = levels.map((level) => level.normalize('NFKC').toLowerCase().replace(/\.$/, ''));
    const firstOf = new Map([...spellings.entries()].reverse().map(([code, spelling]) => [spelling, code]));
    // Single letters are codes, in which the case often counts.
    const twin = spellings.findIndex((spelling, code) => spelling.length > 1 && firstOf.get(spelling) !== code);
    if (twin < 0) return [];
    const codes = train.inputs[input];
    const count = (code: number): number =>
      codes.reduce((sum, value, row) => sum + (value === code ? (train.copies?.[row] ?? 1) : 0), 0);
    const [rare, usual] = [twin, firstOf.get(spellings[twin]) ?? twin].sort((a, b) => count(a) - count(b));
    if (count(rare) === 0) return [];
    const line = train.lines[codes.indexOf(rare)];
    const fact = `${quoted(name)} is ${quoted(levels[rare])}, which counts as another level than ${quoted(levels[usual])}`;
    return [
      {
        topic: name,
        severity: 'information',
        message: `On ${where(uri, line)}, ${fact}. If they mean the same, spell them alike.`,
        location: places.path ?? places.model,
        related: [{ place: lineOf(uri, line), message: 'The rarer spelling' }],
      },
    ];
  });
}

function where(uri: string, line: number): string {
  return `${rowNoun(uri)} ${line} of ${fileName(uri)}`;
}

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
