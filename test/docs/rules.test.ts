import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RULE_NAMES } from '../../src/protocol/rule';
import { explain, RULES } from '../../src/rules';
import { fixesFor, lint } from '../support/lint';
import { ROOT, tempWorkspace } from '../support/workspace';

const INTRODUCTION = `# Rules

<!-- Generated from src/rules by \`npm run docs\`. -->

\`robustlint explain RULE\` prints a rule's section of this page. The examples use the tables of examples/data, and
docs/theory.md defines the figures.`;

const MANUAL = `## Reading a finding

*Sensitivity* is the accuracy on clean rows that a model gives up when it is trained to withstand small changes to its
inputs. The *loss under attack* is its error on unseen rows after each has been changed for the worse. A finding that
compares two models gives both errors under attack, and in brackets both on clean rows, which is what a change costs you.

A warning also gives the ratio of the two sensitivities, as measured by training both models against the attack. It gives
none while that is under way, or if the measured ratio is below 1.25. A ratio marked *predicted* comes from a formula and
can be far too large: retraining was turned off, did not converge, or does not cover the model.

Each cause gets one warning. A *hint* marks a part that raises sensitivity but needs nothing done: it earns its place, the
harm is unclear, or another warning's fix settles it. Hints have no fixes.

## Settings

\`\`\`yaml
rules:
  missing-basis: "off"
  basis-sensitivity: error
  sensitivity-budget: { severity: error, max: 0.05 }
\`\`\`

A setting replaces the rule's highest severity and leaves its lower ones; \`off\` skips the rule and its work. Scripts
take their settings from \`[tool.robustlint.rules]\` in the nearest pyproject.toml. \`--select\` and \`--ignore\` choose
among the rules, but never hide \`config\`, \`data\` or \`ill-posed\`.

\`# robustlint-ignore RULE\` silences a finding on its own line, or on the next one if the comment stands alone.

## Fixes

A fix changes the model, so none is applied on save. It is offered only if the edited text reads back as the model that
was compared, and leaves the file's other models alone. Where one is withheld, the message says why.

\`--fix\` and Fix All take the warnings on bases first and then those on features, apply the first fix of one, analyse again,
and repeat. They never mark a column immutable, skip a value that another model uses, and skip a fix that would leave the model worse under the
original attack on the original rows, or easier to game.`;

const exampleWorkspace = ({ file, text }) => tempWorkspace({ [file]: text }, join(ROOT, 'examples/data'));

/** The gravest finding of a rule in its own example. */
async function exampleFinding(name, workspace, verify) {
  const { findings } = await lint(workspace, RULES[name].example.file, { verify });
  const own = findings.filter(({ rule }) => rule === name);
  const finding = own.find(({ severity }) => severity === RULES[name].severity) ?? own[0];
  expect(finding?.severity ?? 'nothing', `${name} in:\n${findings.map(({ message }) => message).join('\n')}`).toMatch(
    /information|warning|error/,
  );
  return finding;
}

test('docs/rules.md holds each rule, with what its example really gives', async () => {
  const sections = [];
  for (const name of RULE_NAMES) {
    const { severity, message } = await exampleFinding(name, exampleWorkspace(RULES[name].example), 'warnings');
    sections.push(`${explain(name)}\n\`\`\`text\n${severity}: ${message.replace(/(.{1,105})(?: |$)/g, '$1\n')}\`\`\``);
  }
  const rows = RULE_NAMES.map((name) => `| [${name}](#${name}) | ${RULES[name].severity} | ${RULES[name].summary} |`);
  const table = ['| rule | highest severity | reports |', '| --- | --- | --- |', ...rows].join('\n');
  const { format, resolveConfig } = await import('prettier');
  const page = join(ROOT, 'docs/rules.md');
  const text = [INTRODUCTION, table, MANUAL, ...sections].join('\n\n');
  const options = { ...(await resolveConfig(page)), filepath: page, embeddedLanguageFormatting: 'auto' };
  await expect(await format(text, options)).toMatchFileSnapshot(page);
});

test('the settings that the page shows are valid, and take effect', async () => {
  const { file, text } = RULES['basis-sensitivity'].example;
  const workspace = exampleWorkspace({ file, text: text + /```yaml\n([^`]+)```/.exec(MANUAL)[1] });
  const errors = (await lint(workspace, file)).findings.filter(({ severity }) => severity === 'error');
  expect(errors.map(({ rule }) => rule)).toEqual(['basis-sensitivity', 'sensitivity-budget']);
});

const simplifying = RULE_NAMES.filter((name) => RULES[name].needs?.comparisons || RULES[name].needs?.conditioning);

test.each(simplifying)('the fix of %s removes its finding and keeps the comments', async (name) => {
  const { file, text } = RULES[name].example;
  const commented = `# above\n${text.replace('robustlint: 1\n', 'robustlint: 1 # beside\n\n# between\n')}# below\n`;
  const workspace = exampleWorkspace({ file, text: commented });
  const finding = await exampleFinding(name, workspace, 'none');
  const [fix] = await fixesFor(workspace, finding);
  expect([fix.kind, fix.title]).toEqual(['simplify', finding.proposals[0]]);
  workspace.apply(fix);

  const { models, findings } = await lint(workspace, file);
  expect(models).toHaveLength(1);
  expect(findings.filter(({ id, severity }) => id === finding.id && severity !== 'hint')).toEqual([]);
  expect(workspace.read(file).match(/# \w+/g)).toEqual(['# above', '# beside', '# between', '# below']);
});
