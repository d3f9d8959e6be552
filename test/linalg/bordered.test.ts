import { inverse, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { inverseOf, whitenBordered } from '../../src/linalg/bordered';
import { solve, whiten } from '../../src/linalg/cholesky';
import { quadraticForm } from '../../src/linalg/lower';
import { fromRows, indices } from '../../src/linalg/matrix';
import { compute, expectNear, random } from '../model/support';

/** The Gram matrix of 40 dummies and some dense columns. */
function gramOf(denseColumns) {
  const rows = indices(400).map((row) => [
    ...indices(40).map((level) => Number(row % 40 === level)),
    ...denseColumns(row),
  ]);
  const gram = new Matrix(rows).transpose().mmul(new Matrix(rows));
  return { gram, matrix: fromRows(gram.to2DArray(), gram.rows) };
}

test('a matrix that begins with a diagonal block is whitened and inverted as any other', async () => {
  const { normals } = random(1);
  const { gram, matrix } = gramOf(() => normals(7).map((value) => value + 2));
  const [bordered, plain] = [await whitenBordered(matrix, 1e-12, compute), await whiten(matrix, 1e-12, compute)];
  expect(bordered.matrix.diagonalRows).toBe(40);
  expectNear(bordered.matrix.data, plain.matrix.data, 1e-12);
  expectNear(bordered.growth, plain.growth, 1e-12);
  expectNear((await inverseOf(bordered.matrix, compute)).data, inverse(gram).to1DArray(), 1e-11);

  const x = normals(47);
  const image = gram.mmul(Matrix.columnVector(x));
  expectNear(solve(bordered.matrix, Float64Array.from(image.to1DArray())), x, 1e-11);
  expectNear(quadraticForm({ ...matrix, diagonalRows: 40 }, Float64Array.from(x)), image.dot(x), 1e-12);
});

test('a term that repeats the diagonal block is left out', async () => {
  const { normal } = random(2);
  const { matrix } = gramOf((row) => [normal(), 0.1 * (row % 40), normal()]);
  expect((await whitenBordered(matrix, 1e-12, compute)).kept).toEqual([...indices(41), 42]);
});
