// The steps and terms that a config stands for: standardise, then expand.
import { products } from '../spec/polynomial';
import { type BasisEntry, type Factor, isPenalised, type ModelSpec, type Term } from '../spec/spec';
import { evenKnots } from '../spec/spline';
import { type Summary, summarizeCounted } from '../spec/statistics';
import { StepGraph, type StepId } from '../spec/step';
import type { Outline, OutlineEntry } from './outline';
import { configProblem, quoted, refuseAny } from './refusal';
import type { Sample } from './sample';
import { degreeOf, splineShape } from './term-count';

interface Column {
  name: string;
  /** Its z, or the 0/1 term of each level but the first. */
  factors: Factor[];
  /** The terms at its place in the model, dormant ones too. */
  terms: Term[];
  numeric?: { raw: StepId; summary: Summary };
}

/** Whether standardising leaves the model the same. It is then always done, since raw powers lose digits. */
function scaleIsImmaterial(outline: Outline): boolean {
  const { intercept, basis } = outline;
  return (
    !isPenalised(outline) &&
    intercept &&
    basis.every(({ keys }) => keys.type === 'polynomial' || keys.type === 'spline')
  );
}

export function buildTerms(
  outline: Outline,
  sample: Sample,
): Pick<ModelSpec, 'steps' | 'unaskedScalings' | 'terms' | 'basis' | 'expandable'> {
  const graph = new StepGraph();
  const isAsked = outline.model.keys.model?.standardize ?? true;
  const standardize = isAsked || scaleIsImmaterial(outline);
  const columns = sample.inputs.map((_, input) => plainColumn(graph, sample, input, standardize));
  const numeric = columns.filter((column) => column.numeric);
  const byName = new Map(columns.map((column) => [column.name, column]));
  refuseAny(outline.basis.flatMap((entry) => categoricalProblems(entry, byName)));

  const added: Term[] = [];
  const basis = outline.basis.map(({ keys, columns: named, location, degreeLocation }, entry): BasisEntry => {
    const chosen = named?.flatMap(({ name }) => byName.get(name) ?? []) ?? numeric;
    const common = { type: keys.type, columns: chosen.map(({ name }) => name), location };
    if (keys.type === 'polynomial') {
      const [degree, { interactionOnly = false }] = [degreeOf(keys), keys];
      const factors = chosen.flatMap((column) => column.factors);
      for (const { step, name, degree: own } of products(graph, factors, degree, interactionOnly)) {
        added.push({ step, name, addedBy: [{ entry, degree: own }] });
      }
      return { ...common, degree, degreeLocation, growth: { factors, interactionOnly, standardize: false } };
    }
    if (keys.type === 'interaction') {
      added.push(...interaction(graph, chosen).map((factor) => ({ ...factor, addedBy: [{ entry }] })));
    } else if (keys.type === 'bins') {
      for (const column of chosen) standIn(column, entry, binsOf(graph, column, keys.edges));
    } else {
      for (const column of chosen) {
        standIn(
          column,
          entry,
          keys.type === 'log' ? logOf(graph, column) : splinesOf(graph, column, splineShape(keys)),
        );
      }
    }
    return common;
  });

  const terms = [...columns.flatMap((column) => column.terms), ...added];
  if (outline.intercept) {
    terms.unshift({ step: graph.add({ kind: 'constant', value: 1 }), name: 'intercept', intercept: true });
  }
  // A proposed quadratic leaves out yes and no, as it does levels.
  const amounts = columns.filter((column, input) => column.numeric && !sample.inputs[input].words?.includes('yes'));
  const expands = !outline.kernel && basis.length === 0 && amounts.length > 0;
  const expandable = expands ? amounts.flatMap((column) => column.factors) : undefined;
  const varying = numeric.filter((column) => column.numeric?.summary.min !== column.numeric?.summary.max);
  const unaskedScalings = standardize && !isAsked ? varying.map(({ factors }) => factors[0].step) : undefined;
  return { steps: graph.steps, unaskedScalings, terms, basis, expandable };
}

function plainColumn(graph: StepGraph, sample: Sample, input: number, standardize: boolean): Column {
  const { name, levels } = sample.inputs[input];
  if (levels) {
    const factors = levels.slice(1).map((level, index) => ({
      step: graph.add({ kind: 'indicator', input, level: index + 1 }),
      name: `${name}=${level}`,
    }));
    return { name, factors, terms: factors };
  }
  const raw = graph.add({ kind: 'input', input });
  const summary = summarizeCounted(sample.train.inputs[input], sample.train.copies);
  const constant = summary.min === summary.max;
  const unit = constant ? 1 : summary.sd;
  const step = standardize || constant ? graph.add({ kind: 'affine', of: raw, shift: summary.mean, unit }) : raw;
  return { name, factors: [{ step, name }], terms: [{ step, name }], numeric: { raw, summary } };
}

function categoricalProblems({ keys, columns = [] }: OutlineEntry, byName: Map<string, Column>) {
  if (keys.type === 'polynomial' || keys.type === 'interaction') return [];
  const need = keys.type === 'bins' ? 'bins need' : `a ${keys.type} needs`;
  return columns
    .filter(({ name }) => !byName.get(name)?.numeric)
    .map(({ name, location }) =>
      configProblem(`${quoted(name)} is categorical, and ${need} numbers. Remove it here.`, location),
    );
}

function interaction(graph: StepGraph, columns: Column[]): Factor[] {
  if (columns.some(({ factors }) => factors.length === 0)) return [];
  return columns
    .map(({ factors }) => factors)
    .reduce((lefts, rights) =>
      lefts.flatMap((left) =>
        rights.map((right) => ({ step: graph.product([left.step, right.step]), name: `${left.name}·${right.name}` })),
      ),
    );
}

function logOf(graph: StepGraph, { name, numeric }: Column): Factor[] {
  return numeric ? [{ step: graph.add({ kind: 'log', of: numeric.raw }), name: `log(${name})` }] : [];
}

function splinesOf(graph: StepGraph, { name, numeric }: Column, shape: ReturnType<typeof splineShape>): Factor[] {
  if (!numeric || numeric.summary.min === numeric.summary.max) return [];
  const { degree, count } = shape;
  const knots = evenKnots(numeric.summary.min, numeric.summary.max, shape.knots, degree);
  return Array.from({ length: count }, (_, index) => ({
    step: graph.add({ kind: 'spline', of: numeric.raw, knots, degree, index, outside: 'linear' }),
    name: `spline(${name})[${index + 1}]`,
  }));
}

/** The interval below the first edge has no term, as the first level of a category has none. */
function binsOf(graph: StepGraph, { name, numeric }: Column, edges: readonly number[]): Factor[] {
  if (!numeric) return [];
  return edges.map((edge, index) => {
    const own = edges.slice(index, index + 2);
    const values = [0, 1, 0].slice(0, own.length + 1);
    return {
      step: graph.add({ kind: 'bands', of: numeric.raw, edges: own, closed: 'right', values }),
      name: own.length > 1 ? `${edge}<${name}≤${own[1]}` : `${name}>${edge}`,
    };
  });
}

/** Puts an entry's terms at the column's place. What stood there stays, dormant, for the model without the entry. */
function standIn(column: Column, entry: number, factors: Factor[]): void {
  if (factors.length === 0) return;
  column.terms = [
    ...column.terms.map((term) => ({ ...term, replacedBy: [...(term.replacedBy ?? []), entry] })),
    ...factors.map((factor) => ({ ...factor, addedBy: [{ entry }] })),
  ];
}
