import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CODECS } from '../../src/table/parquet-codecs';
import { draws } from '../support/draws';
import { columnsOf, faultOf, read, tableOf } from './support';

// Written by pyarrow.
const sample = (name) => readFileSync(`test/table/samples/${name}.parquet`);

test('every type is read, across row groups', async () => {
  expect(await columnsOf(sample('types'), {}, 't.parquet')).toEqual({
    double: [1.5, null, null, -4],
    float: [1.5, 2, null, 4],
    int64: [1, null, 2 ** 40, -4],
    uint8: [1, 2, null, 255],
    decimal: [1.1, null, -0.3, 4],
    flag: [1, null, 0, 1],
    category: ['b', null, null, 'b'],
    numerals: [1.5, null, 3, null],
    day: ['2024-01-02', null, '2024-01-03', '2024-01-02'],
    time: ['2024-01-02T03:04:05.000Z', null, null, null],
    list: expect.stringContaining('lists or records in column "list"'),
    endless: expect.stringMatching(/^t.parquet, row 3: .* infinite/),
    nothing: [null, null, null, null],
  });
});

test('every codec is read', async () => {
  const values = Array.from({ length: 200 }, (_, row) => (row % 7) / 2);
  const codecs = ['none', 'snappy', 'gzip', 'brotli', 'zstd', 'lz4'];
  expect(await columnsOf(sample('codecs'))).toEqual(Object.fromEntries(codecs.map((codec) => [codec, values])));
});

test('the request chooses columns, types and missing values', async () => {
  const request = { columns: ['INT64', 'uint8'], asText: ['uint8'], missingValues: [-4] };
  expect(await columnsOf(sample('types'), request)).toEqual({
    INT64: [1, null, 2 ** 40, null],
    uint8: ['1', '2', null, '255'],
  });
});

test('to pandas, text stays text and the index is no column', async () => {
  expect(await columnsOf(sample('types'), { conventions: 'pandas', columns: ['category', 'numerals'] })).toEqual({
    category: ['b', 'NA', null, 'b'],
    numerals: ['1.5', '?', '3', null],
  });
  expect((await tableOf(sample('indexed'), { conventions: 'pandas' })).header).toEqual(['a']);
  expect((await tableOf(sample('indexed'))).header).toEqual(['a', 'id']);
});

/** The 300 rows of the samples with pages of version 1, of version 2, and with checksums. */
const ENCODED = {
  dictionary: (row) => (row % 9 === 0 ? null : `level ${row % 5}`),
  runs: (row) => Math.floor(row / 100),
  flags: (row) => (row % 11 === 0 ? null : Number(row % 3 === 0)),
  deltas: (row) => row * row,
  prefixes: (row) => `name ${row}`,
  lengths: (row) => 'abc'.slice(row % 3),
  streams: (row) => row / 8,
};

test.each(['pages-1', 'pages-2', 'checksums'])('every encoding is read from %s', async (name) => {
  const cells = Object.entries(ENCODED).map(([column, at]) => [
    column,
    Array.from({ length: 300 }, (_, row) => at(row)),
  ]);
  expect(await columnsOf(sample(name))).toEqual(Object.fromEntries(cells));
});

function changed(name, find, replacement) {
  const bytes = Buffer.from(sample(name));
  const at = bytes.indexOf(find);
  expect(at).toBeGreaterThan(0);
  bytes.set(replacement, at);
  return bytes;
}

test('a page that fails its checksum is an error, unless its column is not used', async () => {
  const bytes = changed('checksums', 'level 3', Buffer.from('level 8'));
  expect(await faultOf(bytes, {}, 't.parquet')).toBe(
    't.parquet has a page in column "dictionary" that fails its checksum. Copy the file again from its source, or write it again.',
  );
  expect(await faultOf(bytes, { columns: ['runs'] })).toBeUndefined();
});

/** In `runs`: codes of two bits, then a hundred times 0, and a hundred times 1. */
const RUNS = Buffer.from([2, 0xc8, 1, 0, 0xc8, 1, 1]);

test.each([
  ['a run of a billion values', 'pages-1', [2, 0xfe, 0xff, 0xff, 0xff, 0x07, 1]],
  ['billions of values of no bits', 'pages-2', [0, 0xff, 0xff, 0xff, 0xff, 0x0f]],
  ['a code that the dictionary lacks', 'pages-1', [2, 0xc8, 1, 3]],
])('%s is refused under the name of its column', async (_, name, replacement) => {
  expect(await faultOf(changed(name, RUNS, replacement), {}, 't.parquet')).toBe(
    't.parquet is a Parquet file that is damaged in column "runs". Write it again.',
  );
});

test('Snappy that steps back to its own start is refused', () => {
  expect(() => CODECS.SNAPPY(Uint8Array.of(8, 0xfc, 0xfa, 0xff, 0xff, 0xff, 0, 0), 8)).toThrow();
});

test('Zstandard that copies billions of bytes past its end is given up', () => {
  // No literals, then 98,047 copies of 65,539 bytes.
  const body = [0, 0xff, 0xff, 0xff, 0x54, 0, 2, 52, 1];
  const block = (isLast) => [(body.length << 3) | 4 | isLast, 0, 0, ...body];
  const blocks = Array.from({ length: 20 }, (_, at) => block(Number(at === 19)));
  const frame = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, ...blocks.flat());
  expect(() => CODECS.ZSTD(frame, 1000)).toThrow('timed out');
});

test.each(['pages-1', 'pages-2', 'codecs'])('a damaged %s gives a table or a fault', async (name) => {
  const original = sample(name);
  const sound = await columnsOf(original);
  const byte = fc.oneof(fc.constantFrom(0, 0xfc, 0xfe, 0xff), fc.nat(255));
  const answers = async (at, value, length) => {
    const bytes = Buffer.from(original).fill(value, at, Math.min(at + length, original.length));
    const result = await read(bytes, {}, 't.parquet');
    if ('fault' in result) expect(result.fault.message).toMatch(/^t\.parquet/);
    else expect(result.table.rowCount).toBe(Object.values(sound)[0].length);
  };
  const place = fc.integer({ min: 4, max: original.length - 1 });
  await fc.assert(fc.asyncProperty(fc.noBias(place), byte, fc.integer({ min: 1, max: 6 }), answers), {
    seed: 7,
    numRuns: draws(300),
  });
});
