import * as vscode from 'vscode';
import { groupBy } from '../protocol/group';
import { mergeFindings } from '../protocol/merge';
import type { FileReport, Finding } from '../protocol/report';
import type { Severity } from '../protocol/rule';
import { cellUri, toLocation } from './documents';
import type { Results } from './results';
import { ruleLink } from './rule-pages';
import { onDidChangeSettings, settings } from './settings';

const SOURCE = 'robustlint';

const SEVERITY: Record<Severity, vscode.DiagnosticSeverity> = {
  hint: vscode.DiagnosticSeverity.Hint,
  information: vscode.DiagnosticSeverity.Information,
  warning: vscode.DiagnosticSeverity.Warning,
  error: vscode.DiagnosticSeverity.Error,
};

export function toDiagnostic(finding: Finding): vscode.Diagnostic {
  const { place, rule } = finding;
  const where =
    place.cell === undefined || cellUri(place) ? '' : `Cell ${place.cell}, line ${place.range.start.line}: `;
  const diagnostic = new vscode.Diagnostic(
    toLocation(place).range,
    where + finding.message,
    SEVERITY[finding.severity],
  );
  diagnostic.source = SOURCE;
  diagnostic.code = { value: rule, target: ruleLink(rule) };
  diagnostic.relatedInformation = finding.related.map(
    (related) => new vscode.DiagnosticRelatedInformation(toLocation(related.place), related.message),
  );
  return diagnostic;
}

function isSameList(a: readonly unknown[] | undefined, b: readonly unknown[]): boolean {
  return a?.length === b.length && a.every((item, index) => item === b[index]);
}

/** Shows the findings as squiggles and in the Problems panel. */
export function registerDiagnostics(results: Results): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection(SOURCE);
  /** For each file, the reports that its marks came from, and the documents that bear them. */
  const drawn = new Map<string, { reports: FileReport[]; documents: vscode.Uri[] }>();

  function erase(file: string): void {
    for (const document of drawn.get(file)?.documents ?? []) collection.delete(document);
    drawn.delete(file);
  }

  function draw(file: string, reports: FileReport[], showHints: boolean): void {
    const findings = mergeFindings(reports).filter(
      ({ place, severity }) => place.uri === file && (showHints || severity !== 'hint'),
    );
    const entries = groupBy(findings, ({ place }) => cellUri(place)?.fragment ?? '').map(
      (group): [vscode.Uri, vscode.Diagnostic[]] => [toLocation(group[0].place).uri, group.map(toDiagnostic)],
    );
    // An entry without diagnostics clears the document, within the one update.
    collection.set([
      ...(drawn.get(file)?.documents ?? []).map((old): [vscode.Uri, undefined] => [old, undefined]),
      ...entries,
    ]);
    drawn.set(file, { reports, documents: entries.map(([document]) => document) });
  }

  // The editor moves marks along with edits, and drawing an old report again would put them back.
  function update(): void {
    const { run, showHints } = settings();
    const shown = results.reports().filter(({ uri }) => run !== 'onType' || !results.hasLapsed(uri));
    const byFile = new Map(
      shown.flatMap(({ findings }) => findings.map(({ place }): [string, FileReport[]] => [place.uri, []])),
    );
    for (const report of shown) {
      for (const file of new Set([report.uri, ...report.dependencies])) byFile.get(file)?.push(report);
    }
    for (const file of drawn.keys()) if (!byFile.has(file)) erase(file);
    for (const [file, reports] of byFile)
      if (!isSameList(drawn.get(file)?.reports, reports)) draw(file, reports, showHints);
  }

  function redraw(only: (file: string) => boolean): void {
    [...drawn.keys()].filter(only).forEach(erase);
    update();
  }

  const redrawNotebooks = () => redraw((file) => file.endsWith('.ipynb'));
  results.on('change', update);
  return vscode.Disposable.from(
    { dispose: () => results.off('change', update) },
    collection,
    onDidChangeSettings(() => redraw(() => true)),
    vscode.workspace.onDidOpenNotebookDocument(redrawNotebooks),
    vscode.workspace.onDidCloseNotebookDocument(redrawNotebooks),
  );
}
