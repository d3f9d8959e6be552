// From tables to a model's inputs, target and rows.
import { classifies, hasManyOutputs } from '../protocol/family';
import { counted, listed } from '../protocol/format';
import { countedRows, dropRows } from '../spec/counted-rows';
import type { Input, ModelSpec, Rows, Target } from '../spec/spec';
import { hasManyValues, summarize } from '../spec/statistics';
import { fileName } from '../table/fault';
import { completeRows } from './complete-rows';
import { gatherRows } from './gather-rows';
import { asNumberLevel, coded, levelsOn, levelValues } from './levels';
import { misspelling } from './misspelling';
import { spellingFinder, type Outline } from './outline';
import { settingAt, valueAt } from './places';
import { quoted, Refusal, refuse } from './refusal';
import { ridgeMend } from './ridge-mend';
import type { RowChoice } from './row-choice';
import { columnOf, type Needs, type UsedTable } from './tables';

const [YES_NO, TRUTHS] = [
  ['no', 'yes'],
  ['false', 'true'],
];

export type Sample = Pick<ModelSpec, 'target' | 'inputs' | 'train' | 'test'>;

export function isCategorical(name: string, train: UsedTable, { settings }: Needs): boolean {
  return columnOf(train, name).kind === 'text' || settings(name).type === 'categorical';
}

/** `checkSize` sees the number of levels of each categorical column, and of classes, before any term is built. */
export function sampleOf(
  outline: Outline,
  needs: Needs,
  { train, test }: { train: UsedTable; test?: UsedTable },
  checkSize: (levels: Map<string, string[]>, classCount: number) => void,
): Sample {
  const choice = completeRows(train, outline.data.keys);
  const testChoice = test && completeRows(test, outline.data.keys);
  const target = targetOf(outline, train, choice);
  const categorical = outline.columns.filter(({ name }) => isCategorical(name, train, needs));
  const found = new Map(categorical.map(({ name }) => [name, levelsOn(coded(columnOf(train, name)), choice.rows)]));
  const rowsOf = (used: UsedTable, chosen: RowChoice) =>
    gatherRows(outline, used, chosen, { train, levels: found, target });
  const complete = {
    train: rowsOf(train, choice),
    test: test && testChoice && ofKnownClasses(rowsOf(test, testChoice), target),
  };
  const usable = countedRows({
    ...outline,
    ...complete,
    inputs: outline.columns.map(({ name }) => ({ name, levels: found.get(name), mutable: false })),
  });
  if ('separatedBy' in usable) return refuseSeparation(outline, usable.separatedBy);
  if (test && usable.test?.count === 0) {
    const columns = usable.test.table.dropped.at(-1)?.columns ?? [];
    const cause = `each has a level of ${listed(columns.map(quoted))} that no training row has`;
    refuse('data', `No row of ${fileName(test.table.uri)} can be used: ${cause}. Spell them alike.`, test.location);
  }

  const {
    levels,
    train: rows,
    test: testRows,
  } = usable.train === complete.train ? { ...usable, levels: found } : onLevelsLeft(outline, usable, found);
  checkSize(levels, hasManyOutputs(outline.family) ? (target.classes?.length ?? 1) : 1);
  const inputs = outline.columns.map(({ name }, index): Input => {
    if (levels.has(name)) return { name, levels: levels.get(name), mutable: false };
    const { mutable = hasManyValues(rows.inputs[index]), scale } = needs.settings(name);
    const { min, max } = summarize(rows.inputs[index]);
    const column = columnOf(train, name);
    const words = column.kind === 'numeric' && column.spelling === 'boolean' && (column.isYesNo ? YES_NO : TRUTHS);
    return { name, mutable: mutable && min < max && !isBinned(name, outline), scale, ...(words && { words }) };
  });
  return { target, inputs, train: rows, test: testRows };
}

