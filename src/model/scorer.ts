import type { Matrix } from '../linalg/matrix';
import { type Address, BLOCK } from '../linalg/workspace';
import { type Family, hasIdentityLink, Loss, meanOf } from './family';
import { Jacobian } from './jacobian';
import type { LeveragePlan, Leverages } from './leverage';
import { type DualNorm, TINY } from './norm';
import type { Responses } from './rows';
import { LEVERAGE_LIMIT, Tally, type TallySetup, UNSCORED } from './tally';
import type { Tape } from './tape';

/** A fitted model, and what to find out about it on some rows. */
export interface Subject {
  terms: number[];
  theta: Float64Array;
  typicalSlope: number;
  tally: TallySetup;
  /** With this, or H⁻¹ for multinomial, the held-out loss is by leave-one-out. Else it is the plain loss. */
  leverage?: LeveragePlan;
  inverse?: Matrix;
  /** With this the pass sums the sensitivity. Else it sums Φ. */
  aif?: Float64Array;
}

/** What the scorers of one chunk share. Each leaves its row results here until the next one runs. */
export interface Stage {
  tape: Tape;
  flows: Address;
  family: Family;
  responses: Responses;
  norms: DualNorm;
  leverages: Leverages;
  held: Float64Array;
  size: Float64Array;
  share: Float64Array;
}

/** A row's fitted mean, and the u with ‖u‖ₚ = 1 that raises its loss most. */
export interface WorstMove {
  prediction: number;
  direction: number[];
}

/** Sums one model's figures over blocks of rows. */
export interface Scorer {
  readonly tally: Tally;
  /** Takes η, and vᵀAIF where there is an AIF. Replaces η by the weight of vᵢ in Φ: the caller adds that part. */
  add(from: number, count: number, eta: Address, move: Address): void;
  /** The part of Φ that comes through J. */
  finish(): Float64Array;
  /** Of a row of the last block, straight after `add`. */
  worstMove(row: number): WorstMove;
}

/** Φ = ρ Σ wᵢ (|ℓ′ᵢ|·Jᵢuᵢ + sign(ℓ′ᵢ)·ℓ″ᵢ·‖gᵢ‖·vᵢ) with gᵢ = Jᵢᵀθ, and leave-one-out η̃ = η + hℓ′/(1 − hℓ″). */
export class OneOutputScorer implements Scorer {
  readonly tally: Tally;
  private readonly loss: Loss;
  private readonly jacobian: Jacobian;
  private readonly throughJacobian: Float64Array;
  private readonly writeLeverage?: () => void;
  private readonly leverage: Address;
  private readonly pull: Address;
  private readonly predictor = new Float64Array(BLOCK);
  private readonly slope = new Float64Array(BLOCK);
  /** Where J is constant so are g and u, and the rows need only be weighed. */
  private constantNorm?: number;
  private constantPull = 0;

  constructor(
    private readonly stage: Stage,
    private readonly subject: Subject,
  ) {
    const { tape, flows, family, leverages } = stage;
    this.tally = new Tally(subject.tally);
    this.loss = new Loss(family);
    this.jacobian = new Jacobian(tape, flows, subject.terms);
    this.throughJacobian = new Float64Array(subject.terms.length);
    [this.leverage, this.pull] = [tape.space.column(), tape.space.column()];
    this.writeLeverage = subject.leverage && leverages.writer(this.leverage, subject.terms, subject.leverage);
  }

  add(from: number, count: number, eta: Address, move: Address): void {
    const { tape, responses, norms, held, size, share } = this.stage;
    const { kernels, floats } = tape.space;
    if (this.constantNorm === undefined) this.findGradients();
    else kernels.fill(norms.norm, this.constantNorm);
    this.writeLeverage?.();
    this.scoreRows(count, eta);
    if (this.subject.aif) this.addShift(count, move);
    this.tally.add(from, count, responses.weight, held, size, share);

    const { pull, slope } = this;
    let pulls = 0;
    for (let i = 0; i < BLOCK; i++) {
      floats[eta + i] *= share[i];
      pulls += floats[pull + i] = share[i] * Math.abs(slope[i]);
    }
    if (this.jacobian.constant) this.constantPull += pulls;
    else if (!this.subject.aif) this.addForward();
  }

  finish(): Float64Array {
    if (this.jacobian.constant) {
      this.findGradients();
      this.stage.tape.space.kernels.fill(this.pull, this.constantPull / BLOCK);
      this.addForward();
    }
    return this.throughJacobian;
  }

  worstMove(row: number): WorstMove {
    const { tape, norms, family, responses } = this.stage;
    const { floats } = tape.space;
    const scale = Math.sign(this.slope[row]) * floats[norms.factor + row];
    const mean = meanOf(family, this.predictor[row]);
    return {
      prediction: family.name === 'logistic' && responses.target[row] === 0 ? 1 - mean : mean,
      direction: tape.design.mutable.map((_, j) => scale * floats[norms.gradients + j * BLOCK + row]),
    };
  }

  private findGradients(): void {
    const { tape, norms, family } = this.stage;
    this.jacobian.backward(norms.gradients, this.subject.theta);
    norms.exact(TINY * (hasIdentityLink(family) ? this.subject.typicalSlope : 1));
    if (this.jacobian.constant) this.constantNorm = tape.space.floats[norms.norm];
  }

  private scoreRows(count: number, eta: Address): void {
    const { tape, responses, norms, held, size } = this.stage;
    const { floats } = tape.space;
    const { weight, target, offset } = responses;
    const { loss, leverage, predictor, slope } = this;
    const [floor, norm] = [TINY * this.subject.typicalSlope, norms.norm];
    for (let i = 0; i < count; i++) {
      const at = (predictor[i] = floats[eta + i] + offset[i]);
      held[i] = loss.at(at, target[i]);
      slope[i] = Math.abs(loss.slope) > floor ? loss.slope : 0;
      size[i] = Math.abs(slope[i]) * floats[norm + i];
      // sign(ℓ′) as a quotient, since a branch on it would be mispredicted half the time.
      floats[eta + i] = slope[i] === 0 ? 0 : (loss.curvature * size[i]) / slope[i];
      const h = weight[i] * floats[leverage + i];
      if (h * loss.curvature >= LEVERAGE_LIMIT) held[i] = UNSCORED;
      else if (h !== 0) held[i] = loss.at(at + (h * loss.slope) / (1 - h * loss.curvature), target[i]);
    }
  }

  private addShift(count: number, move: Address): void {
    const { tape, responses } = this.stage;
    for (let i = 0; i < count; i++) {
      this.loss.at(this.predictor[i], responses.target[i]);
      this.tally.totals.shift += responses.weight[i] * this.loss.curvature * tape.space.floats[move + i] ** 2;
    }
  }

  private addForward(): void {
    const { tape, norms } = this.stage;
    tape.space.kernels.multiply(this.pull, this.pull, norms.factor);
    this.jacobian.addForward(this.throughJacobian, norms.gradients, this.pull);
  }
}
