import { inverseOf } from '../linalg/bordered';
import { solve } from '../linalg/cholesky';
import { select } from '../linalg/matrix';
import { type Compute, sharedFloats } from '../parallel/compute';
import type { ModelSpec } from '../spec/spec';
import type { Member } from './design';
import type { Fit, Fitter } from './fitter';
import { typicalResidual } from './least-squares';
import type { Answer } from './probe';
import { type Inverted, Reduction } from './reduction';
import { rowWidth } from './terms/layout';

/** Least squares that follows from a fit with more terms. */
export interface Reduced extends Pick<Fit, 'member' | 'terms' | 'theta' | 'penalty' | 'zeroed'> {
  answer: Pick<Answer, 'loss' | 'typicalSlope'>;
  reduction: Reduction;
}

export type Solved = Fit | Reduced;

/** H⁻¹b for each of one origin's models. */
export function solveEach(models: readonly Solved[], sides: readonly Float64Array[]): Float64Array[] {
  const reductions = models.flatMap((model) => ('reduction' in model ? [model.reduction] : []));
  const ofReduced = Reduction.solveEach(
    reductions,
    sides.filter((_, m) => 'reduction' in models[m]),
  );
  return models.map((model, m) =>
    'reduction' in model ? ofReduced[reductions.indexOf(model.reduction)] : solve(model.whitening, sides[m]),
  );
}

/** A model from which simpler ones follow: by a `Reduction` where that pays, and else as the start of their fits. */
export class Origin {
  /** Each training row's vᵢᵀH⁻¹vᵢ, written when the model is judged. Only where models can be reduced from it. */
  readonly leverages?: Float64Array;
  private known?: Inverted;

  constructor(
    readonly fitter: Fitter,
    readonly model: Solved,
  ) {
    const { penalty, train } = model.member.spec;
    const isExact = fitter.family.solver === 'least-squares' && penalty.lasso === 0;
    if (isExact && ('reduction' in model || (model.sound && !model.fragile)))
      this.leverages = sharedFloats(train.count);
  }

  /** Those of these models that have an answer, in their order. */
  async solve(specs: readonly ModelSpec[], compute: Compute): Promise<Solved[]> {
    const { fitter, model } = this;
    const solved = new Map<ModelSpec, Solved>([[model.member.spec, model]]);
    for (const member of fitter.include(specs)) {
      if (solved.has(member.spec) || !this.reduces(member)) continue;
      const found = reduced(await this.inverted(compute), member);
      if (found) solved.set(member.spec, found);
    }
    const rest = specs.filter((spec) => !solved.has(spec));
    const fits = rest.length > 0 ? await fitter.fit(rest, 'reduction' in model ? undefined : model) : [];
    for (const fit of fits) if ('member' in fit) solved.set(fit.member.spec, fit);
    return specs.flatMap((spec) => solved.get(spec) ?? []);
  }

  /** Only where it has `leverages`. */
  async inverted(compute: Compute): Promise<Inverted> {
    return (this.known ??= await this.invert(compute));
  }

  /** Whether a model is this one less some terms, so few that a correction costs less than leverages of its own. */
  private reduces({ spec, terms }: Member): boolean {
    const own = this.model.member;
    if (!this.leverages || spec.penalty.ridge !== own.spec.penalty.ridge || spec.penalty.lasso > 0) return false;
    const owned = new Set(own.terms);
    return (
      2 * (owned.size - terms.length) <= rowWidth(this.fitter.objective.design) &&
      terms.every((term) => owned.has(term))
    );
  }

  private async invert(compute: Compute): Promise<Inverted> {
    const { model } = this;
    if ('reduction' in model) return model.reduction.inverted(new Set(model.member.terms));
    const { member, terms, theta, penalty, whitening } = model;
    const [kept, { gram }] = [new Set(terms), this.fitter];
    const aliased = member.terms
      .filter((term) => !kept.has(term))
      .map((term) => ({
        term,
        square: gram.data[term * (gram.rows + 1)],
        weights: solve(whitening, select(gram, [term], terms).data),
      }));
    return { terms, theta, penalty, loss: model.answer.loss, inverse: await inverseOf(whitening, compute), aliased };
  }
}

function reduced(base: Inverted, member: Member): Reduced | undefined {
  const reduction = Reduction.of(base, new Set(member.terms));
  if (!reduction?.terms.length) return undefined;
  const { terms, theta, penalty, loss } = reduction;
  return {
    member,
    terms,
    theta,
    penalty,
    zeroed: [],
    answer: { loss, typicalSlope: typicalResidual(loss) },
    reduction,
  };
}
