// A comparison keeps the model's rows. A file that loses a feature also regains the rows that lacked only that one.
import type { Analysis, Outcome } from '../analysis/analysis';
import type { Change } from '../protocol/model';
import { rowChange } from '../protocol/row-change';
import { type ModelSpec, rowCountsOf } from '../spec/spec';
import { sourceOf } from './files';
import { faithfulRewrite, specsOf } from './fixes';
import type { Revision } from './read';

/** A script's own ways to leave out rows by what a column holds, of which its model keeps no count. */
const DROPS_ROWS = /\b(dropna|drop_duplicates|(is|not)(na|null)|isnan|isfinite)\b/;

/** What the file gives after an advised change that alters its rows. */
export interface OnOtherRows {
  change: Change;
  /** Such as "398 rows instead of 280". */
  rows: string;
  outcome: Outcome;
}

export async function onOtherRows(
  revision: Revision,
  index: number,
  { comparisons }: Analysis,
  analyse: (spec: ModelSpec) => Promise<Outcome>,
): Promise<OnOtherRows[]> {
  const spec = specsOf(revision)[index];
  const found: OnOtherRows[] = [];
  for (const { stands, change } of comparisons) {
    if (!stands || change.kind !== 'drop-features' || !mayRegainRows(revision, spec, change.names)) continue;
    const result = await faithfulRewrite(revision, index, change);
    const after = 'reason' in result ? undefined : specsOf(result.after)[index];
    const rows = after && rowChange(rowCountsOf(spec), rowCountsOf(after));
    if (rows) found.push({ change, rows, outcome: await analyse(after) });
  }
  return found;
}

/** It spares most models a second reading of their tables. */
function mayRegainRows({ uri, snapshot }: Revision, spec: ModelSpec, names: readonly string[]): boolean {
  const dropped = [spec.train, spec.test].flatMap((rows) => rows?.table.dropped ?? []);
  if (sourceOf(uri) === 'python')
    return (
      dropped.length > 0 || [...snapshot.dependencies].some((each) => DROPS_ROWS.test(snapshot.document({ uri: each })))
    );
  const gone = spec.features.filter(({ name }) => names.includes(name)).flatMap(({ inputs }) => inputs);
  return dropped.some(({ columns }) => gone.some((input) => columns.includes(spec.inputs[input].name)));
}
