import { addTo, dot, indices, type Matrix, rowOf, zeros } from '../../linalg/matrix';
import { BLOCK } from '../../linalg/memory';
import type { ChunkJob } from '../../parallel/compute';
import { normAndGradient, TINY } from '../norm';
import { copyWeightsOf, weightsOf } from '../rows';
import type { Score } from '../score';
import { rowTallier } from '../tallier';
import { noTotals, type TallySetup } from '../tally';
import { KernelBlock } from './block';
import { featuresOf, type KernelPass } from './passes';
import { embed, type Embedding } from './values';

/** f = Kθ against `rows.target`, from which ȳ and any offset are already taken. */
export interface ScoredKernel {
  theta: Float64Array;
  typicalSlope: number;
  q: number;
  tally: TallySetup;
  /** For leave-one-out: each row's leverage, or the M that gives it as wᵢ‖Mkᵢ‖². */
  leverage?: { values: Float64Array } | { map: Matrix };
  aif?: Float64Array;
  /** wₗrₗ of every centre, where the rows are the centres and move with them. */
  weightedResiduals?: Float64Array;
  listMoves?: boolean;
}

/** `throughCentres` is the part of Φ that is still to be multiplied by KW. */
export type KernelScore = Score & { throughCentres: Float64Array };

export const KERNEL_SCORE_JOB: ChunkJob<KernelPass & ScoredKernel, KernelScore> = {
  name: 'kernel-score',
  run(pass, chunk) {
    const embedding = embed(pass, pass, chunk);
    const scorer = new KernelScorer(pass, embedding, chunk * pass.chunkRows);
    for (let start = 0; start < embedding.z.rows; start += BLOCK) scorer.add(start);
    return scorer.score;
  },
};

class KernelScorer {
  readonly score: KernelScore;
  private readonly block: KernelBlock;
  private readonly tally: ReturnType<typeof rowTallier>;
  private readonly leverages: (from: number, count: number) => Float64Array | undefined;

  /** The embedding begins at row `first` of the pass. */
  constructor(
    private readonly pass: KernelPass & ScoredKernel,
    private readonly embedding: Embedding,
    private readonly first: number,
  ) {
    const [influence, throughCentres] = indices(2).map(() => new Float64Array(pass.theta.length));
    this.block = new KernelBlock(pass);
    this.score = { totals: noTotals(pass.tally), influence, throughCentres, moves: [] };
    this.tally = rowTallier(this.block.space, pass.rows, pass.tally, this.score.totals);
    this.leverages = this.planLeverages();
  }

  /** The block that begins at this row of the embedding. */
  add(start: number): void {
    const { block, tally, score, pass } = this;
    const { theta, rows, aif, weightedResiduals } = pass;
    block.load(this.embedding.z, start);
    const predictions = block.times(theta);
    const [from, count] = [this.first + start, predictions.length];
    const weight = weightsOf(rows, from, count);
    const residual = predictions.map((eta, i) => eta - rows.target[from + i]);

    // The loss's gradient in row i is rᵢ Σⱼ θⱼ∇kᵢⱼ, plus θᵢ/wᵢ · Σⱼ wⱼrⱼ∇kᵢⱼ if centre i moves too.
    // Where none moves, |rᵢ| is taken out of it, which leaves ±gᵢ even for a row that is fitted exactly.
    const own = weight.map((w, i) => (weightedResiduals ? theta[from + i] / w : 0));
    const taken = residual.map((r) => (weightedResiduals ? 1 : Math.abs(r)));
    const left = residual.map((r) => (weightedResiduals ? r : r < 0 ? -1 : 1));
    const [asRow, asCentre] = [block.gradients(theta), weightedResiduals && block.gradients(weightedResiduals)];
    const u = this.toInputs(start, count, (i, at) => left[i] * asRow.data[at] + own[i] * (asCentre?.data[at] ?? 0));
    const floor = TINY * pass.typicalSlope;
    const norm = left.map((factor, i) => normAndGradient(rowOf(u, i), pass.q, floor * Math.abs(factor)));
    const size = residual.map((r, i) => {
      if (Math.abs(r) > floor) return taken[i] * norm[i];
      rowOf(u, i).fill(0);
      return 0;
    });

    const h = this.leverages(from, count);
    const miss = residual.map((r, i) => Math.abs(r / (1 - (h?.[i] ?? 0))));
    const lossesAt = (reach: number): Float64Array => miss.map((entry, i) => (entry + reach * norm[i]) ** 2 / 2);
    const phiWeight = tally({ from, held: lossesAt(0), size, attackedAt: weightedResiduals ? undefined : lossesAt });
    if (aif) score.totals.shift += block.times(aif).reduce((sum, move, i) => sum + weight[i] * move * move, 0);

    // sᵢ is that gradient's slope along the move Jᵢuᵢ. Φ is its derivative in θ, through r and directly.
    const moves = this.toTerms(start, u);
    const along = (gradients: Matrix): Float64Array =>
      phiWeight.map((w, i) => w * dot(rowOf(moves, i), rowOf(gradients, i)));
    const weighed = (perRow: Float64Array): Float64Array => perRow.map((entry, i) => entry * phiWeight[i]);
    addTo(score.influence, block.transposeTimes(along(asRow)));
    addTo(score.influence, block.slopesAlong(moves, weighed(residual)));
    if (asCentre) {
      along(asCentre).forEach((slope, i) => (score.influence[from + i] += slope / weight[i]));
      addTo(score.throughCentres, block.slopesAlong(moves, weighed(own)));
    }
    if (pass.listMoves)
      predictions.forEach((prediction, i) => score.moves.push({ prediction, direction: [...rowOf(u, i)] }));
  }

  private planLeverages(): KernelScorer['leverages'] {
    const { block } = this;
    const { leverage, rows } = this.pass;
    if (!leverage || 'values' in leverage) return (from) => leverage?.values.subarray(from);
    const [findFeatures, squares] = [featuresOf(block, leverage.map), block.space.column()];
    return (from, count) => {
      const whitened = findFeatures();
      block.space.kernels.rowDots(squares, whitened, whitened, leverage.map.rows);
      const weight = copyWeightsOf(rows, from, count);
      return block.read(squares).map((square, i) => weight[i] * square);
    };
  }

  /** Jᵢᵀgᵢ, where `gradient` gives g's entry for row i at its place in a block of z. */
  private toInputs(start: number, count: number, gradient: (i: number, at: number) => number): Matrix {
    const { z, slopes } = this.embedding;
    const inputs = zeros(count, this.pass.design.mutable.length);
    for (const { column, term, values } of slopes) {
      for (let i = 0; i < count; i++) {
        inputs.data[i * inputs.columns + column] += values[start + i] * gradient(i, i * z.columns + term);
      }
    }
    return inputs;
  }

  /** Jᵢuᵢ */
  private toTerms(start: number, u: Matrix): Matrix {
    const { z, slopes } = this.embedding;
    const moves = zeros(u.rows, z.columns);
    for (const { column, term, values } of slopes) {
      for (let i = 0; i < u.rows; i++)
        moves.data[i * z.columns + term] += values[start + i] * u.data[i * u.columns + column];
    }
    return moves;
  }
}
