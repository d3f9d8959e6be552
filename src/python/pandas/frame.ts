import type { Column } from '../values/column';
import type { Rows } from '../values/rows';
import { PyObject } from '../values/value';

export type Shape = 'frame' | 'series' | 'matrix' | 'vector';

const TYPE_NAMES = { frame: 'DataFrame', series: 'Series', matrix: 'ndarray', vector: 'ndarray' };

/** A DataFrame, a Series, or a NumPy array of one or two dimensions. A change in place replaces `rows` or `columns`. */
export class Frame extends PyObject {
  readonly typeName: string;

  constructor(
    readonly shape: Shape,
    public rows: Rows,
    public columns: readonly Column[],
  ) {
    super();
    this.typeName = TYPE_NAMES[shape];
  }
}
