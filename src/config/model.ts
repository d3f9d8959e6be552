// From a checked model config and its tables to a ModelSpec.
import { FAMILIES } from '../protocol/family';
import { listed } from '../protocol/format';
import { DEFAULT_DRAWS } from '../spec/change';
import type { ReadModel, Sources } from '../spec/reading';
import { plainRecipe } from '../spec/recipe';
import { CELL_LIMIT, DEFAULT_ATTACK, type ModelSpec, type Places, TERM_LIMIT } from '../spec/spec';
import { summarize } from '../spec/statistics';
import { editsFor } from './change-edits';
import type { Outline } from './outline';
import { keyAt, settingAt } from './places';
import { attackOf, type ProjectSettings } from './project';
import { refuse } from './refusal';
import { isCategorical, type Sample, sampleOf } from './sample';
import { type Needs, readTable, readTables, settingsFinder } from './tables';
import { checkTermCount, countTerms } from './term-count';
import { buildTerms } from './terms';
import { nodeAt } from './tree';

export async function readModel(outline: Outline, project: ProjectSettings, sources: Sources): Promise<ReadModel> {
  const { model, data, family, penalty, kernel, columns } = outline;
  const settings = settingsFinder(data.keys, project.columns, columns);
  const needs = { data, columns, settings };
  await checkTermCountEarly(outline, needs, sources);
  const tables = await readTables(needs, sources);
  const sample = sampleOf(outline, needs, tables, (levels, classes) => {
    const numeric = columns.map(({ name }) => name).filter((name) => !levels.has(name));
    checkTermCount(outline, { numeric, classes, of: (name) => (levels.get(name)?.length ?? 2) - 1 });
  });

  const { sigma = 0, draws = DEFAULT_DRAWS } = model.keys.smoothing ?? {};
  if (sigma > 0 && draws * sample.train.count * columns.length > CELL_LIMIT) {
    const message = 'The noisy copies of the rows are past the limit of 200 million used cells. Lower "draws".';
    refuse('config', message, settingAt(model.node, ['smoothing', 'draws']) ?? keyAt(model.node, ['smoothing']));
  }
  const { parameter, links } = FAMILIES[family];
  const { offset, exposure } = data.keys;
  const offsetFrom = [offset, exposure].filter((name) => name !== undefined);
  let input = 0;
  const spec: ModelSpec = {
    family,
    // The default is left unsaid, so that writing it makes no other model.
    link: model.keys.model?.link === links[0].link ? undefined : model.keys.model?.link,
    parameter: parameter && model.keys.model?.[parameter.key],
    penalty,
    kernel,
    smoothing: sigma > 0 ? { sigma, draws } : undefined,
    attack: { ...DEFAULT_ATTACK, ...project.attack, ...attackOf(model.keys.attack) },
    ...sample,
    // The rows hold only the sum of the two.
    ...(offsetFrom.length > 1 && { unfollowed: offsetFrom }),
    ...buildTerms(outline, sample),
    features: outline.features.map((feature) => ({
      name: feature.name,
      inputs: feature.columns.map(() => input++),
      location: feature.location,
    })),
    places: placesOf(outline),
    notes: notesOn(sample, needs),
  };
  return {
    spec,
    edits: (change) => editsFor(change, outline, spec),
    recipe: () => plainRecipe(spec.inputs, data.keys),
    header: tables.train.table.header,
    ...(offsetFrom.length === 1 && { offsetColumn: { name: offsetFrom[0], form: exposure ? 'log' : 'plain' } }),
    trusted: columns.map(({ name }) => name).filter((name) => settings(name).mutable === false),
  };
}

/** Enough rows to tell numbers from text. */
const GLIMPSE = 500;

/** Refuses too many terms before a large table is read: by the config alone, or by it and the first rows. */
async function checkTermCountEarly(outline: Outline, needs: Needs, sources: Sources): Promise<void> {
  const names = outline.columns.map(({ name }) => name);
  const single = { of: () => 1, classes: 1 };
  if (countTerms(outline, { ...single, numeric: names }) <= TERM_LIMIT) return;
  const declared = names.filter((name) => needs.settings(name).type === 'numeric');
  checkTermCount(outline, { ...single, numeric: declared });
  const head = await readTable('path', needs, sources, { maxRows: GLIMPSE });
  const numeric = names.filter((name) => {
    const column = head.columns.get(name);
    return column?.kind === 'numeric' && summarize(column.values).count > 0 && !isCategorical(name, head, needs);
  });
  checkTermCount(outline, { ...single, numeric });
}

function placesOf({ model: { node }, data, family, kernel }: Outline): Places {
  const { parameter } = FAMILIES[family];
  const estimator = settingAt(node, ['model', 'family']) ?? settingAt(node, ['model']);
  return {
    model: keyAt(node, []),
    features: settingAt(node, ['features']),
    path: settingAt(data.node, ['path']),
    testPath: settingAt(data.node, ['test']),
    target: settingAt(data.node, ['target']),
    attack: settingAt(node, ['attack']),
    gaming: nodeAt(node, ['gaming'])?.kind === 'mapping' ? settingAt(node, ['gaming']) : undefined,
    estimator,
    kernel: kernel && (settingAt(node, ['model', 'kernel']) ?? estimator),
    smoothing: settingAt(node, ['smoothing']),
    penalty: settingAt(node, ['model', 'ridge']) ?? settingAt(node, ['model']),
    parameter: parameter && settingAt(node, ['model', parameter.key]),
  };
}

function notesOn({ inputs }: Sample, { settings }: Needs): string[] {
  const overruled = inputs.filter(({ name, mutable }) => !mutable && settings(name).mutable).map(({ name }) => name);
  if (overruled.length === 0) return [];
  return [
    `Only numeric columns that vary and are not binned can be attacked, so "mutable" has no effect on ${listed(overruled)}.`,
  ];
}
