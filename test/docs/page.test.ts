import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { selfContained } from '../../src/build/page.mjs';

test("the extension's page holds its pictures, and links to no file", () => {
  const page: string = selfContained(readFileSync('README.md', 'utf8'), '.');
  const targets = Array.from(page.matchAll(/\]\(([^)]*)\)|(?:src|href)="([^"]*)"/g), (match) => match[1] ?? match[2]);
  expect(targets.filter((target) => !/^(https:|#|data:image\/png;base64,iVBOR)/.test(target))).toEqual([]);
  expect(targets).toContain(`data:image/png;base64,${readFileSync('media/screenshot.png', 'base64')}`);
  expect(page).toContain('(`docs/configs.md`)');
});
