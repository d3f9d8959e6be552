// Matrices of a few rows, one for each row of a table, are not worth a trip to the kernels.

/** AB for a square A of this size, both row by row. */
export function smallProduct(a: Float64Array, b: Float64Array, size: number): Float64Array {
  const columns = b.length / size;
  const product = new Float64Array(b.length);
  for (let i = 0; i < size; i++) {
    for (let k = 0; k < size; k++) {
      for (let j = 0; j < columns; j++) product[i * columns + j] += a[i * size + k] * b[k * columns + j];
    }
  }
  return product;
}

/** Solves Ax = b by elimination, in place. Undefined unless the symmetric A is positive definite. */
export function solveSmall(a: Float64Array, b: Float64Array): Float64Array | undefined {
  const size = b.length;
  for (let k = 0; k < size; k++) {
    if (!(a[k * size + k] > 0)) return undefined;
    for (let i = k + 1; i < size; i++) {
      const multiple = a[i * size + k] / a[k * size + k];
      for (let j = k; j < size; j++) a[i * size + j] -= multiple * a[k * size + j];
      b[i] -= multiple * b[k];
    }
  }
  for (let i = size - 1; i >= 0; i--) {
    for (let j = i + 1; j < size; j++) b[i] -= a[i * size + j] * b[j];
    b[i] /= a[i * size + i];
  }
  return b;
}
