import { expect, test, vi } from 'vitest';
import { inlayHints } from '../../src/extension/annotations';
import { lint } from '../support/lint';
import { tempWorkspace } from '../support/workspace';

vi.mock('vscode', () => ({
  Position: class {
    constructor(
      readonly line: number,
      readonly character: number,
    ) {}
  },
  InlayHint: class {
    constructor(readonly position: unknown) {}
  },
  MarkdownString: class {},
}));

test('a hint follows the quotes of a name', async () => {
  const lines = [
    'robustlint: 1',
    'data: { path: data/cars.csv, target: mpg }',
    `features: ["weight", 'year', horsepower]`,
  ];
  const workspace = tempWorkspace({ 'm.model.yaml': lines.join('\n') });
  const report = await lint(workspace, 'm.model.yaml');
  const hints = inlayHints([report], { uri: report.uri }, { lineAt: (line) => ({ text: lines[line] }) });
  const rests = hints.map(({ position }) => lines[position.line].slice(position.character));
  expect(rests).toEqual([`, 'year', horsepower]`, ', horsepower]', ']']);
});
