// The tables of docs/performance.md: node bench/speed.mjs [SHAPE or WORKLOAD ...]
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { againstNumpy, WORKLOADS } from './against-numpy.mjs';
import { againstTraining, SHAPES } from './against-training.mjs';
import { printHeader, PYTHON } from './race.mjs';

const known = Object.keys({ ...SHAPES, ...WORKLOADS });
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
if (!names.every((name) => known.includes(name))) throw new Error(`Choose among ${known.join(', ')}.`);

const versions =
  "import numpy, pandas, sklearn; print(*(f'{m.__name__} {m.__version__}' for m in (numpy, pandas, sklearn)), sep=', ')";
console.log(
  `${cpus().length} × ${cpus()[0].model}, Node ${process.version}, ${execFileSync(PYTHON, ['-c', versions])}`,
);
printHeader();
for (const name of names) await (name in SHAPES ? againstTraining : againstNumpy)(name);
