import { addTo, indices } from '../linalg/matrix';
import { type Address, BLOCK, Workspace } from '../linalg/workspace';
import type { ChunkJob, Compute } from '../parallel/compute';
import { Loss } from './family';
import { allocateFlows, Jacobian } from './jacobian';
import { DualNorm } from './norm';
import type { Objective } from './probe';
import { blocksOf, type Pass, passOver, Responses } from './rows';
import { Tape } from './tape';

/** Σ wᵢ max over δᵢ of ℓ(xᵢ + δᵢ), for a model of one output whose terms are all the design's. */
export interface RobustLoss extends Objective {
  theta: Float64Array;
  q: number;
  /** ε·ρ */
  reach: number;
  /** The widths over which the maximum of two losses, and the norm, are rounded off. */
  softness: { loss: number; norm: number };
}

export interface LossAndGradient {
  value: number;
  gradient: Float64Array;
}

/** For one direction of attack: η at the worst point, the point itself, and its weight in the gradient. */
interface End {
  sign: number;
  eta: Address;
  inputs: Address;
  pull: Address;
}

const FRANK_WOLFE_STEPS = 4;

/** ℓ is convex in η, so a row's worst point is the one that raises η most or the one that lowers it most. */
class Attacker {
  readonly gradient: Float64Array;
  value = 0;
  private readonly space = Workspace.scratch();
  private readonly tape: Tape;
  private readonly jacobian: Jacobian;
  private readonly norms: DualNorm;
  private readonly loss: Loss;
  private readonly responses = new Responses();
  private readonly terms: Address[];
  private readonly columns: { input: Address; unit: number; clean: Address; firstMove: Address }[];
  private readonly ends: End[];
  private readonly scratch: { eta: Address; better: Address; firstExcess: Address };
  private constantNorm?: number;
  private constantPull = 0;

  constructor(private readonly task: RobustLoss) {
    const [{ space }, { design }] = [this, task];
    const tape = (this.tape = new Tape(space, design));
    this.jacobian = new Jacobian(tape, allocateFlows(tape), indices(design.terms.length));
    this.norms = new DualNorm(space, design.mutable.length, task.q);
    this.loss = new Loss(task.family);
    this.gradient = new Float64Array(design.terms.length);
    this.terms = design.terms.map((step) => tape.values[step]);
    this.columns = design.mutable.map(({ input, unit }) => {
      // A column whose terms are all aliased is not on the tape.
      return {
        input: tape.inputs.get(input) ?? space.column(),
        unit,
        clean: space.column(),
        firstMove: space.column(),
      };
    });
    this.ends = [1, -1].map((sign) => ({
      sign,
      eta: space.column(),
      inputs: space.columns(this.columns.length),
      pull: space.column(),
    }));
    this.scratch = { eta: space.column(), better: space.column(), firstExcess: space.column() };
  }

  add(from: number, count: number): void {
    this.tape.load(this.task.rows, from, count);
    this.responses.load(this.task.rows, from, count);
    if (this.jacobian.constant) this.addStraight(count);
    else this.addCurved(count);
  }

  finish(): void {
    if (!this.jacobian.constant) return;
    const { norms, scratch } = this;
    this.space.kernels.affine(scratch.eta, norms.factor, 0, (this.task.reach * this.constantPull) / BLOCK);
    this.jacobian.addForward(this.gradient, norms.gradients, scratch.eta);
  }

  /** Without a basis, the ends are exactly η ± ερ‖g‖. */
  private addStraight(count: number): void {
    const { kernels, floats } = this.space;
    const [up, down] = this.ends;
    if (this.constantNorm === undefined) {
      this.findDirections();
      this.constantNorm = floats[this.norms.norm];
    }
    this.predict(up.eta);
    kernels.affine(down.eta, up.eta, this.task.reach * this.constantNorm, 1);
    kernels.affine(up.eta, up.eta, -this.task.reach * this.constantNorm, 1);
    this.constantPull += this.weighEnds(count);
    kernels.addScaled(up.pull, down.pull, 1);
    this.addGradient(up.pull);
  }

