// Each rule's whole output on its own example, so that a change of wording is read in review.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULE_NAMES } from '../../src/protocol/rule';
import { RULES } from '../../src/rules';
import { project } from '../cli/support/project';
import { sampled } from '../support/draws';
import { ROOT } from '../support/workspace';

test.each(sampled(RULE_NAMES))('%s', async (name) => {
  const { file, text } = RULES[name].example;
  const folder = project({ [file]: text });
  cpSync(join(ROOT, 'examples/data'), folder.path('data'), { recursive: true });
  const { stdout, status } = folder.check(file, '--hints');
  const hovers = folder
    .json(file)
    .findings.filter(({ rule, details }) => rule === name && details.length > 0)
    .map(({ range: { start }, details }) => `\nhover at ${start.line}:${start.column}\n${details.join('\n')}\n`);
  expect(stdout).toContain(`[${name}]`);
  expect(stdout + hovers.join('')).not.toMatch(/exposure/i);
  await expect(`${stdout}exit status ${status}\n${hovers.join('')}`).toMatchFileSnapshot(`snapshots/${name}.txt`);
});
