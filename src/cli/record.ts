import type { ChildProcess } from 'node:child_process';
import { dirname, resolve } from 'node:path';
import { sourceOf } from '../engine/files';
import { namedInterpreter, NO_INTERPRETER, projectInterpreter } from '../host/interpreter';
import { homeOf, record, runSummary } from '../host/recorder';
import { toPath, toUri } from '../host/uri';
import { asArgument } from './paths';
import { plain } from './plain';
import { Refusal } from './status';
import { kindOf, whyAbsent } from './targets';

/** Gives the script's own exit status. Standard output is the script's alone. */
export async function recordFile(file: string, rest: string[], named: string | undefined): Promise<number> {
  const path = resolve(file);
  const script = toUri(path);
  if (kindOf(path) === 'absent') throw new Refusal(whyAbsent(file));
  if (kindOf(path) !== 'file' || sourceOf(script) !== 'python')
    throw new Refusal(`${file} is not a script or notebook. Give a .py or .ipynb file.`);
  const home = homeOf(script, toUri(process.cwd()));
  const python = named === undefined ? projectInterpreter(path, toPath(home.root)) : namedInterpreter(named);
  if (python === undefined) {
    const fault = named === undefined ? NO_INTERPRETER : `There is no Python at ${named}.`;
    throw new Refusal(`${fault} Name the one that runs ${file} with --python.`);
  }

  // Jupyter runs a notebook in its own folder, and opens no window for a plot.
  const place = /\.ipynb$/i.test(path) && { cwd: dirname(path), env: { MPLBACKEND: 'agg', ...process.env } };
  const request = { script, arguments: rest, python, home, dist: __dirname };
  const result = await record(request, { stdio: 'inherit', ...place }, passSignals);
  const next = result.fits > 0 ? ` Run "robustlint check ${asArgument(file)}".` : '';
  console.error(plain(`robustlint: ${runSummary(result, file, python, 'name another with --python')}${next}`));
  return result.status;
}

/** This process outlives the script, to keep the fits so far. A terminal sends Ctrl+C to both. */
function passSignals(child: ChildProcess): void {
  process.on('SIGINT', () => process.stdin.isTTY || child.kill('SIGINT'));
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
}
