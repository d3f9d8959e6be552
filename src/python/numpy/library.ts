import { AnyCell } from '../frame/any-cell';
import { absolute, combine, missingTest, operate, rounded, toDecimals } from '../frame/arithmetic';
import {
  asCell,
  asFrame,
  bandedColumn,
  cellsIn,
  cellValues,
  constantColumn,
  isMovable,
  vectorOf,
} from '../frame/build';
import { converted } from '../frame/dtypes';
import { filled, withExpression } from '../frame/fill';
import { Frame } from '../frame/frame';
import { beyond, clipped, where } from '../frame/masking';
import { cellReduction, numericReduction, quantileOf, reduce, type Statistic } from '../frame/statistics';
import { checkNotHalf, checkSteps, holdsNA, inherited, withoutNA } from '../frame/storage';
import { binary } from '../stdlib/operators';
import { type Column, numbersOf, numeric, sortedLevels, valuesOf } from '../values/column';
import { PyList, tuple } from '../values/containers';
import { oneOrMany } from '../values/convert';
import { edgesAround, justBelow } from '../values/definition';
import type { Call, Entry, Library } from '../values/entry';
import type { Expression } from '../values/expression';
import type { Rows } from '../values/rows';
import { Constant, float, NONE, refuse, type Value } from '../values/value';
import { asArray, copyOf, withOut } from './arrays';
import { CREATION } from './creation';
import { TEXT_FILES } from './load';
import { RANDOM } from './random';

type Rule = (column: Column, rows: Rows, call: Call) => Column;

/** A function of each cell, which takes a number, a table or an array, and gives the like. */
function elementwise(rule: Rule, parameters = 'x', dropsLabels = false): Entry {
  return {
    parameters,
    run(call) {
      const given = call.value('x');
      const frame =
        given instanceof Constant
          ? vectorOf([asCell(given)], given.isFloat ? 'float' : undefined)
          : given instanceof AnyCell
            ? given.series
            : asFrame(given, call.context);
      const result = frame.map((column) => rule(column, frame.rows, call));
      if (given instanceof AnyCell) return given.with(result);
      if (dropsLabels && !(given instanceof Constant)) return asArray(result);
      return given instanceof Constant
        ? cellValues(result).map(({ value, isFloat }) => new Constant(value, undefined, isFloat))[0]
        : result;
    },
  };
}

function smooth(make: (of: Expression) => Expression): Entry {
  return withOut(
    elementwise((column, rows) => {
      checkNotHalf(column);
      return withExpression(column, make(numeric(column, rows)), 'float');
    }),
  );
}

function logarithm(base: number, exact: (value: number) => number): Entry {
  const entry = smooth((of) => ({ kind: 'affine', of: { kind: 'log', of }, shift: 0, unit: Math.log(base) }));
  return {
    ...entry,
    run: (call) => (call.value('x') instanceof Constant ? float(exact(call.number('x'))) : entry.run(call, undefined)),
  };
}

/** A function that no step computes. If it is not a step function, it is followed only on columns that cannot move. */
function tabulated(rule: (value: number) => number, isStepwise: boolean, edges?: number[]): Entry {
  return withOut(
    elementwise((column, rows, call) => {
      if (!isStepwise && isMovable(column)) refuse(`\`${call.name}\` of a column is not understood`);
      if (isStepwise) checkSteps(column, numbersOf(column, rows), rule);
      else checkNotHalf(column);
      const dtype = isStepwise && column.dtype === 'int' ? 'int' : 'float';
      return {
        ...bandedColumn(column, rows, edges, rule, dtype),
        storage: inherited(column),
      };
    }),
  );
}

function testing(test: (value: number) => boolean, edges?: number[]): Entry {
  return elementwise((column, rows, call) =>
    holdsNA(column, rows)
      ? refuse(`\`${call.name}\` of \`pd.NA\` is not understood`)
      : bandedColumn(column, rows, edges, test, 'bool'),
  );
}

function operating(operator: string): Entry {
  const operand = (call: Call, name: string): Value => {
    const value = call.value(name);
    const isLogical = operator === '&' || operator === '|';
    if (
      isLogical &&
      !(
        value instanceof Frame &&
        value.columns.every((column) => column.dtype === 'bool' && !holdsNA(column, value.rows))
      )
    )
      refuse(`\`${call.name}\` of anything but true and false is not understood`);
    return value instanceof PyList ? asFrame(value, call.context) : value;
  };
  return withOut({
    parameters: 'x1, x2',
    run: (call) => binary(operator, operand(call, 'x1'), operand(call, 'x2'), call.context),
  });
}

