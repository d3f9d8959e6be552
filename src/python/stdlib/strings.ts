import { checkSize, listOf, PyList } from '../values/containers';
import { asString, oneOrMany } from '../values/convert';
import { type Call, type Entry, type Library, type Methods } from '../values/entry';
import { joinText, sliceText } from '../values/text';
import { Constant, known, refuse, type Scalar } from '../values/value';
import { braceFormat } from './formatting';

function onText(parameters: string, run: (text: string, call: Call) => Scalar | string[]): Entry<Constant> {
  return {
    parameters,
    run(call, self) {
      const result = run(String(self.value), call);
      if (result === self.value) return self;
      return Array.isArray(result) ? listOf(result) : new Constant(result);
    },
  };
}

function stripping(left: boolean, right: boolean): Entry<Constant> {
  return onText('chars', (text, call) => {
    const characters = call.string('chars', ' \t\n\r\f\v\xa0');
    let [start, end] = [0, text.length];
    while (left && start < end && characters.includes(text[start])) start++;
    while (right && start < end && characters.includes(text[end - 1])) end--;
    return text.slice(start, end);
  });
}

function affix(test: (text: string, part: string) => boolean): Entry<Constant> {
  return onText('part', (text, call) => oneOrMany(call.value('part')).some((part) => test(text, asString(part))));
}

/** Each word keeps its place in the literal, so that a finding can sit on it. */
function split(call: Call, self: Constant): PyList {
  const [text, limit] = [String(self.value), call.integer('maxsplit', -1)];
  const separator = call.optional('sep') && (call.string('sep') || refuse('the separator is empty', 'ValueError'));
  const words = separator ? text.split(separator) : (text.match(/\S+/g) ?? []);
  let start = 0;
  const parts = words.slice(0, limit < 0 ? undefined : limit + 1).map((word, index) => {
    const from = separator ? start : text.indexOf(word, start);
    start = from + word.length + (separator?.length ?? 0);
    const part = sliceText(self, from, index === limit ? text.length : from + word.length);
    return new Constant(
      part.value,
      part.pieces.length === 1 ? { location: part.pieces[0].location } : undefined,
      false,
      part.pieces,
    );
  });
  return new PyList(parts);
}

export const STRING_METHODS: Methods<Constant> = {
  lower: onText('', (text) => text.toLowerCase()),
  casefold: onText('', (text) => text.toLowerCase()),
  upper: onText('', (text) => text.toUpperCase()),
  title: onText('', (text) => text.toLowerCase().replace(/(?<!\p{L})\p{L}/gu, (letter) => letter.toUpperCase())),
  capitalize: onText('', (text) => text.charAt(0).toUpperCase() + text.slice(1).toLowerCase()),
  strip: stripping(true, true),
  lstrip: stripping(true, false),
  rstrip: stripping(false, true),
  startswith: affix((text, part) => text.startsWith(part)),
  endswith: affix((text, part) => text.endsWith(part)),
  removeprefix: onText('part', (text, call) =>
    text.slice(text.startsWith(call.string('part')) ? call.string('part').length : 0),
  ),
  removesuffix: onText('part', (text, call) =>
    text.slice(0, text.length - (text.endsWith(call.string('part')) ? call.string('part').length : 0)),
  ),
  replace: onText('old, new', (text, call) => {
    const [old, replacement] = [call.string('old'), call.string('new')];
    checkSize(text.split(old).length * replacement.length);
    return text.replaceAll(old, () => replacement);
  }),
  find: onText('part', (text, call) => text.indexOf(call.string('part'))),
  count: onText('part', (text, call) => text.split(call.string('part')).length - 1),
  isdigit: onText('', (text) => /^\d+$/.test(text)),
  isnumeric: onText('', (text) => /^\p{N}+$/u.test(text)),
  isalpha: onText('', (text) => /^\p{L}+$/u.test(text)),
  splitlines: onText('', (text) => (text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/))),
  rsplit: onText('sep, maxsplit', (text, call) => {
    const [separator, limit] = [call.string('sep'), call.integer('maxsplit', -1)];
    const words = text.split(separator);
    const joined = limit < 0 ? 1 : Math.max(1, words.length - limit);
    return [words.slice(0, joined).join(separator), ...words.slice(joined)];
  }),
  split: { parameters: 'sep, maxsplit', run: split },
  join: {
    parameters: 'iterable',
    run(call, self) {
      const parts = call.context.items(call.value('iterable')).map((item) => {
        const part = known(item);
        return part instanceof Constant && typeof part.value === 'string'
          ? part
          : refuse('only text can be joined', 'TypeError');
      });
      return joinText(parts.flatMap((part, index) => (index > 0 ? [self, part] : [part])));
    },
  },
  format: {
    parameters: '*values, **named',
    run({ rest, restKeywords }, self) {
      return braceFormat(
        self,
        rest.map(({ value }) => value),
        new Map([...restKeywords].map(([name, { value }]) => [name, value])),
      );
    },
  },
};

/** `str.lower` and its kin, which take the text as their argument. */
export const STRING_FUNCTIONS: Library = Object.fromEntries(
  ['lower', 'upper', 'title', 'capitalize', 'strip'].map((name): [string, Entry] => [
    `builtins.str.${name}`,
    { parameters: 'text', run: (call) => STRING_METHODS[name].run(call, new Constant(call.string('text'))) },
  ]),
);
