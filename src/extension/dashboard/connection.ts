import * as vscode from 'vscode';
import type { FromDashboard, Subject, ToDashboard, Trial } from '../../protocol/dashboard';
import { counted } from '../../protocol/format';
import type { GamingDetail, GamingDraft } from '../../protocol/gaming';
import type { BudgetPoint, Change, Complexity } from '../../protocol/model';
import type { FileReport, Fix, ModelReport } from '../../protocol/report';
import { listingOf, named, subjectsOf } from '../../protocol/subjects';
import { isCancellation } from '../notify';
import type { Services } from '../services';
import { Inquiry } from './inquiry';
import type { CurveStore } from './measured-curves';
import type { Selection } from './selection';

const COMMANDS = {
  'create-model': 'robustlint.createConfig',
  'open-example': 'robustlint.openExample',
  'analyse-workspace': 'robustlint.analyseWorkspace',
};
const FILE_COMMANDS = { analyse: 'robustlint.analyseCurrent', confirm: 'robustlint.confirm' };

/** Equal for two reports of a model unless an edit between them changed its numbers. */
function numbersOf(model: ModelReport | undefined): string | undefined {
  if (!model) return undefined;
  const { id, terms, heldOutLoss, attackedLoss, sensitivity, features, basis, tables, gaming } = model;
  const parts = [features.map(({ name }) => name), basis.map(({ label }) => label), tables.map(({ sha256 }) => sha256)];
  return JSON.stringify([id, terms, heldOutLoss, attackedLoss, sensitivity, parts, { ...gaming, place: undefined }]);
}

/** Keeps one webview up to date, and does what it asks. */
export class Connection implements vscode.Disposable {
  private readonly complexity = new Inquiry<Complexity>((answer) => this.post({ kind: 'complexity', answer }));
  private readonly budget = new Inquiry<BudgetPoint[]>((answer) => this.post({ kind: 'budget', answer }));
  private readonly trial = new Inquiry<Trial>((answer) => this.post({ kind: 'trial', answer }));
  private readonly gaming = new Inquiry<GamingDetail | undefined>((answer) => this.post({ kind: 'gaming', answer }));
  private readonly setUp = new Inquiry<undefined>((answer) => this.post({ kind: 'setUp', answer }));
  private readonly inquiries = [this.complexity, this.gaming, this.setUp, this.budget, this.trial];
  private readonly listeners: vscode.Disposable[];
  private ready = false;
  private shown: { subject?: Subject; report?: FileReport } | undefined;
  /** The edit that makes the trial on show. */
  private trialFix: Fix | undefined;
  /** The fix that was last made from the report on show. Asked for again, it would be sought in the edited text. */
  private made: { finding: string; fix: Fix } | undefined;

  constructor(
    private readonly frame: vscode.WebviewView | vscode.WebviewPanel,
    private readonly selection: Selection,
    private readonly curves: CurveStore,
    private readonly services: Services,
  ) {
    this.listeners = [
      services.onDidChange(() => this.update()),
      services.onDidChangeUnsaved(() => this.update()),
      selection.onDidChange(() => this.update()),
      frame.webview.onDidReceiveMessage((message: FromDashboard) =>
        this.receive(message).catch((error: unknown) => {
          if (!isCancellation(error)) services.showError((error as Error).message);
        }),
      ),
    ];
  }

  update(): void {
    if (!this.ready || !this.frame.visible) return;
    const reports = this.services.reports();
    const subjects = subjectsOf(reports);
    const subject = this.selection.among(subjects);
    const report = reports.find(({ uri }) => uri === subject?.uri);
    if (!this.shown || subject?.id !== this.shown.subject?.id || report !== this.shown.report) {
      this.show(subject, report);
    }
    this.post({
      kind: 'workspace',
      listings: subjects.map((each) => listingOf(each, this.services.displayPath(each.uri))),
      progress: this.progress(subject),
      outdated: subject !== undefined && this.services.isOutdated(subject.uri),
      editedTables: this.services.unsaved().filter((uri) => subject?.model?.tables.some((table) => table.uri === uri)),
    });
  }

  private show(subject: Subject | undefined, report: FileReport | undefined): void {
    // A comment or a finished confirmation makes a new report, but the curves still hold.
    const curvesHold = numbersOf(subject?.model) === numbersOf(this.shown?.subject?.model);
    this.shown = { subject, report };
    this.made = undefined;
    const displayPath = (uri: string) => this.services.displayPath(uri);
    this.post({ kind: 'subject', subject: subject && named(subject, displayPath), curvesHold });
    for (const inquiry of curvesHold ? [this.trial] : this.inquiries) inquiry.abandon();
    const value = subject?.model && !curvesHold ? this.curves.of(subject.model) : undefined;
    if (value) this.post({ kind: 'budget', answer: { status: 'done', value } });
  }

