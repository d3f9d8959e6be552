// Writes robustlint.vsix: node src/build/package.mjs [--baseContentUrl URL] [--baseImagesUrl URL]
// With those, or a repository in package.json, vsce points the README's links there. Else the README stands alone.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { selfContained } from './page.mjs';

const { values } = parseArgs({ options: { baseContentUrl: { type: 'string' }, baseImagesUrl: { type: 'string' } } });
const { repository } = JSON.parse(readFileSync('package.json', 'utf8'));
const hasAddress = Boolean(repository ?? values.baseContentUrl);

const readmePath = hasAddress ? 'README.md' : 'dist/README.md';
if (!hasAddress) writeFileSync(readmePath, selfContained(readFileSync('README.md', 'utf8'), '.'));
await createVSIX({
  ...values,
  readmePath,
  packagePath: 'robustlint.vsix',
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: hasAddress,
});
