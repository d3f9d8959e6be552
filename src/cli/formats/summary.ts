import { counted, listed } from '../../protocol/format';
import { isWarning, type Severity } from '../../protocol/rule';
import { addressOf } from '../paths';
import { type Result, shownFindings, unshownOmissions } from '../result';
import type { CheckSettings } from '../settings';

const NOUNS: [Severity, string][] = [
  ['error', 'error'],
  ['warning', 'warning'],
  ['information', 'note'],
  ['hint', 'hint'],
];

function* asides(result: Result, { hints, updateBaseline, baseline, fix }: CheckSettings): Generator<string> {
  const hidden = result.findings.length - shownFindings(result, hints).length;
  const fixable = result.findings.some(({ severity, proposals }) => severity === 'warning' && proposals.length > 0);
  for (const { place, message } of unshownOmissions(result, hints)) yield `${addressOf(place)}: ${message}`;
  const outdated = result.models.filter(({ recording }) => recording === 'outdated').length;
  if (outdated > 0) yield `The figures of ${counted(outdated, 'model')} are out of date.`;
  if (updateBaseline) yield `Updated the baseline ${baseline ?? ''}.`;
  if (result.baselined > 0) yield `The baseline holds back ${counted(result.baselined, 'finding')}.`;
  const silenced = result.reports.flatMap((report) => report.silenced ?? []).filter(isWarning).length;
  if (silenced > 0)
    yield `Comments or settings silence ${counted(silenced, 'warning or error', 'warnings or errors')}.`;
  if (hidden > 0) yield `--hints shows ${counted(hidden, 'hint')}.`;
  if (fixable && !fix) yield '--fix applies the fixes that it can.';
}

/** The closing sentences of a run. The first says how much was analysed, so that silence is not taken for a pass. */
export function summaryOf(result: Result, settings: CheckSettings): string[] {
  const { models, findings, reports } = result;
  const incomplete = reports.filter(({ omissions }) => omissions.length > 0).length;
  const shown = shownFindings(result, settings.hints);
  const counts = NOUNS.flatMap(([severity, noun]) => {
    const count = shown.filter((finding) => finding.severity === severity).length;
    return count > 0 ? [counted(count, noun)] : [];
  });
  const found = counts.length > 0 ? listed(counts) : result.baselined > 0 ? 'no new findings' : 'no findings';
  if (models.length > 0) {
    const files = new Set(models.map(({ uri }) => uri)).size;
    const where = files === models.length ? '' : ` in ${counted(files, 'file')}`;
    const rest = incomplete > 0 ? ` Some models were left out, in ${counted(incomplete, 'file')}.` : '';
    return [`Analysed ${counted(models.length, 'model')}${where}: ${found}.${rest}`, ...asides(result, settings)];
  }
  if (findings.length > 0 || result.baselined > 0 || incomplete > 0) {
    return [`No model was analysed: ${counts.length > 0 ? found : 'this is not a pass'}.`, ...asides(result, settings)];
  }
  return [
    'No model was found, so nothing was checked: this is not a pass.',
    'robustlint reads NAME.model.yaml configs, and Python that fits with scikit-learn or statsmodels.',
    '"robustlint init TABLE" writes a config.',
  ];
}
