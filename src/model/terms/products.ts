import { indices } from '../../linalg/matrix';
import { BLOCK } from '../../linalg/memory';
import type { Compute } from '../../parallel/compute';
import { blockJob } from '../pass';
import type { RowData } from '../rows';
import type { Design } from '../tape';
import { type Coefficients, countOutputs, TermBlock } from './block';
import { rowWidth } from './layout';
import { type TermPass, termPass } from './marks';

/** For each block of the chunk, a run with a column for each output. */
export const PREDICT_JOB = blockJob<TermPass & { model: Coefficients }, Float64Array[]>('predict', (pass, space) => {
  const [block, outputs] = [new TermBlock(space, pass), countOutputs([pass.model])];
  const etas = space.columns(outputs);
  const [predict, runs] = [block.times(etas, [pass.model]), new Array<Float64Array>()];
  return {
    add(from, count) {
      block.load(from, count);
      predict();
      runs.push(space.floats.slice(etas, etas + outputs * BLOCK));
    },
    take: () => runs.splice(0),
  };
});

/** Vθ on all the rows, for each output of the model. */
export async function wholeProducts(design: Design, rows: RowData, model: Coefficients, compute: Compute) {
  const columns = indices(countOutputs([model])).map(() => new Float64Array(rows.count));
  const pass = termPass(design, rows, rowWidth(design) * (20 + columns.length));
  await compute.each(PREDICT_JOB, { ...pass, model }, pass.chunks, (runs, chunk) =>
    runs.forEach((run, block) => {
      const from = chunk * pass.chunkRows + block * BLOCK;
      const count = Math.min(BLOCK, rows.count - from);
      columns.forEach((column, k) => column.set(run.subarray(k * BLOCK, k * BLOCK + count), from));
    }),
  );
  return columns;
}
