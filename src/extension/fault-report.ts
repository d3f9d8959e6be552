import type { FileReport, Finding } from '../protocol/report';

const [FAULT, CANCELLED] = ['worker-fault', 'cancelled'];

function standIn(
  uri: string,
  dependencies: string[],
  part: Pick<Finding, 'id' | 'severity' | 'details'>,
  cause: string,
): FileReport {
  const finding: Finding = {
    ...part,
    rule: 'not-analysed',
    message: `${cause} The model is tried again when it or its table changes, or on Analyse Current Model.`,
    place: { uri, range: { start: { line: 1, column: 1 }, end: { line: 1, column: 1 } } },
    related: [],
    proposals: [],
  };
  return { uri, recognised: true, models: [], omissions: [finding], findings: [finding], dependencies };
}

/** Stands in for the report of a file whose analysis ended badly. `cause` is a sentence. */
export function faultReport(uri: string, dependencies: string[], cause: string): FileReport {
  const details = ['The log has the details: run robustlint: Show Log.'];
  return standIn(uri, dependencies, { id: FAULT, severity: 'error', details }, cause);
}

/** Stands in for the report of a file whose first analysis was cancelled, so that silence is not taken for a pass. */
export function cancelledReport(uri: string): FileReport {
  const cause = 'The analysis was cancelled, so nothing here has been checked.';
  return standIn(uri, [uri], { id: CANCELLED, severity: 'information', details: [] }, cause);
}

/** Of either kind. Nothing may ask the worker about such a file, since that would run it again. */
export function isFaultReport(report: FileReport | undefined): boolean {
  return report?.findings.at(0)?.id === FAULT || isCancelledReport(report);
}

export function isCancelledReport(report: FileReport | undefined): boolean {
  return report?.findings.at(0)?.id === CANCELLED;
}
