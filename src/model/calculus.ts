import type { Bands, Step } from '../spec/step';
import { piecesAt, splinePieces } from './bspline';

/** A step whose statistics are all known. */
export type FrozenStep = Exclude<Step, { kind: 'standardize' }>;

/** Given its operands, a step's value and then its partial derivative in each. */
type Rule = (a: number, b: number) => [number, number?, number?];

/** (x^λ − 1)/λ from log x, which keeps its digits as λ nears 0. */
export function boxCoxOfLog(log: number, lambda: number): number {
  return lambda === 0 ? log : Math.expm1(lambda * log) / lambda;
}

export function yeoJohnson(x: number, lambda: number): number {
  return x >= 0 ? boxCoxOfLog(Math.log1p(x), lambda) : -boxCoxOfLog(Math.log1p(-x), 2 - lambda);
}

/** The place of x's band, from 0, and −1 for NaN. */
export function bandOf({ edges, closed }: Omit<Bands, 'values'>, x: number): number {
  if (Number.isNaN(x)) return -1;
  let [low, high] = [0, edges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (closed === 'right' ? x > edges[middle] : x >= edges[middle]) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The definition of every step. For `input` and `indicator`, the operand is the raw input. */
export function ruleOf(step: FrozenStep): Rule {
  switch (step.kind) {
    case 'input':
      return (a) => [a];
    case 'constant':
      return () => [step.value];
    case 'indicator':
      return (a) => [Number.isNaN(a) ? NaN : Number(a === step.level)];
    case 'affine':
      return (a) => [(a - step.shift) / step.unit, 1 / step.unit];
    case 'sum':
      return (a, b) => [a + b, 1, 1];
    case 'difference':
      return (a, b) => [a - b, 1, -1];
    case 'product':
      return (a, b) => [a * b, b, a];
    case 'quotient':
      return (a, b) => [a / b, 1 / b, -a / (b * b)];
    case 'power':
      return (a) => [a ** step.exponent, step.exponent && step.exponent * a ** (step.exponent - 1)];
    case 'log':
      return (a) => [Math.log(a), 1 / a];
    case 'exp':
      return (a) => [Math.exp(a), Math.exp(a)];
    case 'abs':
      return (a) => [Math.abs(a), Math.sign(a)];
    case 'box-cox':
      return (a) => [boxCoxOfLog(Math.log(a), step.lambda), a ** (step.lambda - 1)];
    case 'yeo-johnson':
      return (a) => [yeoJohnson(a, step.lambda), (1 + Math.abs(a)) ** (Math.sign(a) * (step.lambda - 1))];
    case 'impute':
      return (a) => (Number.isNaN(a) ? [step.value, 0] : [a, 1]);
    case 'bands':
      return (a) => [step.values[bandOf(step, a)] ?? NaN, 0];
    case 'gate':
      return (a, b) => (a ? [b, 0, 1] : [Math.abs(a), 0, 0]);
    case 'spline': {
      const pieces = splinePieces(step);
      return (a) => piecesAt(pieces, a);
    }
  }
}
