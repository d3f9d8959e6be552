// The chosen rows of a table as a model's numbers. A counted row stays one row, and a row of trials becomes two.
import { sharedFloats } from '../parallel/compute';
import type { Rows, Target } from '../spec/spec';
import { combined, gather } from '../spec/statistics';
import { codedLike, levelValues } from './levels';
import type { Outline } from './outline';
import type { RowChoice } from './row-choice';
import { columnOf, numbersOf, type UsedTable } from './tables';

/** How the training table spells and orders the levels and classes. */
interface Coding {
  train: UsedTable;
  levels: Map<string, string[]>;
  target: Target;
}

export function gatherRows(
  { columns, data }: Outline,
  used: UsedTable,
  choice: RowChoice,
  { train, levels, target }: Coding,
): Rows {
  const outcomes = data.keys.trials === undefined ? undefined : outcomesOf(used, choice, target.name, data.keys.trials);
  const rows = outcomes?.rows ?? choice.rows;
  const take = (values: Float64Array): Float64Array => (rows ? gather(values, rows) : values);
  const valuesOf = (name: string, order?: string[]): Float64Array => {
    const column = columnOf(used, name);
    if (!order && column.kind === 'numeric') return take(column.values);
    return levelValues(codedLike(column, columnOf(train, name)), order ?? [], rows);
  };
  const [weight, offset, exposure, count] = (['weight', 'offset', 'exposure', 'count'] as const).map((role) => {
    const name = data.keys[role];
    return name === undefined ? undefined : take(numbersOf(used, name));
  });
  const copies = combined([count, outcomes?.copies], (a, b) => a * b);
  const { uri, sha256, lines } = used.table;
  return {
    count: rows?.length ?? choice.count,
    inputs: columns.map(({ name }) => valuesOf(name, levels.get(name))),
    target: outcomes?.target ?? valuesOf(target.name, target.classes),
    copies,
    weight: combined([weight, copies], (a, b) => a * b),
    offset: combined([offset, exposure?.map(Math.log)], (a, b) => a + b),
    lines: rows?.map((row) => lines[row]) ?? lines,
    table: { uri, sha256, dropped: choice.dropped },
  };
}

/** One row for the failures of each row of trials and one for its successes, where it has any. */
function outcomesOf(used: UsedTable, choice: RowChoice, successes: string, trials: string) {
  const [won, tried] = [successes, trials].map((name) => numbersOf(used, name));
  const [rows, target, copies]: number[][] = [[], [], []];
  choice.forEach((row) => {
    [tried[row] - won[row], won[row]].forEach((count, outcome) => {
      if (count === 0) return;
      rows.push(row);
      target.push(outcome);
      copies.push(count);
    });
  });
  return { rows: Uint32Array.from(rows), target: shared(target), copies: shared(copies) };
}

function shared(values: ArrayLike<number>): Float64Array {
  const copy = sharedFloats(values.length);
  copy.set(values);
  return copy;
}
