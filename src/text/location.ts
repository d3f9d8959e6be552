/** A stretch of text, as UTF-16 offsets. In a notebook they count within the source of `cell` (from 1). */
export interface Location {
  uri: string;
  cell?: number;
  start: number;
  end: number;
}

/** Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

export interface Range {
  start: Position;
  end: Position;
}

/** A location as people and editors name it. */
export interface Place {
  uri: string;
  cell?: number;
  range: Range;
}

/** The start of a line, for files whose text is not held, such as tables. */
export function lineOf(uri: string, line: number): Place {
  return { uri, range: { start: { line, column: 1 }, end: { line, column: 1 } } };
}

export class LineIndex {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    for (const { index, 0: ending } of text.matchAll(/\r\n|\r|\n/g)) this.starts.push(index + ending.length);
  }

  position(offset: number): Position {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - this.starts[low] + 1 };
  }

  range({ start, end }: Pick<Location, 'start' | 'end'>): Range {
    return { start: this.position(start), end: this.position(end) };
  }

  offset({ line, column }: Position): number {
    return Math.min((this.starts.at(line - 1) ?? this.text.length) + column - 1, this.text.length);
  }

  /** The text of a line, without its ending. */
  line(line: number): string {
    return this.text.slice(this.starts.at(line - 1) ?? this.text.length, this.starts.at(line)).replace(/[\r\n]+$/, '');
  }
}
