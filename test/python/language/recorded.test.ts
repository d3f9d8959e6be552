import { expect, test } from 'vitest';
import { reprOf } from '../../../src/python/values/text';
import { lastValue, readCases } from './run';

const { cases, recorded } = readCases('language');

test('every case is recorded', () => {
  expect(recorded.map(([source]) => source)).toEqual(cases);
});

test.each(recorded)('%s', async (source, shown) => {
  expect(reprOf(await lastValue(source))).toBe(shown);
});
