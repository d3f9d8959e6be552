import { indices, rowOf } from '../linalg/matrix';
import type { Fit } from '../model/fitter';
import { contrasts } from '../model/softmax';
import type { Coefficient } from '../protocol/model';
import { activeTerms } from '../spec/spec';

/** θ̂ and the AIF in the terms as the user wrote them, and for multinomial by class. */
export function coefficientsOf({ member, kept, theta }: Fit, aif: Float64Array): Coefficient[] {
  const { spec, expansions } = member;
  const active = activeTerms(spec);
  const classes = spec.family === 'multinomial' ? spec.target.classes : undefined;
  const basis = contrasts(theta.length / kept.length);
  return indices(classes?.length ?? 1).flatMap((k) => {
    const outputs = classes ? rowOf(basis, k) : [1];
    const sums = new Map(kept.map((place) => [place, { value: 0, aif: 0 }]));
    outputs.forEach((share, output) => {
      kept.forEach((own, j) => {
        for (const [place, weight] of expansions?.[own] ?? [[own, 1]]) {
          const sum = sums.get(place) ?? { value: 0, aif: 0 };
          sum.value += share * weight * theta[output * kept.length + j];
          sum.aif += share * weight * aif[output * kept.length + j];
          sums.set(place, sum);
        }
      });
    });
    return [...sums].map(([place, sum]) => ({
      term: active[place].name,
      ...(classes && { class: classes[k] }),
      ...sum,
    }));
  });
}
