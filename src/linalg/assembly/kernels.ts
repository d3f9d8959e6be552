// AssemblyScript. Addresses count in floats. A "column" is BLOCK floats, and a run of columns is contiguous.
export {
  affine,
  copy,
  fill,
  multiply,
  scaleRows,
  addProduct,
  addScaled,
  plusScaled,
  squareRoot,
  copyWhere,
  dot,
  signs,
  reciprocals,
  equals,
  piecewise,
  run,
} from './columns';
export * from './dummies';
export * from './losses';
export * from './tally';
export { rowDots, addDots, combine } from './products';
export * from './similarities';
export * from './substitution';
export * from './triangular';

/** The floats at the bottom of memory that hold the tables of exp and log. */
export function reserved(): usize {
  return ((__heap_base + 63) >> 6) << 3;
}
