// Finds the Python that the benchmarks compare against, or makes it from conda-forge.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const WORK = join(import.meta.dirname, '.work');
export const CLI = join(import.meta.dirname, '../dist/cli.js');

export function python(name, packages) {
  if (process.env.ROBUSTLINT_PYTHON) return process.env.ROBUSTLINT_PYTHON;
  const prefix = join(WORK, `python-${name}`);
  const program = join(prefix, 'bin/python');
  const create = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  for (const tool of ['micromamba', 'mamba', 'conda']) {
    if (!existsSync(program))
      spawnSync(tool, [...create, 'python', ...packages], { stdio: ['ignore', 'ignore', 'inherit'] });
  }
  if (existsSync(program)) return program;
  console.error(`Install micromamba, or set ROBUSTLINT_PYTHON to a Python that has ${packages.join(', ')}.`);
  process.exit(2);
}
