import { type Example, faultIn, quoted } from './fault';
import type { Selected } from './names';
import type { Syntax } from './number';
import type { TableColumn } from './table';

/** What is wrong with a column, as a clause for `faultIn`. */
export interface Flaw {
  clause: string;
  line?: number;
}

export interface Judged {
  column: TableColumn;
  flaw?: Flaw;
}

export function flawAt({ cell, line }: Example, name: string, rest: string): Flaw {
  return { clause: `column ${quoted(name)} holds ${quoted(cell.trim())}, ${rest}`, line };
}

export function strayText(example: Example, name: string, { conventions }: Syntax): Flaw {
  if (conventions !== 'lenient')
    return flawAt(example, name, 'which is not a number. Correct it, or leave the column out.');
  const categorical = `set columns.${name}.type to categorical`;
  const cure = /^[+-]?\d[\d\s.,'’]*[\s.,'’]\d+$/.test(example.cell.trim())
    ? `Remove any thousands separators, set decimal to the file's decimal mark, or ${categorical}.`
    : `Correct it, add it to missingValues, or ${categorical}.`;
  return flawAt(example, name, `which is not a number. ${cure}`);
}

export function infinite(example: Example, name: string): Flaw {
  return flawAt(example, name, 'which is infinite. Correct it, or add it to missingValues.');
}

function twiceNamed({ name, index }: Selected, twin: number, line?: number): Flaw {
  const both = `columns ${index + 1} and ${twin + 1} are both named ${quoted(name)}`;
  if (line === undefined) return { clause: `is ambiguous: ${both}. Rename one.` };
  return { clause: `${both}. Rename one, or list new names under header and pass this line with skipRows.`, line };
}

/** A name that two columns share comes before whatever is wrong with the cells. */
export function withFault(uri: string, chosen: Selected, { column, flaw }: Judged, headerLine?: number): TableColumn {
  const worst = chosen.twin === undefined ? flaw : twiceNamed(chosen, chosen.twin, headerLine);
  return worst ? { ...column, fault: faultIn(uri, worst.clause, worst.line) } : column;
}
