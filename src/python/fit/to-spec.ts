import type { ProjectSettings } from '../../config/project';
import { FAMILIES, hasManyOutputs } from '../../protocol/family';
import { listed } from '../../protocol/format';
import { countedRows } from '../../spec/counted-rows';
import { DEFAULT_ATTACK, type Factor, type Feature, type ModelSpec, type Rows, type Term } from '../../spec/spec';
import { StepGraph } from '../../spec/step';
import { type Leaf, lowering } from '../values/expression';
import { sameRows } from '../values/rows';
import { refuse, Unknown } from '../values/value';
import { basisEntry, type Builder } from './basis';
import { componentsIn } from './combination';
import { type Fit, type Objective, penaltyOf, type SplitRecord, type Trained } from './fit';
import { fromRawColumns } from './from-raw';
import { Inputs, unimputedLeaves } from './inputs';
import { Labels, type Renaming } from './labels';
import { coreOf, type Expansion, featuresOf, remarksOf } from './lineage';
import { ownCoefficients } from './own-coefficients';
import { ResponseCoder, responseColumns } from './response';
import { trainingRows } from './rows';
import { Locator } from './selections';
import { withSigns } from './signs';
import { checkTermCount, constantOf, type Part, partsOf } from './terms';
import { testRows } from './test-rows';
import type { Texts } from './texts';

/** A model, and how its terms and entries came about, which its edits need. */
export interface Built {
  spec: ModelSpec;
  parts: Part[];
  /** One for each of `spec.inputs`. */
  leaves: Leaf[];
  /** One for each of `spec.basis`. */
  expansions: Expansion[];
  labels: Labels;
}

export interface Surroundings {
  texts: Texts;
  settings: ProjectSettings;
  /** Those that the script made before the fit. */
  splits: readonly SplitRecord[];
  renamings?: readonly Renaming[];
}

/** Refuses a fit that has no exact description. */
export function toSpec(fit: Fit, given: Trained, { texts, settings, splits, renamings = [] }: Surroundings): Built {
  const { trained, scored } = given.objective.signs
    ? withSigns(given, fit.scored)
    : { trained: given, scored: fit.scored };
  const { X, y, objective } = trained;
  checkTermCount(X.columns.length);
  const inputs = new Inputs(X.rows);
  const graph = new StepGraph();
  const lower = lowering(graph, (leaf) => inputs.indexOf(leaf));
  const parts = partsOf(X);
  const expressions = parts.map(({ expression }) => expression);
  expressions.forEach(lower);
  const file = X.rows.base.file ?? refuse(new Unknown('the data does not come from a file', X.location));
  for (const { rows, location } of responseColumns(trained)) {
    const [count, wanted] = [rows.positions.length, X.rows.positions.length];
    // Rows are paired by their places, which only matter where they are not the same rows.
    const disorder = rows.disorder ?? X.rows.disorder;
    if (disorder && (rows.disorder !== X.rows.disorder || !sameRows(rows, X.rows))) refuse(disorder);
    if (count !== wanted) refuse(new Unknown(`this has ${count} rows, and the features have ${wanted}`, location));
  }

  const labels = new Labels(given, renamings);
  const coder = new ResponseCoder(trained, labels.target(texts));
  checkTermCount(X.columns.length * (hasManyOutputs(coder.family) ? (coder.target.classes?.length ?? 1) : 1));
  const required = unimputedLeaves(expressions);
  const train = trainingRows(trained, file, inputs, required, coder.code(trained), (leaf) => labels.leaf(leaf));
  const { test, notes } = testRows({ trained, scored, file, inputs, required, coder }, splits);
  const totalWeight = train.weight?.reduce((sum, weight) => sum + weight, 0) ?? train.count;
  const { ridge, lasso } = penaltyOf(objective, totalWeight);

  const locator = new Locator(trained, parts, texts);
  const byKey = new Map(parts.flatMap(({ addedBy }) => addedBy.map(({ expansion }) => [expansion.key, expansion])));
  const expansions = [...byKey.values()];
  const written = (own: Builder['lower']) => {
    const builder = { lower: own, locator, labels, penalised: ridge + lasso > 0 };
    return {
      terms: termsOf(parts, [...byKey.keys()], objective, builder),
      basis: expansions.map((expansion) => basisEntry(expansion, parts, builder)),
      expandable: expansions.length === 0 ? plainColumns(parts, builder) : undefined,
    };
  };
  const remarks = remarksOf([...expressions, y.columns[0].expression]);
  const ridgeSetting = ridgeSettingOf(objective, totalWeight);
  const penalty = objective.penalty && fit.estimator.arguments.get(objective.family === 'logistic' ? 'C' : 'alpha');
  const spec: ModelSpec = {
    family: coder.family,
    link: objective.link,
    parameter: objective.parameter,
    penalty: { ridge, lasso },
    // scikit-learn's least squares centres the columns, which takes the intercept out of the norm.
    smallestNorm:
      objective.intercept === true && FAMILIES[coder.family].solver === 'least-squares'
        ? 'without-intercept'
        : 'with-intercept',
    ridgeSetting,
    solverLimit: objective.solver?.limits[X.columns.length < 7 ? 'few' : 'many'],
    kernel: objective.kernel,
    attack: { ...DEFAULT_ATTACK, ...settings.attack },
    target: coder.target,
    inputs: inputs.describe(settings.columns, labels),
    train: relabelled(train, labels),
    test: test && relabelled(test, labels),
    ...written(lower),
    steps: graph.steps,
    features: featureList(inputs, parts, { locator, labels }),
    places: {
      model: fit.location,
      features: locator.features(),
      path: file.path,
      target: y.location,
      attack: settings.attackLocation,
      estimator: fit.estimator.location,
      penalty: penalty && locator.argument(penalty),
      kernel: objective.kernel && (fit.estimator.arguments.get('kernel')?.whole ?? fit.estimator.location),
    },
    notes: [...new Set([...remarks, ...(trained.notes ?? []), ...fit.notes, ...objectiveNotes(objective), ...notes])],
  };
  if (spec.features.length === 0) refuse(new Unknown('the model has no feature', X.location));
  const usable = countedRows(spec, ownCoefficients(spec));
  // The fit then names the term that runs away.
  if (!('separatedBy' in usable))
    Object.assign(spec, { train: usable.train, test: usable.test?.count ? usable.test : undefined });
  spec.notes.push(...immutableNote(spec));
  return { ...fromRawColumns(spec, inputs.leaves, trained, labels, written), parts, expansions, labels };
}

