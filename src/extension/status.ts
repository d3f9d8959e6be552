import * as vscode from 'vscode';
import { fileName } from '../protocol/file-name';
import { counted } from '../protocol/format';
import type { Activity } from '../protocol/worker';
import type { ActiveModel } from './active-model';
import { labelText, markdownText } from './plain-text';
import type { Session } from './session';
import { verdictOf } from './verdict';

/** A quick analysis shows nothing, a slower one a spinner, and a long one a notification that can cancel it. */
const SPINNER_DELAY_MS = 600;
const NOTIFICATION_DELAY_MS = 5000;

const SPINNER = '$(sync~spin) robustlint';

const LINKS = { 'robustlint.showDashboard': 'Dashboard', 'robustlint.showLog': 'Log', 'robustlint.cancel': 'Cancel' };

function describe(activities: Activity[]): string {
  const [{ uri, stage, detail }] = activities;
  const others = activities.length > 1 ? `; ${counted(activities.length - 1, 'more file')} to go` : '';
  return `${stage === 'confirming' ? 'Retraining' : 'Analysing'} ${fileName(uri)}${detail ? ` (${detail})` : ''}${others}`;
}

function tooltip(text: string, busy: boolean): vscode.MarkdownString {
  const links = Object.entries(LINKS)
    .slice(0, busy ? undefined : -1)
    .map(([command, title]) => `[${title}](command:${command})`);
  const result = new vscode.MarkdownString(`${markdownText(text)}\n\n${links.join(' · ')}`);
  result.isTrusted = { enabledCommands: Object.keys(LINKS) };
  return result;
}

/** Calls `act` once `holds` has been true for a while without a break. */
class Patience {
  exhausted = false;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly delay: number,
    private readonly act: () => void,
  ) {}

  note(holds: boolean): void {
    if (holds) {
      this.timer ??= setTimeout(() => {
        this.exhausted = true;
        this.act();
      }, this.delay);
    } else {
      clearTimeout(this.timer);
      [this.timer, this.exhausted] = [undefined, false];
    }
  }
}

/** The status item, and the notification of a long run. */
export function registerStatus(session: Session, active: ActiveModel): vscode.Disposable {
  const { results } = session;
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left);
  item.name = 'robustlint';
  item.command = 'robustlint.showDashboard';

  // Confirmation runs in the background for as long as it takes, and waiting is mostly the user's own typing.
  const isAnalysing = () =>
    results.activities.some(({ stage }) => stage === 'analysing') ||
    results.activities.filter(({ stage }) => stage === 'waiting').length > 1;
  const spinner = new Patience(SPINNER_DELAY_MS, update);
  const notification = new Patience(NOTIFICATION_DELAY_MS, () => void notify());

  function notify() {
    const options = { location: vscode.ProgressLocation.Notification, title: 'robustlint', cancellable: true };
    return vscode.window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => session.cancel());
      return results.until(() => {
        if (isAnalysing()) progress.report({ message: labelText(describe(results.activities)) });
        return !isAnalysing();
      });
    });
  }

  function update(): void {
    const report = active.report();
    spinner.note(results.activities.length > 0);
    notification.note(isAnalysing());
    if (spinner.exhausted) {
      item.text = SPINNER;
      item.tooltip = tooltip(describe(results.activities), true);
    } else if (report && results.hasLapsed(report.uri)) {
      item.text = '$(history) robustlint: out of date';
      item.tooltip = tooltip('The model has changed since it was analysed.', false);
    } else if (report) {
      const { icon, text } = verdictOf(report);
      const why = [...report.omissions, ...report.findings].at(0)?.message ?? 'This file fits no model.';
      item.text = `$(${icon}) robustlint${text ? `: ${text}` : ''}`;
      item.tooltip = tooltip(active.model()?.summary ?? why, false);
    }
    if (spinner.exhausted || report) item.show();
    else item.hide();
  }

  results.on('change', update);
  return vscode.Disposable.from(item, active.onDidChange(update), {
    dispose() {
      results.off('change', update);
      spinner.note(false);
      notification.note(false);
    },
  });
}
