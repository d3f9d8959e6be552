import { Engine } from '../../src/engine/engine';
import type { FileReport, Finding, Fix, LintOptions } from '../../src/protocol/report';
import { cellSources } from '../../src/python/notebook/notebook';
import { LineIndex } from '../../src/text/location';
import { readFileSync } from 'node:fs';
import { toPath } from '../../src/host/uri';
import type { Workspace } from './workspace';

/** Lints with a fresh engine. Nothing is retrained unless the options say so. */
export function lint(workspace: Workspace, file: string, options: Partial<LintOptions> = {}): Promise<FileReport> {
  return new Engine({ cache: false }).lint(workspace.uri(file), { verify: 'none', ...options }, workspace.work());
}

export function fixesFor(workspace: Workspace, finding: Finding, options: Partial<LintOptions> = {}): Promise<Fix[]> {
  const engine = new Engine({ cache: false });
  return engine.fixes(
    finding.origin ?? finding.place.uri,
    finding.id,
    { verify: 'none', ...options },
    workspace.work(),
  );
}

/** The text that a finding underlines. */
export function marked({ place: { uri, cell, range } }: Finding): string {
  const file = readFileSync(toPath(uri), 'utf8');
  const text = cell ? (cellSources(file)?.[cell - 1] ?? '') : file;
  const index = new LineIndex(text);
  return text.slice(index.offset(range.start), index.offset(range.end));
}

/** The one finding of a rule, or the one among them on this text; throws if there is none or more. */
export function findingOf({ findings }: Pick<FileReport, 'findings'>, rule: string, text?: string): Finding {
  const found = findings.filter((finding) => finding.rule === rule && (text === undefined || marked(finding) === text));
  if (found.length === 1) return found[0];
  const all = findings.map((finding) => `${finding.rule}: ${finding.message}`).join('\n');
  throw new Error(`${found.length} findings of ${rule}, among:\n${all}`);
}
