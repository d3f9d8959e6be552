import { type Block, byLabel, freshRows, joinOnLabels, onto, placesOf } from '../frame/align';
import { asLabel } from '../frame/assign';
import { boxed } from '../frame/build';
import { patched } from '../frame/fill';
import { Frame } from '../frame/frame';
import { checkHeight, checkSideBySide } from '../frame/growth';
import { labelsIn } from '../frame/labels';
import { rowKeys } from '../frame/row-keys';
import { columnIndex } from '../frame/select';
import { stack } from '../frame/stack';
import { axisOf } from '../frame/statistics';
import { inherited, isSingle } from '../frame/storage';
import { type Cell, type Column, labelsOf, sortedLevels, valuesOf } from '../values/column';
import { listOf, ordered } from '../values/containers';
import { asString, oneOrMany } from '../values/convert';
import { defined } from '../values/definition';
import type { Call, Methods } from '../values/entry';
import { keepRows, type Rows, unlabelled } from '../values/rows';
import { Constant, known, refuse, type Value } from '../values/value';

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
  checkSideBySide(frames, call.context);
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

/** Another key would have brought other cells. */
function foundBy(keys: readonly Column[], columns: readonly Column[]): Column[] {
  return columns.map((column) => defined(column, { kind: 'opaque', of: keys }));
}

type How = 'inner' | 'left' | 'right' | 'outer';

/** Each row of `keys` beside each row of `others` that matches it, or with `keepsAll` beside −1 if none does. */
function matches(
  keys: string[],
  others: string[],
  keepsAll: boolean,
  count: (rows: number) => void,
): [number, number][] {
  const places = new Map<string, number[]>();
  others.forEach((key, place) => places.get(key)?.push(place) ?? places.set(key, [place]));
  const found = keys.map((key) => places.get(key) ?? (keepsAll ? [-1] : []));
  count(found.reduce((sum, list) => sum + list.length, 0));
  return found.flatMap((list, place) => list.map((other): [number, number] => [place, other]));
}

/** For each row of a merge, its rows on the left and on the right. An outer merge is sorted by its key. */
function pairsOf(left: Block, right: Block, how: How, count: (rows: number) => void): [number, number][] {
  if ([...left.columns, ...right.columns].some(isSingle)) refuse('a key of `float32` is not understood');
  const [leftKeys, rightKeys] = [left, right].map(({ columns, rows }) => rowKeys(columns, rows));
  if (how === 'inner' || how === 'left') return matches(leftKeys, rightKeys, how === 'left', count);
  const fromRight = matches(rightKeys, leftKeys, true, count).map(([to, from]): [number, number] => [from, to]);
  if (how === 'right') return fromRight;
  if (left.columns.length > 1 || left.columns[0].categories)
    refuse('an outer merge on several keys or on categories is not understood');
  const [own, others] = [left, right].map(({ columns, rows }) => valuesOf(columns[0], rows));
  const ranks = new Map<Cell, number>(sortedLevels([...own, ...others]).map((level, rank) => [level, rank]));
  const rankOf = ([from, to]: [number, number]) => ranks.get(from < 0 ? others[to] : own[from]) ?? ranks.size;
  const pairs = [...matches(leftKeys, rightKeys, true, count), ...fromRight.filter(([from]) => from < 0)];
  return pairs.sort((a, b) => rankOf(a) - rankOf(b));
}

/** The key keeps its type where both sides agree on it. */
function mergedKey(column: Column, left: Column, right: Column, rows: Rows): Column {
  const [kind, other] = [left, right].map(({ dtype, categories }) => `${dtype} ${String(categories?.toSorted())}`);
  const storage = left.storage?.name === right.storage?.name ? left.storage : inherited(left, right);
  if (kind === other) return { ...column, dtype: left.dtype, categories: left.categories, storage };
  if (left.dtype === 'object' || (left.categories && valuesOf(column, rows).some((cell) => typeof cell === 'string')))
    return boxed(column, rows);
  const isPlain = [left, right].every(({ dtype }) => dtype === 'int' || dtype === 'float');
  // Whole numbers beside floats stay whole or not, depending on the kind of merge.
  return isPlain
    ? { ...column, storage: storage ?? { name: 'float64', isInherited: true } }
    : { ...column, vague: 'is a key whose two sides differ in type' };
}

