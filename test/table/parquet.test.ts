import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { columnsOf, tableOf } from './support';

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
