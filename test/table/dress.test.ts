import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { columnsOf, faultOf } from './support';

const table = (cells: string[], delimiter = ',') =>
  [`a${delimiter}b`, ...cells.map((cell) => `"${cell}"${delimiter}1`)].join('\n');
const MONEY = { thousands: ',', units: ['$', '%'] };

describe('thousands and units', () => {
  test.each([
    [MONEY, ['$3,009.66', '11.5%', '-$1,200', '$-7', ' $ .5 ', '2 %', '12'], [3009.66, 11.5, -1200, -7, 0.5, 2, 12]],
    [MONEY, ['1,234,567', '12,34,567.5', '−1,000', '1e3%'], [1234567, 1234567.5, -1000, 1000]],
    [{ ...MONEY, missingValues: [-9999] }, ['-$9,999', 'NA', '$1'], [null, null, 1]],
    [{ thousands: '.', units: ['€'] }, ['1.234', '1.234,5 €', '0,25'], [1234, 1234.5, 0.25]],
    [{ thousands: ' ', decimal: ',' }, ['1 234,5', '1\u00a0234', '1\u202f234\u202f000'], [1234.5, 1234, 1234000]],
    [{ thousands: "'" }, ["1'234.5", '1’234'], [1234.5, 1234]],
    [{ units: ['m', 'm2', 'R$', '(net)'] }, ['5 m2', '6m', 'R$ 7', '8 (net)'], [5, 6, 7, 8]],
  ])('%j reads %j', async (request, cells, numbers) => {
    for (const delimiter of ',;') expect((await columnsOf(table(cells, delimiter), request)).a).toEqual(numbers);
  });

  test.each(['1,5', '1,23', '1234,567', '0,123', '1,2345', '1.5,000', '$', '$$5', '5%%', '1$2', '-$-5', '($5)', '€5'])(
    '%s is still no number',
    async (cell) => {
      expect(await faultOf(table(['1', '2', cell], ';'), MONEY)).toContain(`line 4: column "a" holds "${cell}"`);
    },
  );

  test('a point that separates thousands is no decimal mark, and the two marks must differ', async () => {
    expect(await faultOf(table(['1.234', '7', '1.5']), { thousands: '.' })).toContain('"1.5"');
    expect(await faultOf(table(['1']), { thousands: ',', decimal: ',' })).toContain('both marks');
  });

  test.each([
    [['$9.50', '$3,009.66'], {}, 'set thousands to "," and add "$" to units'],
    [['$9.50', '$3,009.66'], { units: ['$'] }, 'set thousands to ",", add it'],
    [['11.5%', '3%'], {}, 'Correct it, add "%" to units'],
    [['1', '2', '1.234,5'], {}, 'set thousands to "."'],
    [['1', '2', '130 hp'], {}, 'add "hp" to units'],
  ])('the error for %j names the keys that settle it', async (cells, request, cure) => {
    expect(await faultOf(table(cells), request)).toContain(cure);
  });
});

describe('other formats', () => {
  const bytes = (text: string) => Buffer.from(text, 'latin1');
  test.each([
    ['Stata', bytes('<stata_dta><header><release>118')],
    ['Stata', bytes('r\x02\x01\0\x03\0')],
    ['SAS', bytes(`${'\0'.repeat(12)}\xc2\xea\x81\x60\xb3\x14`)],
    ['SAS', bytes('HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!')],
    ['Feather', bytes('ARROW1\0\0\xff\xff')],
    ['pickle', bytes('\x80\x05\x95')],
    ['pickle', gzipSync(bytes('\x80\x04\x95'))],
    ['JSON', '[{"a":1,"b":2},{"a":3,"b":4}]'],
    ['JSON', '{"a":1,"b":2}\n{"a":3,"b":4}\n'],
    ['JSON', '\ufeff{\r\n  "a": [1, 3],\r\n  "b": [2, 4]\r\n}'],
  ])('%s is named', async (name, content) => {
    expect(await faultOf(content)).toMatch(new RegExp(`^t.csv is .*${name}.*pandas.read_`));
  });

  test.each(['{"source": "lab"}\na,b\n1,2\n', '[mm],a\n2,1\n', 'ARROW1,a\n2,1\n'])('%j is a table', async (content) => {
    expect(await columnsOf(content, { columns: ['a'] })).toEqual({ a: [1] });
  });
});
