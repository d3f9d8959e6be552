import { PyList, tuple } from '../values/containers';
import { asString } from '../values/convert';
import { type Call, type Entry, type Library, methodOf, type Methods } from '../values/entry';
import { Constant, NONE, PyObject, refuse, type Value } from '../values/value';
import { Namespace } from './namespace';

/** A parser that is given no arguments, so that every option has its default. */
class ArgumentParser extends PyObject {
  readonly typeName = 'ArgumentParser';
  readonly defaults = new Map<string, Value>();

  override attribute(name: string): Value | undefined {
    return methodOf(METHODS, this, name);
  }

  override isHarmless(name: string): boolean {
    return /^(print_|format_|error$|exit$)/.test(name);
  }
}

async function defaultOf(call: Call, flags: string[]): Promise<Value> {
  const isPositional = !flags[0].startsWith('-');
  const isOptional = isPositional ? ['?', '*'].includes(call.string('nargs', '')) : !call.boolean('required');
  if (!isOptional) return call.context.unknown(`\`${flags[0]}\` has no default`).with({ harmless: true });
  const [given, type, action] = [call.argument('default')?.value, call.optional('type'), call.optional('action')];
  if (given instanceof Constant && typeof given.value === 'string' && type) {
    const value = await call.context.invoke(type, [given]);
    return value instanceof Constant && value.value !== given.value
      ? new Constant(value.value, undefined, value.isFloat)
      : value;
  }
  const isSwitch = action instanceof Constant && /^store_(true|false)$/.test(String(action.value));
  return given ?? (isSwitch ? new Constant(action.value === 'store_false') : NONE);
}

function parsed(call: Call, parser: ArgumentParser): Value {
  const given = call.optional('args');
  if (given && call.context.items(given).length > 0) refuse('only the defaults of a command line are understood');
  return new Namespace('Namespace', parser.defaults);
}

const GROUP: Entry<ArgumentParser> = { parameters: '~*arguments, ~**options', run: (_, parser) => parser };

const METHODS: Methods<ArgumentParser> = {
  add_argument: {
    parameters: '*flags, ?default, ?type, ?action, dest, nargs, required, ~const, ~choices, ~help, ~metavar, ~version',
    mutates: true,
    async run(call, parser) {
      const flags = call.rest.map(({ value }) => asString(value));
      const flag = flags.find((name) => name.startsWith('--')) ?? flags.at(0) ?? refuse('this option has no name');
      const name = call.string('dest', flag.replace(/^-+/, '').replaceAll('-', '_'));
      if (!parser.defaults.has(name)) parser.defaults.set(name, await defaultOf(call, flags));
      return NONE;
    },
  },
  set_defaults: {
    parameters: '?**defaults',
    mutates: true,
    run(call, parser) {
      for (const [name, { value }] of call.restKeywords) parser.defaults.set(name, value);
      return NONE;
    },
  },
  add_argument_group: GROUP,
  add_mutually_exclusive_group: GROUP,
  parse_args: { parameters: 'args', run: parsed },
  parse_known_args: { parameters: 'args', run: (call, parser) => tuple([parsed(call, parser), new PyList([])]) },
};

export const ARGPARSE: Library = {
  'argparse.ArgumentParser': {
    parameters: '~prog, ~usage, ~description, ~epilog, *, ~formatter_class, ~add_help, ~allow_abbrev',
    run: () => new ArgumentParser(),
  },
  'argparse.Namespace': {
    parameters: '?**attributes',
    run: (call) =>
      new Namespace(
        'Namespace',
        [...call.restKeywords].map(([name, { value }]) => [name, value]),
      ),
  },
  'types.SimpleNamespace': 'argparse.Namespace',
};
