import type { Pace } from '../parallel/compute';
import { addTo, dot, fromRows, transposeTimes } from './matrix';

const MOST_STEPS = 64;

/** The largest eigenvalue of a symmetric operator, and its vector, by Lanczos with full reorthogonalisation. */
export async function largestEigen(
  apply: (x: Float64Array) => Float64Array,
  size: number,
  pace: Pace,
): Promise<{ value: number; vector: Float64Array }> {
  const basis: Float64Array[] = [];
  const images: Float64Array[] = [];
  // Any start without a pattern will do.
  let next: Float64Array = new Float64Array(size).map((_, i) => 1.5 + Math.sin((i + 1) ** 2));
  while (basis.length < Math.min(size, MOST_STEPS)) {
    await pace.checkpoint();
    const before = Math.sqrt(dot(next, next));
    for (const earlier of [...basis.slice(-2), ...basis]) addTo(next, earlier, -dot(next, earlier));
    const length = Math.sqrt(dot(next, next));
    if (!(length > 1e-12 * before)) break;
    const direction = next.map((entry) => entry / length);
    const image = apply(direction);
    basis.push(direction);
    images.push(image);
    next = image.slice();
  }
  // The operator is tridiagonal in this basis.
  const entry = (i: number, j: number): number => (j - i > 1 ? 0 : dot(basis[i], images[j]));
  const projected = basis.map((_, i) => basis.map((_, j) => entry(Math.min(i, j), Math.max(i, j))));
  if (!projected.flat().every(Number.isFinite)) return { value: NaN, vector: basis[0] };
  const { EigenvalueDecomposition } = await import('ml-matrix');
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(projected, { assumeSymmetric: true });
  const value = Math.max(...realEigenvalues);
  const weights = Float64Array.from(eigenvectorMatrix.getColumn(realEigenvalues.indexOf(value)));
  return { value, vector: transposeTimes(fromRows(basis, size), weights) };
}
