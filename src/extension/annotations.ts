import * as vscode from 'vscode';
import { isModelConfig } from '../config/names';
import { groupBy } from '../protocol/group';
import type { FileReport, Place } from '../protocol/report';
import { chosenModels } from '../protocol/subjects';
import { type DocumentName, isIn, nameOf, toRange } from './documents';
import { isCancelledReport } from './fault-report';
import { unlessCancelled } from './notify';
import { labelText } from './plain-text';
import { ratiosOf } from './ratios';
import type { Results } from './results';
import { EXPLAIN_COMMAND, ruleLink } from './rule-pages';
import { onDidChangeSettings, settings } from './settings';
import { findingMarkdown, hintText, modelMarkdown, ratiosMarkdown, summaryText } from './wording';

/** Several models or findings in one place would make a hover too long to read. */
const MOST_IN_HOVER = 3;

function markdown(text: string): vscode.MarkdownString {
  const result = new vscode.MarkdownString(text);
  result.isTrusted = { enabledCommands: [EXPLAIN_COMMAND] };
  return result;
}

function hover(reports: FileReport[], name: DocumentName, position: vscode.Position): vscode.Hover | undefined {
  const isHere = ({ place }: { place: Place }) => isIn(place, name) && toRange(place.range).contains(position);
  const { showHints } = settings();
  const allModels = reports.flatMap(chosenModels);
  const findings = reports
    .flatMap((report) => report.findings.filter(isHere))
    .filter(({ severity }) => showHints || severity !== 'hint');
  const ratios = ratiosOf(reports).filter(isHere);
  const models = allModels.filter(isHere);

  const explained = findings.map((finding) =>
    findingMarkdown(
      finding,
      allModels.find(({ id }) => id === finding.model),
      ruleLink(finding.rule).toString(),
    ),
  );
  const sections = [
    ...[...new Set(explained)].slice(0, MOST_IN_HOVER),
    ...(ratios.length > 0 && !findings.some(({ comparison }) => comparison) ? [ratiosMarkdown(ratios)] : []),
    ...models.slice(0, MOST_IN_HOVER).map(modelMarkdown),
  ];
  const first = [...findings, ...ratios, ...models].at(0);
  return first && new vscode.Hover(sections.map(markdown), toRange(first.place.range));
}

export function inlayHints(
  reports: FileReport[],
  name: DocumentName,
  document: vscode.TextDocument,
): vscode.InlayHint[] {
  // An entry that spans lines has its hint on the first.
  const positionOf = ({ range: { start, end } }: Place) => {
    const { text } = document.lineAt(start.line - 1);
    // A name's place ends before its closing quotes.
    const quotes = text.slice(end.column - 1).search(/[^"']|$/);
    return new vscode.Position(start.line - 1, start.line === end.line ? end.column - 1 + quotes : text.length);
  };
  const ratios = ratiosOf(reports).filter(({ place }) => isIn(place, name));
  return groupBy(ratios, ({ place }) => JSON.stringify(positionOf(place))).map((group) => {
    const hint = new vscode.InlayHint(positionOf(group[0].place), hintText(group));
    hint.paddingLeft = true;
    hint.tooltip = markdown(ratiosMarkdown(group));
    return hint;
  });
}

function codeLenses(results: Results, name: DocumentName, document: vscode.TextDocument): vscode.CodeLens[] {
  const preview = results.preview(name.uri);
  const report = preview ?? results.report(name.uri);
  if (!report?.recognised) return [];
  const isCancelled = isCancelledReport(report);
  const waiting = results.activities.some(({ uri }) => uri === name.uri)
    ? { title: 'Analysing…', command: '' }
    : {
        title: `${isCancelled ? 'Cancelled' : 'Out of date'}: analyse again`,
        command: 'robustlint.analyseCurrent',
        arguments: [name.uri],
      };
  const lens = (range: vscode.Range, title: string, model?: string) => {
    const tooltip = 'Show in the robustlint dashboard';
    const summary = { title: labelText(title), tooltip, command: 'robustlint.showDashboard', arguments: [model] };
    return new vscode.CodeLens(range, isCancelled || (!preview && results.isOutdated(name.uri)) ? waiting : summary);
  };

  // A config is often broken for a moment while it is typed. Without its lens the text would jump.
  if (report.models.length === 0 && isModelConfig(name.uri)) {
    const key = document.positionAt(Math.max(0, document.getText().search(/\brobustlint["']?\s*[:=]/)));
    const hasError = report.findings.some(({ severity }) => severity === 'error');
    return [lens(new vscode.Range(key, key), `Not analysed: see ${hasError ? 'the error' : 'why'}`, name.uri)];
  }
  const models = chosenModels(report).filter(({ place }) => isIn(place, name));
  return groupBy(models, ({ place }) => String(place.range.start.line)).map((group) =>
    lens(toRange(group[0].place.range), summaryText(group), group[0].id),
  );
}

/** Hovers, inlay hints and code lenses. Each waits out a quick analysis, while the editor keeps the old ones in place. */
export function registerAnnotations(results: Results, selector: vscode.DocumentSelector): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let seen: unknown[] = [];

  /** Progress alone is no reason to redraw. */
  function announce(): void {
    const busy = new Set(results.activities.map(({ uri }) => uri));
    const awaitsAnalysis = (report: FileReport) => results.hasLapsed(report.uri) || isCancelledReport(report);
    const state = results
      .latest()
      .map((report) => results.preview(report.uri) ?? (awaitsAnalysis(report) ? busy.has(report.uri) : report));
    if (state.length !== seen.length || state.some((item, index) => item !== seen[index])) changed.fire();
    seen = state;
  }

  function withReports<T>(
    document: vscode.TextDocument,
    token: vscode.CancellationToken,
    make: (reports: FileReport[], name: DocumentName) => T,
  ): Promise<T | undefined> | undefined {
    const name = nameOf(document);
    return name && unlessCancelled(token, async (signal) => make(await results.current(name.uri, signal), name));
  }

  results.on('change', announce);
  return vscode.Disposable.from(
    { dispose: () => results.off('change', announce) },
    changed,
    onDidChangeSettings(() => changed.fire()),
    vscode.languages.registerHoverProvider(selector, {
      provideHover: (document, position, token) =>
        withReports(document, token, (reports, name) => {
          const preview = results.preview(name.uri);
          return hover(preview ? [preview, ...reports] : reports, name, position);
        }),
    }),
    vscode.languages.registerInlayHintsProvider(selector, {
      onDidChangeInlayHints: changed.event,
      provideInlayHints: (document, range, token) =>
        withReports(document, token, (reports, name) =>
          settings().inlayHints
            ? inlayHints(reports, name, document).filter((hint) => range.contains(hint.position))
            : [],
        ),
    }),
    vscode.languages.registerCodeLensProvider(selector, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: (document, token) =>
        withReports(document, token, (_, name) => (settings().codeLens ? codeLenses(results, name, document) : [])),
    }),
  );
}
