import * as vscode from 'vscode';
import { CONFIG_GLOB, isProjectFile } from '../config/names';
import type { Completion } from '../protocol/worker';
import { mayBeOurs } from './catalog';
import { reportUri, toLocation } from './documents';
import { unlessCancelled } from './notify';
import { labelText, markdownText } from './plain-text';
import type { Session } from './session';

const CONFIGS = [CONFIG_GLOB, '**/pyproject.toml'].map((pattern) => ({ scheme: 'file', pattern }));

const KINDS: Record<Completion['kind'], vscode.CompletionItemKind> = {
  key: vscode.CompletionItemKind.Property,
  value: vscode.CompletionItemKind.EnumMember,
  column: vscode.CompletionItemKind.Field,
};

/** These read the schema that the manifest contributes, and would say everything about keys a second time. */
function hasSchemaService({ languageId }: vscode.TextDocument): boolean {
  if (languageId === 'json') return vscode.extensions.getExtension('vscode.json-language-features') !== undefined;
  return languageId === 'yaml' && vscode.extensions.getExtension('redhat.vscode-yaml') !== undefined;
}

function rangeOf(document: vscode.TextDocument, { start, end }: { start: number; end: number }): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}

function toItem(document: vscode.TextDocument, completion: Completion, index: number): vscode.CompletionItem {
  const item = new vscode.CompletionItem(labelText(completion.label), KINDS[completion.kind]);
  item.insertText = completion.text;
  item.filterText = completion.label;
  item.range = rangeOf(document, completion);
  item.documentation = completion.detail;
  item.sortText = String(index).padStart(6, '0');
  return item;
}

/** Completion, hover and go to definition in config files and pyproject.toml. */
export function registerConfigAssistance(session: Session): vscode.Disposable {
  async function ask<M extends 'complete' | 'hover' | 'definition'>(
    method: M,
    document: vscode.TextDocument,
    position: vscode.Position,
    token: vscode.CancellationToken,
  ) {
    const [uri, text] = [reportUri(document.uri), document.getText()];
    // A file that holds at most a word may be about to become ours.
    if (uri === undefined) return undefined;
    if (isProjectFile(uri) ? !text.includes('robustlint') : !(mayBeOurs(uri, text) || /^\s*\w*\s*$/.test(text)))
      return undefined;
    return unlessCancelled(token, (signal) =>
      session.request(method, { uri, text, offset: document.offsetAt(position) }, signal),
    );
  }

  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider(
      CONFIGS,
      {
        async provideCompletionItems(document, position, token, { triggerCharacter }) {
          const offered = (await ask('complete', document, position, token)) ?? [];
          // A space closes the list. It opens again only in the middle of a name.
          const offset = document.offsetAt(position);
          const completions = triggerCharacter === ' ' ? offered.filter(({ start }) => start < offset) : offered;
          const wanted = hasSchemaService(document) ? completions.filter(({ kind }) => kind === 'column') : completions;
          return wanted.map((completion, index) => toItem(document, completion, index));
        },
      },
      '[',
      '"',
      ' ',
    ),
    vscode.languages.registerHoverProvider(CONFIGS, {
      async provideHover(document, position, token) {
        const help = hasSchemaService(document) ? undefined : await ask('hover', document, position, token);
        return help && new vscode.Hover(help.text.split(/\n+/).map(markdownText).join('\n\n'), rangeOf(document, help));
      },
    }),
    vscode.languages.registerDefinitionProvider(CONFIGS, {
      async provideDefinition(document, position, token) {
        const place = await ask('definition', document, position, token);
        return place && toLocation(place);
      },
    }),
  );
}
