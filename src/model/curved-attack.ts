import { indices } from '../linalg/matrix';
import { type Address, BLOCK } from '../linalg/memory';
import type { Program } from '../linalg/program';
import type { AttackEnds, End } from './attack-ends';
import { DualNorm } from './norm';
import type { RobustLoss } from './robust-loss';
import type { TermBlock } from './terms/block';

/** What an attack on the block that is loaded works with. */
export interface AttackSpace {
  block: TermBlock;
  ends: AttackEnds;
  /** `predict` writes θᵀv to `eta`, and `addGradient` adds Σ pullᵢvᵢ to the gradient. */
  eta: Address;
  predict: Program;
  pull: Address;
  addGradient: Program;
}

const FRANK_WOLFE_STEPS = 4;

/** A step that adds less than this share to a row's change in η is its last. */
const SETTLED = 1e-7;

/** Searches for each row's two worst points, where J differs from point to point. */
export class CurvedAttack {
  private readonly norms: DualNorm;
  private readonly columns: { input: Address; unit: number; clean: Address; firstMove: Address }[];
  /** For each end, a run of the mutable columns at the worst point so far. */
  private readonly points: Address[];
  private readonly scratch: Record<'cleanEta' | 'better' | 'firstExcess', Address>;
  private readonly backward: Program;

  constructor(
    private readonly task: RobustLoss,
    private readonly shared: AttackSpace,
  ) {
    const [{ design, theta }, { space, tape }] = [task, shared.block];
    this.scratch = { cleanEta: space.column(), better: space.column(), firstExcess: space.column() };
    this.norms = new DualNorm(space, design.mutable.length, task.q);
    this.columns = design.mutable.map(({ input, unit }) => ({
      // A column whose terms are all aliased is not on the tape.
      input: tape.inputs.get(input) ?? space.column(),
      unit,
      clean: space.column(),
      firstMove: space.column(),
    }));
    this.points = shared.ends.both.map(() => space.columns(design.mutable.length));
    const jacobian = shared.block.jacobian(indices(theta.length));
    this.backward = jacobian.backward(this.norms.gradients, theta);
  }

  add(): void {
    const { columns, norms, scratch, points } = this;
    const { block, ends, eta, pull, addGradient } = this.shared;
    const { kernels } = block.space;
    this.findDirections();
    kernels.copy(scratch.cleanEta, eta);
    kernels.copy(scratch.firstExcess, norms.excess);
    columns.forEach(({ input, clean, firstMove }, j) => {
      kernels.copy(clean, input);
      kernels.multiply(firstMove, norms.gradients + j * BLOCK, norms.factor);
    });
    ends.both.forEach((end, k) => {
      kernels.copy(end.eta, scratch.cleanEta);
      columns.forEach(({ clean }, j) => kernels.copy(points[k] + j * BLOCK, clean));
      kernels.fill(scratch.better, 1);
      for (let step = 0; step < FRANK_WOLFE_STEPS; step++) if (!this.climb(end, points[k], step)) break;
    });
    ends.weigh();
    ends.both.forEach((end, k) => {
      columns.forEach(({ input }, j) => kernels.copy(input, points[k] + j * BLOCK));
      block.tape.evaluate();
      kernels.copy(pull, end.pull);
      addGradient();
    });
  }

  /** One full Frank–Wolfe step from the clean row, kept by the rows that it improves. Says whether more may help. */
  private climb(end: End, point: Address, step: number): boolean {
    const [{ norms, columns }, { block, eta, predict }] = [this, this.shared];
    const { kernels, floats } = block.space;
    const { cleanEta, better, firstExcess } = this.scratch;
    const reach = end.sign * this.task.reach;
    if (step > 0) this.findDirections();
    columns.forEach(({ input, unit, clean, firstMove }, j) => {
      if (step > 0) kernels.multiply(input, norms.gradients + j * BLOCK, norms.factor);
      kernels.affine(input, step > 0 ? input : firstMove, 0, reach * unit);
      kernels.addScaled(input, clean, 1);
    });
    block.tape.evaluate();
    predict();
    // The rounded norm is the maximum of gᵀu plus this excess, so counting it keeps the gradient exact.
    kernels.addScaled(eta, step > 0 ? norms.excess : firstExcess, reach);
    let isMoving = false;
    for (let i = 0; i < BLOCK; i++) {
      const gain = floats[better + i] * end.sign * (floats[eta + i] - floats[end.eta + i]);
      floats[better + i] = Number(gain > 0);
      if (gain > SETTLED * Math.abs(floats[eta + i] - floats[cleanEta + i])) isMoving = true;
    }
    kernels.copyWhere(end.eta, eta, better);
    columns.forEach(({ input }, j) => kernels.copyWhere(point + j * BLOCK, input, better));
    return isMoving;
  }

  private findDirections(): void {
    this.backward();
    this.norms.smooth(this.task.softness.norm);
  }
}
