// Products with 0/1 columns that are mostly 0. A block lists the marks of each row: the columns in which it holds 1.
import { BLOCK, COLUMN } from './block';

/** Row i's list is `width` whole numbers from `marks + i·width`: its length, then the marks in rising order. */
function listOf(marks: usize, width: usize, row: usize): usize {
  return (marks << 3) + ((row * width) << 2);
}

function endOf(list: usize): usize {
  return list + 4 + (load<usize>(list) << 2);
}

/** outⱼ += Σ matrix[j·stride + mark] over each row's marks, for `count` columns. */
export function addMarked(out: usize, count: usize, matrix: usize, stride: usize, marks: usize, width: usize): void {
  for (let j: usize = 0; j < count; j++) {
    const entries = (matrix + j * stride) << 3;
    for (let row: usize = 0; row < BLOCK; row++) {
      const list = listOf(marks, width, row);
      const cell = ((out + row) << 3) + j * COLUMN;
      let sum = load<f64>(cell);
      for (let at = list + 4, end = endOf(list); at < end; at += 4) sum += load<f64>(entries + (load<usize>(at) << 3));
      store<f64>(cell, sum);
    }
  }
}

/** matrix[j·stride + mark] += aⱼ for each row's marks: the transpose of `addMarked`. */
export function addToMarks(matrix: usize, stride: usize, a: usize, count: usize, marks: usize, width: usize): void {
  for (let j: usize = 0; j < count; j++) {
    const entries = (matrix + j * stride) << 3;
    for (let row: usize = 0; row < BLOCK; row++) {
      const list = listOf(marks, width, row);
      const value = load<f64>(((a + row) << 3) + j * COLUMN);
      for (let at = list + 4, end = endOf(list); at < end; at += 4) addTo(entries + (load<usize>(at) << 3), value);
    }
  }
}

function addTo(at: usize, value: f64): void {
  store<f64>(at, load<f64>(at) + value);
}

/**
 * The marks' rows of a packed Gram matrix. A mark's row begins at `starts[mark]`, with an entry for each of the `count`
 * dense columns, and goes on with one for each earlier mark. `scaled` holds the dense columns times the rows' weights,
 * and ends with the weights themselves.
 */
export function addMarkGram(sums: usize, starts: usize, scaled: usize, count: usize, marks: usize, width: usize): void {
  for (let row: usize = 0; row < BLOCK; row++) {
    const list = listOf(marks, width, row);
    const first = (scaled + row) << 3;
    const weight = load<f64>(first + (count - 1) * COLUMN);
    for (let at = list + 4, end = endOf(list); at < end; at += 4) {
      let entry = (sums + load<usize>((starts << 3) + (load<usize>(at) << 2))) << 3;
      for (let x = first, last = x + count * COLUMN; x < last; x += COLUMN, entry += 8) addTo(entry, load<f64>(x));
      for (let other = list + 4; other < at; other += 4) addTo(entry + (load<usize>(other) << 3), weight);
    }
  }
}

/** out += the marks' part of a quadratic form that is packed in the same way. */
export function addMarkForm(
  out: usize,
  form: usize,
  starts: usize,
  dense: usize,
  count: usize,
  marks: usize,
  width: usize,
): void {
  for (let row: usize = 0; row < BLOCK; row++) {
    const list = listOf(marks, width, row);
    let sum: f64 = 0;
    let crossed: f64 = 0;
    for (let at = list + 4, end = endOf(list); at < end; at += 4) {
      let entry = (form + load<usize>((starts << 3) + (load<usize>(at) << 2))) << 3;
      for (let x = (dense + row) << 3, last = x + count * COLUMN; x < last; x += COLUMN, entry += 8)
        sum += load<f64>(entry) * load<f64>(x);
      for (let other = list + 4; other < at; other += 4) crossed += load<f64>(entry + (load<usize>(other) << 3));
    }
    addTo((out + row) << 3, sum + crossed);
  }
}
