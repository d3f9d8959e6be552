import { readConfig } from '../config/read';
import type { Pace } from '../parallel/compute';
import type { LintOptions } from '../protocol/report';
import type { Problem, Reading } from '../spec/reading';
import { isPython } from './files';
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

export async function read({ uri, options, pace }: Request, snapshot: Snapshot): Promise<Revision> {
  const reading = isPython(uri)
    ? await (await import('../python/read')).readPython(uri, snapshot, () => pace.checkpoint())
    : await readConfig(uri, snapshot, { named: options.named ?? false });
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
export function losesModel({ rule, severity }: Problem): boolean {
  return rule !== 'ill-conditioned' && severity !== 'hint';
}

export function modelId(uri: string, index: number): string {
  return `${uri}#${index}`;
}

export function parseModelId(id: string): { uri: string; index: number } {
  const mark = id.lastIndexOf('#');
  return { uri: id.slice(0, mark), index: Number(id.slice(mark + 1)) };
}
