import { LRUCache } from 'lru-cache';
import { analyse } from '../analysis/analyse';
import type { Analysis, Outcome, Plan } from '../analysis/analysis';
import { awaitingConfirmation, confirm, isRetrainable } from '../analysis/confirm';
import { complexity } from '../analysis/explore';
import { gamingDetail } from '../analysis/gaming/detail';
import type { Compute } from '../parallel/compute';
import type { GamingDetail } from '../protocol/gaming';
import type { Complexity } from '../protocol/model';
import { hashSpec } from '../spec/hash';
import type { ModelSpec } from '../spec/spec';
import type { Retraining } from './policy';

/** For each kind of result, as the length of its JSON. */
const CACHE_SIZE = 16_000_000;

/** Figures as far as they are known. While `confirm` is set, retraining is still to come. */
export interface Estimate {
  outcome: Outcome;
  confirm?: () => Promise<Analysis>;
}

/** Runs the numerics, and keeps their results under a hash of the model that leaves out where it is written. */
export class Analyst {
  private readonly outcomes;
  private readonly confirmations;
  private readonly complexities;
  private readonly gamingDetails;

  constructor(private readonly caching: boolean) {
    this.outcomes = this.cache<Outcome>();
    this.confirmations = this.cache<Analysis>();
    this.complexities = this.cache<Complexity>();
    this.gamingDetails = this.cache<{ detail?: GamingDetail }>();
  }

  async estimate(spec: ModelSpec, plan: Plan, retraining: Retraining, compute: Compute): Promise<Estimate> {
    const key = this.keyOf(spec) + JSON.stringify(plan);
    const confirmedKey = key + JSON.stringify(retraining);
    const confirmed = this.confirmations?.get(confirmedKey);
    if (confirmed) return { outcome: { analysis: confirmed } };

    const outcome = await remembered(this.outcomes, key, () => analyse(spec, plan, compute));
    const { comparisons: scope } = retraining;
    if ('illPosed' in outcome || scope === 'none') return { outcome };
    const analysis = awaitingConfirmation(spec, outcome.analysis);
    const due = retraining.self || analysis.comparisons.some(({ confirmation }) => confirmation === 'pending');
    if (!due || !isRetrainable(spec)) return { outcome: { analysis } };
    return {
      outcome: { analysis },
      confirm: () => remembered(this.confirmations, confirmedKey, () => confirm(spec, analysis, scope, compute)),
    };
  }

  complexity(spec: ModelSpec, compute: Compute): Promise<Complexity> {
    return remembered(this.complexities, this.keyOf(spec), () => complexity(spec, compute));
  }

  async gamingDetail(spec: ModelSpec, compute: Compute): Promise<GamingDetail | undefined> {
    const find = async () => ({ detail: await gamingDetail(spec, compute) });
    return (await remembered(this.gamingDetails, this.keyOf(spec), find)).detail;
  }

  /** Hashing reads every row, so it is not done for a cache that does not exist. */
  private keyOf(spec: ModelSpec): string {
    return this.caching ? hashSpec(spec) : '';
  }

  private cache<Value extends object>(): LRUCache<string, Value> | undefined {
    if (!this.caching) return undefined;
    return new LRUCache({ maxSize: CACHE_SIZE, sizeCalculation: (value) => JSON.stringify(value).length });
  }
}

async function remembered<Value extends object>(
  cache: LRUCache<string, Value> | undefined,
  key: string,
  compute: () => Promise<Value>,
): Promise<Value> {
  const value = cache?.get(key) ?? (await compute());
  cache?.set(key, value);
  return value;
}
