import type { Change } from '../protocol/model';
import { countProducts, products } from './polynomial';
import { type BasisEntry, isPenalised, type ModelSpec, NO_PENALTY, type Term, TERM_LIMIT } from './spec';
import { inputsOfSteps, StepGraph } from './step';

export const DEFAULT_DRAWS = 8;

/** The changed model on the same rows, or undefined where the change does not apply. */
export function applyChange(spec: ModelSpec, change: Change): ModelSpec | undefined {
  switch (change.kind) {
    case 'drop-features':
      return dropFeatures(spec, change.names);
    case 'drop-entry':
      return dropEntry(spec, change.entry);
    case 'set-degree':
      return setDegree(spec, change.entry, change.degree);
    case 'add-quadratic':
      return addQuadratic(spec);
    case 'drop-kernel':
      return spec.kernel && { ...spec, family: 'linear', penalty: NO_PENALTY, kernel: undefined };
    case 'set-ridge':
      return setRidge(spec, change.ridge);
    case 'set-smoothing': {
      const draws = spec.smoothing?.draws ?? DEFAULT_DRAWS;
      return { ...spec, smoothing: change.sigma > 0 ? { sigma: change.sigma, draws } : undefined };
    }
    case 'mark-immutable': {
      const feature = spec.features.find(({ name }) => name === change.feature);
      const inputs = spec.inputs.map((input, i) =>
        feature?.inputs.includes(i) ? { ...input, mutable: false } : input,
      );
      return feature && { ...spec, inputs };
    }
  }
}

/**
 * Several changes to one model, each naming its entry as the model has it now. A feature that two of them drop goes
 * once.
 */
export function applyChanges(spec: ModelSpec, changes: readonly Change[]): ModelSpec | undefined {
  const names = [...new Set(changes.flatMap((change) => (change.kind === 'drop-features' ? change.names : [])))];
  // The last entry goes first, since dropping one renumbers those after it.
  const entryOf = (change: Change): number => ('entry' in change ? change.entry : -1);
  const others = changes.filter(({ kind }) => kind !== 'drop-features').sort((a, b) => entryOf(b) - entryOf(a));
  const ordered: Change[] = names.length > 0 ? [...others, { kind: 'drop-features', names }] : others;
  return ordered.reduce<ModelSpec | undefined>((model, change) => model && applyChange(model, change), spec);
}

function setRidge(spec: ModelSpec, ridge: number): ModelSpec | undefined {
  if (!(ridge > 0 || (ridge === 0 && !spec.kernel))) return undefined;
  const { steps, unaskedScalings } = spec;
  const changed = { ...spec, penalty: { ...spec.penalty, ridge } };
  if (!unaskedScalings || !isPenalised(changed)) return changed;
  const unscaled = steps.map((step, id) => (unaskedScalings.includes(id) && 'of' in step ? steps[step.of] : step));
  return { ...changed, steps: unscaled, unaskedScalings: undefined };
}

function dropFeatures(spec: ModelSpec, names: readonly string[]): ModelSpec | undefined {
  const named = new Set(names);
  const features = spec.features.filter(({ name, entangled }) => entangled === true || !named.has(name));
  if (features.length === 0 || features.length + names.length !== spec.features.length) return undefined;
  const gone = new Set(spec.features.filter(({ name }) => named.has(name)).flatMap(({ inputs }) => inputs));
  const goneNames = [...gone].map((input) => spec.inputs[input].name);
  const inputsOf = inputsOfSteps(spec.steps);
  const stays = ({ step }: Pick<Term, 'step'>): boolean => {
    for (const input of inputsOf[step]) if (gone.has(input)) return false;
    return true;
  };
  const basis = spec.basis.map(({ columns, growth, ...entry }) => ({
    ...entry,
    columns: columns.filter((column) => !goneNames.includes(column)),
    growth: growth && { ...growth, factors: growth.factors.filter(stays) },
  }));
  return { ...spec, features, basis, terms: spec.terms.filter(stays), expandable: spec.expandable?.filter(stays) };
}

function dropEntry(spec: ModelSpec, gone: number): ModelSpec | undefined {
  if (!(gone in spec.basis)) return undefined;
  const renumber = (entry: number): number => (entry > gone ? entry - 1 : entry);
  const terms = spec.terms
    .filter(({ addedBy }) => !addedBy?.some(({ entry }) => entry === gone))
    .map((term) => ({
      ...term,
      addedBy: term.addedBy?.map((origin) => ({ ...origin, entry: renumber(origin.entry) })),
      replacedBy: term.replacedBy?.filter((entry) => entry !== gone).map(renumber),
    }));
  return { ...spec, terms, basis: spec.basis.toSpliced(gone, 1) };
}

function setDegree(spec: ModelSpec, index: number, degree: number): ModelSpec | undefined {
  const entry = spec.basis.at(index);
  if (entry?.type !== 'polynomial' || !Number.isInteger(degree) || degree < 1) return undefined;
  if (degree === 1) return dropEntry(spec, index);
  const changed = { ...spec, basis: spec.basis.with(index, { ...entry, degree }) };
  if (degree > (entry.degree ?? 1)) return grow(changed, index, entry.degree ?? 1, degree);
  const tooHigh = ({ addedBy }: Term): boolean =>
    addedBy?.some((origin) => origin.entry === index && (origin.degree ?? 1) > degree) ?? false;
  return { ...changed, terms: spec.terms.filter((term) => !tooHigh(term)) };
}

function addQuadratic(spec: ModelSpec): ModelSpec | undefined {
  const factors = spec.expandable;
  if (!factors?.length) return undefined;
  const entry: BasisEntry = {
    type: 'polynomial',
    degree: 2,
    columns: factors.map(({ name }) => name),
    location: spec.places.features ?? spec.places.model,
    growth: { factors, interactionOnly: false, standardize: false },
  };
  return grow({ ...spec, basis: [...spec.basis, entry] }, spec.basis.length, 1, 2);
}

/** Adds the products of an entry above degree `from`, up to degree `to`. */
function grow(spec: ModelSpec, entry: number, from: number, to: number): ModelSpec | undefined {
  const { growth } = spec.basis[entry];
  if (!growth) return undefined;
  const count = (degree: number): number => countProducts(growth.factors.length, degree, growth.interactionOnly);
  if (spec.terms.length + count(to) - count(from) > TERM_LIMIT) return undefined;
  const graph = new StepGraph(spec.steps);
  const added = products(graph, growth.factors, to, growth.interactionOnly)
    .filter(({ degree }) => degree > from)
    .map(({ step, name, degree }) => ({
      step: growth.standardize ? graph.add({ kind: 'standardize', of: step }) : step,
      name,
      addedBy: [{ entry, degree }],
    }));
  return { ...spec, steps: graph.steps, terms: [...spec.terms, ...added] };
}
