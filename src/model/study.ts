import { type Compute, sharedFloats } from '../parallel/compute';
import type { Saving } from '../protocol/comparison';
import type { AttackPoint, Figures } from '../protocol/model';
import { activeTerms, type ModelSpec } from '../spec/spec';
import { fittedRows, mutableColumns, radii } from './attack';
import { Downdates } from './downdates';
import { familyOf, nullLoss } from './family';
import { type Fit, Fitter, type NoFit } from './fitter';
import { evaluationRows, type Influence, influenceOf, judge, type RowSizes, sizesOf } from './influence';
import { KernelFit } from './kernel/fit';
import { conjugate } from './norm';
import { type RowData, rowData } from './rows';
import { Origin, type Solved } from './solved';
import { attackRate, emptyReference, type Reference, savingOf, type Tallying } from './tally';

/** A model's figures, and what it saves against the baseline. */
export interface Assessment extends Saving {
  figures: Figures;
  attackCurve: AttackPoint[];
  aif: Float64Array;
}

/** A model of which only the attacked loss is known. */
export interface Trial {
  attackedLoss: number;
  /** Where simpler models that are tried next can follow from it. */
  origin?: Origin;
}

/** Each evaluation row's part of an attacked loss. */
interface RowParts {
  /** Those that the gain is measured against. By default, the user's model's. */
  baseline?: Float64Array;
  /** Where to keep those of the one model that is assessed. */
  parts?: Float64Array;
}

/**
 * The multiples of ε at which the attacked loss is summed. Each costs two losses for each row, and a curve over many
 * rows is smooth, so a long table gets few.
 */
const MULTIPLES = {
  fewRows: [1, 0.25, 0.5, 0.75, 1.25, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 8],
  manyRows: [1, 0.5, 2, 4, 8],
};
const MANY_ROWS = 5000;

/** Floats in the Hessians of the models that are fitted together. Newton's method holds several such matrices for each. */
const GROUP_FLOATS = { leastSquares: 4_000_000, newton: 1_600_000 };

/** The weights sum to 1, but for rounding. */
const ALL_ROWS = 1 - 1e-9;

function groupSize(spec: ModelSpec): number {
  const { outputs, solver } = familyOf(spec);
  const floats = GROUP_FLOATS[solver === 'least-squares' ? 'leastSquares' : 'newton'];
  return Math.min(64, floats / (activeTerms(spec).length * outputs) ** 2);
}

const knownKeys = new WeakMap<ModelSpec, string>();

/** Among a study's models, ρ depends only on which columns are mutable. */
function mutableKey(spec: ModelSpec): string {
  const key = knownKeys.get(spec) ?? String(mutableColumns(spec).map(({ input }) => input));
  knownKeys.set(spec, key);
  return key;
}

/** The user's model, and others on the same rows that have no mutable column that it lacks. */
export class Study {
  private readonly fitters = new Map<string, Fitter>();
  /** By `mutableKey`. */
  private readonly radiusOf = new Map<string, number>();
  private readonly reference: Reference;
  private readonly ownParts: Float64Array;
  private readonly multiples: number[];
  private readonly cap: number;
  /** Of the user's model, and so as a rule of the others. */
  private unscoredWeight = 0;
  private origin?: Origin;
  /** The user's model, once `open` has fitted it. */
  fit?: Fit | KernelFit;

  /** Attacked losses are at `facedRadius`, which by default is the user's model's own. */
  constructor(
    readonly spec: ModelSpec,
    readonly compute: Compute,
    private readonly facedRadius?: number,
  ) {
    const { count } = evaluationRows(spec);
    this.reference = emptyReference(count);
    this.ownParts = sharedFloats(count);
    this.multiples = count > MANY_ROWS ? MULTIPLES.manyRows : MULTIPLES.fewRows;
    this.cap = nullLoss(familyOf(spec), rowData(spec.train));
  }

