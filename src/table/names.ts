import type { TableRequest } from './table';

/** A column of the file that the request asks for. */
export interface Selected {
  name: string;
  /** Its place in the header. */
  index: number;
  asText: boolean;
  /** The place of another column that answers to the name too. */
  twin?: number;
}

/** Without the differences that nobody can see: composed accents, kinds of space, and spaces around. */
export function tidyName(name: string): string {
  return name.normalize().replace(/\s+/g, ' ').trim();
}

export function foldName(name: string): string {
  return tidyName(name).toLowerCase();
}

/** Gives the places of the columns that a name means: those spelt the same, failing that in another letter case. */
function nameFinder(header: readonly string[], lenient: boolean): (name: string) => number[] {
  const keys = lenient ? [tidyName, foldName] : [(name: string) => name];
  const indexes = keys.map((key) => {
    const places = new Map<string, number[]>();
    for (const [place, name] of header.entries()) {
      if (!places.get(key(name))?.push(place)) places.set(key(name), [place]);
    }
    return places;
  });
  return (name) => keys.map((key, tier) => indexes[tier].get(key(name))).find(Boolean) ?? [];
}

/** In the file's order. */
export function selectColumns(header: readonly string[], request: TableRequest): Selected[] {
  const find = nameFinder(header, request.conventions === 'lenient');
  const textual = new Set(request.asText?.map((name) => find(name)[0]));
  const names = new Set(request.columns ?? header.filter((name) => name !== ''));
  const selected = [...names].flatMap((name): Selected[] => {
    const places = find(name);
    return places.length === 0 ? [] : [{ name, index: places[0], asText: textual.has(places[0]), twin: places.at(1) }];
  });
  return selected.sort((a, b) => a.index - b.index);
}

/** As pandas names them: `Unnamed: 0` for an empty cell, and `a.1` for a second `a`. */
export function pandasNames(cells: readonly string[]): string[] {
  const names = cells.map((cell, place) => cell || `Unnamed: ${place}`);
  const taken = new Set(names);
  const repeats = new Map<string, number>();
  // Names that the file gives have first claim.
  for (const place of [...cells.keys()].sort((a, b) => Number(!cells[a]) - Number(!cells[b]))) {
    const name = names[place];
    let suffix = repeats.get(name) ?? 0;
    if (suffix > 0) {
      while (taken.has(`${name}.${suffix}`)) suffix++;
      taken.add((names[place] = `${name}.${suffix}`));
    }
    repeats.set(name, suffix + 1);
  }
  return names;
}
