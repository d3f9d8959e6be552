import { asCell, fixedColumn, ruledColumn } from '../frame/build';
import { recoded } from '../frame/fill';
import { Frame } from '../frame/frame';
import { STRING_METHODS } from '../stdlib/strings';
import { type Cell, valuesOf } from '../values/column';
import { Slice } from '../values/containers';
import type { Context } from '../values/context';
import { asInteger } from '../values/convert';
import { Builtin, type Call, type Entry, methodOf, type Methods } from '../values/entry';
import { Constant, Immutable, refuse, type Value } from '../values/value';
import { patternOf, replacementOf } from './patterns';

/** Patterns are tried only on text this short, so that none takes long. */
const PATTERN_TEXT_LIMIT = 300;

function changed(frame: Frame, rule: (text: string) => Cell, missing: Cell = null): Frame {
  const results = new Map<string, Cell>();
  const change = (cell: Cell) => {
    if (typeof cell !== 'string') return missing;
    if (!results.has(cell)) results.set(cell, rule(cell));
    return results.get(cell) ?? null;
  };
  const column = recoded({ ...frame.only, categories: undefined }, frame.rows, change, false);
  const isTest = valuesOf(frame.only, frame.rows).some((cell) => typeof change(cell) === 'boolean');
  const storage = frame.only.storage?.name === 'string' ? { name: isTest ? 'boolean' : 'string' } : undefined;
  if (isTest)
    return frame.with([{ ...ruledColumn(frame.only, frame.rows, change, { dtype: storage && 'bool' }), storage }]);
  return frame.with([{ ...column, dtype: 'object', storage: storage ?? column.storage }]);
}

function short(text: string): string {
  return text.length > PATTERN_TEXT_LIMIT ? refuse('this text is too long to match a pattern against') : text;
}

function testing(parameters: string, test: (call: Call) => (text: string) => boolean): Entry<Frame> {
  return {
    parameters,
    run: (call, frame) =>
      changed(frame, test(call), asCell(call.optional('na') ?? new Constant(frame.only.storage ? null : false))),
  };
}

const METHODS: Methods<Frame> = {
  len: {
    parameters: '',
    run: (_, frame) =>
      frame.map((column) => ({
        ...fixedColumn(
          column.label,
          valuesOf(column, frame.rows).map((cell) => (typeof cell === 'string' ? Array.from(cell).length : null)),
          frame.rows,
          [column],
        ),
        storage: column.storage && { name: 'Int64', isInherited: true },
      })),
  },
  startswith: testing('pat, na', (call) => (text) => text.startsWith(call.string('pat'))),
  endswith: testing('pat, na', (call) => (text) => text.endsWith(call.string('pat'))),
  contains: testing('pat, case, *, na, regex', (call) => {
    const source = call.boolean('regex', true) ? call.string('pat') : call.string('pat').replace(/\W/g, '\\$&');
    const pattern = new RegExp(patternOf(source, call), call.boolean('case', true) ? '' : 'i');
    return (text) => pattern.test(short(text));
  }),
  replace: {
    parameters: 'pat, repl, *, regex',
    run(call, frame) {
      const [old, fresh] = [call.string('pat'), call.string('repl')];
      const pattern = call.boolean('regex') ? patternOf(old, call) : undefined;
      return changed(frame, (text) =>
        pattern ? short(text).replace(pattern, replacementOf(fresh)) : short(text).replaceAll(old, () => short(fresh)),
      );
    },
  },
  extract: {
    parameters: 'pat, *, expand',
    run(call, frame) {
      const pattern = new RegExp(patternOf(call.string('pat'), call), '');
      if (new RegExp(`${pattern.source}|`).exec('')?.length !== 2)
        refuse('only a pattern with one group is understood');
      const result = changed(frame, (text) => pattern.exec(short(text))?.at(1) ?? null);
      return call.boolean('expand', true) ? new Frame('frame', result.rows, [{ ...result.only, label: 0 }]) : result;
    },
  },
  split: {
    parameters: 'pat, *, expand',
    run(call, frame) {
      const separator = call.optional('pat') ? call.string('pat') : undefined;
      if (separator !== undefined && !/^(.|[\w ,]+)$/.test(separator)) refuse('this separator is not understood');
      const split = (text: string) => (separator ? text.split(separator) : (text.match(/\S+/g) ?? []));
      if (!call.boolean('expand')) return new TextMethods(frame, split);
      const width = valuesOf(frame.only, frame.rows).reduce<number>(
        (most, cell) => Math.max(most, typeof cell === 'string' ? split(short(cell)).length : 0),
        0,
      );
      return new Frame(
        'frame',
        frame.rows,
        Array.from({ length: width }, (_, label) => ({
          ...changed(frame, (text) => split(text).at(label) ?? null).only,
          label,
        })),
      );
    },
  },
};

/** `series.str`, and with `split` the lists that `series.str.split()` gives. */
export class TextMethods extends Immutable {
  readonly typeName = 'Series.str';

  constructor(
    private readonly frame: Frame,
    private readonly split?: (text: string) => string[],
  ) {
    super();
  }

  override item(key: Value): Value {
    const parts = this.split ?? ((text: string) => Array.from(text));
    if (!(key instanceof Slice)) return changed(this.frame, (text) => parts(text).at(asInteger(key)) ?? null);
    if (this.split) refuse('a slice of each list is not understood');
    return changed(this.frame, (text) =>
      key
        .indices(text.length)
        .map((index) => text[index])
        .join(''),
    );
  }

  override attribute(name: string, context: Context): Value | undefined {
    if (name === 'get')
      return new Builtin(name, { parameters: 'i', run: (call) => this.item(call.value('i')) }, undefined);
    if (this.split) return name === 'str' ? this : undefined;
    if (!/^(lower|upper|title|capitalize|[lr]?strip|isdigit|isnumeric|isalpha|remove(pre|suf)fix)$/.test(name))
      return methodOf(METHODS, this.frame, name);
    const entry = STRING_METHODS[name];
    const run = (call: Call) =>
      changed(
        this.frame,
        (text) => {
          const result = entry.run(call, new Constant(text));
          return result instanceof Constant
            ? result.value
            : refuse(context.unknown(`\`${name}\` is not understood here`));
        },
        name.startsWith('is') && !this.frame.only.storage ? false : null,
      );
    return new Builtin(name, { parameters: entry.parameters, run }, undefined);
  }
}
