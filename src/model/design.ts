import { BLOCK } from '../linalg/memory';
import { activeTerms, isPenalised, type ModelSpec } from '../spec/spec';
import { summarize } from '../spec/statistics';
import { type Step, StepGraph, type StepId, withOperands } from '../spec/step';
import { mutableColumns } from './attack';
import type { FrozenStep } from './calculus';
import { centre, type Centred } from './centre';
import { type RowData, rowData, sampleRows } from './rows';
import { standardizing, stepValues } from './step-values';
import type { Design } from './tape';
import { DummyFinder } from './terms/dummies';

/** One model within a design. */
export interface Member {
  spec: ModelSpec;
  /** For each of its active terms, the design's term that stands for it. */
  terms: number[];
  /** λ and λ₁ for each, and 0 for the intercept. */
  penalty: Float64Array;
  lasso: Float64Array;
  /** Set where the design's terms are centred versions of the model's own. */
  expansions?: Centred['expansions'];
}

/** Merges the terms of models on the same rows, so that one pass and one Gram matrix serve them all. */
export class DesignBuilder {
  private readonly graph = new StepGraph();
  private readonly terms: StepId[] = [];
  /** A model may hold one step twice, and under a ridge both count, so each step lists its copies. */
  private readonly copiesOf: (number[] | undefined)[] = [];
  private readonly imported = new Map<readonly Step[], StepId[]>();
  private readonly centres = new Map<StepId, number>();
  private readonly mutable: Design['mutable'];
  private readonly finder: DummyFinder;
  private built?: Design;
  /** A few of the training rows. */
  readonly sample: RowData;

  /** No later model has a mutable column that `first` lacks. */
  constructor(private readonly first: ModelSpec) {
    this.mutable = mutableColumns(first);
    this.finder = new DummyFinder(first, new Set(this.mutable.map(({ input }) => input)));
    this.sample = sampleRows(rowData(first.train), 2 * BLOCK);
  }

  get design(): Design {
    const [steps, { terms, mutable }] = [this.graph.steps as FrozenStep[], this];
    if (this.built?.terms.length !== terms.length)
      this.built = { steps: [...steps], terms: [...terms], mutable, dummies: this.finder.among(steps, terms) };
    return this.built;
  }

  add(spec: ModelSpec, scaling: 'centred' | 'as written' = 'centred'): Member {
    const ids = this.import(spec.steps);
    const active = activeTerms(spec);
    const own = active.map(({ step }) => ids[step]);
    const canCentre = scaling === 'centred' && !isPenalised(spec) && this.mayCentre(own);
    const centred = canCentre ? centre(this.graph, own, (factor) => this.centreOf(factor)) : undefined;
    const seen = new Uint16Array(this.graph.steps.length);
    const terms = (centred?.terms ?? own).map((step) => {
      const [copies, copy] = [(this.copiesOf[step] ??= []), seen[step]++];
      if (copy === copies.length) copies.push(this.terms.push(step) - 1);
      return copies[copy];
    });
    const [penalty, lasso] = [spec.penalty.ridge, spec.penalty.lasso].map((size) => {
      const sizes = new Float64Array(active.length).fill(size);
      active.forEach(({ intercept }, place) => intercept && (sizes[place] = 0));
      return sizes;
    });
    return { spec, terms, penalty, lasso, expansions: centred?.expansions };
  }

  /** Adds the term Σ weight·term, and gives its place in the design. */
  addCombination(parts: readonly (readonly [term: number, weight: number])[]): number {
    const { graph, terms } = this;
    const scaled = parts.map(([term, weight]) =>
      graph.add({ kind: 'affine', of: terms[term], shift: 0, unit: 1 / weight }),
    );
    const sum = scaled.reduce((left, right) => graph.add({ kind: 'sum', left, right }));
    return terms.includes(sum) ? terms.indexOf(sum) : terms.push(sum) - 1;
  }

  private import(steps: readonly Step[]): StepId[] {
    const ids = this.imported.get(steps) ?? [];
    const { inputs, count } = this.first.train;
    for (const original of steps.slice(ids.length)) {
      const step = withOperands(original, (operand) => ids[operand]);
      if (step.kind !== 'standardize') ids.push(this.graph.add(step));
      else ids.push(this.graph.add(standardizing(step.of, stepValues(this.graph.steps, inputs, [step.of], count)[0])));
    }
    this.imported.set(steps, ids);
    return ids;
  }

  /** False where no term holds a product or lies far from zero, which spares looking for what to centre. */
  private mayCentre(terms: readonly StepId[]): boolean {
    const { steps } = this.graph;
    const isProduct = (step: Step): boolean =>
      step.kind === 'affine' ? isProduct(steps[step.of]) : step.kind === 'product' || step.kind === 'power';
    return terms.some((term) => isProduct(steps[term]) || this.centreOf(term) !== 0);
  }

  /** Roughly the mean, or 0 for a factor that is near enough to zero already. */
  private centreOf(factor: StepId): number {
    const known = this.centres.get(factor);
    if (known !== undefined) return known;
    const { steps } = this.graph;
    const isBounded = steps[factor].kind === 'indicator' || steps[factor].kind === 'spline';
    const { inputs, count } = this.sample;
    const { mean, sd } = isBounded ? { mean: 0, sd: 0 } : summarize(stepValues(steps, inputs, [factor], count)[0]);
    const centre = sd > 0 && Math.abs(mean) > sd ? mean : 0;
    this.centres.set(factor, centre);
    return centre;
  }
}

/** The design of some terms alone. */
export function narrowed(design: Design, terms: readonly number[]): Design {
  return { ...design, terms: terms.map((term) => design.terms[term]) };
}

/** The same terms with the dummies written out, as products with a whitening need them. */
export function writtenOut(design: Design): Design {
  return { ...design, dummies: undefined };
}
