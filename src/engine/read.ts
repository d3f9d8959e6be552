import { withColumnSettings } from '../config/column-settings';
import { readProjectSettings } from '../config/project';
import { readConfig } from '../config/read';
import type { Pace } from '../parallel/compute';
import type { LintOptions, ModelReport } from '../protocol/report';
import { emptyReading, type Problem, type Reading } from '../spec/reading';
import { sourceOf } from './files';
import type { Snapshot } from './snapshot';

/** A file to read. A long script gives way at the pace's checkpoints. */
interface Request {
  uri: string;
  options: LintOptions;
  pace: Pace;
}

/** A file as it was read, with the texts that its locations refer to. */
export interface Revision extends Request {
  snapshot: Snapshot;
  reading: Reading;
}

interface Reader {
  source: ModelReport['source'];
  /** `earlier` is what the readers before it made of the file. */
  read(request: Request, snapshot: Snapshot, earlier: Reading): Promise<Reading>;
}

/**
 * A config; a script, its recording, and what its project says of its columns. Those for Python are loaded only for a
 * file that needs them.
 */
const READERS: Reader[] = [
  {
    source: 'config',
    read: ({ uri, options }, snapshot) => readConfig(uri, snapshot, { named: options.named ?? false }),
  },
  {
    source: 'python',
    read: async ({ uri, pace }, snapshot) =>
      (await import('../python/read')).readPython(uri, snapshot, () => pace.checkpoint()),
  },
  {
    source: 'python',
    read: async ({ uri, pace }, snapshot, earlier) =>
      (await import('../recording/read')).readRecording(uri, snapshot, earlier, () => pace.checkpoint()),
  },
  {
    source: 'python',
    async read({ uri }, snapshot, earlier) {
      if (earlier.models.length === 0) return earlier;
      // Python tells letter cases apart.
      const exactly = (names: readonly string[]) => (name: string) => names.find((each) => each === name);
      return { ...earlier, ...withColumnSettings(earlier, await readProjectSettings(uri, snapshot), exactly) };
    },
  },
];

export async function read({ uri, options, pace }: Request, snapshot: Snapshot): Promise<Revision> {
  let reading = emptyReading();
  for (const reader of READERS.filter(({ source }) => source === sourceOf(uri)))
    reading = await reader.read({ uri, options, pace }, snapshot, reading);
  const { epsilon } = options;
  const models =
    epsilon === undefined
      ? reading.models
      : reading.models.map((model) => ({
          ...model,
          spec: { ...model.spec, attack: { ...model.spec.attack, epsilon } },
        }));
  return { uri, options, pace, snapshot, reading: { ...reading, models } };
}

/** Whether a problem stands for a model that could have had figures. Hints are for kinds that never have any. */
export function losesModel(problem: Problem): boolean {
  return !isRemark(problem) && problem.severity !== 'hint';
}

/** Whether a problem is about a model that has its figures all the same. */
export function isRemark({ rule }: Problem): boolean {
  return rule === 'ill-conditioned' || rule === 'moved-table' || rule === 'unattacked';
}

export function modelId(uri: string, index: number): string {
  return `${uri}#${index}`;
}

export function parseModelId(id: string): { uri: string; index: number } {
  const mark = id.lastIndexOf('#');
  return { uri: id.slice(0, mark), index: Number(id.slice(mark + 1)) };
}
