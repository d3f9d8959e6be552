import { expect, test } from 'vitest';
import { KernelMemory } from '../../src/linalg/memory';
import { mutableColumns } from '../../src/model/attack';
import { rowData } from '../../src/model/rows';
import { stepValues } from '../../src/model/step-values';
import { Tape } from '../../src/model/tape';
import { DEFAULT_ATTACK } from '../../src/spec/spec';

const X = { kind: 'input', input: 0 };

function valuesOf(steps, ...columns) {
  const inputs = columns.map((column) => Float64Array.from(column));
  return [...stepValues(steps, inputs, [steps.length - 1], columns[0].length)[0]];
}

function loaded(steps, column) {
  const tape = new Tape(new KernelMemory(), { steps, terms: [steps.length - 1], mutable: [{ input: 0, unit: 1 }] });
  const values = Float64Array.from(column);
  tape.load(rowData({ count: values.length, inputs: [values], target: values }), 0, values.length);
  return { tape, term: () => [...tape.space.view(tape.terms).subarray(0, values.length)] };
}

test.each([
  ['right', [NaN, NaN, 7, 7, 8, 8, NaN]],
  ['left', [NaN, 7, 7, 8, 8, 8, NaN]],
])('bands that are closed on the %s', (closed, expected) => {
  const steps = [X, { kind: 'bands', of: 0, edges: [1, 2], closed, values: [NaN, 7, 8] }];
  expect(valuesOf(steps, [-Infinity, 1, 1.5, 2, 3, Infinity, NaN])).toEqual(expected);
});

test('a shut gate gives 0 for a side that has no value', () => {
  const steps = [X, { kind: 'input', input: 1 }, { kind: 'gate', left: 0, right: 1 }];
  expect(valuesOf(steps, [0, 0, 1, 1, NaN], [NaN, Infinity, 5, NaN, 5])).toEqual([0, 0, 5, NaN, NaN]);
});

test('rounding in the tape does not push a value over an edge', () => {
  const tenth = { kind: 'affine', of: 0, shift: 0, unit: 10 };
  const steps = [X, tenth, { kind: 'bands', of: 1, edges: [0.3], closed: 'right', values: [0, 1] }];
  expect(3 * (1 / 10)).toBeGreaterThan(0.3);
  expect(loaded(steps, [3, 4]).term()).toEqual([0, 1]);
});

test('the attack moves a column, but not its band', () => {
  const band = { kind: 'bands', of: 0, edges: [1], closed: 'right', values: [10, 20] };
  const { tape, term } = loaded([X, band, { kind: 'sum', left: 0, right: 1 }], [1, 2]);
  tape.space.floats.set([3, 0], tape.inputs.get(0));
  tape.evaluate();
  expect(term()).toEqual([13, 20]);
});

test('a column of which only the band is left does not count as mutable', () => {
  const spec = {
    attack: DEFAULT_ATTACK,
    inputs: [{ name: 'x', mutable: true }],
    train: { inputs: [Float64Array.of(0, 1, 2)] },
    steps: [X, { kind: 'bands', of: 0, edges: [1], closed: 'right', values: [0, 1] }],
  };
  expect(mutableColumns({ ...spec, terms: [{ step: 0 }, { step: 1 }] })).toHaveLength(1);
  expect(mutableColumns({ ...spec, terms: [{ step: 1 }] })).toHaveLength(0);
});
