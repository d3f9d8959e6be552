// Finds the terms that are one-hot columns, however they were made, and scaled or not.
import type { ModelSpec } from '../../spec/spec';
import { hasManyValues, summarize } from '../../spec/statistics';
import type { StepId } from '../../spec/step';
import type { FrozenStep } from '../calculus';

/** A term that is `base + height` on the rows that it marks, where its input holds `value`, and else `base`. */
export interface Dummy {
  input: number;
  value: number;
  /** In one block, no two inputs or values mark the same row. */
  block: string;
  base: number;
  height: number;
}

/** Below this many, dense products are as quick. */
const FEWEST_DUMMIES = 12;

/** Knows which steps are dummies on a model's training and test rows. */
export class DummyFinder {
  private readonly found = new Map<StepId, Dummy | undefined>();
  /** The latest block of ready-made columns, and the rows of each table that it has marked. */
  private open?: { block: string; marked: Uint8Array[] };

  constructor(
    private readonly spec: Pick<ModelSpec, 'train' | 'test'>,
    private readonly mutable: ReadonlySet<number>,
  ) {}

  /** Undefined where there are too few to matter. `steps` may only grow between calls. */
  among(steps: readonly FrozenStep[], terms: readonly StepId[]): Map<StepId, Dummy> | undefined {
    const dummies = new Map<StepId, Dummy>();
    for (const id of terms) {
      const dummy = this.dummyOf(steps, id);
      if (dummy) dummies.set(id, dummy);
    }
    return dummies.size >= FEWEST_DUMMIES ? dummies : undefined;
  }

  private dummyOf(steps: readonly FrozenStep[], id: StepId): Dummy | undefined {
    if (!this.found.has(id)) this.found.set(id, this.find(steps, steps[id]));
    return this.found.get(id);
  }

  private find(steps: readonly FrozenStep[], step: FrozenStep): Dummy | undefined {
    if (step.kind === 'affine') {
      const inner = this.dummyOf(steps, step.of);
      return inner && { ...inner, base: (inner.base - step.shift) / step.unit, height: inner.height / step.unit };
    }
    if (!('input' in step) || this.mutable.has(step.input)) return undefined;
    const { input } = step;
    const columns = [this.spec.train, this.spec.test].flatMap((rows) => (rows ? [rows.inputs[input]] : []));
    if (columns.some((values) => summarize(values).count < values.length)) return undefined;
    if (step.kind === 'indicator') return { input, value: step.level, block: `levels of ${input}`, base: 0, height: 1 };

    const { min, max, mean } = summarize(columns[0]);
    const isEnd = (value: number): boolean => value === min || value === max;
    if (min === max || hasManyValues(columns[0]) || !(columns.at(1)?.every(isEnd) ?? true)) return undefined;
    const [common, rare] = mean - min <= max - mean ? [min, max] : [max, min];
    return { input, value: rare, block: this.blockFor(input, columns, rare), base: common, height: rare - common };
  }

  /** The columns of one factor lie side by side, so a column joins those before it unless it shares a row with them. */
  private blockFor(input: number, columns: readonly Float64Array[], value: number): string {
    const marks = columns.map((values) => rowsHolding(values, value));
    if (!this.open?.marked.every((marked, k) => marks[k].every((row) => !marked[row])))
      this.open = { block: `from ${input}`, marked: columns.map(({ length }) => new Uint8Array(length)) };
    this.open.marked.forEach((marked, k) => marks[k].forEach((row) => (marked[row] = 1)));
    return this.open.block;
  }
}

export function rowsHolding(values: Float64Array, value: number): number[] {
  const rows = [];
  for (let row = 0; row < values.length; row++) if (values[row] === value) rows.push(row);
  return rows;
}
