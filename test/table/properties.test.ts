import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { serialCompute } from '../../src/parallel/compute';
import { sourceOf } from '../../src/table/bytes';
import { DelimitedFile } from '../../src/table/delimited';
import { readNumber, syntaxOf } from '../../src/table/number';
import { slabsOf } from '../../src/table/slabs';
import { contentOf, read } from './support';

const seeded = (numRuns) => ({ seed: 7, numRuns });
const textOf = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength });

test('a numeral is read to the same bits as Number gives', () => {
  const syntax = syntaxOf({ conventions: 'lenient' }, ',');
  const digits = textOf([...'0123456789'], 10);
  const values = new Float64Array(1);
  const numeral = fc.tuple(
    fc.constantFrom('', '-', '+'),
    digits,
    fc.constantFrom('', '.'),
    digits,
    fc.constantFrom('', '', 'e-7'),
  );
  const agrees = (parts) => {
    readNumber(parts.join(''), syntax, values, 0);
    expect(values[0]).toBe(parts.join('') === '' ? NaN : Number(parts.join('')));
  };
  fc.assert(fc.property(numeral, agrees), seeded(3000));
});

const awkward = textOf(['x', 'é', '"', ',', ';', '\n', ' '], 6).map((text) => `k${text}k`);
const row = fc.record({ a: fc.integer({ min: -999, max: 999 }), b: awkward, gap: fc.boolean() });
const ending = fc.constantFrom('\n', '\r\n', '\r');

test('cells and lines come back as written, wherever the pieces are cut', async () => {
  const survives = async (rows, delimiter, end, piece) => {
    let text = `a${delimiter}b\n`;
    const lines = rows.map(({ a, b, gap }) => {
      if (gap) text += '\n';
      const line = text.split('\n').length;
      text += `${a}${delimiter}${b.includes(delimiter) || b.includes('\n') ? `"${b.replaceAll('"', '""')}"` : b}\n`;
      return line;
    });
    const source = sourceOf(Buffer.from(text.replaceAll('\n', end)));
    const request = { conventions: 'lenient', columns: ['a', 'b'] };
    const table = await new DelimitedFile('t.csv', source, request, serialCompute(), { slab: 1, piece }).read();
    expect(contentOf(table)).toEqual({ a: rows.map(({ a }) => a), b: rows.map(({ b }) => b) });
    expect([...table.lines]).toEqual(lines);
  };
  const rows = fc.array(row, { minLength: 1, maxLength: 20 });
  await fc.assert(
    fc.asyncProperty(rows, fc.constantFrom(',', ';'), ending, fc.integer({ min: 1, max: 60 }), survives),
    seeded(300),
  );
});

test('rows are cut at the same places however the bytes arrive', async () => {
  const piecesOf = async (bytes, blockBytes) => {
    async function* blocks() {
      for (let at = 0; at < bytes.length; at += blockBytes) yield bytes.subarray(at, at + blockBytes);
    }
    const found = [];
    for await (const slab of slabsOf(
      blocks(),
      1,
      { slab: 1, piece: 1 },
      { delimiter: ',', quotes: true, padded: true },
    )) {
      for (const { start, end, firstLine } of slab.pieces) found.push([firstLine, ...slab.bytes.subarray(start, end)]);
    }
    return found;
  };
  const alike = async (text, blockBytes) => {
    expect(await piecesOf(Buffer.from(text), blockBytes)).toEqual(await piecesOf(Buffer.from(text), 1000));
  };
  const text = fc.string({ unit: fc.constantFrom('x', '"', ',', '\r', '\n'), maxLength: 40, size: 'max' });
  await fc.assert(fc.asyncProperty(text, fc.integer({ min: 1, max: 7 }), alike), seeded(500));
});

test.each(['all-quoted.csv', 'semicolons-decimal-commas.csv', 'title-rows.csv', 'gzip.csv.gz', 'parquet.parquet'])(
  'a damaged %s gives a table or a fault',
  async (name) => {
    const original = readFileSync(`test/fixtures/tables/${name}`).subarray(0, name.endsWith('.csv') ? 600 : undefined);
    const byte = fc.oneof(fc.constantFrom(...Buffer.from('",;\t\r\n #.-e\0')), fc.nat(255));
    const change = fc.tuple(fc.nat(original.length - 1), byte);
    const request = fc.record(
      {
        conventions: fc.constantFrom('lenient', 'pandas', 'numpy'),
        columns: fc.subarray(['mpg', 'origin', 'weight', '1', 'absent']),
        delimiter: fc.constantFrom(',', ';', ' ', 'whitespace', '', '"', '\\', ']', '::'),
        decimal: fc.constantFrom(',', '.', ''),
        header: fc.constantFrom(true, false, [], ['mpg', 'mpg']),
        skipRows: fc.nat(20),
        maxRows: fc.nat(5),
        comment: fc.constantFrom('#', ',', '"'),
      },
      { requiredKeys: ['conventions'] },
    );
    const answers = async (changes, length, request) => {
      const bytes = Buffer.from(original.subarray(0, length ?? undefined));
      for (const [at, value] of changes) bytes[at] = value;
      const result = await read(bytes, request, name);
      if ('fault' in result) {
        expect(result.fault.message).toContain(name);
        return;
      }
      const { rowCount, lines, columns } = result.table;
      expect(lines.length).toBe(rowCount);
      for (const { values, codes, levels } of columns) {
        expect((values ?? codes).length).toBe(rowCount);
        if (codes) expect(codes.every((code) => code >= -1 && code < levels.length)).toBe(true);
      }
    };
    const length = fc.option(fc.nat(original.length), { freq: 2 });
    await fc.assert(fc.asyncProperty(fc.array(change, { maxLength: 6 }), length, request, answers), seeded(250));
  },
);
