import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { draftConfig } from '../../src/config/init';
import { DiskSources } from '../../src/host/disk-sources';
import { serialCompute } from '../../src/parallel/compute';
import { folderWith } from '../host/folder';
import { lint } from '../support/lint';
import { FIXTURES, Workspace } from '../support/workspace';
import { columnsOf, faultOf, tableOf } from './support';

function cell(value, place: string): string {
  if (value === null) return '';
  if (typeof value === 'number') return `<c r="${place}"><v>${value}</v></c>`;
  if (value === '#DIV/0!') return `<c r="${place}" t="e"><f>1/0</f><v>${value}</v></c>`;
  return `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
}

/** A sheet is its rows, or the XML of them. */
function workbook(sheets: Record<string, unknown[][] | string>): Uint8Array {
  const names = Object.keys(sheets);
  const each = (write) => names.map(write).join('');
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet';
  const row = (cells, at) =>
    `<row r="${at + 1}">${cells.map((value, place) => cell(value, 'ABCDEFG'[place] + (at + 1))).join('')}</row>`;
  const parts = {
    'xl/workbook.xml': `<workbook><sheets>${each((name, id) => `<sheet name="${name}" r:id="r${id}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((_, id) => `<Relationship Id="r${id}" Type="${type}" Target="worksheets/s${id}.xml"/>`)}</Relationships>`,
  };
  for (const [id, rows] of Object.values(sheets).entries()) {
    const xml = typeof rows === 'string' ? rows : rows.map(row).join('');
    parts[`xl/worksheets/s${id}.xml`] = `<worksheet><sheetData>${xml}</sheetData></worksheet>`;
  }
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

const BOOK = workbook({
  notes: [['x'], ['is the size']],
  Data: [['Sales,\n"2024"'], [], ['X', 'unit\nprice', 'y'], [1.5, 'a, b', 1e-7], [], ['#DIV/0!', 'c', '2']],
  later: [
    ['x', 'y'],
    [7, 8],
  ],
});

test('the first sheet that holds the columns is read, below its title, and a line is a row', async () => {
  const request = { columns: ['x', 'unit price', 'y'] };
  expect(await columnsOf(BOOK, request)).toEqual({ x: [1.5, null], 'unit price': ['a, b', 'c'], y: [1e-7, 2] });
  expect([...(await tableOf(BOOK, request)).lines]).toEqual([4, 6]);
});

test('a sheet can be named, in any letter case', async () => {
  expect(await columnsOf(BOOK, { sheet: 'LATER' })).toEqual({ x: [7], y: [8] });
  expect(await faultOf(BOOK, { sheet: 'other' })).toMatch(/no sheet "other".* "notes", "Data" and "later"/);
});

test('the keys for text do not change a number', async () => {
  const request = { columns: ['x', 'y'], delimiter: ';', decimal: ',', encoding: 'utf-16' };
  expect(await columnsOf(BOOK, request)).toEqual({ x: [1.5, null], y: [1e-7, 2] });
});

test('a fault names its row', async () => {
  const book = workbook({ s: [['x'], [1], [2], ['3+']] });
  expect(await faultOf(book, {}, 't.xlsx')).toMatch(/^t.xlsx, row 4: column "x" holds "3\+"/);
});

test('a cached sheet does not stand in for the one that other columns choose', async () => {
  const folder = folderWith({ 't.xlsx': BOOK });
  const sources = new DiskSources({ roots: [folder.uri('')], cache: true }).using(serialCompute());
  const sheetFor = async (columns) =>
    (await sources.table(folder.uri('t.xlsx'), { conventions: 'lenient', columns })).table.sheet;
  expect([await sheetFor(['x', 'y']), await sheetFor(['x'])]).toEqual(['Data', 'notes']);
});

test('a workbook that unpacks past the limit is refused by its directory alone', async () => {
  const book = Buffer.from(workbook({ s: [['x'], [randomBytes(2 ** 18).toString('hex')]] }));
  book.writeUInt32LE(201 * 2 ** 20, book.lastIndexOf('PK\x01\x02') + 24);
  expect(await faultOf(book)).toContain('limit of 200 MB');
});

test.each([
  ['a stray cell far out', workbook({ s: `<row r="900000">${cell(1, 'XFD900000')}</row>` }), '"XFD900000"'],
  ['half a workbook', BOOK.subarray(0, BOOK.length / 2), 'cut short'],
  ['another archive', zipSync({ 't.csv': strToU8('x\n1\n') }), 'no .xlsx workbook'],
])('%s is refused', async (_, bytes, message) => {
  expect(await faultOf(bytes)).toContain(message);
});

test('a config and the draft of one find the table that read_excel is told of', async () => {
  const config = 'robustlint: 1\ndata: { path: cars.xlsx, target: mpg }\nfeatures: [weight, year]\n';
  const folder = folderWith({ 'cars.xlsx': readFileSync(`${FIXTURES}/traps/cars.xlsx`), 'a.model.yaml': config });
  const workspace = new Workspace(folder.path(''));
  folder.write('cars.csv', readFileSync(`${FIXTURES}/reference/data/cars.csv`));
  folder.write('b.model.yaml', config.replace('xlsx', 'csv'));
  const [[book], [text]] = [await lint(workspace, 'a.model.yaml'), await lint(workspace, 'b.model.yaml')].map(
    ({ models }) => models,
  );
  expect([book.rows, book.loss]).toEqual([text.rows, text.loss]);

  const draft = await draftConfig(folder.uri('cars.xlsx'), { target: 'mpg' }, workspace.work());
  expect(draft.text).toContain('\n  sheet: cars\n');
  folder.write('cars.model.yaml', draft.text);
  expect((await lint(workspace, 'cars.model.yaml')).models).toHaveLength(1);
});
