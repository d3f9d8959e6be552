import type { Block } from './block';
import type { Shape } from './shape';

/** A fitted model's η, without its offset, as a function of the raw inputs. */
export interface Predictor {
  predict(block: Block): Promise<Float64Array>;
  /**
   * η, up to a constant for each row, while only these inputs change. Each call reads them from the block anew, and may
   * overwrite the array that the last one gave.
   */
  along(inputs: readonly number[], block: Block): () => Promise<Float64Array>;
  /** These inputs in groups, such that η is a sum of functions of one group each. */
  groups(inputs: readonly number[]): number[][];
  /** How η depends on one input between these bounds, whatever the others are. */
  shape(input: number, low: number, high: number): Shape;
}
