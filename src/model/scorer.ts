import { indices } from '../linalg/matrix';
import { type Address, BLOCK, type KernelMemory } from '../linalg/memory';
import type { Program } from '../linalg/program';
import { type Family, hasIdentityLink, type Losses } from './family';
import type { Jacobian } from './jacobian';
import type { LeveragePlan, Leverages } from './leverage';
import { LINKS } from './links';
import { type DualNorm, normAndGradient, TINY } from './norm';
import type { Responses } from './rows';
import type { ScoredBlock, Tallier } from './tallier';
import { LEVERAGE_LIMIT, type TallySetup, type Totals, UNSCORED } from './tally';
import type { TermBlock } from './terms/block';
import type { ConstantSlopes } from './terms/slopes';

/** A fitted model, and what to find out about it on some rows. */
export interface ScoredModel {
  terms: number[];
  theta: Float64Array;
  typicalSlope: number;
  tally: TallySetup;
  /** With this the held-out loss is by leave-one-out. Else it is the plain loss. */
  leverage?: LeveragePlan;
  /** Where to keep each row's vᵢᵀH⁻¹vᵢ. */
  leverages?: Float64Array;
  /** With this the pass sums the sensitivity. */
  aif?: Float64Array;
}

/** What the scorers of one chunk share. Each leaves its row results here until the next one runs. */
export interface ScoringSpace {
  block: TermBlock;
  slopes: ConstantSlopes;
  family: Family;
  /** The conjugate of the attack's norm. */
  q: number;
  sumsInfluence: boolean;
  responses: Responses;
  norms: DualNorm;
  leverages: Leverages;
  tallier: Tallier;
  losses: Losses;
  /** At the held-out η, raised and lowered by the attack. */
  ends: [Losses, Losses];
  columns: RowColumns;
}

/** One number for each row of the block. */
interface RowColumns {
  /** sign(ℓ′ᵢ) */
  sign: Address;
  /** |ℓ′ᵢ| */
  slopeSize: Address;
  /** sᵢ = |ℓ′ᵢ|·‖gᵢ‖ */
  size: Address;
  /** What multiplies Jᵢ·(the gradient column) in Φ. */
  jacobianWeight: Address;
  /** hᵢ, and after `leaveOneOut` 1 where the row cannot be left out. */
  leverage: Address;
  /** A change of ηᵢ. */
  step: Address;
  /** `UNSCORED` in every row. */
  unscored: Address;
}

export function allocateRowColumns(space: KernelMemory): RowColumns {
  const [sign, slopeSize, size, jacobianWeight, leverage, step] = indices(6).map(() => space.column());
  return { sign, slopeSize, size, jacobianWeight, leverage, step, unscored: space.filled(UNSCORED) };
}

/** Runs of one model, with a column for each of its outputs. */
export interface OutputColumns {
  /** θᵀvᵢ */
  eta: Address;
  /** vᵢᵀAIF, where there is an AIF. The scorer may overwrite it. */
  aifMove: Address;
  /** Written by the scorer: what multiplies vᵢ in Φ. The caller sums that part, for all models at once. */
  termWeight: Address;
}

/** A row's fitted mean, and the u with ‖u‖ₚ = 1 that raises its loss most. */
export interface WorstMove {
  prediction: number;
  direction: number[];
}

/** Sums one model's figures over blocks of rows. */
export interface Scorer {
  add(from: number, count: number, outputs: OutputColumns, totals: Totals): void;
  /** The part of Φ that has come through J since the last call. */
  take(): Float64Array;
  /** Of a row of the last block, straight after `add`. */
  worstMove(row: number): WorstMove;
}

/** ‖g‖ and u, where they are the same for every row, and the total of what multiplies Ju in Φ. */
interface Straight {
  norm: number;
  direction: Float64Array;
  weight: number;
}

/** Φ = ρ Σ wᵢ (|ℓ′ᵢ|·Jᵢuᵢ + sign(ℓ′ᵢ)·ℓ″ᵢ·‖gᵢ‖·vᵢ) with gᵢ = Jᵢᵀθ, and leave-one-out η̃ = η + hℓ′/(1 − hℓ″). */
export class OneOutputScorer implements Scorer {
  private readonly slopes: Straight | { backward: Program; forward: ReturnType<Jacobian['forward']> };
  /** Below this an entry of g counts as 0. */
  private readonly floor: number;
  private readonly writeLeverage?: (from: number, count: number) => void;
  private readonly scored: ScoredBlock;

  constructor(
    private readonly shared: ScoringSpace,
    private readonly model: ScoredModel,
  ) {
    const { block, leverages, norms, columns, slopes, family } = shared;
    this.floor = TINY * (hasIdentityLink(family) ? model.typicalSlope : 1);
    if (slopes.covers(model.terms)) {
      const direction = slopes.gradient(model);
      this.slopes = { norm: normAndGradient(direction, shared.q, this.floor), direction, weight: 0 };
    } else {
      const jacobian = block.jacobian(model.terms);
      const backward = jacobian.backward(norms.gradients, model.theta);
      this.slopes = { backward, forward: jacobian.forward(norms.gradients, columns.jacobianWeight) };
    }
    this.writeLeverage = model.leverage && leverages.writer(columns.leverage, model.terms, model.leverage);
    this.scored = { held: shared.losses.value, size: columns.size, attack: attackOf(shared) };
  }

