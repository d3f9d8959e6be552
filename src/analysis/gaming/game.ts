import { addTo, picked } from '../../linalg/matrix';
import type { FrozenStep } from '../../model/calculus';
import { familyOf } from '../../model/family';
import type { Fit } from '../../model/fitter';
import { blockOf } from '../../model/gaming/block';
import { boundsOf, type Field } from '../../model/gaming/field';
import { kernelPredictor } from '../../model/gaming/kernel-predictor';
import { withLevelTables } from '../../model/gaming/level-tables';
import type { Predictor } from '../../model/gaming/predictor';
import { Search } from '../../model/gaming/search';
import { TermPredictor } from '../../model/gaming/term-predictor';
import { KernelFit } from '../../model/kernel/fit';
import { LINKS } from '../../model/links';
import { frozenSteps } from '../../model/step-values';
import type { Pace } from '../../parallel/compute';
import { type Gaming, isFollowed } from '../../spec/gaming';
import { activeTerms, type ModelSpec, type Rows } from '../../spec/spec';
import { summarize } from '../../spec/statistics';
import { StepGraph, type StepId } from '../../spec/step';
import { inWrittenTerms } from '../coefficients';

/** Few enough that the steps of a wide model stay small, and enough that setting a block up costs little. */
const BLOCK_ROWS = 2048;

/** Beside a pole, a mean can overflow. It stops here, so that the sums stay finite lower bounds. */
export const HIGHEST_MEAN = 1e100;

/** Some of the evaluation rows, ready to be searched. */
export interface Round {
  /** Places among the evaluation rows. */
  rows: Uint32Array;
  search: Search;
  /** η, with the offset, under the claims that the search's block holds now. */
  predict: () => Promise<Float64Array>;
}

/** A fitted model, its evaluation rows, and what they may claim. */
export class Game {
  readonly rows: Rows;
  /** 1 where a higher prediction is wanted, and else −1. */
  readonly sign: number;
  /** The listed columns that the model follows, and the same in groups that can be searched apart. */
  readonly fields: Field[];
  readonly groups: Field[][];
  private readonly meanOf: (eta: number) => number;
  private readonly predictor: Predictor;
  private readonly inputs: Float64Array[];
  /** Absent where the offset is a listed column, which the predictor then reads. */
  private readonly offset?: Float64Array;

  constructor(
    readonly spec: ModelSpec,
    readonly gaming: Gaming,
    fit: Fit | KernelFit,
    private readonly pace: Pace,
  ) {
    const rows = (this.rows = spec.test ?? spec.train);
    this.sign = gaming.wants === 'higher' ? 1 : -1;
    this.meanOf = LINKS[familyOf(spec).link].mean;
    const extra = spec.inputs.length;
    const ofOffset = gaming.columns.find(({ offset }) => offset);
    this.offset = ofOffset ? undefined : rows.offset;
    this.inputs = [...rows.inputs];
    if (ofOffset && rows.offset) this.inputs.push(ofOffset.offset === 'log' ? rows.offset.map(Math.exp) : rows.offset);
    const offsetTerm = ofOffset && { input: ofOffset.input ?? extra, isLogged: ofOffset.offset === 'log' };
    this.predictor = fit instanceof KernelFit ? kernelPredictor(spec, fit) : termPredictor(spec, fit, offsetTerm);

    this.fields = gaming.columns.filter(isFollowed).map(({ name, claims, input = extra }) => {
      if ('to' in claims) return { name, input, claims };
      const { low, high } = boundsOf(claims, this.inputs[input]);
      return { name, input, claims, shape: this.predictor.shape(input, summarize(low).min, summarize(high).max) };
    });
    this.groups = this.predictor
      .groups(this.fields.map(({ input }) => input))
      .map((group) => this.fields.filter(({ input }) => group.includes(input)));
  }

  /** A prediction strictly on the unwanted side of the threshold. Without a threshold, none is. */
  isRefused(mean: number): boolean {
    const { threshold } = this.gaming;
    return threshold !== undefined && this.sign * mean < this.sign * threshold;
  }

  truthOf({ input }: Field): Float64Array {
    return this.inputs[input];
  }

  everyRow(): Uint32Array {
    const rows = new Uint32Array(this.rows.count);
    for (let row = 0; row < rows.length; row++) rows[row] = row;
    return rows;
  }

  /** These rows in blocks, each honest to begin with. */
  async *rounds(chosen: Uint32Array): AsyncGenerator<Round> {
    for (let from = 0; from < chosen.length; from += BLOCK_ROWS) {
      await this.pace.checkpoint();
      const rows = chosen.subarray(from, from + BLOCK_ROWS);
      const block = blockOf((k) => this.inputs[k], rows);
      const predict = async () => {
        const eta = await this.predictor.predict(block);
        return this.offset ? addTo(eta, picked(this.offset, rows)) : eta;
      };
      yield { rows, search: new Search(this.predictor, this.sign, block), predict };
    }
  }

  /** The predictions once all the fields have made their best claims, which stay in the block. `honest` is η before. */
  async play({ search }: Round, honest: Float64Array, sizes?: Float64Array): Promise<Float64Array> {
    search.retract();
    const eta = honest.slice();
    for (const group of this.groups) addTo(eta, await search.claim(group, sizes), this.sign);
    return this.means(eta);
  }

  means(eta: Float64Array): Float64Array {
    const [means, { meanOf }] = [new Float64Array(eta.length), this];
    for (let i = 0; i < eta.length; i++) means[i] = Math.min(meanOf(eta[i]), HIGHEST_MEAN);
    return means;
  }
}

/** A listed offset becomes one more term, whose coefficient is 1. */
function termPredictor(spec: ModelSpec, fit: Fit, offset?: { input: number; isLogged: boolean }): Predictor {
  const [graph, terms] = [new StepGraph(frozenSteps(spec)), activeTerms(spec)];
  const theta = new Map<StepId, number>();
  const add = (step: StepId, value: number) => value !== 0 && theta.set(step, (theta.get(step) ?? 0) + value);
  for (const [place, value] of inWrittenTerms(fit, fit.theta)) add(terms[place].step, value);
  if (offset) {
    const column = graph.add({ kind: 'input', input: offset.input });
    add(offset.isLogged ? graph.add({ kind: 'log', of: column }) : column, 1);
  }
  const folded = withLevelTables(graph, theta, spec.inputs);
  return new TermPredictor(graph.steps as FrozenStep[], folded);
}
