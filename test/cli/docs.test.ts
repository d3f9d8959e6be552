import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { NOTEBOOK, project, SOUND } from './support/project';

const [MANUAL, CI] = ['docs/command-line.md', 'docs/ci.md'].map((page) => readFileSync(page, 'utf8'));
const yamlBlocks = (page) => [...page.matchAll(/^```yaml\n(.*?)^```/gms)].map(([, block]) => block);

/** A shell in the project that the pages describe, with robustlint on its path. */
function shell() {
  const cars = project({ 'cars.model.yaml': yamlBlocks(MANUAL)[0] });
  mkdirSync(cars.path('bin'));
  symlinkSync(cars.cli, cars.path('bin/robustlint'));
  const env = { PATH: `${cars.path('bin')}:${cars.env.PATH}` };
  return (script) => spawnSync('sh', ['-c', `exec 2>&1\n${script}`], { cwd: cars.folder, env, encoding: 'utf8' });
}

// `npm run docs` rewrites the sample output.
test.each([
  ['command-line.md', MANUAL],
  ['ci.md', CI],
])('%s shows what its commands print', async (name, page) => {
  const run = shell();
  const current = page.replace(/(?<=^```console\n).*?(?=^```)/gms, (block) => {
    const echoed = block.match(/^\$ .*/gm).map((line) => `last=$?; echo '${line}'; (exit $last); ${line.slice(2)}`);
    return run(echoed.join('\n')).stdout;
  });
  await expect(current).toMatchFileSnapshot(`../../docs/${name}`);
});

test('the workflow fails on the warning, and still writes SARIF', () => {
  const run = shell();
  const commands = parse(yamlBlocks(CI)[0]).jobs.check.steps.flatMap((step) => step.run ?? []);
  const [install, ...checks] = commands;
  expect(install).toContain(`robustlint-${JSON.parse(readFileSync('package.json', 'utf8')).version}.tgz`);
  expect(checks.map((command) => run(command).status)).toEqual([1, 0]);
  expect(JSON.parse(run('cat robustlint.sarif').stdout).runs[0].results).not.toEqual([]);
});

test('the pre-commit hook fails on the warning, and wakes for a table', () => {
  const [hook] = parse(readFileSync('.pre-commit-hooks.yaml', 'utf8'));
  const [used] = parse(yamlBlocks(CI)[1]).repos[0].hooks;
  expect(used.id).toBe(hook.id);
  expect(shell()([hook.entry, ...used.args].join(' ')).status).toBe(1);
  expect(['a.model.yml', 'cars.csv', 'notes.md'].map((file) => RegExp(hook.files).test(file))).toEqual([
    true,
    true,
    false,
  ]);
});

test('the manual names every option and every field of the JSON', () => {
  const cars = project({ 'a.model.yaml': `${SOUND}smoothing: { sigma: 0.1 }\n`, 'study.ipynb': NOTEBOOK });
  const names = new Set(cars.check('--help').stdout.match(/--(?!help)[a-z-]+/g));
  JSON.parse(cars.check('--format', 'json').stdout, (key, value) => (/^[a-z]/.test(key) && names.add(key), value));
  expect(names.size).toBeGreaterThan(60);
  expect([...names].filter((name) => !RegExp(`\`${name}[\` ]`).test(MANUAL))).toEqual([]);
});