  private addCurved(count: number): void {
    const { kernels, floats } = this.space;
    const { columns, norms } = this;
    const { better, firstExcess } = this.scratch;
    this.findDirections();
    kernels.affine(firstExcess, norms.excess, 0, 1);
    columns.forEach(({ input, clean, firstMove }, j) => {
      kernels.affine(clean, input, 0, 1);
      kernels.multiply(firstMove, norms.gradients + j * BLOCK, norms.factor);
    });
    for (const end of this.ends) {
      this.predict(end.eta);
      columns.forEach(({ clean }, j) => kernels.affine(end.inputs + j * BLOCK, clean, 0, 1));
    }
    for (const end of this.ends) {
      floats.fill(1, better, better + count).fill(0, better + count, better + BLOCK);
      for (let step = 0; step < FRANK_WOLFE_STEPS; step++) if (!this.climb(end, step, count)) break;
    }
    this.weighEnds(count);
    for (const end of this.ends) {
      columns.forEach(({ input }, j) => kernels.affine(input, end.inputs + j * BLOCK, 0, 1));
      this.tape.evaluate();
      this.addGradient(end.pull);
    }
  }

  /** One full Frank–Wolfe step from the clean row, kept by the rows that it improves. Says whether more may help. */
  private climb(end: End, step: number, count: number): boolean {
    const { kernels, floats } = this.space;
    const { norms, columns } = this;
    const { eta, better, firstExcess } = this.scratch;
    const reach = end.sign * this.task.reach;
    if (step > 0) this.findDirections();
    columns.forEach(({ input, unit, clean, firstMove }, j) => {
      if (step > 0) kernels.multiply(input, norms.gradients + j * BLOCK, norms.factor);
      kernels.affine(input, step > 0 ? input : firstMove, 0, reach * unit);
      kernels.addScaled(input, clean, 1);
    });
    this.tape.evaluate();
    this.predict(eta);
    // The rounded norm is the maximum of gᵀu plus this excess, so counting it keeps the gradient exact.
    kernels.addScaled(eta, step > 0 ? norms.excess : firstExcess, reach);
    let improved = 0;
    for (let i = 0; i < count; i++) {
      const isBetter = floats[better + i] === 1 && end.sign * (floats[eta + i] - floats[end.eta + i]) > 0;
      improved += floats[better + i] = Number(isBetter);
    }
    kernels.copyWhere(end.eta, eta, better);
    columns.forEach(({ input }, j) => kernels.copyWhere(end.inputs + j * BLOCK, input, better));
    return improved > 0;
  }

  /** Adds ½(a + b + √((a − b)² + μ²)) of the two ends' losses, sets their pulls, and returns Σ (up's − down's). */
  private weighEnds(count: number): number {
    const { floats } = this.space;
    const { weight, target, offset } = this.responses;
    const { loss } = this;
    const [up, down] = this.ends;
    const softness = this.task.softness.loss ** 2;
    let value = 0;
    let difference = 0;
    for (let i = 0; i < count; i++) {
      const a = loss.at(floats[up.eta + i] + offset[i], target[i]);
      const slopeUp = loss.slope;
      const b = loss.at(floats[down.eta + i] + offset[i], target[i]);
      const gap = Math.sqrt((a - b) * (a - b) + softness);
      const lean = gap === 0 ? 0 : (a - b) / gap;
      value += weight[i] * (a + b + gap);
      difference += floats[up.pull + i] = 0.5 * weight[i] * (1 + lean) * slopeUp;
      difference -= floats[down.pull + i] = 0.5 * weight[i] * (1 - lean) * loss.slope;
    }
    if (count < BLOCK) for (const { pull } of this.ends) floats.fill(0, pull + count, pull + BLOCK);
    this.value += value / 2;
    return difference;
  }

  private findDirections(): void {
    this.jacobian.backward(this.norms.gradients, this.task.theta);
    this.norms.smooth(this.task.softness.norm);
  }

  private predict(out: Address): void {
    const [{ kernels }, { theta }] = [this.space, this.task];
    kernels.fill(out, 0);
    for (let j = 0; j < theta.length; j++) kernels.addScaled(out, this.terms[j], theta[j]);
  }

  private addGradient(pull: Address): void {
    for (let j = 0; j < this.terms.length; j++) this.gradient[j] += this.space.kernels.dot(this.terms[j], pull);
  }
}

export const ROBUST_LOSS_JOB: ChunkJob<RobustLoss & Pass, LossAndGradient> = {
  name: 'robust-loss',
  run(pass, chunk) {
    const attacker = new Attacker(pass);
    for (const { from, count } of blocksOf(pass, chunk)) attacker.add(from, count);
    attacker.finish();
    return { value: attacker.value, gradient: attacker.gradient };
  },
};

export async function robustLoss(task: RobustLoss, compute: Compute): Promise<LossAndGradient> {
  const pass = passOver(task.rows, 150 * task.theta.length);
  const total = { value: 0, gradient: new Float64Array(task.theta.length) };
  await compute.each(ROBUST_LOSS_JOB, { ...task, ...pass }, pass.chunks, ({ value, gradient }) => {
    total.value += value;
    addTo(total.gradient, gradient);
  });
  return total;
}
