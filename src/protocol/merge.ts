import { fileName } from './file-name';
import { listed } from './format';
import { groupBy } from './group';
import type { FileReport, Finding, Place } from './report';
import { gravity } from './rule';

interface Entry {
  finding: Finding;
  report: FileReport;
}

/**
 * The findings of several files as people see them, in the order of their places. Models that say the same thing in
 * one place give one finding, which names them wherever the place alone does not tell.
 */
export function mergeFindings(reports: readonly FileReport[]): Finding[] {
  const entries = reports
    .toSorted((a, b) => compareText(a.uri, b.uri))
    .flatMap((report) => report.findings.map((finding) => ({ finding, report })));
  return groupBy(entries, ({ finding }) => `${finding.rule} ${placeKey(finding.place)}`)
    .flatMap((atPlace) => {
      const sayings = groupBy(atPlace, ({ finding }) => finding.message);
      const contested = new Set(atPlace.map(({ finding }) => finding.model)).size > 1 && sayings.length > 1;
      return sayings.filter((same) => !isNeededIgnore(same, reports)).map((same) => merged(same, contested));
    })
    .sort(byPlace);
}

/** A comment in a shared file is unused only if every model that reads the file says so. */
function isNeededIgnore(same: Entry[], reports: readonly FileReport[]): boolean {
  const { rule, place } = same[0].finding;
  if (rule !== 'unused-ignore') return false;
  const users = reports.filter(
    ({ uri, recognised, models, findings, dependencies }) =>
      recognised &&
      dependencies.includes(place.uri) &&
      // A data config has no model to speak for, unlike a model config that is broken.
      (models.length > 0 || (uri !== place.uri && findings.length > 0)),
  );
  return users.some((user) => !same.some(({ report }) => report === user));
}

function merged(same: Entry[], contested: boolean): Finding {
  const [{ finding }] = same.toSorted((a, b) => gravity(b.finding.severity) - gravity(a.finding.severity));
  const isAtHome = same.some(({ report }) => report.uri === finding.place.uri);
  if (finding.rule === 'unused-ignore' || (isAtHome && !contested)) return finding;
  const models = same.map(({ finding: { model }, report }) => report.models.find(({ id }) => id === model));
  const names = new Set(same.map(({ report }, index) => models[index]?.name ?? fileName(report.uri)));
  const links = models.flatMap((model) => (model ? [{ place: model.place, message: `The model: ${model.name}` }] : []));
  return {
    ...finding,
    message: `${finding.message} [${listed([...names], 3)}]`,
    related: [...finding.related, ...links],
  };
}

function placeKey({ uri, cell, range: { start, end } }: Place): string {
  return [uri, cell, start.line, start.column, end.line, end.column].join(' ');
}

function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

function byPlace({ place: a, rule: first }: Finding, { place: b, rule: second }: Finding): number {
  return (
    compareText(a.uri, b.uri) ||
    (a.cell ?? 0) - (b.cell ?? 0) ||
    a.range.start.line - b.range.start.line ||
    a.range.start.column - b.range.start.column ||
    compareText(first, second)
  );
}
