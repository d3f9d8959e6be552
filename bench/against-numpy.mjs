// A check beside baseline.py, the same job in pandas and NumPy, on the tall numeric tables of workloads.mjs.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { WORK } from './python.mjs';
import { check, here, median, printMemory, printTime, PYTHON, race, RUNS } from './race.mjs';

const CORE = ['--verify', 'none', '--select', 'feature-sensitivity,basis-sensitivity'];
export const WORKLOADS = {
  linear: { time: 1 / 2, withDefaults: 1 },
  polynomial: { time: 1 / 3, memory: 1 / 3, withDefaults: 1 },
  logistic: { time: 1 / 2, withDefaults: 1 },
  large: { time: 1 / 1.5, memory: 1 / 2 },
};

const GAMING = `gaming:
  wants: higher
  threshold: 0.5
  columns:
${['x0', 'x1', 'x2', 'x3', 'x4'].map((name) => `    ${name}: { up: 20%, down: 20% }`).join('\n')}
`;

const configOf = (name) => join(WORK, `${name}.model.yaml`);

/** A race counts only if both did the same job. */
function assertAgreement(theirs, ours) {
  const pairs = theirs.comparisons.map((other) => [other, ours.comparisons.find(({ id }) => id === other.id)]);
  for (const [want, got] of [[theirs, ours], ...pairs]) {
    for (const key of ['heldOutLoss', 'exposure', 'sensitivity']) {
      if (!(Math.abs(got[key] / want[key] - 1) < 1e-4))
        throw new Error(`${want.id}: ${key} is ${got[key]}, not ${want[key]}`);
    }
  }
}

/** From saving a config with one feature removed to the new result; another feature each time, so none is cached. */
async function watchSeconds() {
  const [config, text] = [configOf('watched'), readFileSync(configOf('linear'), 'utf8')];
  writeFileSync(config, text);
  const [program, ...words] = check(config, [...CORE, '--watch']);
  const child = spawn(program, words, { stdio: ['ignore', 'pipe', 'inherit'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const times = [];
  await lines.next();
  for (let run = 0; run < RUNS; run++) {
    await sleep(1000);
    const started = performance.now();
    writeFileSync(config, text.replace(`  - x${run}\n`, ''));
    const isNew = ({ models }) => models[0]?.comparisons.every(({ id }) => id !== `features/x${run}`);
    while (!isNew(JSON.parse((await lines.next()).value)));
    times.push((performance.now() - started) / 1000);
  }
  child.kill();
  return median(times);
}

function slowestCase(baseline) {
  const folder = here('../test/fixtures/reference/cases');
  const cases = readdirSync(folder).filter((file) => file.includes('.model.'));
  const times = race(cases.map((file) => check(join(folder, file))));
  const slowest = times.reduce((a, b) => (b.seconds > a.seconds ? b : a));
  const name = cases[times.indexOf(slowest)].split('.')[0];
  printTime(`slowest of ${cases.length} reference cases (${name}), default settings`, slowest, baseline, 3);
}

function withGaming() {
  writeFileSync(configOf('gamed'), readFileSync(configOf('logistic'), 'utf8') + GAMING);
  const core = ['--verify', 'none', '--select', `${CORE.at(-1)},gameable`];
  const [plain, gamed] = race(['logistic', 'gamed'].map((name) => check(configOf(name), core)));
  if (!JSON.parse(gamed.output).models[0]?.gaming) throw new Error(`No gaming figures: ${gamed.output.slice(0, 500)}`);
  printTime('logistic with five gameable columns', gamed, plain, 1.5);
}

const cores = {};

export async function againstNumpy(name) {
  const [{ time, memory, withDefaults }, config] = [WORKLOADS[name], configOf(name)];
  if (!existsSync(config)) execFileSync(process.execPath, [here('workloads.mjs'), WORK, name]);
  const checks = [check(config, CORE), ...(withDefaults ? [check(config)] : [])];
  const [baseline, core, whole] = race([[PYTHON, here('baseline.py'), config], ...checks]);
  assertAgreement(JSON.parse(baseline.output), JSON.parse(core.output).models[0]);
  cores[name] = core;
  if (whole) printTime(`${name}, default settings`, whole, baseline, withDefaults);
  printTime(name, core, baseline, time);
  if (memory) printMemory(`${name}, peak memory`, core, baseline, memory);
  if (name === 'logistic') withGaming();
  if (name === 'linear') {
    printTime('linear under `--watch`', { seconds: await watchSeconds() }, baseline, 1 / 6);
    slowestCase(baseline);
  }
  if (name === 'large' && cores.linear) {
    printTime('large against linear', core, cores.linear, 12);
    printMemory('large against linear, peak memory', core, cores.linear, 10);
  }
}
