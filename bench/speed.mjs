// Times the whole process beside the NumPy baseline: node bench/speed.mjs [WORKLOAD ...]
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, python, WORK } from './python.mjs';

const RUNS = 5;
const CORE = ['--verify', 'none', '--select', 'feature-sensitivity,basis-sensitivity'];
const TARGETS = {
  linear: { speed: 2, withDefaults: 2 },
  polynomial: { speed: 3, memory: 1 / 3, withDefaults: 2 },
  logistic: { speed: 2, withDefaults: 2 },
  large: { speed: 1.5, memory: 1 / 2 },
};

const here = (file) => join(import.meta.dirname, file);
const configOf = (name) => join(WORK, `${name}.model.yaml`);
const check = (config, flags) => [CLI, 'check', config, '--format', 'json', '--fail-on', 'never', ...flags];
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const PYTHON = python('speed', ['numpy', 'pandas', 'pyyaml']);

function measure(command) {
  const run = JSON.parse(execFileSync(PYTHON, [here('measure.py'), ...command], { maxBuffer: 1 << 28 }));
  if (run.status !== 0) throw new Error(`${command.join(' ')} ended with status ${run.status}`);
  return run;
}

/** Takes turns, so that a busy moment falls on every command alike. */
function race(commands) {
  const rounds = Array.from({ length: RUNS }, () => commands.map(measure));
  return commands.map((_, k) => ({
    seconds: median(rounds.map((round) => round[k].seconds)),
    megabytes: median(rounds.map((round) => round[k].megabytes)),
    result: JSON.parse(rounds[0][k].output),
  }));
}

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
  const child = spawn(process.execPath, check(config, [...CORE, '--watch']), { stdio: ['ignore', 'pipe', 'inherit'] });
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

function row(work, ours, theirs, reached, target, holds) {
  console.log(`| ${work} | ${ours} | ${theirs} | ${reached} | ${target} | ${holds ? 'met' : 'missed'} |`);
}

const time = (seconds) => `${seconds.toFixed(2)} s`;
const size = ({ megabytes }) => `${megabytes.toFixed(0)} MB`;
const faster = (work, seconds, baseline, least) =>
  row(
    work,
    time(seconds),
    time(baseline.seconds),
    `${(baseline.seconds / seconds).toFixed(1)}× as fast`,
    `${least}×`,
    baseline.seconds >= least * seconds,
  );
const within = (work, ours, theirs, ratio, most) =>
  row(work, ours, theirs, `${ratio.toFixed(2)}×`, `at most ${+most.toFixed(2)}×`, ratio <= most);

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TARGETS);
const absent = names.filter((name) => !existsSync(configOf(name)));
if (absent.length > 0) execFileSync(process.execPath, [here('workloads.mjs'), WORK, ...absent]);
const versions = "import numpy, pandas; print('NumPy', numpy.__version__ + ', pandas', pandas.__version__)";
console.log(
  `${cpus().length} × ${cpus()[0].model}, Node ${process.version}, ${execFileSync(PYTHON, ['-c', versions])}`,
);
console.log('| work | robustlint | against | reached | target | |\n|---|---|---|---|---|---|');

const results = {};
for (const name of names) {
  const { speed, memory, withDefaults } = TARGETS[name];
  const runs = [CORE, ...(withDefaults ? [[]] : [])].map((flags) => [
    process.execPath,
    ...check(configOf(name), flags),
  ]);
  const [baseline, core, whole] = race([[PYTHON, here('baseline.py'), configOf(name)], ...runs]);
  assertAgreement(baseline.result, core.result.models[0]);
  results[name] = { baseline, core };
  faster(name, core.seconds, baseline, speed);
  if (memory) within(`${name}, peak memory`, size(core), size(baseline), core.megabytes / baseline.megabytes, memory);
  if (whole) {
    const [model] = whole.result.models;
    const retrained = [model, ...model.comparisons].filter(({ verified }) => verified).length;
    const work = `${name}, default settings (${retrained} models retrained)`;
    within(work, time(whole.seconds), time(baseline.seconds), whole.seconds / baseline.seconds, withDefaults);
  }
}

const { linear, large } = results;
if (linear) {
  faster('linear under `--watch`', await watchSeconds(), linear.baseline, 6);
  const folder = here('../test/fixtures/reference/cases');
  const cases = readdirSync(folder).filter((file) => file.includes('.model.'));
  const times = race(cases.map((file) => [process.execPath, ...check(join(folder, file), [])])).map(
    ({ seconds }) => seconds,
  );
  const slowest = Math.max(...times);
  const work = `slowest of ${cases.length} reference cases (${cases[times.indexOf(slowest)].split('.')[0]}), default settings`;
  within(work, time(slowest), time(linear.baseline.seconds), slowest / linear.baseline.seconds, 3);
}
if (linear && large) {
  within(
    'ten times the rows, time',
    time(large.core.seconds),
    time(linear.core.seconds),
    large.core.seconds / linear.core.seconds,
    12,
  );
  within(
    'ten times the rows, memory',
    size(large.core),
    size(linear.core),
    large.core.megabytes / linear.core.megabytes,
    10,
  );
}
