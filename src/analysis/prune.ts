import type { Downdates } from '../model/downdates';
import type { Assessment, Study, Trial } from '../model/study';
import type { ModelSpec } from '../spec/spec';
import { changed } from './candidates';

/** A feature, and the model without it alone. */
export interface Alone {
  name: string;
  spec: ModelSpec;
  assessment: Assessment;
}

/** Rising attacked loss, with ties to nine digits left in the order given. */
export function pruningOrder(features: readonly Alone[]): Alone[] {
  const rounded = ({ assessment }: Alone): number => Number(assessment.figures.attackedLoss.toPrecision(9));
  return features.toSorted((a, b) => rounded(a) - rounded(b));
}

/** Visits each feature once, and drops it if that lowers the attacked loss of what is left (Corollary 5.1). */
export async function prune(study: Study, own: Assessment, features: readonly Alone[]): Promise<string[]> {
  const order = pruningOrder(features);
  const isBetter = (tried: number, left: number): boolean => tried < left * (1 - 1e-9);
  let [dropped, left] = [new Array<string>(), own.figures.attackedLoss];
  if (order.length === 0 || !isBetter(order[0].assessment.figures.attackedLoss, left)) return dropped;
  const dropping = (await study.downdates(order.map(({ spec }) => spec))) ?? byTrials(study, order);
  for (const [k, { name }] of order.entries()) {
    const tried = dropped.length + 1 < study.spec.features.length ? await dropping.attempt(k) : undefined;
    if (tried === undefined || !isBetter(tried, left)) continue;
    dropping.keep();
    [dropped, left] = [[...dropped, name], tried];
  }
  return dropped;
}

/** What `Downdates` does, for any model. */
function byTrials(study: Study, order: readonly Alone[]): Pick<Downdates, 'attempt' | 'keep'> {
  let kept: { names: string[]; trial?: Trial } = { names: [] };
  let attempted = kept;
  return {
    async attempt(k) {
      const names = [...kept.names, order[k].name];
      const spec = changed(study.spec, { kind: 'drop-features', names });
      const known = names.length === 1 ? order[k].assessment.figures : undefined;
      attempted = { names, trial: known ?? (spec && (await study.trial(spec, kept.trial?.origin))) };
      return attempted.trial?.attackedLoss;
    },
    keep: () => (kept = attempted),
  };
}
