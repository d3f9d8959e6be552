import { ordered, PyDict, PyList, tuple } from '../values/containers';
import type { Call, Methods } from '../values/entry';
import { Constant, NONE, PyObject, refuse, type Value } from '../values/value';

/** What `dict(…)` and `update(…)` are given. */
export function pairsGiven({ context, rest, restKeywords }: Call): [Value, Value][] {
  const pairs = rest.flatMap(({ value }): [Value, Value][] => {
    const mapping = value instanceof PyObject ? (value.asDict?.() ?? value) : value;
    if (mapping instanceof PyDict) return mapping.pairs();
    return context.items(mapping).map((pair) => {
      const parts = context.items(ordered(pair));
      return parts.length === 2 ? [parts[0], parts[1]] : refuse('this is not a pair', 'ValueError');
    });
  });
  return [...pairs, ...[...restKeywords].map(([name, { value }]): [Value, Value] => [new Constant(name), value])];
}

export const DICT_METHODS: Methods<PyDict> = {
  keys: { parameters: '', run: (_, dict) => new PyList(dict.iterate()) },
  values: { parameters: '', run: (_, dict) => new PyList(dict.parts()) },
  items: { parameters: '', run: (_, dict) => new PyList(dict.pairs().map((pair) => tuple([...pair]))) },
  copy: { parameters: '', run: (_, dict) => new PyDict(dict.pairs()) },
  get: {
    parameters: 'key, ?default',
    run: (call, dict) => dict.get(call.value('key')) ?? call.optional('default') ?? NONE,
    otherwise: (cause, _, dict) => cause.with({ aliases: [dict] }),
  },
  update: {
    parameters: '*other, ?**more',
    mutates: true,
    run(call, dict) {
      for (const [key, value] of pairsGiven(call)) dict.setItem(key, value);
      return NONE;
    },
  },
  setdefault: {
    parameters: 'key, ?default',
    mutates: true,
    run(call, dict) {
      const value = dict.get(call.value('key')) ?? call.optional('default') ?? NONE;
      dict.setItem(call.value('key'), value);
      return value;
    },
  },
  pop: {
    parameters: 'key, ?default',
    mutates: true,
    run(call, dict) {
      const value =
        dict.get(call.value('key')) ?? call.argument('default')?.value ?? refuse('there is no such key', 'KeyError');
      dict.deleteItem(call.value('key'));
      return value;
    },
  },
};
