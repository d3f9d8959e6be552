import type { TableReport } from '../../protocol/report';
import type { Rows as SpecRows } from '../../spec/spec';
import { gather } from '../../spec/statistics';
import type { Leaf } from '../values/expression';
import type { Base, Rows } from '../values/rows';
import { refuse, Unknown } from '../values/value';
import type { Trained } from './fit';
import type { Inputs } from './inputs';
import { countedResponse, observationsIn, presentRows } from './counts';
import type { Response } from './response';

export type TableFile = NonNullable<Base['file']>;

/** Refuses what makes the library raise an error, and leaves out the rows that weigh nothing. */
export function trainingRows(
  { X, y, weights, offsets, counts, trials, dropped = [] }: Trained,
  file: TableFile,
  inputs: Inputs,
  required: readonly Leaf[],
  response: Response,
  nameOf: (leaf: Leaf) => string,
): SpecRows {
  const check = (values: Float64Array | undefined, what: string, { location } = X) => {
    const row = values?.findIndex((value) => !Number.isFinite(value)) ?? -1;
    if (!values || row < 0) return;
    const fault = Number.isNaN(values[row]) ? 'missing' : 'infinite';
    const line = file.lines[X.rows.positions[row]];
    refuse(new Unknown(`${what} is ${fault} on line ${line} of the table, which the library cannot fit`, location));
  };
  for (const leaf of required) check(inputs.values[inputs.indexOf(leaf)], `\`${nameOf(leaf)}\``);
  check(response.target, 'the target', y);
  check(response.weight, 'the weight', weights.at(0));
  check(response.offset, 'the offset', offsets.at(0));
  check(response.counts, 'the weight', counts);
  check(response.trials, 'the number of trials', trials);
  const { weight } = response;
  if (weight?.some((value) => value < 0)) refuse(new Unknown('a weight is negative', (weights.at(0) ?? y).location));
  const present = presentRows(response);
  const kept = present.filter((row) => weight?.[row] !== 0);
  const uncounted = response.target.length - present.length;
  const count = uncounted + observationsIn(response, present) - observationsIn(response, kept);
  const weightless: TableReport['dropped'] = count > 0 ? [{ reason: 'zero-weight', count, columns: [] }] : [];
  if (kept.length === 0) refuse(new Unknown('no row is left to fit', X.location));
  return specRows(X.rows, kept, inputs.values, response, file, [...dropped, ...weightless]);
}

/**
 * `inputs` and `response` hold a value for each of `rows`, of which the `places` are taken. A last column holds each
 * row's position in the base, by which `RawColumns` finds its other cells.
 */
export function specRows(
  rows: Rows,
  places: Int32Array,
  inputs: Float64Array[],
  response: Response,
  { uri, sha256, lines }: TableFile,
  dropped: TableReport['dropped'],
): SpecRows {
  const { kept, ...counted } = countedResponse(response, places);
  const isWhole = kept.length === response.target.length && !response.trials;
  return {
    count: kept.length,
    inputs: [...(isWhole ? inputs : inputs.map((values) => gather(values, kept))), gather(rows.positions, kept)],
    ...counted,
    offset: response.offset && gather(response.offset, kept),
    lines: Uint32Array.from(kept, (row) => lines[rows.positions[row]]),
    table: { uri, sha256, dropped },
  };
}
