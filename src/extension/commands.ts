import * as vscode from 'vscode';
import { fileName } from '../protocol/file-name';
import { counted } from '../protocol/format';
import type { FileReport } from '../protocol/report';
import { applyFix } from './apply-fix';
import type { Catalog } from './catalog';
import { activeUri } from './documents';
import { openExample } from './example';
import { isFaultReport } from './fault-report';
import { hardenModel } from './harden';
import { createConfig } from './new-config';
import { isCancellation, showError, showInformation, withProgress } from './notify';
import { Recorder } from './record';
import type { Session } from './session';
import { tally } from './verdict';

const NO_MODEL = 'No model here. Open a model config or a training script.';
const BRIEF_MESSAGE_MS = 5000;

export function registerCommands(
  context: vscode.ExtensionContext,
  session: Session,
  catalog: Catalog,
  log: vscode.LogOutputChannel,
): vscode.Disposable {
  const { results } = session;
  const recorder = new Recorder(context.asAbsolutePath('dist'));

  /** The file that was named or is active, or else the models that read it. */
  function targets(named: unknown): string[] {
    const uri = typeof named === 'string' ? named : activeUri();
    if (uri === undefined) throw new Error(NO_MODEL);
    const uris = new Set([...catalog.include(uri), ...results.about(uri).map((report) => report.uri)]);
    if (uris.size === 0) throw new Error(NO_MODEL);
    return [...uris];
  }

  /** The reports that hold now. Undefined if the work was cancelled or overtaken by an edit. */
  function reportsOf(uris: string[]): FileReport[] | undefined {
    const reports = uris.flatMap((uri) => (results.isOutdated(uri) ? [] : (results.report(uri) ?? [])));
    return reports.length < uris.length ? undefined : reports.filter((report) => report.recognised);
  }

  async function analyseCurrent(named: unknown): Promise<void> {
    const uris = targets(named);
    await session.analyse(uris);
    const reports = reportsOf(uris);
    if (reports?.every(({ models, findings, omissions }) => models.length + findings.length + omissions.length === 0))
      showInformation(NO_MODEL);
    else if (reports) vscode.window.setStatusBarMessage(tally(reports), BRIEF_MESSAGE_MS);
  }

  async function analyseWorkspace(): Promise<void> {
    const uris = await catalog.includeScripts();
    await session.analyse(uris);
    const each = uris.map((uri) => reportsOf([uri]));
    const [reports, unfinished] = [each.flatMap((own) => own ?? []), each.filter((own) => !own).length];
    catalog.dropForeignScripts();
    showInformation(reports.length + unfinished > 0 ? tally(reports, unfinished) : 'This workspace has no models.');
  }

  async function confirm(named: unknown): Promise<void> {
    const uris = targets(named);
    await withProgress('Retraining against the attack', (signal) => {
      signal.addEventListener('abort', () => session.cancel());
      return session.analyse(uris, true, signal);
    });
    const models = reportsOf(uris)?.flatMap((report) => report.models);
    if (!models) return;
    const states = models.flatMap((model) => model.comparisons).map(({ confirmation }) => confirmation);
    const retrained = states.filter((state) => state === 'retrained');
    if (models.length === 0) showInformation('There is no fitted model to retrain. See the Problems panel.');
    else if (models.every((model) => model.whyNotRetrainable))
      showInformation('Retraining does not cover this kind of model or attack.');
    else if (states.includes('not-converged'))
      showInformation('Retraining did not converge for every comparison. Those stay predicted.');
    // Otherwise it was cancelled.
    else if (models.some((model) => model.verified))
      showInformation(
        `Retrained the model and ${counted(retrained.length, 'simpler one')}. Hints and hovers show what was measured.`,
      );
  }

  async function fixAll(): Promise<void> {
    const uris = targets(undefined);
    const uri = uris.find((target) => results.report(target)?.models.length) ?? uris[0];
    if (isFaultReport(results.report(uri)))
      throw new Error(`${fileName(uri)} could not be analysed, so it has no fixes.`);
    const { fix, passedOver } = await withProgress('Finding fixes', (signal) =>
      session.request('fixAll', { uri }, signal),
    );
    if (fix) await applyFix(fix);
    if (passedOver.length > 0) showInformation(passedOver.join(' '));
    else if (!fix) showInformation(`${fileName(uri)} has no warning that can be fixed.`);
  }

  async function harden(named: unknown): Promise<void> {
    const uris = targets(named);
    await session.analyse(uris);
    const reports = reportsOf(uris);
    if (reports) await hardenModel(session, reports);
  }

  async function record(named: unknown): Promise<void> {
    const uri = typeof named === 'string' ? named : activeUri();
    // With a manual trigger, nothing else would take the recording up.
    if ((await recorder.run(uri)) && uri !== undefined) await session.analyse(catalog.include(uri));
  }

  const commands: Record<string, (argument: unknown) => unknown> = {
    analyseCurrent,
    analyseWorkspace,
    confirm,
    fixAll,
    record,
    harden,
    cancel: () => session.cancel(),
    createConfig: (table) => createConfig(session, table),
    openExample: () => openExample(context),
    restartWorker: () => session.restart(),
    showLog: () => log.show(),
  };
  return vscode.Disposable.from(
    recorder,
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`robustlint.${name}`, async (argument: unknown) => {
        try {
          await run(argument);
        } catch (error) {
          if (!isCancellation(error)) showError((error as Error).message);
        }
      }),
    ),
  );
}
