// Times whole processes against each other, and prints the rows of a table. In every ratio, less is better.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CLI, python } from './python.mjs';

export const RUNS = 5;
export const PYTHON = python('training', ['numpy', 'pandas', 'pyyaml', 'scikit-learn']);

export const here = (file) => join(import.meta.dirname, file);
export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export function check(file, flags = []) {
  return [process.execPath, CLI, 'check', file, '--format', 'json', '--fail-on', 'never', ...flags];
}

function measure(command, cwd) {
  const run = JSON.parse(execFileSync(PYTHON, [here('measure.py'), ...command], { cwd, maxBuffer: 1 << 28 }));
  if (run.status !== 0) throw new Error(`${command.join(' ')} ended with status ${run.status}`);
  return run;
}

/** Takes turns, so that a busy moment falls on every command alike. */
export function race(commands, { cwd, runs = RUNS } = {}) {
  const rounds = Array.from({ length: runs }, () => commands.map((command) => measure(command, cwd)));
  return commands.map((_, k) => ({
    seconds: median(rounds.map((round) => round[k].seconds)),
    megabytes: median(rounds.map((round) => round[k].megabytes)),
    output: rounds[0][k].output,
  }));
}

function row(work, ours, theirs, most, shown) {
  const [ratio, target] = [(ours / theirs).toFixed(2), +most.toFixed(2)];
  const cells = [work, shown(ours), shown(theirs), `${ratio}×`, `${target}×${ours <= most * theirs ? '' : ', missed'}`];
  console.log(`| ${cells.join(' | ')} |`);
}

export function printHeader() {
  console.log('| work | robustlint | against | ratio | target |\n|---|---|---|---|---|');
}

export function printTime(work, ours, theirs, most) {
  row(work, ours.seconds, theirs.seconds, most, (seconds) => `${seconds.toFixed(2)} s`);
}

export function printMemory(work, ours, theirs, most) {
  row(work, ours.megabytes, theirs.megabytes, most, (megabytes) => `${megabytes.toFixed(0)} MB`);
}
