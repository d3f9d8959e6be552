import { countDiagonalRows, whitenBordered } from '../linalg/bordered';
import { solve, type Whitening } from '../linalg/cholesky';
import { addTo, diagonal, indices, type Matrix, picked, plusDiagonal, select, zeros } from '../linalg/matrix';
import type { Compute } from '../parallel/compute';
import { isPenalised, type ModelSpec, rowsWrittenOut } from '../spec/spec';
import { DesignBuilder, type Member } from './design';
import { blame, separatingDummy } from './divergence';
import { basisOf, type Remeasure, SOUND_GROWTH, whitenAll, withZeros } from './factor';
import { type Family, familyOf, hasIdentityLink, LEAST_SQUARES, meanTarget, nullLoss } from './family';
import { lassoOptimum, solveLasso } from './lasso';
import { withoutPass } from './least-squares';
import { LINKS } from './links';
import { type Asking, lockstep } from './lockstep';
import { minimise, type Optimum, type Problem } from './newton';
import { type Answer, type Objective, type Probe, probeAll } from './probe';
import { constantColumn, type RowData } from './rows';
import { withSmallestNorm } from './smallest-norm';
import { diagonalFirst } from './terms/layout';
import { inheritedPlaces, warmStart } from './warm-start';

export interface Fit extends Optimum {
  member: Member;
  /** The places among the model's terms of those that are not aliased, in the order of θ, and their design's terms. */
  kept: number[];
  terms: number[];
  /** The places of those that a lasso sets to 0. */
  zeroed: number[];
  /** Under `smallestNorm`: the places of the aliased terms that no longer repeat the others once a row is attacked. */
  fragile?: number[];
  /** Like θ, output by output. */
  penalty: Float64Array;
  /** The root mean square of each kept term. */
  termSizes: Float64Array;
  /** Whether H is conditioned well enough for other models to work from it. */
  sound: boolean;
}

export type NoFit =
  | { failure: 'exact' | 'too-many-terms' | 'not-finite' | 'singular' | 'all-zero' }
  /** `term` is the place of the one that was running away fastest. */
  | { failure: 'diverged'; term: number };

/** `plain` asks about least squares on the starting values, whose Hessian is the Gram matrix. */
type Question = Probe & { plain?: boolean };
type Task<Result> = Asking<Question, Answer, Result>;

/** Fits models of one family on the same rows, together. The first that it fits gives the others their start. */
export class Fitter {
  readonly family: Family;
  readonly nullLoss: number;
  private readonly builder: DesignBuilder;
  private readonly members = new Map<ModelSpec, Member>();
  private plain?: Answer;
  private first?: Fit;

  constructor(
    spec: ModelSpec,
    readonly rows: RowData,
    private readonly compute: Compute,
  ) {
    this.family = familyOf(spec);
    this.nullLoss = nullLoss(this.family, rows);
    this.builder = new DesignBuilder(spec);
  }

  get objective(): Objective {
    return { design: this.builder.design, family: this.family, rows: this.rows };
  }

  /** Of all the terms that have been fitted. */
  get gram(): Matrix {
    return this.plain?.hessian ?? zeros(0, 0);
  }

  /** Naming models early lets one Gram matrix cover them all. */
  include(specs: readonly ModelSpec[]): Member[] {
    return specs.map((spec) => {
      const member = this.members.get(spec) ?? this.builder.add(spec);
      this.members.set(spec, member);
      return member;
    });
  }

  /** `near` is an earlier fit of this fitter's that is a better start than the first. */
  async fit(specs: readonly ModelSpec[], near?: Fit): Promise<(Fit | NoFit)[]> {
    const members = this.include(specs);
    const width = this.builder.design.terms.length;
    if (this.plain?.gradient.length !== width) {
      [this.plain] = await this.answer([
        { terms: indices(width), theta: new Float64Array(width), hessian: {}, plain: true },
      ]);
    }
    const { plain } = this;
    const fits = await lockstep(
      members.map((member) => this.fitOne(member, plain, near && !near.fragile ? near : this.first)),
      (questions) => this.answer(questions),
    );
    if (!('failure' in fits[0])) this.first ??= fits[0];
    const results: (Fit | NoFit)[] = [];
    for (const fit of fits)
      results.push('failure' in fit ? fit : await withSmallestNorm(fit, plain.hessian, this.builder, this.compute));
    return results;
  }