/** Of the entries that replace a column, the last one stands. */
function isBinned(column: string, { basis }: Outline): boolean {
  const replacing = basis.filter(({ keys }) => keys.type !== 'polynomial' && keys.type !== 'interaction');
  return (
    replacing.findLast(({ columns }) => columns?.some(({ name }) => name === column) ?? true)?.keys.type === 'bins'
  );
}

function ofKnownClasses(test: Rows, { name, classes }: Target): Rows {
  return classes ? dropRows(test, (row) => test.target[row] < 0, 'unseen-level', [name]) : test;
}

function refuseSeparation({ family, columns, model }: Outline, inputs: number[]): never {
  const cause = classifies(family) ? 'The classes are separable' : 'The targets of 0 are set apart';
  const message = `${cause} by ${listed(inputs.map((input) => quoted(columns[input].name)))}, so no finite coefficients exist.`;
  throw new Refusal([
    {
      rule: 'ill-posed',
      message: `${message} Set a ridge above 0, or remove such a column.`,
      location: columns[inputs[0]].location,
      mend: ridgeMend(model.node),
    },
  ]);
}

/** Numbers the levels anew, once some have lost all their rows. */
function onLevelsLeft(
  { columns }: Outline,
  { train, test }: Pick<Sample, 'train' | 'test'>,
  found: Map<string, string[]>,
) {
  const codings = (rows: Rows) =>
    columns.map(({ name }, input) => ({ codes: Int32Array.from(rows.inputs[input]), levels: found.get(name) ?? [] }));
  const all = Uint32Array.from(train.lines.keys());
  const levels = new Map(
    codings(train).flatMap((coding, input) =>
      coding.levels.length > 0 ? [[columns[input].name, levelsOn(coding, all)]] : [],
    ),
  );
  const renumbered = (rows: Rows): Rows => ({
    ...rows,
    inputs: codings(rows).map((coding, input) => {
      const order = levels.get(columns[input].name);
      return order ? levelValues(coding, order, undefined) : rows.inputs[input];
    }),
  });
  return { levels, train: renumbered(train), test: test && renumbered(test) };
}

function targetOf({ family, data }: Outline, train: UsedTable, choice: RowChoice): Target {
  const { target: name, positive } = data.keys;
  if (data.keys.trials !== undefined) return { name, classes: ['failure', 'success'] };
  const column = columnOf(train, name);
  const location = settingAt(data.node, ['target']) ?? data.node.location;
  if (!classifies(family) && column.kind === 'numeric') return { name };

  const classes = levelsOn(coded(column), choice.rows);
  const examples = listed(classes.map(quoted), 4);
  if (!classifies(family)) {
    const cure = `Set the family to ${classes.length > 2 ? 'multinomial' : 'logistic'}, or choose a numeric target.`;
    refuse('ill-posed', `A ${family} model predicts numbers, but ${quoted(name)} holds ${examples}. ${cure}`, location);
  }
  if (classes.length === 1) {
    refuse(
      'ill-posed',
      `The target ${quoted(name)} is ${examples} in every row, so there is nothing to learn.`,
      location,
    );
  }
  if (hasManyOutputs(family)) return { name, classes };
  if (classes.length > 2) {
    const found = `A logistic model needs two classes, but ${quoted(name)} has ${counted(classes.length, 'value')}`;
    const measured = column.kind === 'numeric' && column.spelling === 'decimal';
    refuse('ill-posed', `${found}: ${examples}. Set the family to ${measured ? 'linear' : 'multinomial'}.`, location);
  }
  if (positive === undefined) return { name, classes };
  const chosen =
    spellingFinder(classes)(positive) ?? classes.find((each) => asNumberLevel(each) === asNumberLevel(positive));
  if (chosen === undefined) {
    const written = { name: positive, location: valueAt(data.node, ['positive']) };
    throw new Refusal([
      misspelling(`${quoted(positive)} is not a class of ${quoted(name)}.`, written, classes, 'classes'),
    ]);
  }
  return { name, classes: chosen === classes[1] ? classes : classes.toReversed() };
}
