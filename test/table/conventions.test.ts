import { describe, expect, test } from 'vitest';
// What pandas' read_csv gave for each text; a case without columns raised ParserError.
import recorded from './samples/read_csv.json';
import { cellsOf, columnsOf, faultOf, tableOf } from './support';

describe('pandas', () => {
  test.each(recorded.cases)('$name', async ({ text, request, columns }) => {
    if (!columns) return expect(await faultOf(text, { conventions: 'pandas', ...request })).toMatch(/line \d/);
    const table = await tableOf(text, { conventions: 'pandas', ...request });
    const described = table.columns.map((column) => {
      const cells = cellsOf(column).map((cell) => (cell === Infinity || cell === -Infinity ? String(cell) : cell));
      const spelling = column.kind === 'text' ? 'text' : column.spelling;
      const floating = spelling === 'decimal' || (spelling === 'integer' && cells.includes(null));
      return { name: column.name, type: floating ? 'numeric' : spelling, cells, fault: column.fault };
    });
    expect(described).toEqual(columns);
  });

  test.each([
    ['latin-1', 'latin1'],
    ['cp1252', 'latin1'],
    ['UTF_8_SIG', 'utf8'],
    ['utf_16_le', 'utf16le'],
  ])('the encoding %s', async (encoding, written) => {
    expect(await columnsOf(Buffer.from('a\né\n', written), { conventions: 'pandas', encoding })).toEqual({ a: ['é'] });
  });

  test('header=2 does not count blank lines', async () => {
    expect(await columnsOf('title\n\nnote\na,b\n1,2\n', { conventions: 'pandas', skipFilledRows: 2 })).toEqual({
      a: [1],
      b: [2],
    });
  });

  test('text far down a column of numbers makes all of it text, as written', async () => {
    const { a } = await columnsOf(`a,b\n${'1.50,2\n'.repeat(60_000)}x,3\n`, { conventions: 'pandas' });
    expect([a.length, a[0], a.at(-1)]).toEqual([60_001, '1.50', 'x']);
  });
});

describe('numpy', () => {
  test('splits at blanks, drops comments and has no header', async () => {
    const columns = await columnsOf('# x y\n 1  2.5e0 # first\n\n3\tnan\n', { conventions: 'numpy' });
    expect(columns).toEqual({ 1: [1, 3], 2: [2.5, null] });
  });

  test('text is NaN, as genfromtxt has it, with the fault that loadtxt would raise', async () => {
    const { columns } = await tableOf('x,y\n1,\n', { conventions: 'numpy', delimiter: ',' });
    expect(columns.map(cellsOf)).toEqual([
      [null, 1],
      [null, null],
    ]);
    expect(columns[0].fault).toMatchObject({ line: 1 });
  });
});
