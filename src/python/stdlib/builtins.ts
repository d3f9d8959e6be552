import { parseNumber } from '../values/column';
import { checkSize, listFrom, listOf, ordered, PyDict, PyIterator, PyList, Slice, tuple } from '../values/containers';
import type { Context } from '../values/context';
import { asBoolean, asInteger, asNumber, asScalar } from '../values/convert';
import type { Call, Entry, Library } from '../values/entry';
import { asText, reprOf } from '../values/text';
import { Constant, known, NONE, PyObject, refuse, Unknown, type Value } from '../values/value';
import { pairsGiven } from './dicts';
import { pythonRound, roundHalfEven } from './formatting';
import { sortedItems } from './lists';
import { binary } from './operators';

/** Calls a method of an object, as `abs` and `round` do. */
export async function delegate(object: PyObject, method: string, values: Value[], context: Context): Promise<Value> {
  const member = await object.attribute?.(method, context);
  return member ? context.invoke(member, values) : refuse(`this is not understood for a ${object.typeName}`);
}

/** What is made from the items of the arguments still holds them, even if it is unknown. */
function overItems(parameters: string, run: Entry['run']): Entry {
  return {
    parameters,
    run,
    otherwise(cause, call) {
      const values = [call.argument('iterable'), ...call.rest].map((argument) => argument?.value);
      const aliases = values.flatMap((value) =>
        value instanceof Unknown
          ? (value.traits.aliases ?? [])
          : value instanceof PyList || value instanceof PyDict
            ? [value]
            : [],
      );
      return cause.with({ harmless: cause.traits.harmless ?? aliases.length === 0, aliases });
    },
  };
}

function itemsOf(call: Call): Value[] {
  return call.context.items(call.value('iterable'));
}

function collection(typeName: PyList['typeName']): Entry {
  return overItems('iterable', (call) =>
    call.optional('iterable') ? listFrom(itemsOf(call), [call.value('iterable')], typeName) : new PyList([], typeName),
  );
}

function extreme(isLargest: boolean): Entry {
  return overItems('*values, key, ?default', async (call) => {
    const values = call.rest.map(({ value }) => value);
    const items = values.length === 1 ? call.context.items(values[0]) : values;
    if (items.some((item) => item instanceof Constant && Number.isNaN(item.value)))
      refuse('a missing value has no order');
    const sorted = await sortedItems(items, call, isLargest);
    return sorted.at(0) ?? call.argument('default')?.value ?? refuse('there are no items', 'ValueError');
  });
}

function number(isFloat: boolean): Entry {
  return {
    parameters: 'value',
    run(call) {
      const given = call.optional('value') ?? new Constant(0);
      if (isFloat && given instanceof PyObject && given.typeName === 'cell') return given;
      const scalar = asScalar(given);
      const parsed =
        typeof scalar !== 'string'
          ? asNumber(given)
          : isFloat || /^\s*[-+]?\d+\s*$/.test(scalar)
            ? parseNumber(scalar)
            : undefined;
      if (parsed === undefined || !(isFloat || Number.isFinite(parsed)))
        refuse(`${reprOf(given)} is not a number`, 'ValueError');
      const value = isFloat ? parsed : Math.trunc(parsed);
      return new Constant(value, given instanceof Constant && value === scalar ? given.origin : undefined, isFloat);
    },
  };
}

function range({ rest }: Call): PyList {
  const bounds = rest.map(({ value }) => asInteger(value, 'a bound of `range`'));
  const [start = 0, stop = 0, step = 1] = bounds.length === 1 ? [0, ...bounds] : bounds;
  const length =
    step === 0 ? refuse('the step of `range` is 0', 'ValueError') : Math.max(0, Math.ceil((stop - start) / step));
  checkSize(length);
  return listOf(Array.from({ length }, (_, index) => start + index * step));
}

function zipped(lists: Value[][]): Value[][] {
  const length = lists.length > 0 ? Math.min(...lists.map((list) => list.length)) : 0;
  checkSize(length * lists.length);
  return Array.from({ length }, (_, index) => lists.map((list) => list[index]));
}

async function mapped(call: Call, items: Value[]): Promise<Value[]> {
  const [callee, results] = [call.optional('function'), [] as Value[]];
  for (const item of items) results.push(callee ? await call.context.invoke(callee, [item]) : item);
  return results;
}

