import { sharedDress } from './dress';
import { type Example, faultIn, quoted } from './fault';
import type { Selected } from './names';
import type { Syntax } from './number';
import type { Dress, TableColumn } from './table';

/** What is wrong with a column, as a clause for `faultIn`. */
export interface Flaw {
  clause: string;
  line?: number;
  dress?: Dress;
}

export interface Judged {
  column: TableColumn;
  flaw?: Flaw;
}

export function flawAt({ cell, line }: Example, name: string, rest: string): Flaw {
  return { clause: `column ${quoted(name)} holds ${quoted(cell.trim())}, ${rest}`, line };
}

/** `others` are the column's other cells, where their spelling is known. */
export function strayText(example: Example, name: string, syntax: Syntax, others: readonly string[] = []): Flaw {
  if (syntax.conventions !== 'lenient')
    return flawAt(example, name, 'which is not a number. Correct it, or leave the column out.');
  const shared = sharedDress([example.cell, ...others], syntax);
  const cure = cureFor(example.cell, shared ?? sharedDress([example.cell], syntax), syntax);
  const otherwise = `add it to missingValues, or set columns.${name}.type to categorical`;
  const flaw = flawAt(example, name, `which is not a number. ${cure}, ${otherwise}.`);
  // A unit on only some cells may change their scale, as in 5% beside 0.05.
  return others.length > 0 || shared?.unit === undefined ? { ...flaw, dress: shared } : flaw;
}

function cureFor(cell: string, { thousands, unit }: Dress = {}, { withUnit }: Syntax): string {
  const steps = [
    ...(thousands === undefined ? [] : [`set thousands to ${quoted(thousands)}`]),
    ...(unit === undefined || withUnit?.test(cell.trim()) ? [] : [`add ${quoted(unit)} to units`]),
  ];
  if (steps.length > 0) return `Correct it, ${steps.join(' and ')}`;
  return /^[+-]?\d[\d\s.,'’]*[\s.,'’]\d+$/.test(cell.trim())
    ? "Correct it, set decimal and thousands to the file's marks"
    : 'Correct it';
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
  if (!worst) return column;
  const { clause, line, dress } = worst;
  return { ...column, fault: { ...faultIn(uri, clause, line), ...(dress && { dress }) } };
}
