import { joinOnLabels, sideBySide } from '../frame/align';
import { AnyCell } from '../frame/any-cell';
import { missingTest } from '../frame/arithmetic';
import { asColumns, asLabel, withIndex } from '../frame/assign';
import { asCell, asFrame, boxed, cellsIn, dtypeOf, inlineRows, seriesOf } from '../frame/build';
import { asDates } from '../frame/dates';
import { converted, DtypeValue, knownDtype, ofOneType, typeName } from '../frame/dtypes';
import { rewritten } from '../frame/fill';
import { Frame } from '../frame/frame';
import { Index } from '../frame/labels';
import { selectColumns } from '../frame/select';
import { inherited, isNullable, NA } from '../frame/storage';
import { type Column, labelsOf, numeric, parseNumber, valuesOf } from '../values/column';
import { ordered, PyDict } from '../values/containers';
import type { Call, Entry, Library } from '../values/entry';
import { unlabelled } from '../values/rows';
import { Constant, known, refuse, type Value } from '../values/value';
import { BEHAVIOUR } from './behaviour';
import { CATEGORIES } from './categories';
import { CROSSTAB } from './crosstab';
import { asTable, concatenated, MERGE_PARAMETERS, merged } from './join';
import { LOADING } from './load';

function fromDict(data: PyDict, call: Call): Frame {
  const pairs = data.pairs().map(([key, value]) => ({ label: asLabel(asCell(key)), value: known(value) }));
  const frames = pairs.flatMap(({ value }) => (value instanceof Constant ? [] : asFrame(value, call.context)));
  const series = frames.filter((frame) => !frame.isArray);
  const rows = series.length > 0 ? joinOnLabels(series, 'sorted').rows : unlabelled(sideBySide(frames).rows);
  return new Frame(
    'frame',
    rows,
    pairs.flatMap(({ label, value }) => asColumns(value, [label], rows, call.context)),
  );
}

/** Applies the `index` and `dtype` of a constructor. */
function finished(frame: Frame, isLabelled: boolean, call: Call): Frame {
  const [index, type] = [call.optional('index'), call.optional('dtype')];
  const labels = index && cellsIn(index, call.context);
  if (labels && (labels.length !== frame.count || (isLabelled && String(labels) !== String(labelsOf(frame.rows)))))
    refuse('this `index` is not understood');
  const columns = frame.columns.map((column) => (type ? converted(column, frame.rows, typeName(type)) : column));
  return frame.with(columns, index ? withIndex(frame.rows, index, call.context) : frame.rows);
}

function dataFrame(call: Call): Frame {
  const [data, names, index] = [call.optional('data'), call.optional('columns'), call.optional('index')];
  if (!data) {
    if (names) refuse('an empty table with columns is not understood');
    return finished(new Frame('frame', inlineRows(index ? cellsIn(index, call.context).length : 0), []), false, call);
  }
  const source = data instanceof PyDict ? fromDict(data, call) : asFrame(data, call.context);
  if (!source.isArray) {
    const whole = new Frame('frame', source.rows, source.columns);
    const isRenamed = source.isFlat && source.only.label === 0;
    const columns = !names
      ? whole.columns
      : isRenamed
        ? [{ ...source.only, label: asLabel(cellsIn(names, call.context)[0]) }]
        : selectColumns(whole, names, call.context, 'label');
    return finished(whole.with(columns), !(data instanceof PyDict) || source.rows.labels !== undefined, call);
  }
  const labels = names ? cellsIn(ordered(names), call.context).map(asLabel) : source.columns.map((_, place) => place);
  if (labels.length !== source.columns.length) refuse('the number of labels is wrong', 'ValueError');
  // An array has one type, so its columns come out alike.
  const kinds = new Set(source.columns.map(({ dtype }) => dtype));
  const isMixed =
    data instanceof Frame && kinds.size > 1 && [...kinds].some((kind) => kind !== 'int' && kind !== 'float');
  const columns = source.columns.map((column, place) => ({
    ...(isMixed ? boxed(column, source.rows) : column),
    label: labels[place],
  }));
  const frame = finished(
    new Frame('frame', unlabelled(source.rows), data instanceof Frame ? ofOneType(columns) : columns),
    false,
    call,
  );
  return call.boolean('copy', true) ? frame : source.sharedWith(frame);
}