export const BUILTINS: Library = {
  'builtins.print': { parameters: '~*values, ~**options', run: () => NONE },
  'builtins.int': number(false),
  'builtins.float': number(true),
  'builtins.bool': { parameters: 'value', run: (call) => new Constant(call.boolean('value')) },
  'builtins.str': { parameters: 'value', run: (call) => asText(call.argument('value')?.value ?? new Constant('')) },
  'builtins.repr': { parameters: 'value', run: (call) => new Constant(reprOf(call.value('value'))) },
  'builtins.object': { parameters: '', run: () => refuse('a bare object is not understood') },
  'builtins.list': collection('list'),
  'builtins.tuple': collection('tuple'),
  'builtins.set': collection('set'),
  'builtins.frozenset': 'builtins.set',
  'builtins.dict': overItems('*pairs, ?**more', (call) => new PyDict(pairsGiven(call))),
  'builtins.dict.fromkeys': overItems(
    'iterable, ?value',
    (call) => new PyDict(itemsOf(call).map((key) => [key, call.optional('value') ?? NONE])),
  ),
  'builtins.range': { parameters: '*bounds', run: range },
  'builtins.slice': {
    parameters: '*bounds',
    run({ rest }) {
      const [start = NONE, stop = NONE, step = NONE] = [
        ...(rest.length === 1 ? [NONE] : []),
        ...rest.map(({ value }) => value),
      ];
      return new Slice(start, stop, step);
    },
  },
  'builtins.len': {
    parameters: 'value',
    run(call) {
      const value = known(call.value('value'));
      return new Constant((value instanceof PyObject ? value.size?.() : undefined) ?? call.context.items(value).length);
    },
  },
  'builtins.enumerate': overItems('iterable, start', (call) => {
    const items = call.context.items(ordered(call.value('iterable')));
    return new PyIterator(items.map((item, index) => tuple([new Constant(index + call.integer('start', 0)), item])));
  }),
  'builtins.zip': overItems(
    '*iterables, ~strict',
    ({ rest, context }) => new PyIterator(zipped(rest.map(({ value }) => context.items(ordered(value)))).map(tuple)),
  ),
  'builtins.reversed': overItems(
    'iterable',
    (call) => new PyIterator(itemsOf(call).reverse(), [call.value('iterable')]),
  ),
  'builtins.sorted': overItems(
    'iterable, *, key, reverse',
    async (call) => new PyList(await sortedItems(itemsOf(call), call)),
  ),
  'builtins.map': overItems(
    '?function, iterable',
    async (call) => new PyIterator(await mapped(call, itemsOf(call)), [call.value('iterable')]),
  ),
  'builtins.filter': overItems('?function, iterable', async (call) => {
    const items = itemsOf(call);
    const kept = await mapped(call, items);
    return new PyIterator(
      items.filter((_, index) => asBoolean(kept[index])),
      [call.value('iterable')],
    );
  }),
  'builtins.iter': overItems('iterable', (call) => new PyIterator(itemsOf(call), [call.value('iterable')])),
  'builtins.next': overItems('iterable, ?default', (call) => {
    const iterator = call.value('iterable');
    // A generator that is written as the argument is held as a list.
    if (!(iterator instanceof PyList)) refuse('this iterator is not understood');
    call.context.mutate(iterator);
    // It is taken first, so that a loop over the same iterator sees the change.
    const item = ordered(iterator).items.shift();
    if (iterator instanceof PyIterator && iterator.fault) refuse(iterator.fault);
    return item ?? call.argument('default')?.value ?? refuse('there are no more items', 'StopIteration');
  }),
  'builtins.any': { parameters: 'iterable', run: (call) => new Constant(itemsOf(call).some(asBoolean)) },
  'builtins.all': { parameters: 'iterable', run: (call) => new Constant(itemsOf(call).every(asBoolean)) },
  'builtins.min': extreme(false),
  'builtins.max': extreme(true),
  'builtins.sum': {
    parameters: 'iterable, start',
    run: (call) =>
      itemsOf(call).reduce(
        (sum, item) => {
          if (!(sum instanceof Constant))
            call.context.spend(sum instanceof PyObject ? (sum.weight?.() ?? sum.size?.() ?? 0) : 0);
          return binary('+', sum, item, call.context);
        },
        call.optional('start') ?? new Constant(0),
      ),
  },
  'builtins.pow': {
    parameters: 'base, exp',
    run: (call) => binary('**', call.value('base'), call.value('exp'), call.context),
  },
  'builtins.abs': {
    parameters: 'value',
    run(call) {
      const value = known(call.value('value'));
      return value instanceof PyObject
        ? delegate(value, 'abs', [], call.context)
        : new Constant(Math.abs(asNumber(value)), undefined, value.isFloat);
    },
  },
  'builtins.round': {
    parameters: 'number, ndigits',
    run(call) {
      const [value, digits] = [known(call.value('number')), call.optional('ndigits')];
      if (value instanceof PyObject) return delegate(value, 'round', digits ? [digits] : [], call.context);
      if (digits) return new Constant(pythonRound(asNumber(value), asInteger(digits)), undefined, value.isFloat);
      return Number.isFinite(value.value)
        ? new Constant(roundHalfEven(asNumber(value)))
        : refuse('this cannot be rounded', 'ValueError');
    },
  },
};