function relabelled(rows: Rows, labels: Labels): Rows {
  const dropped = rows.table.dropped.map((some) => ({
    ...some,
    columns: some.columns.map((name) => labels.column(name)),
  }));
  return { ...rows, table: { ...rows.table, dropped } };
}

function immutableNote({ features, inputs }: ModelSpec): string[] {
  const names = features
    .filter((feature) => !feature.inputs.some((input) => inputs[input].mutable))
    .map(({ name }) => name);
  return names.length > 0 ? [`Immutable under attack: ${listed(names, 20)}.`] : [];
}

function ridgeSettingOf(objective: Objective, totalWeight: number): ModelSpec['ridgeSetting'] {
  const { family, penalty, isChosen, lacksRidgeSetting } = objective;
  if (isChosen || lacksRidgeSetting || penalty?.lasso !== undefined) return undefined;
  const inverse = family === 'logistic';
  return penalty && { name: inverse ? 'C' : 'alpha', perRidge: penalty.summed ? totalWeight : 1, inverse };
}

function objectiveNotes({ intercept, classWeight }: Objective): string[] {
  return [
    ...(typeof intercept === 'number' ? ['liblinear penalises the intercept too.'] : []),
    ...(classWeight ? ['Each row is weighted by its class.'] : []),
  ];
}

function termsOf(
  parts: readonly Part[],
  keys: string[],
  objective: Objective,
  { lower, penalised, labels }: Builder,
): Term[] {
  const constant = (value: number) => lower({ kind: 'constant', value });
  const terms: Term[] = [];
  // Without a penalty any constant column is the intercept. Under one it is a term like another.
  const hasConstant = !penalised && parts.some((part) => Boolean(constantOf(part)));
  if (objective.intercept === true || hasConstant)
    terms.push({ step: constant(1), name: 'intercept', intercept: true });
  else if (objective.intercept) terms.push({ step: constant(objective.intercept), name: 'constant' });

  const entryOf = ({ key }: Expansion) => keys.indexOf(key);
  const dormant = new Set<string>();
  for (const part of parts) {
    if (!penalised && constantOf(part) !== undefined) continue;
    const term: Term = { step: lower(part.expression), name: labels.term(part.expression) };
    if (part.addedBy.length > 0) {
      term.addedBy = part.addedBy.map(({ expansion, degree }) => ({ entry: entryOf(expansion), degree }));
    }
    if (part.replacedBy.length > 0) {
      term.replacedBy = part.replacedBy.map(entryOf).sort((a, b) => a - b);
      // Every function of a spline stands for the same column.
      if (dormant.size === dormant.add(`${term.step} ${term.replacedBy.join()}`).size) continue;
    }
    terms.push(term);
  }
  return terms;
}

function featureList(
  { leaves }: Inputs,
  parts: readonly Part[],
  { locator, labels }: Pick<Builder, 'locator' | 'labels'>,
): Feature[] {
  const entangled = new Set(componentsIn(parts.map(({ expression }) => expression)).flatMap(featuresOf));
  const inputs = new Map<string, number[]>();
  for (const [index, leaf] of leaves.entries()) {
    for (const name of featuresOf(leaf)) inputs.set(name, [...(inputs.get(name) ?? []), index]);
  }
  return Array.from(inputs, ([name, own]) => ({
    name: labels.column(name),
    inputs: own,
    location: locator.feature(name, labels.column(name)),
    ...(entangled.has(name) && { entangled: true }),
  }));
}

/** The terms that are a numeric column of the file, scaled or not. */
function plainColumns(parts: readonly Part[], { lower, labels }: Builder): Factor[] | undefined {
  const factors = parts.flatMap(({ expression }) => {
    const core = coreOf(expression);
    return core.kind === 'leaf' && core.raw ? { step: lower(expression), name: labels.leaf(core) } : [];
  });
  return factors.length > 0 ? factors : undefined;
}
