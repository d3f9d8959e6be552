import { addTo, type Matrix, mirrorLower, zeros } from '../linalg/matrix';
import { type Address, BLOCK } from '../linalg/memory';
import type { Program } from '../linalg/program';
import type { Compute } from '../parallel/compute';
import { writtenOut } from './design';
import { type Family, Losses } from './family';
import { blockJob } from './pass';
import { Responses, type RowData } from './rows';
import { lowerPairs, SoftmaxLosses } from './softmax';
import type { Design } from './tape';
import { countOutputs, type Sums, TermBlock } from './terms/block';
import { rowWidth } from './terms/layout';
import { type TermPass, termPass } from './terms/marks';
import { Packing } from './terms/packing';

/** A question about the unpenalised loss of one model at one θ, which lists the terms output by output. */
export interface Probe {
  terms: number[];
  theta: Float64Array;
  /** Also asks for Σ wᵢ ℓ″ᵢ vᵢvᵢᵀ, or with `whitening` for the same in the terms Wv (one output only). */
  hessian?: { damping?: number; whitening?: Matrix };
}

export interface Answer {
  loss: number;
  /** Σ wᵢ |ℓ′ᵢ| */
  typicalSlope: number;
  /** Σ wᵢ ℓ″ᵢ, for one output */
  meanCurvature: number;
  /** How many rows have ℓ″ᵢ > 0, where the Hessian of one output was asked for */
  curvedRows: number;
  gradient: Float64Array;
  /** Empty unless asked for. */
  hessian: Matrix;
}

interface ProbePass extends TermPass {
  family: Family;
  probes: Probe[];
}

const NO_SUMS = { loss: 0, typicalSlope: 0, meanCurvature: 0, curvedRows: 0 };

/** One chunk's part of an answer. H is packed, in a block for each of the outputs' `lowerPairs`. */
type Part = typeof NO_SUMS & { gradient: Float64Array; blocks: Float64Array[] };

/** Turns a model's η into wᵢℓ′ᵢ in place, adds to its sums, and if asked leaves wᵢℓ″ᵢ in `curvatures`. */
interface Differentiator {
  readonly curvatures: Address;
  add(eta: Address, asked: Probe['hessian'], sums: typeof NO_SUMS): void;
}

class OneOutput implements Differentiator {
  readonly curvatures: Address;
  private readonly losses: Losses;

  constructor(
    private readonly block: TermBlock,
    family: Family,
    private readonly responses: Responses,
  ) {
    this.curvatures = block.space.column();
    this.losses = new Losses(block.space, family, responses);
  }

  add(eta: Address, asked: Probe['hessian'], sums: typeof NO_SUMS): void {
    const { losses, curvatures, responses } = this;
    const { kernels } = this.block.space;
    losses.at(eta, asked?.damping);
    sums.loss += kernels.dot(losses.value, responses.weight);
    kernels.multiply(eta, losses.slope, responses.weight);
    kernels.signs(losses.slope, eta, 0);
    sums.typicalSlope += kernels.dot(losses.slope, eta);
    sums.meanCurvature += kernels.dot(losses.curvature, responses.weight);
    if (!asked) return;
    kernels.multiply(curvatures, losses.curvature, responses.weight);
    kernels.signs(losses.curvature, curvatures, 0);
    sums.curvedRows += kernels.dot(losses.curvature, responses.copies);
  }
}

class ManyOutputs implements Differentiator {
  readonly curvatures: Address;
  private readonly losses: SoftmaxLosses;
  private readonly slopes: Address;
  private readonly findCurvatures: Program;
  private readonly pairs: number;

  constructor(
    private readonly block: TermBlock,
    private readonly family: Family,
    private readonly responses: Responses,
  ) {
    const { space } = block;
    this.pairs = lowerPairs(family.outputs).length;
    [this.curvatures, this.slopes] = [space.columns(this.pairs), space.columns(family.outputs)];
    this.losses = new SoftmaxLosses(space, family.outputs, responses);
    this.findCurvatures = this.losses.curvatures(this.curvatures);
  }

  add(eta: Address, asked: Probe['hessian'], sums: typeof NO_SUMS): void {
    const { losses, slopes, curvatures } = this;
    const [{ kernels }, { weight }] = [this.block.space, this.responses];
    losses.at(eta);
    sums.loss += kernels.dot(losses.value, weight);
    losses.findSlopes(slopes);
    kernels.scaleRows(eta, slopes, this.family.outputs, weight);
    sums.typicalSlope += kernels.dot(losses.doubt, weight);
    if (!asked) return;
    this.findCurvatures();
    kernels.scaleRows(curvatures, curvatures, this.pairs, weight);
  }
}