  add(from: number, count: number, { eta, aifMove, termWeight }: OutputColumns, totals: Totals): void {
    const { shared, slopes, model } = this;
    const { responses, norms, losses, tallier, family } = shared;
    const { kernels } = shared.block.space;
    const { sign, slopeSize, size, jacobianWeight, step } = shared.columns;
    if ('norm' in slopes) kernels.fill(norms.norm, slopes.norm);
    else {
      slopes.backward();
      norms.exact(this.floor);
    }
    losses.at(eta);
    kernels.signs(sign, losses.slope, TINY * model.typicalSlope);
    kernels.multiply(slopeSize, sign, losses.slope);
    kernels.multiply(size, slopeSize, norms.norm);
    kernels.multiply(termWeight, sign, losses.curvature);
    if (model.aif) {
      kernels.multiply(aifMove, aifMove, aifMove);
      kernels.multiply(aifMove, aifMove, losses.curvature);
      totals.shift += kernels.dot(aifMove, responses.weight);
    }
    if (this.writeLeverage) this.leaveOneOut(this.writeLeverage, from, count);
    if (family.target === 'two-classes') {
      kernels.affine(step, responses.target, 0.5, -2);
      kernels.multiply(step, step, norms.norm);
    }
    tallier.add(model.tally, totals, this.scored, from, count);
    if (!shared.sumsInfluence) return;

    kernels.multiply(termWeight, termWeight, norms.norm);
    kernels.multiply(termWeight, termWeight, tallier.phiWeight);
    if ('norm' in slopes) slopes.weight += kernels.dot(slopeSize, tallier.phiWeight);
    else {
      kernels.multiply(jacobianWeight, slopeSize, tallier.phiWeight);
      kernels.multiply(jacobianWeight, jacobianWeight, norms.factor);
      slopes.forward.add();
    }
  }

  take(): Float64Array {
    const { slopes } = this;
    if (!('norm' in slopes)) return slopes.forward.take();
    const weighted = slopes.direction.map((entry) => entry * slopes.weight);
    slopes.weight = 0;
    return this.shared.slopes.along(this.model.terms, weighted);
  }

  worstMove(row: number): WorstMove {
    const [{ block, norms, family, responses, losses, columns }, { slopes }] = [this.shared, this];
    const { floats } = block.space;
    const entry = (j: number): number =>
      'norm' in slopes ? slopes.direction[j] : floats[norms.factor + row] * floats[norms.gradients + j * BLOCK + row];
    const mean = LINKS[family.link].mean(floats[losses.eta + row]);
    return {
      prediction: family.target === 'two-classes' && floats[responses.target + row] === 0 ? 1 - mean : mean,
      direction: block.design.mutable.map((_, j) => floats[columns.sign + row] * entry(j)),
    };
  }

  /** Moves the losses to each row's held-out prediction. */
  private leaveOneOut(writeLeverage: (from: number, count: number) => void, from: number, count: number): void {
    const { block, responses, losses, columns, family } = this.shared;
    const { kernels, floats } = block.space;
    writeLeverage(from, count);
    if (this.model.leverages) block.space.read(columns.leverage, this.model.leverages, from, count);
    // Only one of a row's copies is left out.
    kernels.multiply(columns.leverage, columns.leverage, responses.perCopy);
    kernels.multiply(columns.leverage, columns.leverage, responses.weight);
    kernels.leaveOneOut(columns.step, columns.leverage, losses.value, LEVERAGE_LIMIT);
    if (family.dampsLeaveOneOut) {
      // −log(1 − step) is exact for a gamma model of levels alone.
      for (let at = columns.step; at < columns.step + BLOCK; at++)
        if (floats[at] < 0) floats[at] = -Math.log1p(-floats[at]);
    }
    kernels.addScaled(losses.eta, columns.step, 1);
    losses.update();
    kernels.copyWhere(losses.value, columns.unscored, columns.leverage);
  }
}

/** aᵢ = max(ℓ(η̃ᵢ + mᵢ), ℓ(η̃ᵢ − mᵢ)) with mᵢ = reach·‖gᵢ‖ */
function attackOf({ losses, norms, ends: [raised, lowered], family, columns }: ScoringSpace): ScoredBlock['attack'] {
  // The loss of a class only rises or only falls, so the worse end is η̃ᵢ + (1 − 2yᵢ)mᵢ, and `step` has that sign.
  if (family.target === 'two-classes')
    return { ends: [raised.value, raised.value], moveBy: (reach) => raised.beside(losses, columns.step, reach) };
  return {
    ends: [raised.value, lowered.value],
    moveBy(reach) {
      raised.beside(losses, norms.norm, reach);
      lowered.beside(losses, norms.norm, -reach);
    },
  };
}
