import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../cli/support/project';

const PAGE = readFileSync('docs/gaming.md', 'utf8');
const FILES = Object.fromEntries(
  Array.from(PAGE.matchAll(/^```\w+ (\S+)\n(.*?)^```/gms), ([, name, text]) => [name, text]),
);

function withData(files) {
  const folder = project(files);
  cpSync('examples/data', folder.path('data'), { recursive: true });
  return folder;
}

// `npm run docs` rewrites the sample output.
test('the page shows the finding of its config, and check prints the headline even where that is ignored', async () => {
  const folder = withData(FILES);
  const { message } = folder.json().findings.find(({ rule }) => rule === 'gameable');
  const shown = PAGE.replace(/(?<=^```text\n).*?(?=^```)/ms, message.replace(/(.{1,105})(?: |$)/g, '$1\n'));
  await expect(shown).toMatchFileSnapshot('../../docs/gaming.md');

  folder.write(
    'loans.model.yaml',
    FILES['loans.model.yaml'].replace('gaming:', 'gaming: # robustlint-ignore gameable'),
  );
  const { stdout, status } = folder.check();
  expect([status, stdout]).toEqual([0, expect.stringContaining(`loans.model.yaml: ${message.split(' Verifying')[0]}`)]);
});

test("the page's pyproject.toml applies to a config without a section, and it names every field of the JSON", () => {
  const folder = withData({ ...FILES, 'loans.model.yaml': FILES['loans.model.yaml'].replace(/^gaming:.*/ms, '') });
  const { gaming } = folder.json().models[0];
  expect(gaming.columns.map(({ name }) => name)).toEqual(['income', 'job']);
  const fields = [gaming, gaming.columns[0], gaming.columns[0].alone].flatMap(Object.keys);
  expect(fields.filter((name) => !PAGE.split('## In the JSON')[1].includes(`\`${name}\``))).toEqual([]);
  expect(fields).toHaveLength(16);
});

test('the README shows the section of the scorecard, and what it gives', () => {
  const [readme, text] = ['README.md', 'examples/gaming/scorecard.model.yaml'].map((file) =>
    readFileSync(file, 'utf8'),
  );
  const [{ message }] = withData({ 'gaming/card.model.yaml': text }).json().findings;
  expect(readme).toContain(text.slice(text.indexOf('gaming:')));
  expect(readme).toContain(`> ${message}`);
});
