// A fix that is asked for twice, with a stand-in for the editor that holds one line of text.
import { beforeEach, expect, test, vi } from 'vitest';
import { applyFix } from '../../src/extension/apply-fix';
import { Connection } from '../../src/extension/dashboard/connection';

const editor = vi.hoisted(() => ({ text: '', errors: [] }));

vi.mock('vscode', () => ({
  Uri: { file: (path) => ({ path }) },
  Range: class {
    constructor(...corners) {
      Object.assign(this, { start: corners[1], end: corners[3] });
    }
  },
  WorkspaceEdit: class {
    replace(_, range, text) {
      Object.assign(this, { ...range, text, madeFor: editor.text });
    }
  },
  window: { showErrorMessage: (message) => editor.errors.push(message) },
  workspace: {
    asRelativePath: ({ path }) => path,
    openTextDocument: async (uri) => ({ uri, getText: () => editor.text }),
    async applyEdit({ start, end, text, madeFor }) {
      await new Promise(setImmediate);
      if (editor.text !== madeFor) return false;
      editor.text = editor.text.slice(0, start) + text + editor.text.slice(end);
      return true;
    },
  },
}));

const [BEFORE, AFTER] = ['features: [a, b, c]', 'features: [b, c]'];
const uri = 'file:///a.model.yaml';
const FIX = { title: 'Remove "a"', documents: [{ uri, before: BEFORE, edits: [{ start: 11, end: 14, text: '' }] }] };

beforeEach(() => void Object.assign(editor, { text: BEFORE, errors: [] }));

test('a fix is made once, without a refusal, however soon it is repeated', async () => {
  expect([...(await Promise.all([applyFix(FIX), applyFix(FIX)])), await applyFix(FIX)]).toEqual([true, true, true]);
  expect(editor).toEqual({ text: AFTER, errors: [] });
});

test('a fix for other text is refused', async () => {
  editor.text = 'features: [a, b]';
  expect(await applyFix(FIX)).toBe(false);
  expect(editor).toEqual({ text: 'features: [a, b]', errors: [expect.stringContaining('has changed')] });
});

test("the dashboard's fix can be repeated, and made again after an undo", async () => {
  let receive;
  const onDidChange = () => undefined;
  const frame = { webview: { onDidReceiveMessage: (listener) => (receive = listener) } };
  const request = async () => (editor.text === BEFORE ? [FIX] : []);
  const showError = (message) => editor.errors.push(message);
  new Connection(
    frame,
    { onDidChange },
    {},
    { onDidChange, onDidChangeUnsaved: onDidChange, request, applyFix, showError },
  );
  const click = () => receive({ kind: 'fix', uri, finding: 'feature-sensitivity/a', title: FIX.title });

  await Promise.all([click(), click()]);
  await click();
  expect(editor).toEqual({ text: AFTER, errors: [] });
  editor.text = BEFORE;
  await click();
  expect(editor).toEqual({ text: AFTER, errors: [] });
});
