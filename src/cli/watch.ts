import { openBaseline } from './check';
import { render } from './formats';
import { Linter } from './linter';
import { LiveReports } from './live-reports';
import { print } from './output';
import { resultOf } from './result';
import { type CheckSettings, lintOptions } from './settings';
import { STATUS } from './status';
import { select } from './targets';

const CLEAR_SCREEN = '\x1b[H\x1b[2J';

/** Prints a result after each change, until it is interrupted or nobody reads it. */
export async function watch(paths: readonly string[], settings: CheckSettings): Promise<number> {
  const selection = select(paths, settings.root);
  const baseline = await openBaseline(settings);
  const linter = new Linter(lintOptions(settings), true, settings.root);
  const live = new LiveReports(selection, linter);
  const isScreen = settings.format === 'text' && process.stdout.isTTY;

  live.start();
  for (;;) {
    const output = await render(resultOf(await live.next(), baseline), settings, linter.sources);
    const isRead = await print(isScreen ? `${CLEAR_SCREEN}${output}Watching for changes. Ctrl+C stops.\n` : output);
    if (!isRead) return STATUS.passed;
  }
}
