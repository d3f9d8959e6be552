import { applyEdits, type TextEdit } from '../../text/edit';
import type { Location } from '../../text/location';
import type { Fit } from '../fit/fit';
import { Expansion, historyOf } from '../fit/lineage';
import type { Selection } from '../fit/selections';
import type { Texts } from '../fit/texts';
import type { Argument } from '../values/context';
import { Constant } from '../values/value';

const SOURCES = new WeakMap<Fit, Location[]>();

/** Whether any of these edits changes text that another fit depends on, be it analysed or not. */
export function touchesFit(edits: readonly TextEdit[], fit: Fit): boolean {
  const overlap = (a: Location, b: Location) =>
    a.uri === b.uri && a.cell === b.cell && a.start < b.end && b.start < a.end;
  const sources = SOURCES.get(fit) ?? sourcesOf(fit);
  SOURCES.set(fit, sources);
  return sources.some((source) => edits.some(({ location }) => overlap(source, location)));
}

function literalOf(argument: Argument | undefined): Location[] {
  return argument?.value instanceof Constant && argument.value.origin ? [argument.value.origin.location] : [];
}

function sourcesOf({ estimator, outcome }: Fit): Location[] {
  const notes = historyOf(outcome.X?.columns.map(({ expression }) => expression) ?? []).filter(
    (node) => node.kind === 'note',
  );
  const expansions = new Set(notes.map(({ basis }) => basis?.entry).filter((entry) => entry instanceof Expansion));
  const selections = notes.flatMap(({ selected }) => selected?.origin ?? []);
  return [
    estimator.location,
    ...[...estimator.arguments.values()].flatMap(literalOf),
    ...selections.flatMap(({ location, item }) => (item ? [location, item.elements[item.index]] : [location])),
    ...[...expansions].flatMap(({ details }) =>
      details.factor ? [] : [details.location, ...literalOf(details.degreeArgument)],
    ),
    ...('formula' in outcome ? (outcome.formula?.text.pieces.map(({ location }) => location) ?? []) : []),
  ];
}

/**
 * Whether the edited script would still ask for a removed column, as a plot of `X["age"]` or `X_test.age` does. That
 * reaches no fit, so only the text shows it: the table is known by the name that the edited statement assigns.
 */
export function isReadLater(selections: readonly Selection[], edits: readonly TextEdit[], texts: Texts): boolean {
  return selections.some(({ label, origin: { location } }) => {
    const { uri, cell = 0, start } = location;
    const table = lastAssigned(texts.around(location), start);
    const later = texts.ofFile(uri).flatMap((unit) => {
      if ((unit.cell ?? 0) < cell) return [];
      const edited = applyEdits(
        unit.text,
        edits.filter((edit) => edit.location.uri === uri && edit.location.cell === unit.cell),
      );
      return (unit.cell ?? 0) === cell ? edited.slice(start) : edited;
    });
    const reads = later.join('\n').matchAll(/\b(\w+)(?:\.(\w+)|\[\[?([^\]]{1,500})\])/g);
    return [...reads].some(([, name, attribute, keys = '']) => {
      const isTable = name === table || name.split('_')[0] === table;
      return isTable && (attribute === label || keys.split(/['"]/).includes(label));
    });
  });
}

function lastAssigned(text: string, end: number): string | undefined {
  return [...text.slice(Math.max(0, end - 2000), end).matchAll(/^[ \t]*(\w+)(, *\w+)* *=/gm)].at(-1)?.[1];
}
