import type { Kernels } from '../linalg/kernels';
import { type Address, BLOCK, KernelMemory } from '../linalg/memory';
import { FAMILIES, type FamilyTraits, hasManyOutputs, type LinkName, type LossKernel } from '../protocol/family';
import type { ModelSpec } from '../spec/spec';
import { LINKS } from './links';
import { blocksOf } from './pass';
import { Responses, type RowData } from './rows';

/** One model's loss, as plain data that the threads can take. */
export interface Family extends Pick<FamilyTraits, 'target' | 'solver' | 'dampsLeaveOneOut'> {
  link: LinkName;
  loss: LossKernel;
  parameter: number;
  /** The length of η: 1, or for multinomial one less than the classes. */
  outputs: number;
}

export function familyOf(spec: Pick<ModelSpec, 'family' | 'link' | 'parameter' | 'target'>): Family {
  const { target, solver, dampsLeaveOneOut, links } = FAMILIES[spec.family];
  const outputs = hasManyOutputs(spec.family) ? (spec.target.classes?.length ?? 2) - 1 : 1;
  const linked = links.find(({ link }) => link === spec.link) ?? links[0];
  return { target, solver, dampsLeaveOneOut, ...linked, parameter: spec.parameter ?? NaN, outputs };
}

export const LEAST_SQUARES = familyOf({ family: 'linear', target: { name: '' } });

/** Whether η is in the target's units. */
export function hasIdentityLink({ link }: Family): boolean {
  return link === 'identity';
}

/** ℓ, ℓ′ and ℓ″ of a one-output family, on a block of rows. */
export class Losses {
  readonly value: Address;
  readonly slope: Address;
  readonly curvature: Address;
  /** η with its offset, at the last point. */
  readonly eta: Address;
  private readonly kernel: Kernels[LossKernel];

  constructor(
    private readonly space: KernelMemory,
    private readonly family: Family,
    private readonly responses: Responses,
  ) {
    this.kernel = space.kernels[family.loss];
    this.value = space.columns(4);
    [this.slope, this.curvature, this.eta] = [1, 2, 3].map((k) => this.value + k * BLOCK);
  }

  /** At θᵀv, to which it adds the offset. For `damping`, see huberLoss. */
  at(linear: Address, damping = 0): void {
    this.space.kernels.plusScaled(this.eta, linear, this.responses.offset, 1);
    this.update(damping);
  }

  /** At another's η, plus `factor` times the column `move`. */
  beside(other: Losses, move: Address, factor: number): void {
    this.space.kernels.plusScaled(this.eta, other.eta, move, factor);
    this.update();
  }

  /** At `eta` as it stands. */
  update(damping = 0): void {
    this.kernel(this.value, this.eta, this.responses.target, this.family.parameter, damping);
  }
}

export function meanTarget({ count, target, weight, totalWeight }: RowData): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += (weight ? weight[i] : 1) * target[i];
  return sum / totalWeight;
}

/** The training loss of predicting the weighted mean target, with no offset. */
export function nullLoss(family: Family, rows: RowData): number {
  const { count, target, weight, totalWeight } = rows;
  if (family.solver === 'softmax') {
    const shares = new Float64Array(family.outputs + 1);
    for (let i = 0; i < count; i++) shares[target[i]] += (weight ? weight[i] : 1) / totalWeight;
    return shares.reduce((entropy, share) => (share > 0 ? entropy - share * Math.log(share) : entropy), 0);
  }
  const space = KernelMemory.scratch();
  const responses = new Responses(space);
  const losses = new Losses(space, family, responses);
  space.kernels.fill(losses.eta, LINKS[family.link].ofMean(meanTarget(rows)));
  let sum = 0;
  for (const block of blocksOf({ rows, chunkRows: count }, 0)) {
    responses.load(rows, block.from, block.count);
    losses.update();
    sum += space.kernels.dot(losses.value, responses.weight);
  }
  return sum;
}
