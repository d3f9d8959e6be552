import type { OffsetColumn } from '../../spec/gaming';
import { withoutNotes } from '../values/expression';
import type { Trained } from './fit';
import type { Built } from './to-spec';

/** Set where a fit's whole offset is a column of the file, or the logarithm of one. */
export function offsetColumnOf({ offsets }: Trained, { labels }: Built): OffsetColumn | undefined {
  if (offsets.length !== 1) return undefined;
  const whole = withoutNotes(offsets[0].columns[0].expression);
  const column = whole.kind === 'log' ? withoutNotes(whole.of) : whole;
  if (column.kind !== 'leaf' || !column.raw || column.cleaned) return undefined;
  return { name: labels.leaf(column), form: column === whole ? 'plain' : 'log' };
}
