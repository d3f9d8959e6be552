import { BLOCK } from '../../linalg/memory';
import { sharedFloats } from '../../parallel/compute';
import { type Pass, passOver } from '../pass';
import type { RowData } from '../rows';
import type { Design } from '../tape';
import { rowsHolding } from './dummies';
import { layoutOf } from './layout';

/** A pass over the terms of a design. */
export interface TermPass extends Pass {
  design: Design;
  /** Every row's list of marks, as assembly/dummies.ts lays them out. Empty without dummies. */
  marks: Float64Array;
}

interface Remembered {
  marks: Float64Array;
  blocks?: (Float64Array | undefined)[];
}

const remembered = new WeakMap<Design, WeakMap<RowData['inputs'], Remembered>>();

/** Up to this size, loading the columns costs more than a product with them, and keeping them costs little. */
const MOST_KEPT_FLOATS = 4_000_000;

/** As `passOver`. The marks are listed once for each design and table. */
export function termPass(design: Design, rows: RowData, workPerRow: number): TermPass & { chunks: number } {
  const ofDesign = remembered.get(design) ?? new WeakMap<RowData['inputs'], Remembered>();
  const isSmall = rows.count * layoutOf(design).dense.length <= MOST_KEPT_FLOATS;
  const known = ofDesign.get(rows.inputs) ?? { marks: listMarks(design, rows), blocks: isSmall ? [] : undefined };
  remembered.set(design, ofDesign.set(rows.inputs, known));
  return { ...passOver(rows, workPerRow), design, marks: known.marks };
}

/** Where the thread that made a pass keeps the dense columns of a small table, block by block. */
export function keptBlocks({ design, rows }: TermPass): Remembered['blocks'] {
  return remembered.get(design)?.get(rows.inputs)?.blocks;
}

function listMarks(design: Design, { count, inputs }: RowData): Float64Array {
  const { blocks } = layoutOf(design);
  if (blocks.length === 0) return new Float64Array(0);
  const width = blocks.length + 1;
  const marks = sharedFloats((Math.ceil(count / BLOCK) * BLOCK * width) / 2);
  const lists = new Int32Array(marks.buffer);
  const add = (row: number, mark: number | undefined): void => {
    if (mark !== undefined) lists[row * width + ++lists[row * width]] = mark;
  };
  for (const [input, markOf] of blocks.flatMap((block) => [...block])) {
    const [[value, mark]] = markOf;
    if (markOf.size === 1) for (const row of rowsHolding(inputs[input], value)) add(row, mark);
    else inputs[input].forEach((level, row) => add(row, markOf.get(level)));
  }
  return marks;
}
