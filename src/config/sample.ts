// From tables to a model's inputs, target and rows.
import { counted, listed } from '../protocol/format';
import type { Input, ModelSpec, Rows, Target } from '../spec/spec';
import { hasManyValues, summarize } from '../spec/statistics';
import { fileName } from '../table/fault';
import { asNumberLevel, coded, codedLike, levelsOn, levelValues } from './levels';
import { spellingFinder, type Outline } from './outline';
import { type Named, settingAt, valueAt } from './places';
import { quoted, refuse, suggestion } from './refusal';
import type { RowChoice } from './row-choice';
import { columnOf, type Needs, type UsedTable } from './tables';
import { completeRows, dropDecidedLevels, isTwoValued, levelTest, UNDECIDED } from './usable-rows';

export type Sample = Pick<ModelSpec, 'target' | 'inputs' | 'train' | 'test'>;

export function isCategorical(name: string, train: UsedTable, { settings }: Needs): boolean {
  return columnOf(train, name).kind === 'text' || settings(name).type === 'categorical';
}

/** `checkSize` sees the number of levels of each categorical column, and of classes, before any row is copied. */
export function sampleOf(
  outline: Outline,
  needs: Needs,
  { train, test }: { train: UsedTable; test?: UsedTable },
  checkSize: (levels: Map<string, string[]>, classCount: number) => void,
): Sample {
  const choice = completeRows(train, outline.data.keys);
  const testChoice = test && completeRows(test, outline.data.keys);
  const target = targetOf(outline, train, choice);
  const complete = choice.rows;
  const twoValued = dropDecided(outline, needs, train, choice, target);

  const levels = new Map<string, string[]>();
  for (const { name } of outline.columns) {
    if (isCategorical(name, train, needs)) levels.set(name, levelsOn(coded(columnOf(train, name)), choice.rows));
  }
  checkSize(levels, outline.family === 'multinomial' ? (target.classes?.length ?? 1) : 1);

  if (test && testChoice) {
    const tested = (name: string) => codedLike(columnOf(test, name), columnOf(train, name));
    const known = target.classes ? new Map([...levels, [target.name, target.classes]]) : levels;
    const unseen = [...known].flatMap(([name, seen]) => {
      const trained = new Set(seen);
      return levelTest(name, tested(name), (level) => !trained.has(level));
    });
    const emptied = twoValued.flatMap(({ name }) => {
      const [before, after] = [complete, choice.rows].map((rows) => levelsOn(coded(columnOf(train, name)), rows));
      return levelTest(name, tested(name), (level) => before.includes(level) && !after.includes(level));
    });
    const columns = testChoice.drop('unseen-level', [...unseen, ...emptied]);
    if (testChoice.count === 0) {
      const cause = `each has a level of ${listed(columns.map(quoted))} that no training row has`;
      refuse('data', `No row of ${fileName(test.table.uri)} can be used: ${cause}. Spell them alike.`, test.location);
    }
  }

  const rowsOf = (used: UsedTable, chosen: RowChoice) => gatherRows(outline, used, chosen, train, levels, target);
  const rows = rowsOf(train, choice);
  const inputs = outline.columns.map(({ name }, index): Input => {
    if (levels.has(name)) return { name, levels: levels.get(name), mutable: false };
    const { mutable = hasManyValues(rows.inputs[index]), scale } = needs.settings(name);
    const { min, max } = summarize(rows.inputs[index]);
    return { name, mutable: mutable && min < max, scale };
  });
  return { target, inputs, train: rows, test: test && testChoice && rowsOf(test, testChoice) };
}

function targetOf({ family, data }: Outline, train: UsedTable, choice: RowChoice): Target {
  const { target: name, positive } = data.keys;
  const column = columnOf(train, name);
  const location = settingAt(data.node, ['target']) ?? data.node.location;
  const classifies = family === 'logistic' || family === 'multinomial';
  if (!classifies && column.kind === 'numeric') return { name };

  const classes = levelsOn(coded(column), choice.rows);
  const examples = listed(classes.map(quoted), 4);
  if (!classifies) {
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
  if (family === 'multinomial') return { name, classes };
  if (classes.length > 2) {
    const found = `A logistic model needs two classes, but ${quoted(name)} has ${counted(classes.length, 'value')}`;
    const measured = column.kind === 'numeric' && column.spelling === 'decimal';
    refuse('ill-posed', `${found}: ${examples}. Set the family to ${measured ? 'linear' : 'multinomial'}.`, location);
  }
  if (positive === undefined) return { name, classes };
  const chosen =
    spellingFinder(classes)(positive) ?? classes.find((each) => asNumberLevel(each) === asNumberLevel(positive));
  if (chosen === undefined) {
    const message = `${quoted(positive)} is not a class of ${quoted(name)}. ${suggestion(positive, classes, 'classes')}`;
    refuse('config', message, valueAt(data.node, ['positive']));
  }
  return { name, classes: chosen === classes[1] ? classes : classes.toReversed() };
}

/** Gives the two-valued numeric columns whose values it treated as levels. */
function dropDecided(outline: Outline, needs: Needs, train: UsedTable, choice: RowChoice, target: Target): Named[] {
  const column = columnOf(train, target.name);
  const counts = outline.family === 'poisson' && column.kind === 'numeric' ? column.values : undefined;
  if (outline.ridge > 0 || (outline.family !== 'logistic' && !counts)) return [];
  const categorical = outline.columns.filter(({ name }) => isCategorical(name, train, needs));
  const twoValued = outline.columns.filter(({ name }) => {
    const feature = columnOf(train, name);
    return feature.kind === 'numeric' && !isCategorical(name, train, needs) && isTwoValued(feature, choice);
  });
  const groups = [...categorical, ...twoValued].map((named) => ({ ...named, ...coded(columnOf(train, named.name)) }));
  if (groups.length === 0) return [];

  if (counts) {
    // Negative counts, or none above 0, are faults of the target that the analysis reports.
    const { min, max } = summarize(choice.take(counts));
    const outcome = (row: number) => (counts[row] > 0 ? UNDECIDED : 1);
    if (min === 0 && max > 0) dropDecidedLevels(choice, groups, outcome, 'The counts of 0 are set apart');
  } else {
    const { codes, levels } = coded(column);
    const first = levels.indexOf(target.classes?.[0] ?? '');
    dropDecidedLevels(choice, groups, (row) => (codes[row] === first ? 1 : 2), 'The classes are separable');
  }
  return twoValued;
}

function gatherRows(
  { columns, data }: Outline,
  used: UsedTable,
  choice: RowChoice,
  train: UsedTable,
  levels: Map<string, string[]>,
  target: Target,
): Rows {
  const valuesOf = (name: string, order?: string[]): Float64Array => {
    const column = columnOf(used, name);
    if (!order && column.kind === 'numeric') return choice.take(column.values);
    return levelValues(codedLike(column, columnOf(train, name)), order ?? [], choice.rows);
  };
  const { weight, offset } = data.keys;
  const { uri, sha256, lines } = used.table;
  return {
    count: choice.count,
    inputs: columns.map(({ name }) => valuesOf(name, levels.get(name))),
    target: valuesOf(target.name, target.classes),
    weight: weight === undefined ? undefined : valuesOf(weight),
    offset: offset === undefined ? undefined : valuesOf(offset),
    lines: choice.rows?.map((row) => lines[row]) ?? lines,
    table: { uri, sha256, dropped: choice.dropped },
  };
}