  /** Fits the user's model, with a Gram matrix that also covers those that are `coming`. */
  async open(coming: readonly ModelSpec[] = []): Promise<NoFit | undefined> {
    const { spec } = this;
    await this.findRadii(coming);
    for (const other of [spec, ...coming]) if (!other.kernel) this.fitterFor(other).include([other]);
    const fit = await this.fitOf(spec);
    if ('failure' in fit) return fit;
    this.fit = fit;
    if (!(fit instanceof KernelFit)) this.origin = new Origin(this.fitterFor(spec), fit);
    return undefined;
  }

  /** Any model on the same rows, with no figures. */
  async fitOf(spec: ModelSpec): Promise<Fit | KernelFit | NoFit> {
    if (spec.kernel) return KernelFit.of(spec, spec.kernel, fittedRows(spec), this.compute);
    return (await this.fitterFor(spec).fit([spec]))[0];
  }

  /** Whether the user's model fits each training row by itself, so that none can be left out. */
  get interpolates(): boolean {
    return this.unscoredWeight >= ALL_ROWS;
  }

  get radius(): number {
    return this.radiusOf.get(mutableKey(this.spec)) ?? NaN;
  }

  /** The first call must begin with the user's model. Undefined for a model that has no answer. */
  async assess(specs: readonly ModelSpec[], rowParts: RowParts = {}): Promise<(Assessment | undefined)[]> {
    await this.findRadii(specs);
    const found = new Map<ModelSpec, Influence>();
    for (const group of this.groupsOf(specs)) {
      const [first] = group;
      const results = first.kernel
        ? await this.kernelInfluence(first, rowParts)
        : await this.influences(group, rowParts);
      for (const [spec, influence] of results) found.set(spec, influence);
      this.unscoredWeight = found.get(this.spec)?.totals.unscoredWeight ?? this.unscoredWeight;
    }
    return specs.map((spec) => {
      const influence = found.get(spec);
      const isScored = influence && influence.totals.unscoredWeight < ALL_ROWS;
      const assessment = isScored ? this.assessment(spec, influence) : undefined;
      return assessment && Object.values(assessment.figures).every(Number.isFinite) ? assessment : undefined;
    });
  }

  /** Of a model with fewer features than `from`, which by default is the user's model. */
  async trial(spec: ModelSpec, from = this.origin): Promise<Trial | undefined> {
    if (!from) return (await this.assess([spec]))[0]?.figures;
    const [{ fitter }, models] = [from, await from.solve([spec], this.compute)];
    if (models.length === 0) return undefined;
    const [origin, tally] = [new Origin(fitter, models[0]), this.tallying(spec, {})];
    const tallies = [{ ...tally, reaches: tally.reaches.slice(0, 1), baseline: undefined }];
    const judging = { fitter, models, tallies, origin: from, leverages: [origin.leverages] };
    const [{ totals }] = await judge(judging, {}, this.compute);
    return totals.unscoredWeight < ALL_ROWS ? { attackedLoss: totals.attacked[0], origin } : undefined;
  }

  /** For dropping in turn what each of these lacks of the user's model. Undefined where that takes trials. */
  async downdates(simpler: readonly ModelSpec[]): Promise<Downdates | undefined> {
    return this.origin && Downdates.of(this.origin, simpler, this.tallying(this.spec, {}), this.compute);
  }

  /** sᵢ of each training row under the user's model, once it is assessed. */
  async trainingSizes(): Promise<Float64Array> {
    return this.spec.test ? (await this.sizes(rowData(this.spec.train), false)).sizes : this.reference.size;
  }

  async sizes(rows: RowData, listMoves: boolean): Promise<RowSizes> {
    const { fit, spec, compute } = this;
    if (!fit) throw new Error('The study is not open.');
    return fit instanceof KernelFit
      ? fit.sizes(rows, listMoves)
      : sizesOf(this.fitterFor(spec), fit, rows, listMoves, compute);
  }

  /** Models share a fitter where they share rows and a loss. A richer one goes apart, so as not to slow the rest. */
  fitterFor(spec: ModelSpec): Fitter {
    const isRicher = spec.terms.length > this.spec.terms.length;
    const key = [spec.family, spec.smoothing?.sigma, isRicher].join();
    const known = this.fitters.get(key);
    if (known) return known;
    const widest = { ...this.spec, family: spec.family, smoothing: spec.smoothing };
    const fitter = new Fitter(widest, fittedRows(widest), this.compute);
    this.fitters.set(key, fitter);
    return fitter;
  }

