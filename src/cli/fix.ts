import { dirname } from 'node:path';
import type { Work } from '../engine/engine';
import { repositoryOf } from '../host/scan';
import { toPath } from '../host/uri';
import { listed } from '../protocol/format';
import type { DocumentEdit, Fix } from '../protocol/report';
import { editedText } from '../text/edit';
import type { Baseline } from './baseline';
import { readIfPresent, save } from './files';
import { Interruption } from './interruption';
import type { Linter } from './linter';
import { print } from './output';
import { pathOf } from './paths';
import { plain } from './plain';
import type { Progress } from './progress';
import type { Result } from './result';
import type { Root } from './root';
import type { CheckSettings } from './settings';
import { Refusal } from './status';
import { scan, type Target } from './targets';

/** A file's text now and after its edits, which are of the whole file or of its cells. */
async function rewritten(uri: string, documents: DocumentEdit[]): Promise<{ before: string; after: string }> {
  const before = readIfPresent(toPath(uri)) ?? '';
  const changed = new Refusal(
    `${pathOf(uri)} changed while it was being fixed, so it was left alone. Run --fix again.`,
  );
  const [first] = documents;
  if (first.cell === undefined) {
    if (first.before !== before) throw changed;
    return { before, after: editedText(first) };
  }
  const { cellSources, withCellSources } = await import('../python/notebook/notebook');
  const sources = cellSources(before);
  if (documents.some(({ cell = 0, before: source }) => sources?.[cell - 1] !== source)) throw changed;
  return {
    before,
    after: withCellSources(before, new Map(documents.map((each) => [each.cell ?? 0, editedText(each)]))),
  };
}

/** Every file of a fix is checked before any is written. */
async function write({ documents }: Fix, onWritten: (uri: string) => Promise<void>): Promise<void> {
  const editsOf = (uri: string): DocumentEdit[] => documents.filter((document) => document.uri === uri);
  const uris = [...new Set(documents.map(({ uri }) => uri))];
  const texts = await Promise.all(uris.map((uri) => rewritten(uri, editsOf(uri))));
  for (const [index, { before, after }] of texts.entries()) {
    await save(uris[index], before, after);
    await onWritten(uris[index]);
  }
}

/** Standard output holds one whole document in every format but text. */
async function announce(line: string, { format }: CheckSettings): Promise<void> {
  if (format === 'text') await print(`${plain(line)}\n`);
  else console.error(plain(line));
}

/** For each file its repository, else the current folder if that holds it, else its own folder. */
function projectsOf(uris: readonly string[], root?: Root): string[] {
  const projects = uris.map((uri) => {
    const folder = dirname(toPath(uri));
    return repositoryOf(folder) ?? (pathOf(uri).startsWith('../') ? folder : process.cwd());
  });
  return [...new Set(projects.map((folder) => root?.nearest(folder) ?? folder))];
}

interface Fixing extends Pick<Result, 'fixes' | 'passedOver'> {
  /** Why some could not be written. */
  refusals: string[];
}

/** Fixes each file in turn. One that cannot be written does not stop the others. */
export async function fixAll(
  linter: Linter,
  targets: readonly Target[],
  settings: CheckSettings,
  baseline?: Baseline,
): Promise<Fixing> {
  // A model that shares a value need not be among the files that were named, so the project is searched for it too.
  const uris = targets.map(({ uri }) => uri);
  const neighbours = [...new Set([...uris, ...scan(projectsOf(uris, settings.root), settings.root)])];
  const fixing: Fixing = { fixes: [], passedOver: [], refusals: [] };
  async function fixOne({ uri, named }: Target, work: Work, progress: Progress): Promise<void> {
    const others = neighbours.filter((other) => other !== uri);
    const [options, accepted] = [{ ...linter.options, named }, baseline?.warningsOf(uri)];
    const { fix, steps = [], passedOver } = await linter.engine.fixAll(uri, options, work, others, accepted);
    fixing.passedOver.push(...passedOver.map((message) => ({ uri, message })));
    if (!fix) return;
    const changed: string[] = [];
    try {
      await write(fix, (file) => {
        changed.push(file);
        progress.clear();
        const titles = steps.filter(({ uris }) => uris.includes(file)).map(({ title }) => title);
        const model = file === uri ? '' : `, for ${pathOf(uri)}`;
        return announce(`Fixed ${pathOf(file)}: ${listed(titles, Infinity)}${model}`, settings);
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fixing.refusals.push(error.message);
    }
    if (changed.length > 0) fixing.fixes.push({ uri, title: fix.title.replace(/^Fix all: /, ''), changed });
  }
  // No checkpoint lies between writing a fix and telling of it.
  const interruption = new Interruption();
  await linter.each(targets, fixOne, () => interruption.checkpoint()).finally(() => interruption.end());
  return fixing;
}
