import { addTo, indices } from '../linalg/matrix';
import { BLOCK } from '../linalg/memory';
import type { Compute } from '../parallel/compute';
import { Losses } from './family';
import { Leverages, leverageWork, type SharedLeverage } from './leverage';
import { DualNorm } from './norm';
import { blockJob } from './pass';
import type { Objective } from './probe';
import { Responses } from './rows';
import {
  allocateRowColumns,
  OneOutputScorer,
  type ScoredModel,
  type Scorer,
  type ScoringSpace,
  type WorstMove,
} from './scorer';
import { SoftmaxScorer, SoftmaxSpace } from './softmax-scorer';
import { Tallier } from './tallier';
import { addTotals, noTotals, type Totals } from './tally';
import { countOutputs, TermBlock } from './terms/block';
import { rowWidth } from './terms/layout';
import { type TermPass, termPass } from './terms/marks';
import { ConstantSlopes } from './terms/slopes';

export interface Scoring extends Objective {
  /** The conjugate of the attack's norm. */
  q: number;
  /** A model that writes the reference or its leverages comes before those that read them. */
  models: ScoredModel[];
  shared?: SharedLeverage;
  /** Asks for Φ. */
  sumsInfluence?: boolean;
  /** Asks for every row's worst move, of the first model. */
  listMoves?: boolean;
}

export interface Score {
  totals: Totals;
  /** Σ wᵢ(sᵢ/top)ᵗ⁻¹ ∇θ sᵢ, which is Φ but for a factor. Empty unless asked for. */
  influence: Float64Array;
  moves: WorstMove[];
}

export const SCORE_JOB = blockJob<Scoring & TermPass, Score[]>('score', (pass, space) => {
  const { design, family, models, rows, q, sumsInfluence = false } = pass;
  const [block, responses] = [new TermBlock(space, pass), new Responses(space)];
  const [losses, raised, lowered] = indices(3).map(() => new Losses(space, family, responses));
  const common: ScoringSpace = {
    block,
    slopes: ConstantSlopes.of(design),
    family,
    q,
    sumsInfluence,
    responses,
    losses,
    ends: [raised, lowered],
    norms: new DualNorm(space, design.mutable.length, q),
    leverages: new Leverages(block, pass.shared),
    tallier: new Tallier(space, responses),
    columns: allocateRowColumns(space),
  };
  const softmax = family.solver === 'softmax' ? new SoftmaxSpace(common) : undefined;
  const scorers = models.map((model): Scorer =>
    softmax ? new SoftmaxScorer(common, softmax, model) : new OneOutputScorer(common, model),
  );
  const linear = [...models, ...models.flatMap(({ terms, aif }) => (aif ? [{ terms, theta: aif }] : []))];
  // η for each output of each model, and after them vᵀAIF likewise.
  const [etas, outputs] = [space.columns(countOutputs(linear)), countOutputs(models)];
  const termWeights = space.columns(outputs);
  const predict = block.times(etas, linear);
  const throughTerms = sumsInfluence ? block.transposedTimes(termWeights, models) : undefined;
  const columns = models.map((_, m) => {
    const first = m * family.outputs * BLOCK;
    return { eta: etas + first, aifMove: etas + first + outputs * BLOCK, termWeight: termWeights + first };
  });
  const totals = models.map(({ tally }) => noTotals(tally));
  const moves: WorstMove[] = [];

  return {
    add(from, count) {
      block.load(from, count);
      responses.load(rows, from, count);
      predict();
      for (let m = 0; m < scorers.length; m++) {
        scorers[m].add(from, count, columns[m], totals[m]);
        if (pass.listMoves && m === 0) moves.push(...indices(count).map((row) => scorers[0].worstMove(row)));
      }
      throughTerms?.add();
    },
    take() {
      const sums = throughTerms?.take();
      return scorers.map((scorer, m) => {
        const influence = sums ? addTo(sums[m], scorer.take()) : new Float64Array(0);
        const score = { totals: totals[m], influence, moves: moves.splice(0) };
        totals[m] = noTotals(models[m].tally);
        return score;
      });
    },
  };
});

/** Scores all the models in one pass over the rows. Either all have an AIF, or none. */
export async function scoreAll(scoring: Scoring, compute: Compute): Promise<Score[]> {
  const { models, shared, design, family } = scoring;
  const width = rowWidth(design);
  const work = ({ leverage, tally }: ScoredModel): number =>
    family.outputs * (12 * width + 300 + 50 * tally.reaches.length) + (leverage ? leverageWork(leverage, width) : 0);
  const pass = termPass(
    design,
    scoring.rows,
    models.reduce((sum, model) => sum + work(model), shared ? width * countOutputs([shared.inverse]) : 0),
  );
  let scores: Score[] = [];
  await compute.each(SCORE_JOB, { ...scoring, ...pass }, pass.chunks, (parts, chunk) => {
    if (chunk === 0) scores = parts;
    else parts.forEach((part, m) => addScore(scores[m], part));
  });
  return scores;
}

export function addScore(sum: Score, { totals, influence, moves }: Score): void {
  addTotals(sum.totals, totals);
  addTo(sum.influence, influence);
  sum.moves.push(...moves);
}