  private async answer(questions: Question[]): Promise<Answer[]> {
    const { objective, compute } = this;
    const [plain, own] = [questions.filter((asked) => asked.plain), questions.filter((asked) => !asked.plain)];
    const ofPlain = plain.length > 0 ? await probeAll(this.startingObjective(), plain, compute) : [];
    const ofOwn = own.length > 0 ? await probeAll(objective, own, compute) : [];
    return questions.map((asked) => (asked.plain ? ofPlain[plain.indexOf(asked)] : ofOwn[own.indexOf(asked)]));
  }

  /** Least squares on y itself, or on a constant η that predicts the mean. */
  private startingObjective(): Objective {
    const { family, rows } = this;
    const eta = family.solver === 'softmax' ? 0 : LINKS[family.link].ofMean(meanTarget(rows));
    const target = hasIdentityLink(family) ? rows.target : constantColumn(rows.count, eta);
    return { design: this.builder.design, family: LEAST_SQUARES, rows: { ...rows, target } };
  }

  private async *fitOne(member: Member, plain: Answer, near: Fit | undefined): Task<Fit | NoFit> {
    const { family, compute } = this;
    const squares = picked(diagonal(plain.hessian), member.terms);
    if (!squares.every(Number.isFinite)) return { failure: 'not-finite' };
    const hasPenalty = isPenalised(member.spec);
    if (!hasPenalty && member.terms.length > rowsWrittenOut(member.spec.train)) return { failure: 'too-many-terms' };
    const sparse = member.spec.penalty.lasso > 0 ? yield* this.lassoFit(member, plain) : undefined;
    if (sparse && 'failure' in sparse) return sparse;
    const isLinear = family.solver === 'least-squares';
    const earlier = isLinear || family.solver === 'reweighted' || sparse || !near?.sound ? undefined : near;

    const inherited = earlier && inheritedPlaces(earlier, member);
    const warmly = earlier && inherited && (yield* this.fitFrom(earlier, member, inherited));
    if (warmly) return warmly;

    const separating = hasPenalty ? undefined : separatingDummy(this.objective, member);
    if (separating !== undefined) return { failure: 'diverged', term: separating };
    const places = indices(squares.length).filter((place) => sparse?.[place] !== 0 || member.lasso[place] === 0);
    if (places.length === 0) return { failure: 'all-zero' };
    const basis = yield* this.basis(member, places);
    if (!basis?.kept.length) return { failure: 'singular' };
    const kept = basis.kept.map((k) => places[k]);
    const sound = basis.growth < SOUND_GROWTH;
    const { problem, asFit } = this.posed(member, kept, sound, sparse);

    const known = sparse && !isLinear ? { theta: picked(sparse, kept), whitening: undefined } : undefined;
    const terms = kept.map((place) => member.terms[place]);
    const warm = earlier && !inherited ? await warmStart(earlier, terms, problem.penalty, compute) : known;
    let optimum = warm && (yield* minimise(problem, warm.theta, warm.whitening));
    if (!optimum || 'failure' in optimum) {
      const start = new Float64Array(problem.penalty.length);
      const moments = Float64Array.from(terms, (term) => -plain.gradient[term]);
      start.set(solve(basis.matrix, addTo(moments.slice(), problem.tilt, -1)));
      const direct = isLinear ? withoutPass(plain.loss, moments, problem.gram, start, basis) : undefined;
      optimum = direct ?? (yield* minimise(problem, start, isLinear ? basis.matrix : undefined));
    }
    return 'failure' in optimum ? blame(optimum, problem.gram, kept) : asFit(optimum);
  }

  /** Undefined unless Newton's method converges from the earlier fit, whose terms include all these. */
  private async *fitFrom(earlier: Fit, member: Member, kept: number[]): Task<Fit | undefined> {
    const { problem, asFit } = this.posed(member, kept, true);
    const terms = kept.map((place) => member.terms[place]);
    const start = await warmStart(earlier, terms, problem.penalty, this.compute);
    const optimum = start && (yield* minimise(problem, start.theta, start.whitening));
    return optimum && !('failure' in optimum) ? asFit(optimum) : undefined;
  }

