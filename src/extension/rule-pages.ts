import * as vscode from 'vscode';
import { RULE_NAMES, type RuleName } from '../protocol/rule';
import type { Session } from './session';

const SCHEME = 'robustlint-rule';
export const EXPLAIN_COMMAND = 'robustlint.explainRule';

/** Opens the rule's page inside the editor, with no network. */
export function ruleLink(rule: RuleName): vscode.Uri {
  return vscode.Uri.from({ scheme: 'command', path: EXPLAIN_COMMAND, query: JSON.stringify([rule]) });
}

export function registerRulePages(session: Session): vscode.Disposable {
  const ruleOf = (page: vscode.Uri) => RULE_NAMES.find((rule) => page.path === `/${rule}.md`);
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent(page) {
        const rule = ruleOf(page);
        return rule && session.request('explain', { rule });
      },
    }),
    vscode.commands.registerCommand(EXPLAIN_COMMAND, async (named?: unknown) => {
      const rule =
        RULE_NAMES.find((known) => known === named) ??
        (await vscode.window.showQuickPick(RULE_NAMES, { placeHolder: 'The rule to explain' }));
      if (rule === undefined) return;
      const page = vscode.Uri.from({ scheme: SCHEME, path: `/${rule}.md` });
      await vscode.commands.executeCommand('markdown.showPreviewToSide', page);
    }),
  );
}