  private progress(subject: Subject | undefined): string | undefined {
    const activities = this.services.activities();
    const activity = activities.find(({ uri }) => uri === subject?.uri) ?? activities.at(0);
    if (!activity) return undefined;
    const verb = activity.stage === 'confirming' ? 'Retraining' : 'Analysing';
    const rest = activities.length > 1 ? ` and ${counted(activities.length - 1, 'more file')}` : '';
    return `${verb} ${this.services.displayPath(activity.uri)}${rest}`;
  }

  private async receive(message: FromDashboard): Promise<unknown> {
    // It crossed with the news of another subject.
    if ('model' in message && message.model !== this.shown?.subject?.id) return undefined;
    switch (message.kind) {
      case 'ready':
        [this.ready, this.shown] = [true, undefined];
        this.selection.restore();
        this.update();
        return undefined;
      case 'select':
        this.selection.select(message.id);
        return undefined;
      case 'reveal':
        return this.selection.reveal(message.place);
      case 'fix':
        return this.fix(message.uri, message.finding, message.title);
      case 'explore':
        return this.complexity.start((signal) => this.services.request('complexity', { model: message.model }, signal));
      case 'explore-gaming':
        return this.gaming.start((signal) => this.services.request('gamingDetail', { model: message.model }, signal));
      case 'set-up-gaming':
        return this.setUp.start((signal) => this.setUpGaming(message.model, message.draft, signal));
      case 'retrain':
        return this.budget.start((signal) => this.measure(message.model, message.epsilons, signal));
      case 'try':
        return this.trial.start((signal) => this.try(message.model, message.changes, signal));
      case 'apply-trial':
        return this.trialFix && this.services.applyFix(this.trialFix);
      case 'cancel':
        (message.what === 'analyses' ? this.services : this[message.what]).cancel();
        return undefined;
      case 'run':
        return vscode.commands.executeCommand(COMMANDS[message.action]);
      case 'run-on-file':
        return vscode.commands.executeCommand(FILE_COMMANDS[message.action], message.uri);
    }
  }

  private async fix(uri: string, finding: string, title: string): Promise<void> {
    const isRepeat = () => this.made?.finding === finding && this.made.fix.title === title;
    const fixes = isRepeat() ? [] : await this.services.request('fixes', { uri, finding });
    const fix = isRepeat() ? this.made?.fix : fixes.find((offered) => offered.title === title);
    if (!fix || fix.withheld) {
      this.services.showError(`${title}: this was not done, since ${fix?.withheld ?? 'the finding has changed'}.`);
      return;
    }
    this.made = { finding, fix };
    if (!(await this.services.applyFix(fix))) this.made = undefined;
  }

  private async setUpGaming(model: string, draft: GamingDraft, signal: AbortSignal): Promise<undefined> {
    const fix = await this.services.request('setUpGaming', { model, draft }, signal);
    if (fix.withheld) throw new Error(`Nothing was written, since ${fix.withheld}.`);
    await this.services.applyFix(fix);
  }

  private async measure(model: string, epsilons: number[], signal: AbortSignal): Promise<BudgetPoint[]> {
    const subject = this.shown?.subject;
    // The worker measures the files as they are now, which must be the model on show.
    if (!subject?.model || this.services.isOutdated(subject.uri))
      throw new Error('The model has changed since it was analysed. Analyse it first.');
    const points = await this.services.request('measureBudget', { model, epsilons }, signal);
    await this.curves.keep(subject.model, points);
    return points;
  }

  private async try(model: string, changes: Change[], signal: AbortSignal): Promise<Trial> {
    this.trialFix = undefined;
    const result = await this.services.request('whatIf', { model, changes }, signal);
    signal.throwIfAborted();
    if ('error' in result) throw new Error(result.error);
    const { fix, ...trial } = result;
    this.trialFix = fix;
    return { ...trial, applicable: fix !== undefined };
  }

  private post(message: ToDashboard): void {
    if (this.ready) void this.frame.webview.postMessage(message);
  }

  dispose(): void {
    this.ready = false;
    for (const inquiry of this.inquiries) inquiry.abandon();
    vscode.Disposable.from(...this.listeners).dispose();
  }
}
