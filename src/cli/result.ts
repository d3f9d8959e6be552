import { groupBy } from '../protocol/group';
import { mergeFindings } from '../protocol/merge';
import type { FileReport, Finding, ModelReport } from '../protocol/report';
import type { Baseline } from './baseline';
import { addressOf } from './paths';

/** What a run has to say, in whatever format. */
export interface Result {
  /** Those of the files that are ours. */
  reports: FileReport[];
  models: ModelReport[];
  findings: Finding[];
  /** How many findings the baseline held back. */
  baselined: number;
  /** The fixes that were written, by the file that was checked, with the files that they changed. */
  fixes: { uri: string; title: string; changed: string[] }[];
  /** Those that were not, and why. */
  passedOver: { uri: string; message: string }[];
}

export function resultOf(all: readonly FileReport[], baseline?: Baseline): Result {
  const ours = all.filter(({ recognised, findings }) => recognised || findings.length > 0);
  const reports = baseline ? ours.map((report) => baseline.unknown(report)) : ours;
  const findings = mergeFindings(reports);
  const notable = (list: Finding[]): number => list.filter(({ severity }) => severity !== 'hint').length;
  return {
    reports,
    models: reports.flatMap(({ models }) => models),
    findings,
    baselined: baseline ? notable(mergeFindings(ours)) - notable(findings) : 0,
    fixes: [],
    passedOver: [],
  };
}

export function shownFindings({ findings }: Result, hints = false): Finding[] {
  return findings.filter(({ severity }) => hints || severity !== 'hint');
}

/** The models without figures that no shown finding accounts for, each once. */
export function unshownOmissions(result: Result, hints = false): FileReport['omissions'] {
  const shown = new Set(shownFindings(result, hints).map(({ place }) => addressOf(place)));
  const unshown = result.reports
    .flatMap(({ omissions }) => omissions)
    .filter(({ place }) => !shown.has(addressOf(place)));
  return groupBy(unshown, ({ place }) => addressOf(place)).map(([first]) => first);
}
