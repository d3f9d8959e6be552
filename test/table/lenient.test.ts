import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { columnsOf, faultOf, tableOf } from './support';

const columns = ['a', 'b'];
const rows = (count, row) => Array.from({ length: count }, (_, index) => `${row(index)}\n`).join('');

describe('the same table, saved another way', () => {
  test.each([
    ['bars', 'a|b\n1.5|x\n-2|y z'],
    ['blanks', 'a   b\n1.5 x\n -2\t"y z" \n'],
    ['a sep= line', 'sep=:\r\na:b\r\n1,5:x\r\n-2:y z\r\n'],
    ['mixed line endings', 'a,b\r\n1.5,x\n\r\r\n-2,y z\r'],
    ['non-breaking spaces', 'a\u00a0,b\n\u00a01.5\u00a0,x\u00a0\n-2,y z\n'],
    ['a Unicode minus', 'a,b\n+1.5,x\n−2,y z\n'],
    ['spaces before quotes', 'a, "b", c\n"1.5" , "x" , "p, q"\n-2, "y z", r\n'],
    ['loose quotes in an unused column', 'c,a,b\n"Big" Joe,1.5,x\n5" pipe,-2,y z\n'],
    ['a title that holds one name', 'a\n"Quoted" title; with, marks\n# a b\na,b\n1.5,x\n-2,y z\n'],
    ['empty cells after the rows only', 'a,b\n1.5,x,,\n-2,y z,\n,,,,\n'],
    ['empty cells after the header only', 'a,b,,\n1.5,x\n-2,y z,note\n'],
    ['row numbers without a header cell', '"a" "b"\n"1" 1.5 "x"\n"2" -2 "y z"\n'],
    ['a repeated name that is not used', 'c,c,a,b\n1,inf,1.5,x\n3+,2,-2,y z\n'],
    ['two gzip members', Buffer.concat([gzipSync('a,b\n1.5,x\n'), gzipSync('-2,y z\n')])],
  ])('%s', async (_, content) => {
    expect(await columnsOf(content, { columns })).toEqual({ a: [1.5, -2], b: ['x', 'y z'] });
  });

  test('names match whatever their accents are composed of, and an exact name wins', async () => {
    const content = `${'Größe'.normalize('NFD')},"Weight\n(kg)",x,X,__proto__\n1,2,3,4,5\n`;
    const table = await tableOf(content, { columns: ['größe', 'Weight (kg)', 'X', '__proto__'] });
    expect(table.columns.map((column) => column.values[0])).toEqual([1, 2, 4, 5]);
  });

  test('other encodings need to be named', async () => {
    const utf16 = Buffer.from('\ufeffa\tb\r\n1\té\r\n', 'utf16le');
    expect(await faultOf(utf16, { columns })).toMatch(/set encoding.*utf-16/);
    expect(await faultOf(Buffer.from('a,b\n1,2\n', 'utf16le'), { columns })).toMatch(/set encoding/);
    expect(await columnsOf(utf16, { columns, encoding: 'utf-16' })).toEqual({ a: [1], b: ['é'] });
    const euro = Buffer.from('a,b\n1,\x80\n', 'latin1');
    expect(await columnsOf(euro, { columns, encoding: 'windows-1252' })).toEqual({ a: [1], b: ['€'] });
    expect(await faultOf(euro, { encoding: 'ansi' })).toMatch(/not a known encoding/);
  });

  test('without a header, columns are numbered', async () => {
    expect(await columnsOf('title\n1,5;2\n3,5;4\n', { header: false, skipRows: 1 })).toEqual({
      1: [1.5, 3.5],
      2: [2, 4],
    });
  });

  test('rows know their lines', async () => {
    const { lines } = await tableOf('title\r\n\r\na,b\r\n1,"x\r\ny"\r\n\r\n2,z\r\n', { columns });
    expect([...lines]).toEqual([4, 7]);
  });
});

describe('cells', () => {
  test.each([
    ['missing values', ['1', '', ' na ', 'N/A', 'NAN', 'Null', '#n/a', '?'], {}, [1, ...Array(7).fill(null)]],
    [
      'more of them',
      ['-200.0', '-2E2', 'n.d.', 'INF', '3'],
      { missingValues: [-200, 'N.D.', 'inf'] },
      [null, null, null, null, 3],
    ],
    ['booleans', ['Yes', 'no', 'TRUE', 'NA'], {}, [1, 0, 1, null]],
    ['long numbers', ['0.1234567890123456789', '9007199254740993', '1e-3'], {}, [0.12345678901234568, 2 ** 53, 0.001]],
    ['text with a few numbers', ['1e5', '12A', 'B7', '007', 'C'], {}, ['1e5', '12A', 'B7', '007', 'C']],
    ['a few labelled amounts', ['36 months', '60 months', '2nd'], {}, ['36 months', '60 months', '2nd']],
    [
      'categories that are numbers',
      ['1', '1.0', '01', '1.10', '1.1'],
      { asText: ['a'] },
      ['1', '1', '01', '1.10', '1.1'],
    ],
    ['categories in two compositions', ['é', 'e\u0301'], {}, ['é', 'é']],
  ])('%s', async (_, cells, request, expected) => {
    const { a } = await columnsOf(`a,b\n${rows(cells.length, (row) => `${cells[row]},0`)}`, { columns, ...request });
    expect(a).toEqual(expected);
  });

  test.each([
    ['a;b\n1,234;0,5\n', [1.234]],
    ['a;b\n1.234;0.5\n', [1.234]],
    ['a;b\n1,234;1\n0,125;1\n', [1.234, 0.125]],
    ['a\tb\n1.234\t1\n', [1.234]],
    ['a;b\n1,5E+3;1\n', [1500]],
  ])('the file shows its decimal mark in %j', async (content, expected) => {
    expect((await columnsOf(content, { columns })).a).toEqual(expected);
  });

  test('decimal settles what the file leaves open', async () => {
    expect((await columnsOf('a;b\n1,234;1\n', { decimal: ',' })).a).toEqual([1.234]);
    expect((await columnsOf('a,b\n"1,5",1\n', { decimal: ',' })).a).toEqual([1.5]);
    expect(await faultOf('a;b\n1,5;1\n1.234;1\n', { decimal: ',' })).toMatch(/line 3.*"1.234"/);
  });
});