  private groupsOf(specs: readonly ModelSpec[]): ModelSpec[][] {
    const groups: ModelSpec[][] = [];
    for (const spec of specs) {
      const last = groups.at(-1);
      const joins = last && !spec.kernel && !last[0].kernel && this.fitterFor(last[0]) === this.fitterFor(spec);
      if (joins && last.length < groupSize(spec)) last.push(spec);
      else groups.push([spec]);
    }
    return groups;
  }

  private async kernelInfluence(spec: ModelSpec, rowParts: RowParts): Promise<[ModelSpec, Influence][]> {
    const [{ fit }, tally] = [this, this.tallying(spec, rowParts)];
    if (!(fit instanceof KernelFit && spec.kernel)) return [];
    const found = await (spec === this.spec
      ? fit.influence(tally)
      : fit.compared(spec, spec.kernel, fittedRows(spec), tally));
    return found ? [[spec, found]] : [];
  }

  private async influences(group: ModelSpec[], rowParts: RowParts): Promise<[ModelSpec, Influence][]> {
    const fitter = this.fitterFor(group[0]);
    const origin = this.origin?.fitter === fitter ? this.origin : undefined;
    const models: Solved[] = origin
      ? await origin.solve(group, this.compute)
      : (await fitter.fit(group)).filter((fit) => 'member' in fit);
    if (models.length === 0) return [];
    const specs = models.map(({ member }) => member.spec);
    const tallies = specs.map((spec) => this.tallying(spec, rowParts));
    const leverages = models.map((model) => (model === origin?.model ? origin.leverages : undefined));
    const found = await influenceOf({ fitter, models, tallies, origin, leverages }, this.compute);
    return specs.map((spec, m) => [spec, found[m]]);
  }

  private tallying(spec: ModelSpec, { baseline = this.ownParts, parts }: RowParts): Tallying {
    const { epsilon, wasserstein } = this.spec.attack;
    const reach = epsilon * (this.facedRadius ?? this.radius);
    const isOwn = spec === this.spec;
    return {
      t: conjugate(wasserstein),
      reaches: this.multiples.map((multiple) => multiple * reach),
      cap: this.cap,
      reference: { ...this.reference, role: isOwn ? 'write' : 'read' },
      ...(isOwn ? { parts: this.ownParts } : { baseline, parts }),
      unscoredWeight: this.unscoredWeight,
    };
  }

  private assessment(spec: ModelSpec, { loss, terms, totals, aif }: Influence): Assessment {
    const { epsilon, wasserstein } = spec.attack;
    const { heldOut: heldOutLoss, attacked } = totals;
    const radius = this.radiusOf.get(mutableKey(spec)) ?? NaN;
    const exposure = epsilon * attackRate(totals, conjugate(wasserstein)) * radius;
    const sensitivity = ((epsilon * radius) ** 2 * totals.shift) / 2;
    const points = this.multiples.map((multiple, k) => ({ multiple, loss: attacked[k] }));
    return {
      figures: { terms, radius, loss, heldOutLoss, attackedLoss: attacked[0], exposure, sensitivity },
      attackCurve: [{ multiple: 0, loss: heldOutLoss }, ...points].sort((a, b) => a.multiple - b.multiple),
      ...savingOf(totals),
      aif: aif.map((entry) => entry * radius),
    };
  }

  private async findRadii(specs: readonly ModelSpec[]): Promise<void> {
    const wanted = new Map([this.spec, ...specs].map((spec) => [mutableKey(spec), spec]));
    const keys = [...wanted.keys()].filter((key) => !this.radiusOf.has(key));
    if (keys.length === 0) return;
    const found = await radii(
      this.spec,
      keys.flatMap((key) => wanted.get(key) ?? []),
      this.compute,
    );
    keys.forEach((key, m) => this.radiusOf.set(key, found[m]));
  }
}