/** Σ wᵢℓ″ᵢ (Wvᵢ)(Wvᵢ)ᵀ, as a lower triangle. */
function whitenedGram(block: TermBlock, terms: number[], whitening: Matrix, weights: Address): Sums<Float64Array[]> {
  const { space } = block;
  const [{ at, find }, root] = [block.whitened(terms, whitening), space.column()];
  const sums = space.matrix(terms.length, terms.length);
  const add = (): void => {
    find();
    space.kernels.squareRoot(root, weights);
    space.kernels.scaleRows(at, at, terms.length, root);
    space.addGram(sums, at);
  };
  return { add, take: () => [space.take(sums).data] };
}

export const PROBE_JOB = blockJob<ProbePass, Part[]>('probe', (pass, space) => {
  const { family, probes, rows } = pass;
  const [block, responses] = [new TermBlock(space, pass), new Responses(space)];
  const differentiator = new (family.solver === 'softmax' ? ManyOutputs : OneOutput)(block, family, responses);
  const { curvatures } = differentiator;
  const etas = space.columns(countOutputs(probes));
  const [predict, gradients] = [block.times(etas, probes), block.transposedTimes(etas, probes)];
  const grams = probes.map(({ terms, hessian }) =>
    hessian?.whitening
      ? whitenedGram(block, terms, hessian.whitening, curvatures)
      : hessian && block.grams(terms, curvatures, lowerPairs(family.outputs).length),
  );
  const sums = probes.map(() => ({ ...NO_SUMS }));
  return {
    add(from, count) {
      block.load(from, count);
      responses.load(rows, from, count);
      predict();
      for (let m = 0; m < probes.length; m++) {
        differentiator.add(etas + m * family.outputs * BLOCK, probes[m].hessian, sums[m]);
        grams[m]?.add();
      }
      gradients.add();
    },
    take: () =>
      gradients.take().map((gradient, m) => {
        const part = { ...sums[m], gradient, blocks: grams[m]?.take() ?? [] };
        Object.assign(sums[m], NO_SUMS);
        return part;
      }),
  };
});

/** A loss on some rows, for the models of one design. */
export interface Objective {
  design: Design;
  family: Family;
  rows: RowData;
}

/** Answers all the probes in one pass over the rows. */
export async function probeAll(objective: Objective, probes: Probe[], compute: Compute): Promise<Answer[]> {
  const { family, rows } = objective;
  const design = probes.some(({ hessian }) => hessian?.whitening) ? writtenOut(objective.design) : objective.design;
  const width = rowWidth(design);
  const work = ({ terms, hessian }: Probe): number =>
    family.outputs * (2 * width + 150) + (hessian ? (family.outputs * Math.min(width, terms.length)) ** 2 / 2 : 0);
  const pass = termPass(
    design,
    rows,
    probes.reduce((sum, probe) => sum + work(probe), 0),
  );
  let totals: Part[] = [];
  await compute.each(PROBE_JOB, { ...pass, family, probes }, pass.chunks, (parts, chunk) => {
    if (chunk === 0) totals = parts;
    else parts.forEach((part, m) => addPart(totals[m], part));
  });
  return totals.map(({ blocks, ...sums }, m) => ({ ...sums, hessian: unpacked(blocks, probes[m], design) }));
}

function addPart(sum: Part, part: Part): void {
  for (const key of Object.keys(NO_SUMS) as (keyof typeof NO_SUMS)[]) sum[key] += part[key];
  addTo(sum.gradient, part.gradient);
  part.blocks.forEach((block, k) => addTo(sum.blocks[k], block));
}

function unpacked(blocks: Float64Array[], { terms, theta, hessian }: Probe, design: Design): Matrix {
  const size = terms.length;
  if (!hessian) return zeros(0, 0);
  if (hessian.whitening) return mirrorLower({ rows: size, columns: size, data: blocks[0] });
  const packing = new Packing(design, terms);
  if (blocks.length === 1) return packing.unpack(blocks[0]);
  const whole = zeros(theta.length, theta.length);
  lowerPairs(theta.length / size).forEach(({ a, b }, k) => {
    const { data } = packing.unpack(blocks[k]);
    for (let i = 0; i < size; i++)
      whole.data.set(data.subarray(i * size, (i + 1) * size), (a * size + i) * whole.columns + b * size);
  });
  return mirrorLower(whole);
}
