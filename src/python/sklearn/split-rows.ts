import type { RandomState } from '../numpy/generator';
import { sequence } from '../values/rows';

/** Positions in the table that was split, in the order that scikit-learn returns them. */
export interface Split {
  train: Int32Array;
  test: Int32Array;
}

export interface Sizes {
  train: number;
  test: number;
}

/** Python tells `1` from `1.0`: a whole number counts rows, and a float is a share of them. */
export type Size = { rows: number } | { share: number };

/** Undefined where scikit-learn refuses the sizes. */
export function splitSizes(count: number, trainSize: Size | undefined, testSize: Size | undefined): Sizes | undefined {
  const rows = (size: Size, round: (value: number) => number) =>
    'rows' in size ? size.rows : round(size.share * count);
  const askedTrain = trainSize && rows(trainSize, Math.floor);
  const test = testSize || askedTrain === undefined ? rows(testSize ?? { share: 0.25 }, Math.ceil) : count - askedTrain;
  const train = askedTrain ?? count - test;
  return train > 0 && test > 0 && train + test <= count ? { train, test } : undefined;
}

export function orderedSplit({ train, test }: Sizes): Split {
  const positions = sequence(train + test);
  return { train: positions.slice(0, train), test: positions.slice(train) };
}

export function shuffledSplit(count: number, { train, test }: Sizes, random: RandomState): Split {
  const positions = random.shuffle(sequence(count));
  return { train: positions.slice(test, test + train), test: positions.slice(0, test) };
}

/** `classes` holds each class's positions in table order, with the classes sorted. */
export function stratifiedSplit(classes: readonly number[][], sizes: Sizes, random: RandomState): Split {
  const counts = classes.map((positions) => positions.length);
  const trainCounts = share(sizes.train, counts, random);
  const left = counts.map((count, index) => count - trainCounts[index]);
  const testCounts = share(sizes.test, left, random);
  const shuffled = classes.map((positions) => random.shuffle([...positions]));
  const train = shuffled.flatMap((positions, index) => positions.slice(0, trainCounts[index]));
  const test = shuffled.flatMap((positions, index) => positions.slice(trainCounts[index]).slice(0, testCounts[index]));
  return { train: random.shuffle(Int32Array.from(train)), test: random.shuffle(Int32Array.from(test)) };
}

/** Largest remainders, with ties drawn at random: scikit-learn's `_approximate_mode`. */
function share(rows: number, counts: readonly number[], random: RandomState): number[] {
  const total = counts.reduce((sum, count) => sum + count, 0);
  const exact = counts.map((count) => (count / total) * rows);
  const shares = exact.map(Math.floor);
  const tied = new Map<number, number[]>();
  for (const [index, value] of exact.entries()) {
    const group = tied.get(value - shares[index]) ?? [];
    group.push(index);
    tied.set(value - shares[index], group);
  }
  let needed = rows - shares.reduce((sum, count) => sum + count, 0);
  for (const [, group] of [...tied].sort(([a], [b]) => b - a)) {
    if (needed <= 0) break;
    for (const index of random.shuffle(group).slice(0, needed)) shares[index]++;
    needed -= group.length;
  }
  return shares;
}
