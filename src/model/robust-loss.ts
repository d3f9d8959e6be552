import { addTo, indices } from '../linalg/matrix';
import type { Compute } from '../parallel/compute';
import { AttackEnds } from './attack-ends';
import { type AttackSpace, CurvedAttack } from './curved-attack';
import { smoothNormAndGradient } from './norm';
import { blockJob } from './pass';
import type { Objective } from './probe';
import { Responses } from './rows';
import { TermBlock } from './terms/block';
import { rowWidth } from './terms/layout';
import { type TermPass, termPass } from './terms/marks';
import { ConstantSlopes } from './terms/slopes';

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

/** Where J is constant, the ends are exactly η ± ερ‖g‖. */
class StraightAttack {
  private readonly move: number;
  private readonly direction: Float64Array;
  /** What multiplies the gradient of ερ‖g‖. */
  private weight = 0;

  constructor(
    private readonly task: RobustLoss,
    private readonly shared: AttackSpace,
    private readonly slopes: ConstantSlopes,
  ) {
    this.direction = slopes.gradient({ terms: indices(task.theta.length), theta: task.theta });
    this.move = task.reach * smoothNormAndGradient(this.direction, task.q, task.softness.norm);
  }

  add(): void {
    const { block, ends, eta, pull, addGradient } = this.shared;
    const [{ kernels }, [up, down]] = [block.space, ends.both];
    for (const end of ends.both) kernels.affine(end.eta, eta, -end.sign * this.move, 1);
    this.weight += ends.weigh();
    kernels.plusScaled(pull, up.pull, down.pull, 1);
    addGradient();
  }

  /** Adds what has come through ‖g‖ since the last call. */
  complete(gradient: Float64Array): void {
    addTo(gradient, this.slopes.along(indices(gradient.length), this.direction), this.task.reach * this.weight);
    this.weight = 0;
  }
}

export const ROBUST_LOSS_JOB = blockJob<RobustLoss & TermPass, LossAndGradient>('robust-loss', (task, space) => {
  const { design, family, rows, theta } = task;
  const [block, responses, slopes] = [new TermBlock(space, task), new Responses(space), ConstantSlopes.of(design)];
  const [model, eta, pull] = [{ terms: indices(theta.length), theta }, space.columns(1), space.columns(1)];
  const [predict, sums] = [block.times(eta, [model]), block.transposedTimes(pull, [model])];
  const ends = new AttackEnds(space, family, responses, task.softness.loss);
  const shared = { block, ends, eta, predict, pull, addGradient: sums.add };
  const attack = slopes.covers(model.terms) ? new StraightAttack(task, shared, slopes) : new CurvedAttack(task, shared);
  return {
    add(from, count) {
      block.load(from, count);
      responses.load(rows, from, count);
      predict();
      attack.add();
    },
    take() {
      const [gradient] = sums.take();
      if (attack instanceof StraightAttack) attack.complete(gradient);
      return { value: ends.take(), gradient };
    },
  };
});

export async function robustLoss(task: RobustLoss, compute: Compute): Promise<LossAndGradient> {
  const { design, rows, theta } = task;
  const isStraight = ConstantSlopes.of(design).covers(indices(theta.length));
  const pass = termPass(design, rows, isStraight ? 40 * rowWidth(design) + 400 : 150 * rowWidth(design));
  const total = { value: 0, gradient: new Float64Array(task.theta.length) };
  await compute.each(ROBUST_LOSS_JOB, { ...task, ...pass }, pass.chunks, ({ value, gradient }) => {
    total.value += value;
    addTo(total.gradient, gradient);
  });
  return total;
}
