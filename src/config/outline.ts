// What a model config says before any table is read, checked for what the schema cannot see.
import { FAMILIES, type FamilyName } from '../protocol/family';
import type { Problem } from '../spec/reading';
import type { Kernel, Penalty } from '../spec/spec';
import { foldName, tidyName } from '../table/names';
import type { Location } from '../text/location';
import { familyProblems, kernelOf } from './family-keys';
import { misspelling } from './misspelling';
import { type Named, settingAt, valueAt } from './places';
import { configProblem, MOST_PROBLEMS, quoted, refuseAny } from './refusal';
import type { BasisKeys, DataKeys, ModelKeys } from './schema';
import { type Node, nodeAt, type Path } from './tree';
import type { Checked } from './validate';

export interface OutlineEntry {
  keys: BasisKeys;
  /** Spelt as among the features. Absent means all numeric columns. */
  columns?: Named[];
  location: Location;
  degreeLocation?: Location;
}

export interface Outline {
  model: Checked<ModelKeys>;
  data: Checked<DataKeys>;
  family: FamilyName;
  penalty: Penalty;
  intercept: boolean;
  kernel?: Kernel;
  features: (Named & { columns: Named[] })[];
  /** The columns of all features, in order. */
  columns: Named[];
  basis: OutlineEntry[];
}

/** Finds a name among `names` as a table does: exactly, or in another letter case if only one matches. */
export function spellingFinder(names: readonly string[]): (name: string) => string | undefined {
  const tidied = new Map(names.map((name) => [tidyName(name), name]));
  const folded = new Map<string, string | undefined>();
  for (const name of tidied.values()) folded.set(foldName(name), folded.has(foldName(name)) ? undefined : name);
  return (name) => tidied.get(tidyName(name)) ?? folded.get(foldName(name));
}

export function outlineOf(model: Checked<ModelKeys>, data: Checked<DataKeys>): Outline {
  const { keys, node } = model;
  const { family = 'linear', ridge = 0, lasso = 0, intercept = true } = keys.model ?? {};
  const features = keys.features.map((feature, index) => {
    const path = ['features', index];
    if (typeof feature !== 'string') {
      const columns = namesAt(node, [...path, 'columns'], feature.columns);
      return { name: feature.name, location: valueAt(node, [...path, 'name']), columns };
    }
    const column = { name: feature, location: valueAt(node, path) };
    return { ...column, columns: [column] };
  });
  const columns = features.flatMap((feature) => feature.columns);
  const problems = [...familyProblems(model, data), ...columnProblems(columns, data.keys.target, (name) => name)];
  if (problems.length === 0) problems.push(...repeats(features, 'names two features. Rename one.'));
  const basis = basisOf(model, columns, problems);
  refuseAny(problems);
  const kernel = FAMILIES[family].solver === 'kernel' ? kernelOf(keys) : undefined;
  return { model, data, family, penalty: { ridge, lasso }, intercept, kernel, features, columns, basis };
}

function namesAt(root: Node, path: Path, names: string[]): Named[] {
  return names.map((name, index) => ({ name, location: valueAt(root, [...path, index]) }));
}

function repeats(names: Named[], complaint: string, identify = (name: string) => name): Problem[] {
  const seen = new Set<string>();
  return names
    .filter(({ name }) => seen.size === seen.add(identify(name)).size)
    .map(({ name, location }) => configProblem(`${quoted(name)} ${complaint}`, location));
}

/** `identify` gives two spellings of one column the same name. */
export function columnProblems(columns: Named[], target: string, identify: (name: string) => string): Problem[] {
  return [
    ...columns
      .filter(({ name }) => identify(name) === identify(target))
      .map(({ name, location }) =>
        configProblem(`${quoted(name)} is the target. Remove it from the features.`, location),
      ),
    ...repeats(columns, 'is among the features twice. Remove one.', identify),
  ];
}

function basisOf({ keys, node }: Checked<ModelKeys>, featureColumns: Named[], problems: Problem[]): OutlineEntry[] {
  const names = featureColumns.map(({ name }) => name);
  const find = spellingFinder(names);
  const asFeature = ({ name, location }: Named): Named => {
    const found = find(name);
    if (found === undefined && problems.length < MOST_PROBLEMS) {
      problems.push(
        misspelling(`${quoted(name)} is not a column of any feature.`, { name, location }, names, 'feature columns'),
      );
    }
    return { name: found ?? name, location };
  };
  return (keys.basis ?? []).map((entry, index) => {
    const path = ['basis', index];
    const columns = entry.columns && namesAt(node, [...path, 'columns'], entry.columns).map(asFeature);
    if (columns && entry.type !== 'interaction') {
      problems.push(...repeats(columns, 'is listed twice. Remove one.').slice(0, MOST_PROBLEMS));
    }
    const fallen = entry.type === 'bins' ? entry.edges.findIndex((edge, k, all) => k > 0 && edge <= all[k - 1]) : -1;
    if (fallen > 0) {
      const message = 'Each edge must be above the one before it. Put them in rising order, each once.';
      problems.push(configProblem(message, valueAt(node, [...path, 'edges', fallen])));
    }
    const written = nodeAt(node, path);
    const inBraces = written?.kind === 'mapping' && written.flow && written.document.format !== 'json';
    const location = (inBraces ? undefined : settingAt(node, [...path, 'type'])) ?? valueAt(node, path);
    return { keys: entry, columns, location, degreeLocation: settingAt(node, [...path, 'degree']) };
  });
}
