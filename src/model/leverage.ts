import { inverseOf } from '../linalg/bordered';
import { fromRows, indices, type Matrix, rowOf, select } from '../linalg/matrix';
import { type Address, BLOCK } from '../linalg/memory';
import { type Program, record } from '../linalg/program';
import type { Compute } from '../parallel/compute';
import { writtenOut } from './design';
import { loadColumn } from './rows';
import { lowerPairs } from './softmax';
import type { Solved } from './solved';
import type { Design } from './tape';
import { type Coefficients, countOutputs, type TermBlock } from './terms/block';
import { Packing } from './terms/packing';

/** How to find vᵢᵀH⁻¹vᵢ for one model. */
export type LeveragePlan =
  /** ‖Wv‖², which keeps its digits however H is conditioned. */
  | { whitening: Matrix }
  /** H⁻¹, packed, in a block for each of the outputs' `lowerPairs`. */
  | { forms: Float64Array[] }
  /** The base's, less the square of `correction` times these of the shared rows of H⁻¹v. */
  | { rows: number[]; correction: Matrix };

/** What the reductions of one least-squares fit have in common. */
export interface SharedLeverage {
  /** The rows of the base's H⁻¹ for the terms that any of them drops. */
  inverse: Coefficients;
  /** The base's vᵢᵀH⁻¹vᵢ on each row. */
  values: Float64Array;
}

/** The plans are for the design that comes with them. `values` are those of the reductions' base. */
export async function planLeverages(
  whole: Design,
  models: readonly Solved[],
  values: Float64Array | undefined,
  compute: Compute,
): Promise<{ design: Design; plans: LeveragePlan[]; shared?: SharedLeverage }> {
  const design = models.every((model) => 'reduction' in model || model.sound) ? whole : writtenOut(whole);
  const reductions = models.flatMap((model) => ('reduction' in model ? [model.reduction] : []));
  const dropped = [...new Set(reductions.flatMap(({ gone }) => gone))];
  const plans: LeveragePlan[] = [];
  for (const model of models) {
    if ('reduction' in model) {
      const { gone, correction } = model.reduction;
      plans.push({ rows: gone.map((place) => dropped.indexOf(place)), correction });
    } else if (design.dummies || model.theta.length > model.terms.length)
      plans.push({ forms: packed(await inverseOf(model.whitening, compute), design, model.terms) });
    else plans.push({ whitening: model.whitening });
  }
  const base = reductions.at(0)?.base;
  if (!base || !values) return { design, plans };
  const rows = dropped.map((place) => rowOf(base.inverse, place));
  return {
    design,
    plans,
    shared: { inverse: { terms: base.terms, theta: fromRows(rows, base.terms.length).data }, values },
  };
}

function packed(inverse: Matrix, design: Design, terms: readonly number[]): Float64Array[] {
  const [packing, size] = [new Packing(design, terms), terms.length];
  if (inverse.rows === size) return [packing.pack(inverse)];
  const placesOf = (output: number): number[] => indices(size).map((j) => output * size + j);
  return lowerPairs(inverse.rows / size).map(({ a, b }) => packing.pack(select(inverse, placesOf(a), placesOf(b))));
}

/** Multiply-adds for each row. */
export function leverageWork(plan: LeveragePlan, width: number): number {
  if ('forms' in plan) return (plan.forms.length * width ** 2) / 2;
  return 'whitening' in plan ? plan.whitening.data.length / 2 : plan.correction.data.length;
}

/** Computes vᵢᵀH⁻¹vᵢ on the current block. */
export class Leverages {
  private readonly product: Address;
  private readonly gathered: Address;
  private readonly corrected: Address;
  private readonly ofBase: Address;
  private readonly multiply?: Program;
  private loadedFrom = -1;

  constructor(
    private readonly block: TermBlock,
    private readonly shared?: SharedLeverage,
  ) {
    const count = shared ? countOutputs([shared.inverse]) : 0;
    [this.product, this.gathered, this.corrected] = indices(3).map(() => block.space.columns(count));
    this.ofBase = block.space.column();
    this.multiply = shared && block.times(this.product, [shared.inverse]);
  }

  /** Writes one model's values to `out`, given the block's first row and its number of rows. */
  writer(out: Address, terms: readonly number[], plan: LeveragePlan): (from: number, count: number) => void {
    const { block, gathered, corrected } = this;
    const { space } = block;
    if ('forms' in plan) return block.quadraticForms(out, terms, plan.forms);
    if ('whitening' in plan) {
      const { at, find } = block.whitened(terms, plan.whitening);
      return () => {
        find();
        space.kernels.rowDots(out, at, at, terms.length);
      };
    }
    const correction = space.store(plan.correction);
    const gather = record(space, ({ copy }) =>
      plan.rows.forEach((row, j) => copy(gathered + j * BLOCK, this.product + row * BLOCK)),
    );
    return (from, count) => {
      this.load(from, count);
      gather();
      space.combine(corrected, correction, gathered, correction.rows === correction.columns ? 'lower' : undefined);
      space.kernels.rowDots(out, corrected, corrected, correction.rows);
      space.kernels.plusScaled(out, this.ofBase, out, -1);
    };
  }

  /** Not before it is needed, since the base may write its values in the same pass. */
  private load(from: number, count: number): void {
    if (!this.shared || this.loadedFrom === from) return;
    this.loadedFrom = from;
    loadColumn(this.block.space, this.ofBase, this.shared.values, from, count);
    this.multiply?.();
  }
}
