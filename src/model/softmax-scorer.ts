import { indices } from '../linalg/matrix';
import { type Address, BLOCK } from '../linalg/memory';
import type { Program } from '../linalg/program';
import type { Jacobian } from './jacobian';
import { TINY } from './norm';
import type { OutputColumns, ScoredModel, Scorer, ScoringSpace, WorstMove } from './scorer';
import { SoftmaxLosses } from './softmax';
import { RowMatrices, SoftmaxSteps } from './softmax-steps';
import type { ScoredBlock } from './tallier';
import type { Totals } from './tally';

/** What the multinomial scorers of one chunk share. Runs have a column for each output. */
export class SoftmaxSpace {
  /** At η, and at the held-out and the attacked points. */
  readonly losses: SoftmaxLosses;
  readonly moved: SoftmaxLosses;
  readonly curvature: RowMatrices;
  readonly findCurvature: Program;
  readonly steps: SoftmaxSteps;
  /** ℓ′, and the same but 0 in the rows where it is only rounding. */
  readonly slopes: Address;
  readonly counted: Address;
  /** gₖᵀu */
  readonly along: Address;
  /** η̃, and a point beside it. */
  readonly heldOut: Address;
  readonly point: Address;
  /** gₖ for each output, with a column for each mutable column. */
  readonly gradients: Address[];
  readonly scored: ScoredBlock;

  constructor({ block: { space, design }, family: { outputs }, responses, columns }: ScoringSpace) {
    [this.losses, this.moved] = indices(2).map(() => new SoftmaxLosses(space, outputs, responses));
    this.curvature = new RowMatrices(space, outputs);
    this.findCurvature = this.losses.curvatures(this.curvature.lower);
    this.steps = new SoftmaxSteps(space, outputs);
    [this.slopes, this.counted, this.along, this.heldOut, this.point] = indices(5).map(() => space.columns(outputs));
    this.gradients = indices(outputs).map(() => space.columns(design.mutable.length));
    // aᵢ = ℓ(η̃ᵢ + reach·(gᵢₖᵀuᵢ)ₖ)
    const moveBy = (reach: number): void => {
      for (let at = 0; at < outputs * BLOCK; at += BLOCK)
        space.kernels.plusScaled(this.point + at, this.heldOut + at, this.along + at, reach);
      this.moved.at(this.point);
    };
    const { value } = this.moved;
    this.scored = { held: space.column(), size: columns.size, attack: { ends: [value, value], moveBy } };
  }
}

/** Φₖ = ρ Σ wᵢ (ℓ′ᵢₖ Jᵢuᵢ + Σₗ ℓ″ᵢₖₗ (gᵢₗᵀuᵢ) vᵢ), with uᵢ = ∇‖Σₖ ℓ′ᵢₖ gᵢₖ‖. */
export class SoftmaxScorer implements Scorer {
  private readonly passes: { backward: Program; forward: ReturnType<Jacobian['forward']> }[];
  private readonly writeLeverage?: (from: number, count: number) => void;

  constructor(
    private readonly shared: ScoringSpace,
    private readonly own: SoftmaxSpace,
    private readonly model: ScoredModel,
  ) {
    const { terms, theta, leverage } = model;
    const jacobian = shared.block.jacobian(terms);
    this.passes = own.gradients.map((gradients, k) => ({
      backward: jacobian.backward(gradients, theta.subarray(k * terms.length, (k + 1) * terms.length)),
      forward: jacobian.forward(shared.norms.gradients, shared.columns.jacobianWeight),
    }));
    this.writeLeverage = leverage && shared.leverages.writer(own.steps.leverage.lower, terms, leverage);
  }

  add(from: number, count: number, { eta, aifMove, termWeight }: OutputColumns, totals: Totals): void {
    const { shared, own, model } = this;
    const { responses, norms, tallier, columns } = shared;
    const [{ kernels }, { outputs }] = [shared.block.space, shared.family];
    own.losses.at(eta);
    own.losses.findSlopes(own.slopes);
    own.findCurvature();
    own.curvature.mirror();
    if (model.aif) {
      own.curvature.times(own.point, aifMove);
      kernels.rowDots(columns.step, own.point, aifMove, outputs);
      totals.shift += kernels.dot(columns.step, responses.weight);
    }
    this.holdOut(eta, from, count);
    this.findDirections();
    tallier.add(model.tally, totals, own.scored, from, count);
    if (!shared.sumsInfluence) return;

    kernels.multiply(columns.step, tallier.phiWeight, norms.factor);
    this.passes.forEach(({ forward }, k) => {
      kernels.multiply(columns.jacobianWeight, columns.step, own.counted + k * BLOCK);
      forward.add();
    });
    own.curvature.times(termWeight, own.along);
    kernels.scaleRows(termWeight, termWeight, outputs, tallier.phiWeight);
  }

  take(): Float64Array {
    return Float64Array.from(this.passes.flatMap(({ forward }) => [...forward.take()]));
  }

  worstMove(row: number): WorstMove {
    const { block, norms, responses } = this.shared;
    const { floats } = block.space;
    const entry = (j: number): number => floats[norms.factor + row] * floats[norms.gradients + j * BLOCK + row];
    return {
      prediction: floats[this.own.losses.probabilities + floats[responses.target + row] * BLOCK + row],
      direction: block.design.mutable.map((_, j) => entry(j)),
    };
  }

  /** Writes η̃ and its loss. */
  private holdOut(eta: Address, from: number, count: number): void {
    const { responses, columns, block, family } = this.shared;
    const [{ kernels }, { steps, heldOut, moved, scored }] = [block.space, this.own];
    if (this.writeLeverage) {
      this.writeLeverage(from, count);
      // Only one of a row's copies is left out.
      kernels.multiply(columns.leverage, responses.weight, responses.perCopy);
      steps.leverage.mirror();
      kernels.scaleRows(steps.leverage.whole, steps.leverage.whole, family.outputs ** 2, columns.leverage);
      steps.find(this.own.slopes, this.own.curvature);
    }
    // The models of a pass all have leverages or none, and without them the steps stay 0.
    for (let at = 0; at < family.outputs * BLOCK; at += BLOCK)
      kernels.plusScaled(heldOut + at, eta + at, steps.steps + at, 1);
    moved.at(heldOut);
    kernels.copy(scored.held, moved.value);
    kernels.copyWhere(scored.held, columns.unscored, steps.unscored);
  }

  /** Writes sᵢ, uᵢ and gᵢₖᵀuᵢ. */
  private findDirections(): void {
    const { block, norms, columns, family } = this.shared;
    const [{ kernels, floats }, { own }, width] = [block.space, this, block.design.mutable.length];
    const floor = TINY * this.model.typicalSlope;
    kernels.signs(columns.sign, own.losses.doubt, floor);
    kernels.scaleRows(own.counted, own.slopes, family.outputs, columns.sign);
    floats.fill(0, norms.gradients, norms.gradients + width * BLOCK);
    this.passes.forEach(({ backward }, k) => {
      backward();
      for (let at = 0; at < width * BLOCK; at += BLOCK)
        kernels.addProduct(norms.gradients + at, own.gradients[k] + at, own.counted + k * BLOCK);
    });
    norms.exact(TINY * floor);
    kernels.copy(columns.size, norms.norm);
    own.gradients.forEach((gradients, k) => kernels.rowDots(own.along + k * BLOCK, gradients, norms.gradients, width));
    kernels.scaleRows(own.along, own.along, family.outputs, norms.factor);
  }
}
