// A check with default settings beside the script that trains the model once, on the shapes of shapes.py.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { WORK } from './python.mjs';
import { check, here, printMemory, printTime, PYTHON, race } from './race.mjs';

export const SHAPES = {
  insurance: { time: 2, megabytes: 400, tenfold: 12 },
  houses: { time: 1, tenfold: 12 },
  wide: { time: 1 },
  classes: { time: 5, tenfold: 12 },
  kernel: { time: 4 },
  grid: { time: 1 },
};

/** The shape's folder, and the command that checks it. */
function written(name, times) {
  const folder = join(WORK, `shapes-${times}`, name);
  if (!existsSync(join(folder, 'train.py')))
    execFileSync(PYTHON, [here('shapes.py'), join(folder, '..'), String(times), name]);
  const config = join(folder, 'it.model.json');
  return { folder, command: check(existsSync(config) ? config : join(folder, 'train.py')) };
}

/** A refusal is quick, and does not count. */
function assertAnalysed({ output }, name) {
  if (!JSON.parse(output).models.some(({ comparisons }) => comparisons?.length > 0))
    throw new Error(`${name} was not analysed: ${output.slice(0, 500)}`);
}

export function againstTraining(name) {
  const [{ time, megabytes, tenfold }, { folder, command }] = [SHAPES[name], written(name, 1)];
  const [training, ours] = race([[PYTHON, 'train.py'], command], { cwd: folder });
  assertAnalysed(ours, name);
  printTime(name, ours, training, time);
  if (megabytes) printMemory(`${name}, peak memory`, ours, { megabytes }, 1);
  if (!tenfold) return;
  const [short, long] = race([command, written(name, 10).command], { runs: 1 });
  assertAnalysed(long, name);
  printTime(`${name}, ten times the rows`, long, short, tenfold);
}