export function merged(call: Call, left: Frame): Frame {
  const { context } = call;
  const right = asTable(call.value('right'));
  checkSideBySide([left, right], context);
  const how = call.choice('how', ['inner', 'left', 'right', 'outer']);
  const suffixes = oneOrMany(call.optional('suffixes') ?? listOf(['_x', '_y'])).map((suffix) => asString(suffix));
  if (call.boolean('left_index') && call.boolean('right_index') && how !== 'right')
    return joined(left, right, how, suffixes);
  if (call.boolean('left_index') || call.boolean('right_index')) refuse('this merge on an index is not understood');
  const shared = left.columns
    .map(({ label }) => label)
    .filter((label) => right.columns.some((column) => column.label === label));
  const [leftKeys, rightKeys] = ['left_on', 'right_on'].map((name) => {
    const given = call.optional(name) ?? call.optional('on');
    return given ? labelsIn(given, context).map(asLabel) : shared;
  });
  if (leftKeys.length === 0) refuse('the tables have no column in common', 'MergeError');
  const pairs = pairsOf(
    left.with(keyColumns(left, leftKeys)),
    right.with(keyColumns(right, rightKeys)),
    how,
    (count) => {
      checkHeight([left.count, right.count], count, left.columns.length + right.columns.length, context);
      if (count > ROW_LIMIT) refuse('this join gives too many rows to follow');
      context.spend(count);
    },
  );
  const [from, to] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
  const repeats = new Set(from).size < from.length;
  let rows: Rows = repeats || from.includes(-1) ? freshRows(left.rows, from) : unlabelled(keepRows(left.rows, from));
  if (!left.rows.base.file && right.rows.base.file) rows = freshRows(right.rows, to);
  const unsure =
    repeats && how === 'inner'
      ? context.unknown('the order of the rows of this join depends on the version of pandas')
      : undefined;
  rows = {
    ...rows,
    disorder: unsure ?? left.rows.disorder ?? (repeats || how === 'right' ? right.rows.disorder : undefined),
  };
  const isKey = ({ label }: Column) => rightKeys.some((key, index) => key === label && leftKeys[index] === label);
  const uncategorised = (key: Column, label: Column['label'], side: Frame) =>
    key.categories ? mergedKey(key, key, keyColumns(side, [label])[0], rows) : key;
  const others = foundBy(keyColumns(left, leftKeys), onto(right, rows, to));
  const own = onto(left, rows, from).map((column) => {
    const twin = isKey(column) ? others.find(({ label }) => label === column.label) : undefined;
    if (!twin)
      return leftKeys.includes(column.label)
        ? uncategorised(column, rightKeys[leftKeys.indexOf(column.label)], right)
        : column;
    const [key] = keyColumns(left, [column.label]);
    const [other] = keyColumns(right, [column.label]);
    const keeps = from.map((place) => place >= 0);
    return mergedKey(
      keeps.includes(false) ? patched(column, rows, keeps, valuesOf(twin, rows)) : column,
      key,
      other,
      rows,
    );
  });
  return new Frame(
    'frame',
    rows,
    suffixed(
      own,
      others
        .filter((column) => !isKey(column))
        .map((column) =>
          rightKeys.includes(column.label)
            ? uncategorised(column, leftKeys[rightKeys.indexOf(column.label)], left)
            : column,
        ),
      suffixes,
    ),
  );
}

function joined(left: Frame, right: Frame, how: 'left' | 'inner' | 'outer', suffixes: string[]): Frame {
  // Unlike `concat`, this pairs every two rows that share a label, also where the two indexes are equal.
  placesOf([], right.rows);
  if (how === 'left')
    return new Frame('frame', left.rows, suffixed([...left.columns], byLabel(right, left.rows), suffixes));
  const { rows, parts } = joinOnLabels([left, right], how === 'outer' ? 'sorted' : how);
  const labels = how === 'outer' ? labelsOf(rows) : [];
  const ranks = new Map<Cell, number>(sortedLevels(labels).map((label, rank) => [label, rank]));
  const order = [...labels.keys()].sort(
    (a, b) => (ranks.get(labels[a]) ?? ranks.size) - (ranks.get(labels[b]) ?? ranks.size),
  );
  return new Frame('frame', how === 'outer' ? keepRows(rows, order) : rows, suffixed(parts[0], parts[1], suffixes));
}

export const MERGE_PARAMETERS =
  'right, how, on, left_on, right_on, left_index, right_index, *, suffixes, ~validate, ~copy';

export const JOINING: Methods<Frame> = {
  merge: { parameters: MERGE_PARAMETERS, run: merged },
  join: {
    parameters: 'other, on, how, lsuffix, rsuffix',
    run(call, frame) {
      const [how, suffixes] = [
        call.choice('how', ['left', 'inner', 'outer']),
        [call.string('lsuffix', ''), call.string('rsuffix', '')],
      ];
      const [on, others] = [call.optional('on'), oneOrMany(call.value('other')).map(asTable)];
      checkSideBySide([frame, ...others], call.context);
      if (on) {
        if (how !== 'left') refuse('only a left join on a column is understood');
        const other = asTable(call.value('other'));
        const key = frame.columns[columnIndex(frame, on)];
        const places = placesOf(valuesOf(key, frame.rows), other.rows);
        return frame.with(suffixed([...frame.columns], foundBy([key], onto(other, frame.rows, places)), suffixes));
      }
      return others.reduce((left, right) => joined(left, right, how, suffixes), frame);
    },
  },
  append: {
    parameters: 'other, ignore_index, *, sort',
    run: (call, frame) => below([frame, ...oneOrMany(call.value('other')).map(asTable)], false, call),
  },
};