function bounding(operator: string): Entry {
  return withOut({
    parameters: 'x1, x2',
    run(call) {
      const [a, b] = [call.value('x1'), call.value('x2')];
      if (a instanceof Constant && b instanceof Constant)
        return float((operator === '<' ? Math.max : Math.min)(call.number('x1'), call.number('x2')));
      const [frame, bound] = a instanceof Constant ? [b, a] : [a, b];
      // A missing bound makes the result missing.
      const { context } = call;
      const isPast = beyond(asFrame(frame, context), operator, bound, context);
      const gaps =
        bound instanceof Frame
          ? bound.map((column) => missingTest(column, bound.rows, true))
          : new Constant(asCell(bound) === null);
      const result = where(operate('|', isPast, gaps, context), bound, frame, context, 'no');
      const isFloat =
        bound instanceof Frame
          ? bound.columns.some(({ dtype }) => dtype === 'float')
          : bound instanceof Constant && bound.isFloat;
      const others = bound instanceof Frame ? bound.columns : [];
      return result.map((column) => ({
        ...column,
        dtype: isFloat && column.dtype === 'int' ? 'float' : column.dtype,
        storage: inherited(column, ...others),
      }));
    },
  });
}

function summary(name: Statistic, skipsMissing: boolean): Entry {
  return {
    parameters: 'a, axis, *, ddof',
    run(call) {
      const frame = asFrame(call.value('a'), call.context);
      // NumPy hands most of these to pandas, which skips what is missing.
      const isPandas = !frame.isArray && name !== 'median';
      return reduce(
        isPandas ? frame : asArray(copyOf(frame)),
        numericReduction(name, skipsMissing || isPandas, call.integer('ddof', 0)),
        call,
        true,
      );
    },
  };
}

function quantile(scale: number, skipsMissing: boolean): Entry {
  return {
    parameters: 'a, q, axis',
    run: (call) =>
      quantileOf(
        asArray(copyOf(asFrame(call.value('a'), call.context))),
        call.value('q'),
        scale,
        call,
        skipsMissing,
        true,
      ),
  };
}

function choose(call: Call): Value {
  const condition = call.value('condition');
  if (call.argument('x')) return asArray(where(condition, call.value('x'), call.value('y'), call.context));
  const { only, rows } = asFrame(condition, call.context);
  if (rows.disorder) refuse(rows.disorder);
  return tuple([
    vectorOf(
      valuesOf(only, rows).flatMap((cell, place) => (cell === null || cell ? place : [])),
      'int',
    ),
  ]);
}

const TYPES =
  'float64 float32 double int64 int32 int16 int8 uint8 uint16 uint32 int_ bool_ object_ str_ number integer floating'.split(
    ' ',
  );
const STATISTICS = ['mean', 'median', 'min', 'max', 'sum', 'std', 'var'] as const;
const OPERATORS = {
  add: '+',
  subtract: '-',
  multiply: '*',
  divide: '/',
  true_divide: '/',
  power: '**',
  logical_and: '&',
  logical_or: '|',
};

