// What people write around the digits of a number, and the settings that would pass over it.
import { Form, formOf, LONGEST_DRESSED, type Syntax } from './number';
import type { Dress } from './table';

const DRESSED = /^[-+−]?(?:([A-Z]{0,2}\p{Sc})\s?)?[-+−]?(\.?\d[\d\s.,'’]*?)\s?([%\p{Sc}]|[\p{L}°][\p{L}°/²³]{0,5})?$/u;
const GROUPED = /^[1-9]\d{0,2}([\s.,'’])(?:\d{2,3}\1)*\d{3}(?:(?!\1)[.,]\d+)?$/;

/** Undefined for a cell that no such setting would make a number. */
function dressOf(cell: string, syntax: Syntax): Dress | undefined {
  const match = cell.length < LONGEST_DRESSED ? DRESSED.exec(cell.trim()) : null;
  if (!match) return undefined;
  const [digits, unit] = [match[2], match.at(1) ?? match.at(3)];
  if (formOf(digits, syntax) !== Form.Text) return { unit };
  const thousands = GROUPED.exec(digits)?.[1].replace(/\s/, ' ').replace('’', "'");
  return thousands === undefined ? undefined : { thousands, unit };
}

/** The dress of all these cells, if they have one unit or none, and at most one separator. */
export function sharedDress(cells: readonly string[], syntax: Syntax): Dress | undefined {
  let shared: Dress | undefined;
  for (const cell of cells) {
    const dress = dressOf(cell, syntax);
    if (!dress || dress.unit !== (shared ?? dress).unit) return undefined;
    const thousands = shared?.thousands ?? dress.thousands;
    if (thousands !== (dress.thousands ?? thousands)) return undefined;
    shared = { unit: dress.unit, thousands };
  }
  return shared;
}