  /** Its `kept` index `places`. */
  private basis(member: Member, places: number[]): Task<Whitening | undefined> {
    const terms = places.map((place) => member.terms[place]);
    const reorder = (chosen: number[]): number[] | undefined =>
      diagonalFirst(
        this.builder.design,
        chosen.map((k) => terms[k]),
      )?.map((k) => chosen[k]);
    const remeasure = remeasuring(terms, (kept) => ({
      terms: kept,
      theta: new Float64Array(kept.length),
      plain: true,
    }));
    const ridge = member.spec.penalty.ridge > 0 ? picked(member.penalty, places) : undefined;
    return basisOf(select(this.gram, terms), ridge, reorder, remeasure, this.compute);
  }

  /** What to minimise on the kept terms. `sparse` has a lasso's signs. */
  private posed(member: Member, kept: number[], sound: boolean, sparse?: Float64Array) {
    const [{ family }, hasPenalty] = [this, isPenalised(member.spec)];
    const terms = kept.map((place) => member.terms[place]);
    const zeroed = sparse ? indices(sparse.length).filter((place) => !kept.includes(place)) : [];
    const penalty = new Float64Array(terms.length * family.outputs).map(
      (_, j) => member.penalty[kept[j % terms.length]],
    );
    const gram = select(this.gram, terms);
    const problem: Problem<Question> = {
      family,
      penalty,
      tilt: penalty.map((_, j) => (sparse ? member.lasso[kept[j]] * Math.sign(sparse[kept[j]]) : 0)),
      gram: { ...gram, diagonalRows: countDiagonalRows(gram) },
      exactLoss: hasPenalty ? -Infinity : 1e-12 * this.nullLoss,
      probe: (theta, hessian) => ({ terms, theta, hessian }),
      factor: (theta, hessian, damping) => this.factor(terms, theta, hessian, damping, penalty, sound && !hasPenalty),
    };
    const termSizes = diagonal(problem.gram).map(Math.sqrt);
    const asFit = (optimum: Optimum): Fit => ({ ...optimum, member, kept, zeroed, terms, penalty, sound, termSizes });
    return { problem, asFit };
  }

  /** θ on all the model's terms, of which only the zeros and the signs need be exact. */
  private async *lassoFit({ terms, penalty, lasso }: Member, plain: Answer): Task<Float64Array | NoFit> {
    const { family, first, compute } = this;
    const gram = select(plain.hessian, terms);
    const moments = Float64Array.from(terms, (term) => -plain.gradient[term]);
    const earlier = Float64Array.from(terms, (term) => first?.theta[first.terms.indexOf(term)] ?? 0);
    const isLinear = family.solver === 'least-squares';
    const start =
      first && !isLinear ? earlier : await solveLasso(plusDiagonal(gram, penalty), moments, lasso, earlier, compute);
    if (isLinear) return start;
    const probe = (theta: Float64Array, hessian?: Probe['hessian']): Question => ({ terms, theta, hessian });
    return (yield* lassoOptimum({ family, penalty, gram, probe }, lasso, start, compute)) ?? { failure: 'singular' };
  }

  private async *factor(
    terms: number[],
    theta: Float64Array,
    hessian: Matrix,
    damping: number,
    penalty: Float64Array,
    singularMeansSeparation: boolean,
  ): Task<Matrix | undefined> {
    const { family, compute } = this;
    const direct = await whitenBordered(plusDiagonal(hessian, penalty), 1e-13, compute);
    const isWhole = direct.kept.length === hessian.rows;
    if (isWhole && (direct.growth < SOUND_GROWTH || family.solver === 'softmax')) return direct.matrix;
    // Huber's loss is flat along a term whose rows all lie beyond delta.
    if (!isWhole && family.solver === 'reweighted' && damping === 0) return withZeros(direct, hessian.rows);
    if (!isWhole && (singularMeansSeparation || family.solver === 'softmax')) return undefined;
    const remeasure = remeasuring(terms, () => ({ terms, theta, hessian: { damping } }));
    return (yield* whitenAll(hessian, penalty, remeasure, compute))?.matrix;
  }
}

function remeasuring(terms: number[], question: (kept: number[]) => Question): Remeasure<Question, Answer> {
  return function* ({ kept, matrix }: Whitening) {
    const asked = question(kept.map((place) => terms[place]));
    return (yield { ...asked, hessian: { ...asked.hessian, whitening: matrix } }).hessian;
  };
}
