import type { Factor } from './spec';
import type { StepGraph } from './step';

export interface Product extends Factor {
  degree: number;
}

/** How many products `products` gives, without building any. It stops counting past a billion. */
export function countProducts(factorCount: number, degree: number, interactionOnly: boolean): number {
  if (factorCount === 1 && !interactionOnly) return Math.max(degree - 1, 0);
  let [total, ofDegree] = [0, factorCount];
  for (let k = 2; k <= degree && ofDegree > 0 && total < 1e9; k++) {
    // C(m, k) of distinct factors, else C(m + k − 1, k).
    ofDegree = (ofDegree * (interactionOnly ? factorCount - k + 1 : factorCount + k - 1)) / k;
    total += ofDegree;
  }
  return Math.round(total);
}

/** Every product of 2 to `degree` factors, by degree and then in dictionary order. */
export function products(
  graph: StepGraph,
  factors: readonly Factor[],
  degree: number,
  interactionOnly: boolean,
): Product[] {
  const all: Product[] = [];
  let level = factors.map(({ step }, last) => ({ step, last, power: 1, stem: '', name: factors[last].name }));
  for (let k = 2; k <= degree && level.length > 0; k++) {
    level = level.flatMap((shorter) => {
      const first = shorter.last + Number(interactionOnly);
      return factors.slice(first).map((factor, i) => {
        const repeats = first + i === shorter.last;
        const [stem, power] = repeats ? [shorter.stem, shorter.power + 1] : [`${shorter.name}·`, 1];
        const step = graph.add({ kind: 'product', left: shorter.step, right: factor.step });
        return { step, last: first + i, power, stem, name: stem + raised(factor.name, power) };
      });
    });
    for (const { step, name } of level) all.push({ step, name, degree: k });
  }
  return all;
}

function raised(name: string, power: number): string {
  return power === 1 ? name : name + String(power).replace(/\d/g, (digit) => '⁰¹²³⁴⁵⁶⁷⁸⁹'[Number(digit)]);
}
