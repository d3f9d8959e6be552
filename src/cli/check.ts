import type { Baseline } from './baseline';
import { render } from './formats';
import { Linter } from './linter';
import { complain, print } from './output';
import { resultOf } from './result';
import { type CheckSettings, lintOptions } from './settings';
import { exitStatus, Refusal, STATUS } from './status';
import { findTargets, select } from './targets';

export async function openBaseline({ baseline, updateBaseline, root }: CheckSettings): Promise<Baseline | undefined> {
  if (baseline !== undefined) root?.admit(baseline);
  if (baseline !== undefined) return (await import('./baseline')).Baseline.read(baseline, updateBaseline === true);
  if (updateBaseline) throw new Refusal('--update-baseline needs --baseline FILE, the file to write.');
  return undefined;
}

export async function check(paths: readonly string[], settings: CheckSettings): Promise<number> {
  const selection = select(paths, settings.root);
  const baseline = await openBaseline(settings);
  const targets = findTargets(selection);
  const linter = new Linter(lintOptions(settings), targets.length > 1 || settings.fix === true, settings.root);

  const fixing = settings.fix ? await (await import('./fix')).fixAll(linter, targets, settings, baseline) : undefined;
  const { fixes = [], passedOver = [], refusals = [] } = fixing ?? {};
  const reports = [...selection.rejected, ...(await linter.lintAll(targets))];
  if (settings.updateBaseline) await baseline?.update(reports, settings);

  const result = { ...resultOf(reports, baseline), fixes, passedOver };
  await print(await render(result, settings, linter.sources));
  refusals.forEach(complain);
  return refusals.length > 0 ? STATUS.unusable : exitStatus(result.findings, settings.failOn);
}
