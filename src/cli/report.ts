import { resolve } from 'node:path';
import { version } from '../../package.json';
import { reportPage } from '../host/report-page';
import { toUri } from '../host/uri';
import { counted } from '../protocol/format';
import { readIfPresent, save } from './files';
import { Linter } from './linter';
import { complain, print } from './output';
import { addressOf, pathOf } from './paths';
import { plain } from './plain';
import { resultOf } from './result';
import { type AnalysisSettings, lintOptions } from './settings';
import { exitStatus, Refusal } from './status';
import { findTargets, select } from './targets';

export async function report(paths: readonly string[], settings: AnalysisSettings & { out: string }): Promise<number> {
  const { out, root } = settings;
  // `--out cars.model.yaml` is an easy slip, and would cost the user that file.
  if (!/\.html?$/i.test(out)) throw new Refusal(`--out names the page to write, so ${out} must end in .html.`);
  root?.admit(out);
  const [selection, before] = [select(paths, root), readIfPresent(out)];
  const linter = new Linter({ ...lintOptions(settings), dashboard: true }, true, root);
  const linted = await linter.lintAll(findTargets(selection));
  const { reports, models, findings } = resultOf([...selection.rejected, ...linted]);

  for (const { severity, place, message } of findings) {
    if (severity === 'error') complain(`${addressOf(place)}: ${message}`);
  }
  if (models.length === 0) throw new Refusal('No model was analysed, so no report was written.');

  const curves = await linter.each(models, async ({ id }, work) => {
    const complexity = await linter.engine.complexity(id, linter.options, work);
    return [id, complexity] as const;
  });
  const details = await linter.each(
    models.filter(({ gaming }) => gaming?.figures),
    async ({ id }, work) => [id, await linter.engine.gamingDetail(id, linter.options, work)] as const,
  );
  const contents = { reports, complexity: new Map(curves), gaming: new Map(details), version, displayPath: pathOf };
  const page = reportPage(contents, __dirname);
  await save(toUri(resolve(out)), before, page);
  await print(`Wrote ${plain(out)} with ${counted(models.length, 'model')}.\n`);
  return exitStatus(findings, 'never');
}
