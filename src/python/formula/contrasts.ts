import { type Factor, factorKey, type Product } from './parse';

/** For each categorical factor that takes part, by key: whether it keeps its reference level. */
export type Coding = Map<string, boolean>;

/**
 * The blocks of columns for each product, in patsy's order and with its choice of codings: a factor keeps its
 * reference level only where no earlier block spans it already. The empty product is the intercept.
 */
export function codeProducts(
  products: readonly Product[],
  isCategorical: (factor: Factor) => boolean,
): { product: Product; codings: Coding[] }[] {
  const buckets = new Map<string, Product[]>([['', []]]);
  for (const product of products) {
    const numeric = keyOf(product.filter((factor) => !isCategorical(factor)).map(factorKey));
    buckets.set(numeric, [...(buckets.get(numeric) ?? []), product]);
  }
  return [...buckets.values()].flatMap((bucket) => {
    const spanned = new Set<string>();
    return bucket
      .toSorted((a, b) => a.length - b.length)
      .map((product) => {
        const fresh = subsets(product.filter(isCategorical).map(factorKey)).filter((keys) => !spanned.has(keyOf(keys)));
        for (const keys of fresh) spanned.add(keyOf(keys));
        return { product, codings: merge(fresh.map((keys) => new Map(keys.map((key) => [key, false])))) };
      });
  });
}

function keyOf(keys: string[]): string {
  return keys.toSorted().join('\n');
}

/** Short ones first, then by position. */
function subsets(keys: string[]): string[][] {
  const ofSize = (from: string[], size: number): string[][] =>
    size === 0 ? [[]] : from.flatMap((key, at) => ofSize(from.slice(at + 1), size - 1).map((rest) => [key, ...rest]));
  return Array.from({ length: keys.length + 1 }, (_, size) => ofSize(keys, size)).flat();
}

/** A block, and the same block times a factor without its reference level, are that block times the whole factor. */
function merge(codings: Coding[]): Coding[] {
  for (const [at, short] of codings.entries()) {
    const long = codings
      .slice(at + 1)
      .find((other) => other.size === short.size + 1 && [...short].every(([key, full]) => other.get(key) === full));
    if (!long) continue;
    for (const key of long.keys()) if (!short.has(key)) long.set(key, true);
    return merge(codings.toSpliced(at, 1));
  }
  return codings;
}
