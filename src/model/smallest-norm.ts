// Where terms repeat each other, many coefficients give the same fit, and libraries take those of the smallest norm. On
// the table it makes no difference, but it does once an attack moves one of the columns without the others.
import { solve, whiten } from '../linalg/cholesky';
import { fromRows, indices, type Matrix, select } from '../linalg/matrix';
import type { Pace } from '../parallel/compute';
import { activeTerms } from '../spec/spec';
import { inputsOfSteps } from '../spec/step';
import type { DesignBuilder } from './design';
import type { Fit } from './fitter';
import { noisyCopies } from './rows';
import { stepValues } from './step-values';

/** Weights on a model's terms, by their places. */
type Combination = Map<number, number>;

/** An aliased term less what it repeats: 0 on every training row. */
interface NullCombination {
  place: number;
  size: number;
  own: Combination;
  /** The same on the terms as the user wrote them. */
  written: Combination;
}

/** As shares of the aliased term's size. */
const ROUNDING = 1e-7;
const NUDGE = { sigma: 0.01, draws: 1 };

/**
 * With N the null combinations, the smallest ‖θ + Nc‖ has c = Cθ for C = −(NᵀN)⁻¹Nᵀ. So each kept term vₖ becomes
 * vₖ + Σₐ Cₐₖ·nullₐ, which is the same on the training rows: θ and H stand, and only the slopes change.
 */
export async function withSmallestNorm(fit: Fit, gram: Matrix, builder: DesignBuilder, pace: Pace): Promise<Fit> {
  const { member, kept, zeroed } = fit;
  const { spec } = member;
  if (!spec.smallestNorm || kept.length + zeroed.length === member.terms.length) return fit;
  const expansionOf = (place: number): Combination => member.expansions?.[place] ?? new Map([[place, 1]]);
  const all = await nullCombinations(fit, gram, expansionOf, pace);
  const fragile = all.filter((combination) => isFragile(combination, fit, builder));
  if (fragile.length === 0) return fit;

  const spared =
    spec.smallestNorm === 'without-intercept' ? activeTerms(spec).findIndex(({ intercept }) => intercept) : -1;
  const dot = (a: Combination, b: Combination): number =>
    [...a].reduce((sum, [place, weight]) => (place === spared ? sum : sum + weight * (b.get(place) ?? 0)), 0);
  // The dummies of a level repeat the intercept too, but have no bearing unless they share a term with these.
  const linked = new Set(fragile);
  for (const { written } of linked) for (const other of all) if (dot(written, other.written) !== 0) linked.add(other);
  const nulls = [...linked];
  const products = nulls.map(({ written }) => nulls.map((other) => dot(written, other.written)));
  const { kept: free, matrix } = await whiten(fromRows(products, nulls.length), 0, pace);
  const used = free.map((a) => nulls[a]);
  const nullTerms = used.map(({ own }) =>
    builder.addCombination([...own].map(([place, weight]) => [member.terms[place], weight])),
  );

  const expansions = indices(member.terms.length).map(expansionOf);
  const terms = kept.map((place, k) => {
    const shares = solve(
      matrix,
      Float64Array.from(used, ({ written }) => -dot(expansions[place], written)),
    );
    const parts = nullTerms.flatMap((term, a) => (shares[a] === 0 ? [] : [[term, shares[a]] as const]));
    expansions[place] = sumOf([[expansions[place], 1], ...used.map(({ written }, a) => [written, shares[a]] as const)]);
    return parts.length > 0 ? builder.addCombination([[fit.terms[k], 1], ...parts]) : fit.terms[k];
  });
  return { ...fit, terms, member: { ...member, expansions }, fragile: fragile.map(({ place }) => place) };
}

async function nullCombinations(
  { member, kept, terms, termSizes }: Fit,
  gram: Matrix,
  expansionOf: (place: number) => Combination,
  pace: Pace,
): Promise<NullCombination[]> {
  const basis = await whiten(select(gram, terms), 0, pace);
  const isKept = new Set(kept);
  return member.terms.flatMap((term, place) => {
    const size = Math.sqrt(gram.data[term * (gram.rows + 1)]);
    if (isKept.has(place)) return [];
    const weights = solve(
      basis.matrix,
      select(
        gram,
        [term],
        basis.kept.map((k) => terms[k]),
      ).data,
    );
    const own: Combination = new Map([[place, 1]]);
    basis.kept.forEach(
      (k, j) => Math.abs(weights[j]) * termSizes[k] > ROUNDING * size && own.set(kept[k], -weights[j]),
    );
    return { place, size, own, written: sumOf([...own].map(([at, weight]) => [expansionOf(at), weight])) };
  });
}

function sumOf(parts: readonly (readonly [Combination, number])[]): Combination {
  const sum: Combination = new Map();
  for (const [combination, factor] of parts) {
    for (const [place, weight] of factor === 0 ? [] : combination)
      sum.set(place, (sum.get(place) ?? 0) + factor * weight);
  }
  return sum;
}

/** Whether it changes when the mutable columns are nudged. Dummies or splines that sum to 1 go on doing so. */
function isFragile({ own, size }: NullCombination, { member }: Fit, { design, sample }: DesignBuilder): boolean {
  const inputsOf = inputsOfSteps(design.steps);
  const moving = [...own]
    .map(([place, weight]) => ({ step: design.terms[member.terms[place]], weight }))
    .filter(({ step }) => design.mutable.some(({ input }) => inputsOf[step].has(input)));
  if (moving.length === 0) return false;
  const [before, after] = [sample, noisyCopies(sample, NUDGE, design.mutable)].map(({ inputs, count }) =>
    stepValues(
      design.steps,
      inputs,
      moving.map(({ step }) => step),
      count,
    ),
  );
  const changeIn = (row: number): number =>
    moving.reduce((sum, { weight }, k) => sum + weight * (after[k][row] - before[k][row]), 0);
  return indices(sample.count).some((row) => Math.abs(changeIn(row)) > ROUNDING * size);
}
