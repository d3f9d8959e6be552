import { inverse, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { whiten, whitenAtOnce } from '../../src/linalg/cholesky';
import { fromRows, indices, rowOf, select, transpose, zeros } from '../../src/linalg/matrix';
import { timesTransposed } from '../../src/linalg/product';
import { factorShared } from '../../src/linalg/tile-factor';
import { inverseDiagonal, solveTiles } from '../../src/linalg/tile-solve';
import { lowerEntry, sharedTiles } from '../../src/linalg/tiles';
import { compute, expectNear, random } from '../model/support';

/** The Gram matrix of badly scaled terms, each of the `aliased` being the sum of two earlier ones. */
function gramOf(size, aliased = []) {
  const { normals } = random(size);
  const terms = indices(size).map((j) => normals(size + 40).map((value) => value * 10 ** (j % 3)));
  for (const j of aliased) terms[j] = terms[j - 1].map((value, i) => value + terms[j >> 1][i]);
  const design = fromRows(terms, size + 40);
  return timesTransposed(design, design);
}

test.each([
  [0, []],
  [119, [4, 118]],
  [121, [120]],
  [250, [119, 121, 243]],
  [727, [7, 360, 726]],
])('whitening %i terms leaves out %j, and turns the rest into the identity', async (size, aliased) => {
  const gram = gramOf(size, aliased);
  const { kept, matrix, growth } = await whiten(gram, 1e-12, compute);
  expect(kept).toEqual(indices(size).filter((j) => !aliased.includes(j)));
  const identity = zeros(kept.length, kept.length);
  kept.forEach((_, i) => (rowOf(identity, i)[i] = 1));
  const whitened = timesTransposed(timesTransposed(matrix, select(gram, kept)), matrix);
  expect(whitened.data.every((entry, k) => Math.abs(entry - identity.data[k]) < 1e-11)).toBe(true);
  expect(kept.every((_, j) => rowOf(matrix, j).every((entry, k) => k <= j || entry === 0))).toBe(true);
  const rowSquares = kept.map((_, i) =>
    rowOf(matrix, i).reduce((sum, entry, k) => sum + entry ** 2 * gram.data[kept[k] * (size + 1)], 0),
  );
  expectNear(growth, Math.max(1, ...rowSquares), 1e-12);
});

test('a factorisation in chunks gives the bytes of one without a break', async () => {
  const gram = gramOf(730, [500]);
  const [chunked, atOnce] = [await whiten(gram, 1e-12, compute), whitenAtOnce(gram, 1e-12)];
  expect(Buffer.from(chunked.matrix.data.buffer).equals(Buffer.from(atOnce.matrix.data.buffer))).toBe(true);
});

test.each([
  [3, 'double', 1e-12],
  [245, 'double', 1e-12],
  [245, 'single', 1e-5],
])('%i rows of tiles in %s precision solve as the plain inverse does', async (size, precision, tolerance) => {
  const { normals } = random(size);
  const terms = new Matrix(indices(size).map(() => normals(2 * size)));
  const [matrix, b, tiles] = [terms.mmul(terms.transpose()), normals(size), sharedTiles(size, precision)];
  for (const i of indices(size))
    for (const j of indices(i + 1)) tiles.floats[lowerEntry(size, i, j)] = matrix.get(i, j);
  await factorShared(tiles, new Float64Array(size), 'L and U', compute);
  const plain = inverse(matrix);
  expectNear(solveTiles(tiles, Float64Array.from(b)), plain.mmul(Matrix.columnVector(b)).to1DArray(), tolerance);
  expectNear(inverseDiagonal(tiles), plain.diag(), tolerance);
});

test.each([NaN, Infinity])('a term that holds %d is left out, and spoils no other', (value) => {
  const gram = gramOf(130);
  const others = indices(130).filter((j) => j !== 5);
  const expected = whitenAtOnce(select(gram, others), 0);
  rowOf(gram, 5).fill(value);
  const spoilt = transpose(gram);
  rowOf(spoilt, 5).fill(value);
  const { kept, matrix, growth } = whitenAtOnce(spoilt, 0);
  expect(kept).toEqual(others);
  expectNear(matrix.data, expected.matrix.data, 1e-12);
  expectNear(growth, expected.growth, 1e-12);
});
