import { DICT_METHODS } from '../stdlib/dicts';
import { listMethods, placeIn } from '../stdlib/lists';
import { STRING_METHODS } from '../stdlib/strings';
import { listFrom, ordered, PyDict, PyIterator, PyList, Slice } from '../values/containers';
import { causeOf, methodOf } from '../values/entry';
import { reprOf } from '../values/text';
import { type Awaitable, Constant, current, known, PyObject, refuse, Unknown, type Value } from '../values/value';
import { foreign } from './foreign';
import { objectsIn } from './machine';
import type { Site } from './site';

export async function attributeOf(value: Value, name: string, site: Site): Promise<Value> {
  const object = current(value);
  if (object instanceof Unknown) {
    return object.traits.name ? foreign(`${object.traits.name}.${name}`, site.location) : object;
  }
  site.machine.charge(object);
  return site.attempt(async () => {
    const member =
      object instanceof Constant
        ? textMethod(object, name)
        : (containerMethod(object, name) ?? (await object.attribute?.(name, site)));
    if (member) return member;
    if (object instanceof Constant)
      return site.unknown(`\`${name}\` of this value is not understood`).with({ harmless: true });
    const fault = object.typeName === 'DataFrame' ? 'neither a column of this table nor understood' : 'not understood';
    const unknown = site.at(site.nameLocation).unknown(`\`${object.typeName}.${name}\` is ${fault}`);
    return unknown.with(
      object.isHarmless?.(name) ? { harmless: true, ...object.itemTraits?.() } : { aliases: [object] },
    );
  });
}

function textMethod(text: Constant, name: string): Value | undefined {
  return typeof text.value === 'string' ? methodOf(STRING_METHODS, text, name) : undefined;
}

function containerMethod(object: PyObject, name: string): Value | undefined {
  if (object instanceof PyList) return methodOf(listMethods(object), object, name);
  return object instanceof PyDict ? methodOf(DICT_METHODS, object, name) : undefined;
}

export async function itemOf(value: Value, key: Value, site: Site): Promise<Value> {
  const object = current(value);
  if (object instanceof Unknown) return object.with({ ...object.traits, name: undefined });
  if (object instanceof PyObject && object.weight) site.machine.charge(object);
  try {
    const item = await knownItem(object, key instanceof PyIterator ? listFrom(site.items(key), [key]) : key, site);
    site.machine.charge(item instanceof PyList && !(key instanceof Slice) ? key : item);
    return current(item);
  } catch (error) {
    const cause = site.refused(error);
    return object instanceof Constant ? cause : cause.with(object.itemTraits?.() ?? { aliases: [object] });
  }
}

async function knownItem(object: Constant | PyObject, key: Value, site: Site): Promise<Value> {
  if (object instanceof PyDict) return object.get(key) ?? refuse(`there is no key ${reprOf(key)}`, 'KeyError');
  if (object instanceof PyObject && !(object instanceof PyList)) {
    return (await object.item?.(known(key), site)) ?? refuse(`this item of a ${object.typeName} is not understood`);
  }
  const items = object instanceof PyList ? ordered(object).items : site.items(object);
  if (!(key instanceof Slice)) return items[placeIn(items.length, key)];
  const taken = key.indices(items.length).map((index) => items[index]);
  if (object instanceof PyList) return listFrom(taken, [], object.typeName);
  return new Constant(taken.map((character) => (character instanceof Constant ? character.value : '')).join(''));
}

/** Makes a change to an object, and spoils the object if the change is not understood. */
export async function change(
  target: Value,
  stored: Value[],
  site: Site,
  work: (object: PyObject) => Awaitable<void>,
): Promise<void> {
  const object = current(target);
  if (object instanceof Constant) return;
  if (object instanceof Unknown) {
    const aliases = object.traits.aliases ?? [];
    const container = aliases.find((alias) => alias instanceof PyList || alias instanceof PyDict);
    site.corrupt(aliases, object);
    // What is stored in an unknown list or dict can still be reached through it.
    if (container instanceof PyList) container.items.push(...objectsIn(stored));
    else if (container instanceof PyDict)
      for (const item of objectsIn(stored)) container.setItem(new Constant(item.serial), item);
    return;
  }
  try {
    if (object.weight) site.machine.charge(object);
    await work(object);
  } catch (error) {
    const cause = causeOf(error, site);
    site.machine.mayRaise(cause);
    object.spoil(cause.with({}));
  }
}

export function setItem(target: Value, key: Value, value: Value, site: Site): Promise<void> {
  return change(target, [value], site, (object) => {
    site.mutate(object);
    if (!(object instanceof PyList))
      return object.setItem ? object.setItem(key, value, site) : refuse('this assignment is not understood');
    const { items } = ordered(object);
    if (!(key instanceof Slice)) items[placeIn(items.length, key)] = value;
    else object.items = key.isWhole ? site.items(value) : refuse('assigning to this slice is not understood');
    return undefined;
  });
}

export function deleteItem(target: Value, key: Value, site: Site): Promise<void> {
  return change(target, [], site, (object) => {
    site.mutate(object);
    if (object instanceof PyList) {
      const { items } = ordered(object);
      const gone = new Set(key instanceof Slice ? key.indices(items.length) : [placeIn(items.length, key)]);
      site.spend(items.length);
      object.items = items.filter((_, index) => !gone.has(index));
    } else if (object.deleteItem) object.deleteItem(key, site);
    else refuse('this deletion is not understood');
  });
}
