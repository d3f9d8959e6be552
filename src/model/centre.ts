import type { Step, StepGraph, StepId } from '../spec/step';

/** A term as (product of factors − shift) / unit. */
interface Monomial {
  factors: StepId[];
  shift: number;
  unit: number;
}

export interface Centred {
  terms: StepId[];
  /** Each new term as a combination of the old ones: their places and weights. */
  expansions: Map<number, number>[];
}

const LARGEST_UNROLLED_POWER = 64;

const keyOf = (factors: readonly StepId[]): string => factors.toSorted((a, b) => a - b).join();

/**
 * Raw powers of a column far from zero are nearly parallel, and a Gram matrix squares that. This swaps each factor x
 * for x − centre wherever the terms span the same functions afterwards, so it is only for a model without a penalty.
 */
export function centre(
  graph: StepGraph,
  terms: readonly StepId[],
  centreOf: (factor: StepId) => number,
): Centred | undefined {
  const monomials = monomialsOf(graph.steps, terms);
  const placeOf = new Map<string, number>();
  monomials.forEach(({ factors, unit }, place) => {
    if (Number.isFinite(unit) && !placeOf.has(keyOf(factors))) placeOf.set(keyOf(factors), place);
  });
  const constant = placeOf.get('');
  if (constant === undefined) return undefined;

  const centres = new Map(monomials.flatMap(({ factors }) => factors.map((factor) => [factor, 0])));
  for (const factor of centres.keys()) centres.set(factor, centreOf(factor));
  for (const { factors } of monomials) {
    factors.forEach((factor, k) => {
      if (centres.get(factor) && !placeOf.has(keyOf(factors.toSpliced(k, 1)))) centres.set(factor, 0);
    });
  }
  if (![...centres.values()].some(Boolean)) return undefined;

  const shifted = (of: StepId): StepId => {
    const shift = centres.get(of);
    return shift ? graph.add({ kind: 'affine', of, shift, unit: 1 }) : of;
  };
  const changes = ({ factors }: Monomial): boolean => factors.some((factor) => centres.get(factor));
  return {
    terms: monomials.map((monomial, place) =>
      changes(monomial) ? graph.product(monomial.factors.map(shifted)) : terms[place],
    ),
    expansions: monomials.map((monomial, place) => {
      if (!changes(monomial)) return new Map([[place, 1]]);
      const weights = new Map<number, number>();
      const add = (to: number, weight: number): unknown => weights.set(to, (weights.get(to) ?? 0) + weight);
      for (const [key, weight] of multiplyOut(monomial.factors, centres)) {
        // product = unit·term + shift, and 1 = unit·term for the constant
        const to = key === keyOf(monomial.factors) ? place : (placeOf.get(key) ?? place);
        add(to, weight * monomials[to].unit);
        add(constant, weight * monomials[to].shift * monomials[constant].unit);
      }
      return weights;
    }),
  };
}

/** Π (xⱼ − centreⱼ), as the weight of each product of the xⱼ. */
function multiplyOut(factors: readonly StepId[], centres: ReadonlyMap<StepId, number>): Map<string, number> {
  let weights = new Map([['', 1]]);
  for (const factor of factors.toSorted((a, b) => a - b)) {
    const [next, shift] = [new Map<string, number>(), centres.get(factor)];
    for (const [key, weight] of weights) {
      const longer = key ? `${key},${factor}` : `${factor}`;
      next.set(longer, (next.get(longer) ?? 0) + weight);
      if (shift) next.set(key, (next.get(key) ?? 0) - shift * weight);
    }
    weights = next;
  }
  return weights;
}

/** Looks through the scalers that come after an expansion, and at no others. */
function monomialsOf(steps: readonly Step[], terms: readonly StepId[]): Monomial[] {
  const all = terms.map((term) => unscaled(steps, term, new Set()).factors);
  const multiplied = new Set(all.filter((factors) => factors.length > 1).flat());
  return terms.map((term) => {
    const monomial = unscaled(steps, term, multiplied);
    const isPlain = monomial.factors.length === 1 && !multiplied.has(monomial.factors[0]);
    return isPlain ? { factors: [term], shift: 0, unit: 1 } : monomial;
  });
}

function unscaled(steps: readonly Step[], term: StepId, stopAt: ReadonlySet<StepId>): Monomial {
  const step = steps[term];
  if (step.kind === 'constant') return { factors: [], shift: 0, unit: 1 / step.value };
  if (step.kind !== 'affine' || stopAt.has(term)) return { factors: factorsOf(steps, term), shift: 0, unit: 1 };
  const inner = unscaled(steps, step.of, stopAt);
  if (inner.factors.length === 0) return { ...inner, unit: step.unit / (1 / inner.unit - step.shift) };
  return { factors: inner.factors, shift: inner.shift + inner.unit * step.shift, unit: inner.unit * step.unit };
}

function factorsOf(steps: readonly Step[], id: StepId): StepId[] {
  const step = steps[id];
  if (step.kind === 'product') return [...factorsOf(steps, step.left), ...factorsOf(steps, step.right)];
  if (step.kind !== 'power' || !Number.isInteger(step.exponent)) return [id];
  if (step.exponent < 1 || step.exponent > LARGEST_UNROLLED_POWER) return [id];
  return Array.from({ length: step.exponent }, () => factorsOf(steps, step.of)).flat();
}
