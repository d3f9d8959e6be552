// What a fit tells about models with some of its terms.
import { whitenBordered } from '../linalg/bordered';
import { solve } from '../linalg/cholesky';
import { indices, plusDiagonal, select, times } from '../linalg/matrix';
import type { Compute } from '../parallel/compute';
import type { Member } from './design';
import type { Fit } from './fitter';
import type { Optimum } from './newton';

/**
 * The places of all a model's terms in the order of a sound fit, if that fit kept them all under no larger ridge. Then
 * none of them is aliased, and they are conditioned no worse.
 */
export function inheritedPlaces(earlier: Fit, { spec, terms }: Member): number[] | undefined {
  const placeOf = new Map(terms.map((term, place) => [term, place]));
  const places = earlier.terms.flatMap((term) => placeOf.get(term) ?? []);
  return places.length === terms.length && spec.penalty.ridge >= earlier.member.spec.penalty.ridge ? places : undefined;
}

/** The optimum of a fit's quadratic approximation, on these terms alone. Undefined if it lacks one of them. */
export async function warmStart(
  earlier: Fit,
  terms: readonly number[],
  penalty: Float64Array,
  compute: Compute,
): Promise<Omit<Optimum, 'answer'> | undefined> {
  const placeOf = new Map(earlier.terms.map((term, place) => [term, place]));
  const places = terms.flatMap((term) => placeOf.get(term) ?? []);
  if (places.length < terms.length) return undefined;
  const outputs = indices(penalty.length / terms.length);
  const chosen = outputs.flatMap((output) => places.map((j) => output * earlier.terms.length + j));
  const { hessian, gradient } = earlier.answer;
  const { kept, matrix } = await whitenBordered(plusDiagonal(select(hessian, chosen), penalty), 1e-12, compute);
  if (kept.length < chosen.length) return undefined;
  const pull = times(hessian, earlier.theta);
  const moments = Float64Array.from(chosen, (j) => pull[j] - gradient[j]);
  return { theta: solve(matrix, moments), whitening: matrix };
}
