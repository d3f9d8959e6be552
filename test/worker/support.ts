import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { Session } from '../../src/extension/session';
import { toUri } from '../../src/host/uri';
import type { FileReport } from '../../src/protocol/report';
import type { WorkerSettings } from '../../src/protocol/worker';
import { DIST } from '../support/build';

const PROJECT = join(import.meta.dirname, '../..');

export const CARS = readFileSync(join(PROJECT, 'test/fixtures/reference/data/cars.csv'), 'utf8');

export function firstRows(count: number): string {
  return (
    CARS.split('\n')
      .slice(0, count + 1)
      .join('\n') + '\n'
  );
}

/** Degree 4 gets a warning, and so a confirmation. */
export function config({
  degree = 4,
  table = 'cars.csv',
  features = 'horsepower, weight, acceleration, year',
} = {}): string {
  return `robustlint: 1
data: { path: ${table}, target: mpg }
features: [${features}]
${degree > 1 ? `basis:\n  - { type: polynomial, degree: ${degree} }\n` : ''}`;
}

/** Waits for an assertion to hold, however slow the machine. */
export function eventually<T>(assertion: () => T): Promise<T> {
  return vi.waitFor(assertion, { timeout: 100_000, interval: 10 });
}

/** A folder, and the extension's session with a real worker on it. */
export function open(
  files: Record<string, string>,
  settings: Partial<WorkerSettings> = {},
  script = join(import.meta.dirname, 'saboteur.mjs'),
) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'robustlint-session-')));
  const path = (name: string) => join(home, 'workspace', name);
  const uri = (name: string) => toUri(path(name));
  const write = (name: string, text: string) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  vi.stubEnv('TEST_WORKER', join(DIST, 'worker.js'));
  vi.stubEnv('TEST_NOTES', home);

  const allSettings: WorkerSettings = {
    roots: [uri('./')],
    confined: false,
    trigger: 'onType',
    confirm: false,
    ...settings,
  };
  const log: string[] = [];
  const onGivingUp = vi.fn();
  const session = new Session(allSettings, { script, log: (_, message) => log.push(message), onGivingUp });
  const { results } = session;
  /** Every report that the editor was given, in order. */
  const shown: FileReport[] = [];
  const put = results.put.bind(results);
  results.put = (report) => {
    shown.push(report);
    put(report);
  };
  onTestFinished(() => {
    session.dispose();
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  const note = (name: string) => (existsSync(join(home, name)) ? readFileSync(join(home, name), 'utf8') : '');

  return {
    ...{ session, results, settings: allSettings, shown, log, onGivingUp, path, uri, write },
    track: (...names: string[]) => session.track(new Set(names.map(uri))),
    /** The file's report, unless it is outdated. */
    report: (name: string) => (results.isOutdated(uri(name)) ? undefined : results.report(uri(name))),
    /** The first model of that report. */
    model(name: string) {
      return this.report(name)?.models.at(0);
    },
    /** Resolves once the worker has dealt with all that was sent, and has nothing left to do. */
    async settled() {
      await session.request('analyse', { uris: [], verifyAll: false });
      await results.until(() => results.activities.length === 0);
    },
    /** How often the saboteur has struck. */
    attempts: () => note('attempts').split('\n').length - 1,
    /** The worker's live bytes. */
    async memory() {
      rmSync(join(home, 'memory'), { force: true });
      process.kill(session.pid, 'SIGUSR2');
      return Number(await vi.waitUntil(() => note('memory'), { timeout: 100_000 }));
    },
  };
}
