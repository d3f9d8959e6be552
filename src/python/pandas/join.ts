import type { Column } from '../values/column';
import { listOf, ordered } from '../values/containers';
import type { Context } from '../values/context';
import { asString, oneOrMany } from '../values/convert';
import type { Call, Methods } from '../values/entry';
import { keepRows, type Rows, unlabelled } from '../values/rows';
import { Constant, known, refuse, type Value } from '../values/value';
import { byLabel, freshRows, joinOnLabels, onto } from './align';
import { asLabel } from './assign';
import { Frame } from './frame';
import { labelsIn } from './labels';
import { rowKeys } from './row-methods';
import { columnIndex } from './select';
import { stack } from './stack';
import { axisOf } from './statistics';

const ROW_LIMIT = 5_000_000;

export function asTable(given: Value): Frame {
  const value = known(given);
  return value instanceof Frame && !value.isArray ? value : refuse('this is not a DataFrame or a Series');
}

function below(frames: Frame[], isInner: boolean, call: Call): Frame {
  const isSeries = frames.every(({ isFlat }) => isFlat);
  const labels = [...new Set(frames.flatMap(({ columns }) => columns.map(({ label }) => label)))];
  if (call.boolean('sort')) labels.sort((a, b) => (a < b ? -1 : 1));
  const partOf = (frame: Frame, label: Column['label']) =>
    frame.columns.some((column) => column.label === label)
      ? frame.columns[columnIndex(frame, new Constant(label))]
      : undefined;
  const filled = frames.filter((frame) => frame.count > 0 || frame.columns.length > 0);
  const parts = isSeries
    ? [filled.map(({ only }) => only)]
    : labels.map((label) => filled.map((frame) => partOf(frame, label)));
  if (filled.length === 0) refuse('there is nothing to join');
  const { rows, columns } = stack(
    filled,
    parts.filter((column) => !isInner || column.every(Boolean)),
    call.context,
  );
  return new Frame(isSeries ? 'series' : 'frame', call.boolean('ignore_index') ? unlabelled(rows) : rows, columns);
}

export function concatenated(call: Call): Frame {
  const frames = call.context.items(ordered(call.value('objs'))).map(asTable);
  const how = call.choice('join', ['outer', 'inner']);
  if (axisOf(call) !== 1) return below(frames, how === 'inner', call);
  const { rows, parts } = joinOnLabels(
    frames.filter(({ columns }) => columns.length > 0),
    call.boolean('sort') && how === 'outer' ? 'sorted' : how,
  );
  return new Frame(
    'frame',
    rows,
    parts.flat().map((column, index) => (call.boolean('ignore_index') ? { ...column, label: index } : column)),
  );
}

function suffixed(left: Column[], right: Column[], suffixes: string[]): Column[] {
  return [left, right].flatMap((side, index) => {
    const others = new Set((index ? left : right).map(({ label }) => label));
    return side.map((column) =>
      others.has(column.label) ? { ...column, label: `${column.label}${suffixes[index]}` } : column,
    );
  });
}

function keyColumns(frame: Frame, labels: Column['label'][]): Column[] {
  return labels.map((label) => frame.columns[columnIndex(frame, new Constant(label))]);
}

/** For each row of the result, its rows on the left and on the right. */
function matches(left: string[], right: string[], keepsAll: boolean, context: Context): [number[], number[]] {
  const places = new Map<string, number[]>();
  right.forEach((key, place) => places.get(key)?.push(place) ?? places.set(key, [place]));
  const found = left.map((key) => places.get(key) ?? (keepsAll ? [-1] : []));
  const total = found.reduce((sum, list) => sum + list.length, 0);
  if (total > ROW_LIMIT) refuse('this join gives too many rows to follow');
  context.spend(total);
  return [found.flatMap((list, place) => list.map(() => place)), found.flat()];
}

export function merged(call: Call, left: Frame): Frame {
  const right = asTable(call.value('right'));
  const how = call.choice('how', ['inner', 'left']);
  const suffixes = oneOrMany(call.optional('suffixes') ?? listOf(['_x', '_y'])).map((suffix) => asString(suffix));
  if (call.boolean('left_index') && call.boolean('right_index')) return joined(left, right, how, suffixes);
  if (call.boolean('left_index') || call.boolean('right_index'))
    refuse('merging an index with a column is not understood');
  const shared = left.columns
    .map(({ label }) => label)
    .filter((label) => right.columns.some((column) => column.label === label));
  const [leftKeys, rightKeys] = ['left_on', 'right_on'].map((name) => {
    const given = call.optional(name) ?? call.optional('on');
    return given ? labelsIn(given, call.context).map(asLabel) : shared;
  });
  if (leftKeys.length === 0) refuse('the tables have no column in common', 'MergeError');
  const [from, to] = matches(
    rowKeys(keyColumns(left, leftKeys), left.rows),
    rowKeys(keyColumns(right, rightKeys), right.rows),
    how === 'left',
    call.context,
  );
  const repeats = new Set(from).size < from.length;
  let rows: Rows = repeats ? freshRows(left.rows, from) : unlabelled(keepRows(left.rows, from));
  if (!left.rows.base.file && right.rows.base.file) rows = freshRows(right.rows, to);
  if (repeats && how === 'inner')
    rows = {
      ...rows,
      disorder: call.context.unknown('the order of the rows of this join depends on the version of pandas'),
    };
  const others = right.columns.filter(
    ({ label }) => !rightKeys.some((key, index) => key === label && leftKeys[index] === label),
  );
  return new Frame(
    'frame',
    rows,
    suffixed(onto(left, rows, from), onto({ rows: right.rows, columns: others }, rows, to), suffixes),
  );
}

function joined(left: Frame, right: Frame, how: 'left' | 'inner' | 'outer', suffixes: string[]): Frame {
  if (how === 'left')
    return new Frame('frame', left.rows, suffixed([...left.columns], byLabel(right, left.rows), suffixes));
  const { rows, parts } = joinOnLabels([left, right], how === 'outer' ? 'sorted' : how);
  return new Frame('frame', rows, suffixed(parts[0], parts[1], suffixes));
}

export const MERGE_PARAMETERS =
  'right, how, on, left_on, right_on, left_index, right_index, *, suffixes, ~validate, ~copy';

export const JOINING: Methods<Frame> = {
  merge: { parameters: MERGE_PARAMETERS, run: merged },
  join: {
    parameters: 'other, !on, how, lsuffix, rsuffix',
    run(call, frame) {
      const [how, suffixes] = [
        call.choice('how', ['left', 'inner', 'outer']),
        [call.string('lsuffix', ''), call.string('rsuffix', '')],
      ];
      return oneOrMany(call.value('other')).reduce<Frame>(
        (left, right) => joined(left, asTable(right), how, suffixes),
        frame,
      );
    },
  },
  append: {
    parameters: 'other, ignore_index, *, sort',
    run: (call, frame) => below([frame, ...oneOrMany(call.value('other')).map(asTable)], false, call),
  },
};