export const NUMPY: Library = {
  ...CREATION,
  ...RANDOM,
  ...TEXT_FILES,
  ...Object.fromEntries(
    TYPES.map((name) => [`numpy.${name}`, elementwise((column, rows) => converted(column, rows, name), 'x', true)]),
  ),
  ...Object.fromEntries(['float', 'int', 'bool', 'object', 'str'].map((name) => [`numpy.${name}`, `builtins.${name}`])),
  ...Object.fromEntries(
    STATISTICS.flatMap((name) => [
      [`numpy.${name}`, summary(name, false)] as const,
      [`numpy.nan${name}`, summary(name, true)] as const,
    ]),
  ),
  ...Object.fromEntries(Object.entries(OPERATORS).map(([name, operator]) => [`numpy.${name}`, operating(operator)])),
  'numpy.amin': 'numpy.min',
  'numpy.amax': 'numpy.max',
  'numpy.percentile': quantile(100, false),
  'numpy.nanpercentile': quantile(100, true),
  'numpy.quantile': quantile(1, false),
  'numpy.any': {
    parameters: 'a, axis',
    run: (call) =>
      reduce(
        asFrame(call.value('a'), call.context),
        cellReduction((cells) => cells.some((cell) => cell ?? asFrame(call.value('a'), call.context).isArray)),
        call,
        true,
      ),
  },
  'numpy.all': {
    parameters: 'a, axis',
    run: (call) =>
      reduce(
        asFrame(call.value('a'), call.context),
        cellReduction((cells) => cells.every((cell) => cell ?? true)),
        call,
        true,
      ),
  },
  'numpy.unique': {
    parameters: 'ar',
    run(call) {
      const cells = cellsIn(call.value('ar'), call.context);
      return vectorOf([...sortedLevels(cells), ...(cells.includes(null) ? [null] : [])]);
    },
  },
  'scipy.stats.zscore': {
    parameters: 'a, *, ddof',
    run(call) {
      const frame = asFrame(call.value('a'), call.context);
      return frame.map((column) => {
        const [shift, unit] = (['mean', 'std'] as const).map((name) =>
          Number(numericReduction(name, false, call.integer('ddof', 0)).down(column, frame.rows).value),
        );
        return withExpression(column, { kind: 'affine', of: numeric(column, frame.rows), shift, unit }, 'float');
      });
    },
  },
  'numpy.nan': float(NaN),
  'numpy.NaN': 'numpy.nan',
  'numpy.NAN': 'numpy.nan',
  'numpy.inf': float(Infinity),
  'numpy.Inf': 'numpy.inf',
  'numpy.pi': float(Math.PI),
  'numpy.e': float(Math.E),
  'numpy.newaxis': NONE,
  'numpy.log': smooth((of) => ({ kind: 'log', of })),
  'numpy.log1p': smooth((of) => ({ kind: 'log', of: { kind: 'affine', of, shift: -1, unit: 1 } })),
  'numpy.log2': logarithm(2, Math.log2),
  'numpy.log10': logarithm(10, Math.log10),
  'numpy.exp': smooth((of) => ({ kind: 'exp', of })),
  'numpy.expm1': smooth((of) => ({ kind: 'affine', of: { kind: 'exp', of }, shift: 1, unit: 1 })),
  'numpy.sqrt': smooth((of) => ({ kind: 'power', of, exponent: 0.5 })),
  'numpy.square': withOut(
    elementwise((column, rows) => combine('**', column, constantColumn(0, new Constant(2), rows), rows)),
  ),
  'numpy.abs': withOut(elementwise(absolute)),
  'numpy.absolute': 'numpy.abs',
  'numpy.round': withOut(
    elementwise(
      (column, rows, call) =>
        column.dtype === 'object'
          ? refuse('rounding objects is not understood')
          : rounded(column, rows, toDecimals(call.integer('decimals', 0))),
      'x, decimals',
    ),
  ),
  'numpy.around': 'numpy.round',
  'numpy.digitize': elementwise(
    (column, rows, call) => {
      const edges = cellsIn(call.value('bins'), call.context).map(Number);
      if (edges.some((edge, index) => edge < edges[index - 1])) refuse('falling bins are not understood');
      call.context.spend((edges.length * rows.positions.length) / 100);
      const bin = (value: number) =>
        edges.filter((edge) => !(call.boolean('right') ? edge >= value : edge > value)).length;
      return bandedColumn(column, rows, call.boolean('right') ? edges : edges.map(justBelow), bin);
    },
    'x, bins, right',
    true,
  ),
  'numpy.floor': tabulated(Math.floor, true),
  'numpy.ceil': tabulated(Math.ceil, true),
  'numpy.sign': tabulated(Math.sign, true, edgesAround([0])),
  'numpy.sin': tabulated(Math.sin, false),
  'numpy.cos': tabulated(Math.cos, false),
  'numpy.isnan': testing(Number.isNaN, []),
  'numpy.isfinite': testing(Number.isFinite),
  'numpy.isinf': testing((value) => Math.abs(value) === Infinity),
  'numpy.logical_not': testing((value) => value === 0, edgesAround([0])),
  'numpy.nan_to_num': {
    ...elementwise(
      (column, rows, call) =>
        numbersOf(column, rows).some((value) => Math.abs(value) === Infinity)
          ? refuse('the column holds an infinity')
          : filled(column, rows, call.number('nan', 0)),
      'x, *, nan',
      true,
    ),
    otherwise(cause, call) {
      if (call.restKeywords.has('copy') || call.rest.length > 0)
        call.context.expose([call.argument('x')?.value ?? NONE], cause);
      return cause.with({ harmless: true });
    },
  },
  'numpy.maximum': bounding('<'),
  'numpy.minimum': bounding('>'),
  'numpy.clip': withOut({
    parameters: 'a, a_min, a_max',
    run: (call) =>
      clipped(asFrame(call.value('a'), call.context), call.optional('a_min'), call.optional('a_max'), call),
  }),
  'numpy.where': { parameters: 'condition, x, y', run: choose },
  'numpy.select': {
    parameters: 'condlist, choicelist, default',
    run(call) {
      const choices = oneOrMany(call.value('choicelist'));
      const pick = (rest: Value, condition: Value, index: number) =>
        asArray(where(condition, choices.at(index) ?? refuse('a choice is lacking'), rest, call.context));
      const result = oneOrMany(call.value('condlist')).reduceRight(pick, call.optional('default') ?? new Constant(0));
      const storage = inherited(
        ...choices.flatMap((choice) => (choice instanceof Frame ? choice.columns.map(withoutNA) : [])),
      );
      return asFrame(result, call.context).map((column) => ({ ...column, storage }));
    },
  },
};
