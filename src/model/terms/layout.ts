import { LEAST_DIAGONAL } from '../../linalg/bordered';
import { indices } from '../../linalg/matrix';
import type { StepId } from '../../spec/step';
import type { Design } from '../tape';
import type { Dummy } from './dummies';

/** A term as base + height·u, where u is a dense column or, numbered after those, a mark. */
interface Placed {
  column: number;
  base: number;
  height: number;
}

/** Gives each row at most one mark: for each of its inputs, the mark that each value stands for. */
type OneHot = Map<number, Map<number, number>>;

/**
 * A design as dense columns and one-hot blocks. The 0/1 columns of those are its marks. Where there are any, the last
 * dense column is all ones, and stands for the bases of the scaled dummies.
 */
export interface Layout {
  /** The steps of the dense columns. That of the ones follows the design's last. */
  dense: StepId[];
  blocks: OneHot[];
  /** For each mark, how many belong to earlier blocks. Only those can share a row with it. */
  earlier: number[];
  terms: Placed[];
}

const layouts = new WeakMap<Design, Layout>();

export function layoutOf(design: Design): Layout {
  const layout = layouts.get(design) ?? layOut(design);
  layouts.set(design, layout);
  return layout;
}

function layOut({ steps, terms, dummies }: Design): Layout {
  const dense = terms.filter((id) => !dummies?.has(id));
  if (dense.length < terms.length) dense.push(steps.length);
  const members = new Map<string, { term: number; dummy: Dummy }[]>();
  const placed: Placed[] = [];
  let column = 0;
  terms.forEach((id, term) => {
    const dummy = dummies?.get(id);
    if (!dummy) placed[term] = { column: column++, base: 0, height: 1 };
    else if (!members.get(dummy.block)?.push({ term, dummy })) members.set(dummy.block, [{ term, dummy }]);
  });
  const earlier: number[] = [];
  const blocks = [...members.values()].map((ofBlock) => {
    const [first, block] = [earlier.length, new Map<number, Map<number, number>>()];
    for (const { term, dummy } of ofBlock) {
      const markOf = block.get(dummy.input) ?? new Map<number, number>();
      const mark = markOf.get(dummy.value) ?? earlier.push(first) - 1;
      block.set(dummy.input, markOf.set(dummy.value, mark));
      placed[term] = { column: dense.length + mark, base: dummy.base, height: dummy.height };
    }
    return block;
  });
  return { dense, blocks, earlier, terms: placed };
}

/** At most how many numbers a row holds. */
export function rowWidth(design: Design): number {
  const { dense, blocks } = layoutOf(design);
  return dense.length + blocks.length;
}

/**
 * The places of these terms, with those of the largest one-hot block first, whose part of a Hessian is diagonal.
 * Undefined where no block is large enough to gain from that.
 */
export function diagonalFirst(design: Design, terms: readonly number[]): number[] | undefined {
  const layout = layoutOf(design);
  const blocks = new Map<number, Map<number, number>>();
  terms.forEach((term, place) => {
    const { column, base } = layout.terms[term];
    const block = base === 0 && column >= layout.dense.length ? layout.earlier[column - layout.dense.length] : -1;
    if (block >= 0) blocks.set(block, (blocks.get(block) ?? new Map<number, number>()).set(column, place));
  });
  const largest = [...blocks.values()].sort((a, b) => b.size - a.size).at(0);
  const first = new Set(largest?.values());
  if (first.size < LEAST_DIAGONAL) return undefined;
  return [...first, ...indices(terms.length).filter((place) => !first.has(place))];
}
