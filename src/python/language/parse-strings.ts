import { joinText } from '../values/text';
import { Constant } from '../values/value';
import type { Expr, StringPart } from './syntax';
import type { Syntax, Unit } from './tree';

const ESCAPES = new Map(Object.entries({ n: '\n', t: '\t', r: '\r', a: '\x07', b: '\b', f: '\f', v: '\v' }));
const ESCAPE = String.raw`\\(?:\r?\n|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|[0-7]{1,3}|[ntrabfv\\'"])`;

function unescaped(escape: string): string {
  if (!escape.startsWith('\\')) return escape.slice(1);
  const rest = escape.slice(1);
  if (rest.endsWith('\n')) return '';
  if (/^[xuU]/.test(rest)) return String.fromCodePoint(parseInt(rest.slice(1), 16));
  return /^\d/.test(rest) ? String.fromCodePoint(parseInt(rest, 8)) : (ESCAPES.get(rest) ?? rest);
}

/** A string literal, an f-string, or several side by side. */
export function parseString(node: Syntax, unit: Unit, sequence: (nodes: Syntax[]) => Expr): Expr {
  const plain = (start: number, end: number, special: RegExp): Constant[] =>
    unit.text
      .slice(start, end)
      .split(special)
      .map((run, index) => {
        const location = unit.place(start, (start += run.length));
        return index % 2
          ? new Constant(unescaped(run))
          : new Constant(run, undefined, false, [{ offset: 0, location }]);
      });

  const between = (parent: Syntax, start: number, end: number, special: RegExp): StringPart[] => {
    const parts: StringPart[] = [];
    for (const field of parent.children.filter((child) => child.name === 'FormatReplacement')) {
      const child = (name: string) => field.children.find((candidate) => candidate.name === name);
      const [format, named] = [child('FormatSpec'), child('FormatSelfDoc')];
      parts.push(...plain(start, field.start, special), ...(named ? plain(field.start + 1, named.end, special) : []), {
        value: sequence(field.children.filter(({ name }) => !/^([{}]|Format(Spec|SelfDoc|Conversion))$/.test(name))),
        conversion: child('FormatConversion')?.text.slice(1) ?? (named && !format ? 'r' : undefined),
        format: format ? between(format, format.start + 1, format.end, special) : [],
      });
      start = field.end;
    }
    return [...parts, ...plain(start, end, special)];
  };

  const parts = (node.name === 'ContinuedString' ? node.children : [node]).flatMap((literal) => {
    const [opening = '', prefix = '', quote = ''] = /^(\w*)("""|'''|"|')/.exec(literal.text) ?? [];
    const special = [...(/r/i.test(prefix) ? [] : [ESCAPE]), ...(/f/i.test(prefix) ? ['\\{\\{|\\}\\}'] : []), '\r\n'];
    return between(
      literal,
      literal.start + opening.length,
      literal.end - quote.length,
      new RegExp(`(${special.join('|')})`),
    );
  });
  return parts.every((part) => part instanceof Constant)
    ? { type: 'constant', at: node.at, value: joinText(parts, { location: node.at }) }
    : { type: 'template', at: node.at, parts };
}
