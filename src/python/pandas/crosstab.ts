import { byLabel } from '../frame/align';
import { asLabel } from '../frame/assign';
import { asCell, asFrame, fixedColumn } from '../frame/build';
import { Frame } from '../frame/frame';
import { checkSize } from '../values/containers';
import { valuesOf } from '../values/column';
import type { Call, Entry } from '../values/entry';
import { refuse } from '../values/value';
import { inOrder, rowsFor } from './groups';

function seriesIn(call: Call, name: string): Frame {
  const series = asFrame(call.value(name), call.context);
  return series.shape === 'series' ? series : refuse('`crosstab` of anything but two Series is not understood');
}

const sum = (counts: readonly number[]) => counts.reduce((total, count) => total + count, 0);

export const CROSSTAB: Entry = {
  parameters: 'index, columns, *, normalize',
  run(call) {
    const { only: down, rows } = seriesIn(call, 'index');
    const [across] = byLabel(seriesIn(call, 'columns'), rows);
    const [left, top] = [valuesOf(down, rows), valuesOf(across, rows)];
    const kept = [...left.keys()].filter((row) => left[row] !== null && top[row] !== null);
    const [labels, heads] = (
      [
        [down, left],
        [across, top],
      ] as const
    ).map(([column, cells]) =>
      inOrder(
        column,
        kept.map((row) => cells[row]),
      ),
    );
    checkSize(labels.length * heads.length);
    const [places, slots] = [labels, heads].map(
      (levels) => new Map<unknown, number>(levels.map((level, place) => [level, place])),
    );
    const counts = heads.map(() => labels.map(() => 0));
    for (const row of kept) counts[slots.get(top[row]) ?? 0][places.get(left[row]) ?? 0]++;

    const given = call.optional('normalize');
    const within = given ? String(asCell(given)) : 'false';
    if (!/^(false|true|all|index|columns)$/.test(within)) refuse('this value of `normalize` is not understood');
    const ofRows = labels.map((_, place) => sum(counts.map((own) => own[place])));
    const result = rowsFor(labels, down, rows);
    const columns = heads.map((head, slot) => {
      const whole = within === 'false' ? 1 : within === 'columns' ? sum(counts[slot]) : kept.length;
      const cells = counts[slot].map((count, place) => count / (within === 'index' ? ofRows[place] : whole));
      return fixedColumn(asLabel(head), cells, result, [], within === 'false' ? 'int' : 'float');
    });
    return new Frame('frame', result, columns);
  },
};
