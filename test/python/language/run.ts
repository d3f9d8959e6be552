import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { evaluate } from '../../../src/python/language/evaluate';
import { NONE, type Value } from '../../../src/python/values/value';
import { ROOT, Workspace } from '../../support/workspace';

/** Evaluates text as a file of the workspace. `values` are what it gave to `probe.show`. */
export async function run(text: string, file = 'test/python/pandas/case.py', workspace = new Workspace(ROOT)) {
  const values: Value[] = [];
  const show = {
    parameters: '?value',
    run(call) {
      values.push(call.value('value'));
      return NONE;
    },
  };
  const { sources } = workspace.work();
  const evaluation = await evaluate({ uri: workspace.uri(file), text, sources, libraries: [{ 'probe.show': show }] });
  return { ...evaluation, values };
}

/** The value of the expression that ends the last line. */
export async function lastValue(source: string): Promise<Value> {
  const { values, halted } = await run(
    `from probe import show\n${source.replace(/(?<=^|\n|; )((?!; )[^\n])*$/, 'show($&)')}`,
  );
  if (halted) throw new Error(halted.reason);
  return values[0];
}

export function readCases(folder: string) {
  const read = (file: string) => readFileSync(join(ROOT, 'test/python', folder, file), 'utf8');
  const recorded: [string, unknown][] = read('recorded.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { read, recorded, cases: read('cases.txt').trim().split('\n\n') };
}
