// Writes the benchmark tables and their model configs: node workloads.mjs FOLDER [NAME ...]
import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';

const WORKLOADS = {
  linear: { rows: 100_000, columns: 30 },
  polynomial: { rows: 100_000, columns: 20, basis: 'basis:\n  - { type: polynomial, degree: 2 }\n' },
  logistic: { rows: 100_000, columns: 30, family: 'logistic' },
  large: { rows: 1_000_000, columns: 30 },
};

let state = 1;
const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());

/** Correlated columns in mixed units; every fifth nearly repeats its neighbour, and the last third carry no signal. */
function row(columns, family) {
  const z = [];
  for (let j = 0; j < columns; j++) {
    const pull = j === 0 ? 0 : j % 5 === 4 ? 0.97 : 0.3;
    z.push(pull * (z[j - 1] ?? 0) + Math.sqrt(1 - pull * pull) * normal());
  }
  const signal = z.reduce(
    (sum, v, j) => (j < (2 * columns) / 3 ? sum + v * Math.cos(j * j) * 0.4 : sum),
    0.1 * z[0] * z[1],
  );
  const y = family === 'logistic' ? Number(uniform() < 1 / (1 + Math.exp(-signal))) : (signal + normal()).toFixed(4);
  return `${z.map((v, j) => (v * 10 ** (j % 3) + j).toFixed(4)).join(',')},${y}\n`;
}

const [folder, ...names] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
for (const name of names.length ? names : Object.keys(WORKLOADS)) {
  const { rows, columns, family = 'linear', basis = '' } = WORKLOADS[name];
  const header = Array.from({ length: columns }, (_, j) => `x${j}`);
  const file = openSync(join(folder, `${name}.csv`), 'w');
  state = 20201003;
  writeSync(file, `${header.join(',')},y\n`);
  for (let i = 0; i < rows; i += 1000)
    writeSync(file, Array.from({ length: 1000 }, () => row(columns, family)).join(''));
  closeSync(file);
  const features = header.map((column) => `  - ${column}\n`).join('');
  const config = `robustlint: 1\ndata: { path: ${name}.csv, target: y }\nmodel: { family: ${family} }\nfeatures:\n${features}${basis}`;
  writeFileSync(join(folder, `${name}.model.yaml`), config);
}
