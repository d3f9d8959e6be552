import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { REPORT_DATA_ID, type ReportData } from '../protocol/dashboard';
import type { GamingDetail } from '../protocol/gaming';
import { curveKey, type MeasuredCurves } from '../protocol/measured-curve';
import type { Complexity } from '../protocol/model';
import type { FileReport } from '../protocol/report';
import { named, subjectsOf } from '../protocol/subjects';

interface ReportContents {
  /** Linted with the `dashboard` option. */
  reports: readonly FileReport[];
  /** By model id. */
  complexity: ReadonlyMap<string, Complexity>;
  gaming?: ReadonlyMap<string, GamingDetail | undefined>;
  curves?: MeasuredCurves;
  /** The files that have unsaved edits. */
  unsaved?: readonly string[];
  version: string;
  /** A file's path relative to the project, with forward slashes. */
  displayPath: (uri: string) => string;
}

/** A report travels, so a file outside the project keeps only its name: its path would describe this machine. */
function portable(path: string): string {
  return win32.isAbsolute(path) || path.startsWith('../../') ? `…/${win32.basename(path)}` : path;
}

function embeddedData({ reports, complexity, gaming, curves, unsaved, version, displayPath }: ReportContents): string {
  const subjects = subjectsOf(reports, unsaved).map((subject) => ({
    ...named(subject, (uri) => portable(displayPath(uri))),
    complexity: complexity.get(subject.id),
    gaming: gaming?.get(subject.id),
    budget: subject.model && curves?.[curveKey(subject.model)],
  }));
  // Longest first, since one URI may begin with another.
  const paths = [...new Map(subjects.flatMap((subject) => subject.paths))].sort(([a], [b]) => b.length - a.length);
  const withoutUris = (text: string) => paths.reduce((rest, [uri, path]) => rest.split(uri).join(path), text);
  const json = JSON.stringify({ version, subjects } satisfies ReportData, (_, value: unknown) =>
    typeof value === 'string' && value.includes(':/') ? withoutUris(value) : value,
  );
  // No text of the user's can then close the element or open a comment.
  return json.replaceAll('<', '\\u003c');
}

/** The dashboard's views of every model as one HTML file, which loads nothing. */
export function reportPage(contents: ReportContents, distFolder: string): string {
  const data = embeddedData(contents);
  const [script, style] = ['webview.js', 'webview.css'].map((name) => readFileSync(join(distFolder, name), 'utf8'));
  // A hash of the data gives the same bytes for the same input, and the data cannot contain it.
  const nonce = createHash('sha256').update(data).digest('base64');
  return `<!doctype html>
<html lang="en" class="report">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>robustlint report</title>
<style nonce="${nonce}">${style}</style>
</head>
<body>
<noscript>This report draws itself with the script that it holds. Open it in a browser that allows scripts.</noscript>
<script type="application/json" id="${REPORT_DATA_ID}">${data}</script>
<script nonce="${nonce}">${script}</script>
</body>
</html>
`;
}
