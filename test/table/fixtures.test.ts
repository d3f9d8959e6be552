import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { columnsOf, contentOf, faultOf, tableOf } from './support';

const columns = ['mpg', 'horsepower', 'weight', 'acceleration', 'origin'];
const fixture = (name) => readFileSync(`test/fixtures/${name}`);
const SETTINGS = {
  'no-header-whitespace.data': { delimiter: 'whitespace', header: columns },
  'windows-1252.csv': { encoding: 'windows-1252' },
};
const saved = readdirSync('test/fixtures/tables').filter((name) =>
  /^(?!missing).*\.(csv|tsv|gz|data|parquet)$/.test(name),
);

test.each(saved)('%s reads as the clean table does', async (name) => {
  const bytes = fixture(`tables/${name}`);
  const clean = fixture('tables/clean.csv').toString();
  const expected = name === 'windows-1252.csv' ? clean.replaceAll('Europe', 'Européen') : clean;
  const table = await tableOf(bytes, { columns, ...SETTINGS[name] }, name);
  expect(contentOf(table)).toEqual(await columnsOf(expected, { columns }));
  expect(contentOf(table).weight.slice(0, 2)).toEqual([3504, 4425]);
  expect(table.sha256).toBe(createHash('sha256').update(bytes).digest('hex'));
});

test.each(saved)('the header of %s is found with no names to go by', async (name) => {
  const table = await tableOf(fixture(`tables/${name}`), SETTINGS[name], name);
  expect(table.columns.map((column) => column.name.toLowerCase()).slice(-5)).toEqual(columns);
});

test.each([
  ['cut-parquet.parquet', /cut short/],
  ['empty.csv', /is empty/],
  ['header-only.csv', /no rows/],
  ['infinite.csv', /line 5: column "weight".*infinite.*missingValues/],
  ['not-utf-8.csv', /line \d+: this is not UTF-8.*encoding/],
  ['open-quote.csv', /line 21: a quote/],
  ['short-row.csv', /line 21: this row has \d cells instead of 6/],
  ['stray-text.csv', /line 12: column "horsepower" holds "130 hp".*missingValues/],
  ['twice-named.csv', /line 1: columns 1 and 4 are both named "weight"/],
])('%s is refused', async (name, message) => {
  const fault = await faultOf(fixture(`faults/${name}`), { columns }, name);
  expect(fault).toMatch(message);
  expect(fault).toContain(name);
});
