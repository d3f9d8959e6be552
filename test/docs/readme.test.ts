import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../cli/support/project';

test("the README's commands lead from a table to a first warning", () => {
  const clone = project({});
  cpSync('examples', clone.path('examples'), { recursive: true });
  const commands = [...readFileSync('README.md', 'utf8').matchAll(/^node dist\/cli\.js (.*)$/gm)];
  const results = commands.map(([, words]) => clone.run(words.split(' ')));
  expect(results.map(({ status }) => status)).toEqual([0, 1]);
  expect(results[1].stdout).toContain('warning[feature-sensitivity]');
});

test('every link in the manual leads to a file', () => {
  const pages = ['README.md', 'examples/README.md', ...readdirSync('docs').map((page) => join('docs', page))];
  const targets = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!\w+:)([^)#]+)[^)]*\)/g)].map(([, to]) => join(dirname(page), to)),
  );
  expect(targets.length).toBeGreaterThan(20);
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});