describe('nothing is guessed', () => {
  test.each([
    [
      'a comma that may separate thousands',
      'a;b\n999;1\n1,234;1\n',
      /line 3: column "a" holds "1,234".*set decimal to ","/,
    ],
    ['a point that may', 'a;b\n999;1\n1.234;1\n', /line 3: .*"1.234".*thousands/],
    ['a point among decimal commas', 'a\tb\n1.234\t0,5\n', /"1.234".*thousands/],
    ['a comma among decimal points', 'a\tb\n1,234\t0.5\n', /"1,234".*thousands/],
    ['both marks', 'a;b\n1,5;1\n2.5;1\n', /line 3: .*"2.5", but line 2 has "1,5"/],
    ['thousands in every cell', 'a,b\n"1,234",1\n"2,345",1\n', /line 2: .*"1,234".*set thousands to ","/],
    ['spaces between thousands', 'a,b\n1\u202f234,1\n2 345,1\n', /set thousands to " "/],
    ['currencies', 'a,b\n$5,1\n$6,1\n', /"\$5".*columns.a.type/],
    ['percentages', 'a,b\n5%,1\n6%,1\n', /"5%"/],
    ['units in every cell', `a,b\n${rows(20, (row) => `${row} kg,1`)}`, /"0 kg"/],
    ['hexadecimal', 'a,b\n1,1\n2,1\n0x1F,1\n', /line 4: .*"0x1F"/],
    ['an overflow', 'a,b\n1e999,1\n', /infinite/],
    [
      'an unknown spelling of missing in most cells',
      `a,b\n${rows(60, (row) => `${row % 3 ? '-' : row},1`)}`,
      /"-".*missingValues/,
    ],
    ['text far down', `a,b\n${rows(50_000, (row) => `${row},1`)}3+,1\n`, /line 50002: .*"3\+"/],
    ['a labelled total', 'c,a,b\nx,1,-1\ny,2,5\nTotal,3,4\n', /line 4: 3 in column "a" is the total/],
    ['a labelled mean', 'c,a,b\nx,1,-1\ny,2,5\nAverage,1.5,2\n', /is the mean/],
    ['an unlabelled total', `a,b\n${rows(11, (row) => `${row},1`)}55,\n`, /is the total/],
    ['a long row', 'a,b\n1,2\n1,5,2\n', /line 3: this row has 3 cells instead of 2/],
    ['a name in two letter cases', 'A,b,A \n1,2,3\n', /columns 1 and 3/],
    ['a cut gzip file', gzipSync(`a,b\n${rows(99, (row) => `${row},1`)}`).subarray(0, 60), /gzip.*cut short/],
    ['a workbook', 'PK\x03\x04', /workbook that is cut short/],
    ['a pointer', 'version https://git-lfs.github.com/spec/v1\noid sha256:0\n', /git lfs pull/],
  ])('%s', async (_, content, message) => {
    expect(await faultOf(content, { columns })).toMatch(message);
  });

  test('a last row that only looks like a total stays', async () => {
    expect((await columnsOf('c,a,b\nBP,1,1\nShell,2,1\nTotal,7,5\n', { columns })).a).toEqual([1, 2, 7]);
    expect((await columnsOf('a,b\n1,1\n2,1\n3,2\n', { columns })).a).toEqual([1, 2, 3]);
  });

  test('a control character in a cell is spelt out', async () => {
    expect(await faultOf('a,b\n1,1\n2,1\n\x1b[2J,1\n')).toContain('"\\u001b[2J"');
  });
});

describe('limits', () => {
  test('a line past 10 MB, also inside a gzip file', async () => {
    const bomb = Buffer.concat([gzipSync('a,b\n1,2\n'), ...Array(2000).fill(gzipSync(Buffer.alloc(2 ** 22, '1')))]);
    expect(await faultOf(bomb)).toMatch(/line 3: .*10 MB/);
  });

  test('a quote that is never closed in a large file', async () => {
    expect(await faultOf(`a,b\n"1,2\n${`1,${'2'.repeat(999)}\n`.repeat(17_000)}`)).toMatch(/line 2: .*quote/);
  });

  test('a gzip file that expands past 200 million cells is refused before a row is parsed', async () => {
    const row = `${'1,'.repeat(999)}1\n`;
    const bomb = Buffer.concat([gzipSync(`${row}short\n`), ...Array(300).fill(gzipSync(row.repeat(1000)))]);
    expect(await faultOf(bomb, { header: false })).toMatch(/200 million/);
  });

  test('200 million cells', async () => {
    const header = rows(1, () => Array.from({ length: 2000 }, (_, column) => `c${column}`).join());
    expect(await faultOf(header + '1\n'.repeat(100_001), { conventions: 'pandas' })).toMatch(/200 million/);
  });
});