function series(call: Call): Frame {
  const data = call.value('data');
  const source =
    data instanceof PyDict
      ? seriesOf(data.parts().map(asCell), data.iterate().map(asCell))
      : asFrame(data, call.context);
  const name = call.optional('name');
  const label = name ? asLabel(asCell(name)) : source.isArray ? 0 : source.only.label;
  return finished(
    new Frame('series', source.isArray ? unlabelled(source.rows) : source.rows, [{ ...source.only, label }]),
    !source.isArray,
    call,
  );
}

function toNumeric(call: Call): Value {
  const given = call.value('arg');
  const frame = given instanceof Constant ? seriesOf([asCell(given)], [0]) : asFrame(given, call.context);
  const { only, rows } = frame;
  const errors = call.choice('errors', ['raise', 'coerce', 'ignore']);
  if (knownDtype(only) === 'datetime') refuse('dates as numbers are not understood');
  const old = valuesOf({ ...only, storage: undefined }, rows);
  const cells = old.map((cell) => (typeof cell === 'string' ? (cell === '' ? null : parseNumber(cell)) : cell));
  if (cells.includes(undefined) && errors !== 'coerce')
    return errors === 'ignore' ? given : refuse(`the column \`${only.label}\` holds text`, 'ValueError');
  const areTruths = cells.every((cell) => typeof cell === 'boolean') || only.dtype === 'bool';
  const numbers = cells.map((cell) => (typeof cell === 'boolean' && !areTruths ? Number(cell) : (cell ?? null)));
  if (given instanceof Constant) return new Constant(numbers[0] ?? NaN);
  const dtype =
    only.dtype === 'object' || only.dtype === 'category'
      ? dtypeOf(
          numbers,
          old.some((cell) => /\./.test(String(cell))),
        )
      : only.dtype;
  const storage = dtype === only.dtype ? only.storage : isNullable(only.storage?.name) ? inherited(only) : undefined;
  const column = rewritten({ ...only, categories: undefined, storage: undefined }, rows, numbers);
  return frame.with([{ label: only.label, dtype, storage, expression: numeric(column, rows) }]);
}

function missingEntry(isMissing: boolean): Entry {
  return {
    parameters: 'obj',
    run(call) {
      const value = call.value('obj');
      if (value instanceof Constant) return new Constant((asCell(value) === null) === isMissing);
      const tested = (frame: Frame) => frame.map((column) => missingTest(column, frame.rows, isMissing));
      return value instanceof AnyCell ? value.with(tested(value.series)) : tested(asFrame(value, call.context));
    },
  };
}

function typeTest(...dtypes: Column['dtype'][]): Entry {
  return {
    parameters: 'value',
    run(call) {
      const value = call.value('value');
      return new Constant(
        dtypes.includes(knownDtype(value instanceof DtypeValue ? value.column : asFrame(value, call.context).only)),
      );
    },
  };
}

Frame.behaviour = BEHAVIOUR;

export const PANDAS: Library = {
  ...LOADING,
  ...CATEGORIES,
  'pandas.DataFrame': { parameters: 'data, index, columns, dtype, copy', run: dataFrame },
  'pandas.Series': { parameters: 'data, index, dtype, name, !copy', run: series },
  'pandas.Index': { parameters: 'data', run: (call) => new Index(asFrame(call.value('data'), call.context)) },
  'pandas.concat': { parameters: 'objs, axis, *, join, ignore_index, sort, ~copy', run: concatenated },
  'pandas.crosstab': CROSSTAB,
  'pandas.merge': { parameters: `left, ${MERGE_PARAMETERS}`, run: (call) => merged(call, asTable(call.value('left'))) },
  'pandas.to_numeric': { parameters: 'arg, errors', run: toNumeric },
  'pandas.to_datetime': {
    parameters: 'arg, *, format, ~errors, ~infer_datetime_format',
    run(call) {
      if (!/^%Y.%m.%d/.test(call.string('format', '%Y-%m-%d'))) refuse('this format of dates is not understood');
      const frame = asFrame(call.value('arg'), call.context);
      return frame.with([asDates(frame.only, frame.rows)]);
    },
  },
  'pandas.isna': missingEntry(true),
  'pandas.isnull': 'pandas.isna',
  'pandas.notna': missingEntry(false),
  'pandas.notnull': 'pandas.notna',
  'pandas.NA': NA,
  'pandas.api.types.is_numeric_dtype': typeTest('int', 'float', 'bool'),
  'pandas.api.types.is_string_dtype': typeTest('object'),
  'pandas.api.types.is_object_dtype': typeTest('object'),
};
