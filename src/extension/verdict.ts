// What the status item and the commands say of reports. Both count alike, and neither shows a pass that is not one.
import { counted } from '../protocol/format';
import { mergeFindings } from '../protocol/merge';
import type { FileReport } from '../protocol/report';
import { isWarning } from '../protocol/rule';
import { isCancelledReport } from './fault-report';

function countsOf(reports: readonly FileReport[]) {
  const findings = mergeFindings(reports);
  const models = reports.flatMap((report) => report.models);
  return {
    models: models.length,
    errors: findings.filter(({ severity }) => severity === 'error').length,
    warnings: findings.filter(({ severity }) => severity === 'warning').length,
    silenced: reports.flatMap(({ silenced = [] }) => silenced).filter(isWarning).length,
    outdated: models.filter(({ recording }) => recording === 'outdated').length,
  };
}

/** The status item's icon, and its words after "robustlint". */
export function verdictOf(report: FileReport): { icon: string; text?: string } {
  const { models, errors, warnings, silenced, outdated } = countsOf([report]);
  if (report.models.some(({ unchecked }) => unchecked)) return { icon: 'sync~spin' };
  if (isCancelledReport(report)) return { icon: 'circle-slash', text: 'cancelled' };
  if (errors > 0) return { icon: 'error', text: counted(errors, 'error') };
  if (warnings > 0) return { icon: 'warning', text: counted(warnings, 'warning') };
  if (report.omissions.length > 0) return { icon: 'info', text: models > 0 ? 'partly analysed' : 'not analysed' };
  if (models === 0) return { icon: 'info', text: 'no model' };
  if (outdated > 0) return { icon: 'history', text: 'out of date' };
  if (silenced > 0) return { icon: 'mute', text: `${counted(silenced, 'warning')} silenced` };
  return report.models.some(({ muted }) => muted) ? { icon: 'mute', text: 'rules off' } : { icon: 'check' };
}

/** What a command reports. `unfinished` counts the files that it was asked for and that have no current report. */
export function tally(reports: readonly FileReport[], unfinished = 0): string {
  const finished = reports.filter((report) => !isCancelledReport(report));
  const { models, errors, warnings, silenced, outdated } = countsOf(finished);
  const incomplete = finished.filter(({ omissions }) => omissions.length > 0).length;
  const stopped = unfinished + reports.length - finished.length;
  return [
    stopped > 0 && `The analysis was cancelled or overtaken by an edit, with ${counted(stopped, 'file')} to go.`,
    `Analysed ${counted(models, 'model')}: ${counted(errors, 'error')}, ${counted(warnings, 'warning')}.`,
    silenced > 0 && `${counted(silenced, 'more is', 'more are')} silenced.`,
    finished.some((report) => report.models.some(({ muted }) => muted)) &&
      silenced === 0 &&
      'Some rules are turned off.',
    incomplete > 0 && `Some models were not analysed, in ${counted(incomplete, 'file')}.`,
    outdated > 0 && `The figures of ${counted(outdated, 'model')} are out of date.`,
  ]
    .filter(Boolean)
    .join(' ');
}
