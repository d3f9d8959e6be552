import { checkSize, listFrom, ordered, PyList } from '../values/containers';
import { asInteger } from '../values/convert';
import type { Call, Entry, Methods } from '../values/entry';
import { Constant, NONE, refuse, type Value } from '../values/value';
import { areEqual, order, setOperation } from './operators';

/** The place that an index means, counting from the end if it is negative. */
export function placeIn(length: number, key: Value | number): number {
  const index = typeof key === 'number' ? key : asInteger(key, 'the index');
  return index >= -length && index < length
    ? (index + length) % length
    : refuse(`there is no item ${index}`, 'IndexError');
}

/** With the `key` and `reverse` of the call. */
export async function sortedItems(items: Value[], call: Call, reverse = call.boolean('reverse')): Promise<Value[]> {
  const [key, sign] = [call.optional('key'), reverse ? -1 : 1];
  const keyed: { item: Value; by: Value }[] = [];
  for (const item of items) keyed.push({ item, by: key ? await call.context.invoke(key, [item]) : item });
  call.context.spend(items.length * 20);
  return keyed.sort((a, b) => sign * order(a.by, b.by)).map(({ item }) => item);
}

function changing(parameters: string, run: (call: Call, list: PyList) => unknown): Entry<PyList> {
  return {
    parameters,
    mutates: true,
    async run(call, list) {
      await run(call, list);
      checkSize(list.items.length);
      return NONE;
    },
  };
}

function indexOf(call: Call, { items }: PyList): number {
  const index = items.findIndex((item) => areEqual(item, call.value('value')));
  return index < 0 ? refuse('this is not in the list', 'ValueError') : index;
}

function combining(operator: string): Entry<PyList> {
  return {
    parameters: 'other',
    run: (call, { items }) => setOperation(operator, items, call.context.items(call.value('other'))) ?? NONE,
  };
}

const SEQUENCE_METHODS: Methods<PyList> = {
  index: { parameters: 'value', run: (call, list) => new Constant(indexOf(call, ordered(list))) },
  count: {
    parameters: 'value',
    run: (call, { items }) => new Constant(items.filter((item) => areEqual(item, call.value('value'))).length),
  },
  copy: { parameters: '', run: (_, list) => listFrom([...list.items], [list], list.typeName) },
  remove: changing('value', (call, list) => list.items.splice(indexOf(call, list), 1)),
  clear: changing('', (_, list) => (list.items = [])),
};

const LIST_METHODS: Methods<PyList> = {
  ...SEQUENCE_METHODS,
  append: changing('?value', (call, { items }) => items.push(call.value('value'))),
  insert: changing('index, ?value', (call, { items }) => items.splice(call.integer('index'), 0, call.value('value'))),
  extend: changing('iterable', (call, list) => {
    const longer = listFrom(
      [...list.items, ...call.context.items(call.value('iterable'))],
      [list, call.value('iterable')],
    );
    [list.items, list.unordered] = [longer.items, longer.unordered];
  }),
  reverse: changing('', (_, { items }) => items.reverse()),
  sort: changing(
    '*, key, reverse',
    async (call, list) => ([list.items, list.unordered] = [await sortedItems(list.items, call), false]),
  ),
  pop: {
    parameters: 'index',
    mutates: true,
    run: (call, list) => ordered(list).items.splice(placeIn(list.items.length, call.integer('index', -1)), 1)[0],
  },
};

const SET_METHODS: Methods<PyList> = {
  ...SEQUENCE_METHODS,
  add: changing('value', (call, set) => (set.items = new PyList([...set.items, call.value('value')], 'set').items)),
  discard: changing(
    'value',
    (call, set) => (set.items = set.items.filter((item) => !areEqual(item, call.value('value')))),
  ),
  union: combining('|'),
  intersection: combining('&'),
  difference: combining('-'),
  issubset: {
    parameters: 'other',
    run: (call, { items }) =>
      new Constant(setOperation('-', items, call.context.items(call.value('other')))?.items.length === 0),
  },
};

export function listMethods({ typeName }: PyList): Methods<PyList> {
  return typeName === 'set' ? SET_METHODS : LIST_METHODS;
}
