import { FAMILIES } from '../../src/protocol/family';
import type { GamingDraft } from '../../src/protocol/gaming';
import type { ModelReport } from '../../src/protocol/report';

/** One column's controls, as typed. `to` is set for a column of levels. */
export interface ClaimForm {
  up: string;
  down: string;
  to?: string | number;
}

/** The controls that set gaming up. `columns` holds the chosen ones. */
export interface GamingForm {
  wants: GamingDraft['wants'];
  threshold: string;
  columns: Map<string, ClaimForm>;
}

export function emptyForm({ family }: ModelReport): GamingForm {
  return { wants: 'lower', threshold: FAMILIES[family].target === 'two-classes' ? '0.5' : '', columns: new Map() };
}

export function firstClaim(levels: readonly (string | number)[] | undefined): ClaimForm {
  return { up: '10%', down: '10%', to: levels?.[0] };
}

const AMOUNT = /^(\d+\.?\d*|\.\d+) ?%?$/;

/** The section that the controls describe, or what is wrong with them. */
export function draftOf(form: GamingForm): { draft: GamingDraft } | { problem: string } {
  const threshold = form.threshold.trim() === '' ? undefined : Number(form.threshold);
  if (!Number.isFinite(threshold ?? 0)) return { problem: 'The threshold must be a number, or empty.' };
  if (form.columns.size === 0) return { problem: 'Choose at least one column.' };
  const columns: GamingDraft['columns'] = [];
  for (const [name, claim] of form.columns) {
    const typed = (['up', 'down'] as const).map((way) => [way, claim[way].trim() || '0'] as const);
    const moves = typed.filter(([, text]) => Number.parseFloat(text) > 0);
    if (claim.to !== undefined) columns.push({ name, to: [claim.to] });
    else if (moves.length === 0 || !typed.every(([, text]) => AMOUNT.test(text)))
      return { problem: `Say how far ${name} can go up or down, with a number or a percentage such as 20%.` };
    else
      columns.push({
        name,
        ...Object.fromEntries(moves.map(([way, text]) => [way, text.endsWith('%') ? text : Number(text)])),
      });
  }
  return { draft: { wants: form.wants, threshold, columns } };
}
