import type { FamilyName } from '../protocol/model';
import type { ModelSpec } from '../spec/spec';
import { type RowData } from './rows';

export interface Family {
  name: Exclude<FamilyName, 'kernel'>;
  delta: number;
  /** The length of η: 1, or for multinomial one less than the classes. */
  outputs: number;
}

export const LEAST_SQUARES: Family = { name: 'linear', delta: Infinity, outputs: 1 };

export function familyOf({ family, delta = Infinity, target }: ModelSpec): Family {
  if (family === 'linear' || family === 'kernel') return LEAST_SQUARES;
  return { name: family, delta, outputs: family === 'multinomial' ? (target.classes?.length ?? 2) - 1 : 1 };
}

/** Whether η is in the target's units. */
export function hasIdentityLink({ name }: Family): boolean {
  return name === 'linear' || name === 'huber';
}

export function linkOf(family: Family, mean: number): number {
  if (hasIdentityLink(family)) return mean;
  return Math.log(family.name === 'logistic' ? mean / (1 - mean) : mean);
}

export function meanOf(family: Family, eta: number): number {
  if (hasIdentityLink(family)) return eta;
  return family.name === 'logistic' ? 1 / (1 + Math.exp(-eta)) : Math.exp(eta);
}

/** ℓ(η, y) of a one-output family. `at` also leaves ℓ′ and ℓ″ behind, to spare an allocation for each row. */
export class Loss {
  slope = 0.5;
  curvature = 0.5;
  private readonly name: Family['name'];
  private readonly delta: number;

  /** Beyond huber's delta, the curvature is `damping` times the weight of reweighted least squares. */
  constructor(
    { name, delta }: Family,
    private readonly damping = 0,
  ) {
    [this.name, this.delta] = [name, delta];
  }

  at(eta: number, y: number): number {
    if (this.name === 'logistic') return this.logistic(eta, y);
    if (this.name === 'poisson') return this.poisson(eta, y);
    if (this.name === 'gamma') return this.gamma(eta, y);
    const residual = eta - y;
    const size = Math.abs(residual);
    if (size > this.delta) return this.huberTail(residual, size);
    this.slope = residual;
    this.curvature = 1;
    return 0.5 * residual * residual;
  }

  /** δ(|r| − δ/2) */
  private huberTail(residual: number, size: number): number {
    this.slope = this.delta * Math.sign(residual);
    this.curvature = (this.damping * this.delta) / size;
    return this.delta * (size - this.delta / 2);
  }

  /** log(1 + e^η) − yη, through e^−|η|, which neither overflows nor cancels. */
  private logistic(eta: number, y: number): number {
    const odds = Math.exp(-Math.abs(eta));
    const lesser = odds / (1 + odds);
    const side = eta > 0 ? 1 : 0;
    this.slope = side - y + (1 - 2 * side) * lesser;
    this.curvature = lesser * (1 - lesser);
    return Math.log1p(odds) + (side - y) * eta;
  }

  /** e^η − yη − y + y log y */
  private poisson(eta: number, y: number): number {
    const mean = Math.exp(eta);
    this.slope = mean - y;
    this.curvature = mean;
    return mean - y + (y > 0 ? y * (Math.log(y) - eta) : 0);
  }

  /** y e^−η + η − log y − 1 */
  private gamma(eta: number, y: number): number {
    const excess = Math.log(y) - eta;
    const ratio = Math.exp(excess);
    this.slope = 1 - ratio;
    this.curvature = ratio;
    return ratio - 1 - excess;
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
  if (family.name === 'multinomial') {
    const shares = new Float64Array(family.outputs + 1);
    for (let i = 0; i < count; i++) shares[target[i]] += (weight ? weight[i] : 1) / totalWeight;
    return shares.reduce((entropy, share) => (share > 0 ? entropy - share * Math.log(share) : entropy), 0);
  }
  const [loss, eta] = [new Loss(family), linkOf(family, meanTarget(rows))];
  let sum = 0;
  for (let i = 0; i < count; i++) sum += (weight ? weight[i] : 1) * loss.at(eta, target[i]);
  return sum / totalWeight;
}
