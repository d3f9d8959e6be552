import { ESLint, Linter } from 'eslint';
import { expect, test } from 'vitest';

const RULE = 'no-restricted-imports';
const eslint = new ESLint();

test.each([
  ['model', '../rules', true],
  ['model', '../rules/wording', true],
  ['model/gaming', '../../rules', true],
  ['model', '../spec/spec', false],
  ['engine', '../rules', false],
  ['engine', 'node:fs', true],
  ['cli', 'vscode', true],
  ['extension', 'node:https', true],
])('in src/%s, an import of %s is refused: %s', async (folder, module, isRefused) => {
  const { rules } = await eslint.calculateConfigForFile(`src/${folder}/any.ts`);
  const messages = new Linter().verify(`import '${module}';`, { rules: { [RULE]: rules[RULE] } });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(isRefused ? [RULE] : []);
});
