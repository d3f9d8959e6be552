// What a file's settings say about the columns of its models, once those are known, whichever reader gave them.
import { fileName } from '../protocol/file-name';
import type { Problem, Reading, ReadModel } from '../spec/reading';
import { gamingOf, type GamingSection, isForAnotherTable } from './gaming';
import { misspelling } from './misspelling';
import { keyAt } from './places';
import type { ProjectSettings } from './project';
import { problemsOf, quoted } from './refusal';

/** Finds the name that a setting is for among these. */
type Finder = (names: readonly string[]) => (name: string) => string | undefined;

/**
 * Gives each model its gaming section, and leaves out one that the section does not fit. `own` is a config's, which
 * replaces the project's whole, since a threshold means nothing apart from its model.
 */
export function withColumnSettings(
  { models, problems }: Pick<Reading, 'models' | 'problems'>,
  project: ProjectSettings,
  finder: Finder,
  own?: GamingSection,
): Pick<Reading, 'models' | 'problems'> {
  const section = own ?? project.gaming;
  const found = [...problems, ...strayNames(models, project, finder)];
  const settled = models.flatMap((model): ReadModel[] => {
    const find = finder(model.spec.inputs.map(({ name }) => name));
    const fixed = [...project.columns].flatMap(([name, { mutable }]) =>
      mutable === false ? (find(name) ?? model.labelOf?.(name) ?? []) : [],
    );
    const known = { ...model, trusted: model.trusted ?? fixed };
    if (!section) return [known];
    if (!own && isForAnotherTable(section, model)) {
      const message = `${fileName(model.spec.train.table.uri)} has none of the columns that "gaming" lists, so gaming is not measured for its models.`;
      found.push({ rule: 'unattacked', message, location: section.location });
      return [known];
    }
    try {
      return [{ ...known, spec: { ...model.spec, gaming: gamingOf(section, model) } }];
    } catch (error) {
      found.push(...problemsOf(error));
      return [];
    }
  });
  return { models: settled, problems: found };
}

/** A project serves many tables, so a name under its `columns` that matches nothing here is no error. */
function strayNames(models: readonly ReadModel[], { columns, section }: ProjectSettings, finder: Finder): Problem[] {
  if (!section || models.length === 0) return [];
  const names = [
    ...new Set(models.flatMap(({ spec, header = [] }) => [...spec.inputs.map(({ name }) => name), ...header])),
  ].filter(Boolean);
  const [find, table] = [finder(names), fileName(models[0].spec.train.table.uri)];
  return [...columns.keys()]
    .filter((name) => find(name) === undefined)
    .map((name) => ({
      ...misspelling(
        `${quoted(name)} matches no column of ${table}, so its settings have no effect there.`,
        { name, location: keyAt(section, ['columns', name]) },
        names,
        'columns',
      ),
      rule: 'unattacked',
    }));
}
