// A name that is not among those allowed: what to say, and the edit that puts the nearest in its place.
import type { Mend, Problem } from '../spec/reading';
import type { TextEdit } from '../text/edit';
import type { Location } from '../text/location';
import { writeKey, writeValue } from './literal';
import { formatOf } from './names';
import { configProblem, nearest, quoted, suggestion } from './refusal';

/**
 * Puts the suggestion after `complaint`. `noun` says what `names` are, for when none is near. `tokenWith` is for a name
 * that is only part of the text at its location.
 */
export function misspelling(
  complaint: string,
  { name, location }: { name: string; location: Location },
  names: readonly string[],
  noun: string,
  tokenWith = (close: string) => close,
): Problem {
  const problem = configProblem(`${complaint} ${suggestion(name, names, noun)}`, location);
  const close = nearest(name, names);
  return close === undefined ? problem : { ...problem, mend: respelling(location, tokenWith(close)) };
}

/** `location` is a key or a value without its quotes. A `bare` name, such as `true`, gets none. */
export function respelling(location: Location, name: string, bare = false): Mend {
  const edit = (text: string): TextEdit => {
    const { start, end } = location;
    const quote = /["']/.test(text.charAt(end)) && text[start - 1] === text[end] ? text[end] : '';
    const whole = { ...location, start: start - quote.length, end: end + quote.length };
    if (bare) return { location: whole, text: name };
    if (quote === "'" && !/['\p{Cc}]/u.test(name)) return { location, text: name };
    if (quote) return { location: whole, text: JSON.stringify(name) };
    // What TOML allows without quotes is a key or a number.
    const write = Number.isNaN(Number(text.slice(start, end))) ? writeKey : writeValue;
    return { location, text: write(name, formatOf(location.uri) ?? 'yaml') };
  };
  return { title: `Change to ${quoted(name)}`, edits: (text) => [edit(text)] };
}
