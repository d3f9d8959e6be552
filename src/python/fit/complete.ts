import { cellsOf } from '../values/column';
import { sequence } from '../values/rows';
import { refuse, Unknown } from '../values/value';
import type { Data } from './fit';
import { featuresOf } from './lineage';

/** The places of the rows that have every cell in these tables, and the columns of the file that others lack. */
export function completePlaces(tables: readonly Data[]): { kept: Int32Array; lacking: string[] } {
  const all = sequence(tables[0].rows.positions.length);
  const isMissing = new Uint8Array(all.length);
  const lacking = new Set<string>();
  for (const { columns, rows, location } of tables) {
    if (rows.positions.length !== all.length)
      refuse(new Unknown('this has not as many rows as the features', location));
    for (const column of columns) {
      const cells = cellsOf(column, rows);
      const missing = all.filter((row) => ('codes' in cells ? cells.codes[row] < 0 : Number.isNaN(cells[row])));
      for (const row of missing) isMissing[row] = 1;
      if (missing.length > 0) for (const name of featuresOf(column.expression)) lacking.add(name);
    }
  }
  return { kept: all.filter((row) => isMissing[row] === 0), lacking: [...lacking] };
}
