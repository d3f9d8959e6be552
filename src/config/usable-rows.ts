// Which rows a model leaves out; see docs/theory.md.
import { listed } from '../protocol/format';
import { summarize } from '../spec/statistics';
import { fileName } from '../table/fault';
import type { TableColumn } from '../table/table';
import { type Coded, coded } from './levels';
import type { Named } from './places';
import { quoted, Refusal, refuse } from './refusal';
import { RowChoice, type RowTest } from './row-choice';
import type { DataKeys } from './schema';
import { cellFault, columnOf, tableProblem, type UsedTable } from './tables';

/** The rows that have every value that the model needs, and a weight above 0. */
export function completeRows(used: UsedTable, keys: DataKeys): RowChoice {
  const { table, location } = used;
  const choice = new RowChoice(table.rowCount);
  const tests = [...used.columns.values()].flatMap(missingTest);
  if (keys.missing === 'error' && tests.length > 0) {
    const row = table.lines.findIndex((_, index) => tests.some(({ fails }) => fails(index)));
    const columns = listed(tests.filter(({ fails }) => fails(row)).map(({ column }) => quoted(column)));
    const complaint = `there is no value for ${columns}. Fill it in, or set "missing" to drop.`;
    throw new Refusal([tableProblem(table.uri, cellFault(table, row, complaint), location)]);
  }
  const incomplete = choice.drop('missing', tests);
  if (choice.count === 0) {
    const empty = incomplete.filter((name) => coded(columnOf(used, name)).levels.length === 0);
    const cause =
      empty.length > 0
        ? `there is no value at all for ${listed(empty.map(quoted))}`
        : `each lacks a value in one of ${listed(incomplete.map(quoted))}`;
    const cure = `: ${cause}. Fill in the values, or leave such a column out.`;
    refuse('data', `${fileName(table.uri)} has no complete row${incomplete.length > 0 ? cure : '.'}`, location);
  }

  const weight = keys.weight === undefined ? undefined : columnOf(used, keys.weight);
  if (weight?.kind === 'numeric' && summarize(weight.values).min === 0) {
    choice.drop('zero-weight', [{ column: weight.name, fails: (row) => weight.values[row] === 0 }]);
    if (choice.count === 0) {
      const message = `Every complete row of ${fileName(table.uri)} has 0 for the weight ${quoted(weight.name)}.`;
      refuse('data', `${message} Choose another column for "weight".`, location);
    }
  }
  return choice;
}

function missingTest(column: TableColumn): RowTest[] {
  if (column.kind === 'text') {
    const { codes } = column;
    return codes.includes(-1) ? [{ column: column.name, fails: (row) => codes[row] < 0 }] : [];
  }
  const { values } = column;
  const complete = summarize(values).count === values.length;
  return complete ? [] : [{ column: column.name, fails: (row) => Number.isNaN(values[row]) }];
}

export function isTwoValued({ values }: { values: Float64Array }, choice: RowChoice): boolean {
  const { rows, count } = choice;
  const seen: number[] = [];
  for (let i = 0; i < count && seen.length <= 2; i++) {
    const value = values[rows ? rows[i] : i];
    if (!seen.includes(value)) seen.push(value);
  }
  return seen.length === 2;
}

/** What a row's target shows, as a bit. A level is decided unless its rows together show both bits. */
export type Outcome = (row: number) => number;
export const UNDECIDED = 0b11;

/** Leaves out, until none is left, the rows of each level whose coefficient would be infinite. */
export function dropDecidedLevels(choice: RowChoice, groups: (Named & Coded)[], outcome: Outcome, cause: string): void {
  for (;;) {
    const tests = groups.flatMap(({ name, codes, levels }): RowTest[] => {
      const shown = new Uint8Array(levels.length);
      choice.forEach((row) => (shown[codes[row]] |= outcome(row)));
      const decided = shown.some((bits) => bits !== 0 && bits !== UNDECIDED);
      return decided ? [{ column: name, fails: (row) => shown[codes[row]] !== UNDECIDED }] : [];
    });
    const columns = choice.drop('decided-level', tests);
    if (columns.length === 0) return;
    if (choice.count === 0) {
      const { location } = groups.find(({ name }) => name === columns[0]) ?? groups[0];
      const message = `${cause} by ${listed(columns.map(quoted))}, so no finite coefficients exist.`;
      refuse('ill-posed', `${message} Set a ridge above 0, or remove such a column.`, location);
    }
  }
}

/** Fails the rows at the levels that `isOut` picks. */
export function levelTest(column: string, { codes, levels }: Coded, isOut: (level: string) => boolean): RowTest[] {
  const out = levels.map(isOut);
  return out.includes(true) ? [{ column, fails: (row) => out[codes[row]] }] : [];
}
