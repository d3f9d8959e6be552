// Decides, place by place, between what the source says and what the recorded run saw.
import { fileName } from '../protocol/file-name';
import { groupBy } from '../protocol/group';
import { MODEL_LIMIT } from '../python/fit/fit';
import { locationKey } from '../python/fit/lineage';
import type { Problem, Reading, ReadModel, TextResult } from '../spec/reading';
import type { Home } from './find';
import { Damage, parseRecording, type Recording } from './format';
import { isAbout, leftOver, limitProblem, outdatedProblem, stoppedProblems } from './problems';
import { replay, type Replayed, type Stage } from './replay';
import { type Located, RunSources } from './run-sources';
import { Tables } from './tables';

type Request = Omit<Stage, 'tables' | 'files'>;

/** What stands at one place: the models for each of its recorded fits, and the problems. */
interface Verdict {
  models: ReadModel[][];
  problems: Problem[];
}

const CONFIRMED = 'A recorded run fitted the same rows and terms.';
const OVERRULED = 'Reading the source gives another model than the recorded run fitted, so the recording is used.';

export async function joinRecording(found: Home & TextResult, source: Reading, request: Request): Promise<Reading> {
  try {
    if ('fault' in found) throw new Damage('cannot be read');
    return await join(parseRecording(found.text), found, source, request);
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    const name = fileName(request.script);
    const message = `The recording of ${name} ${error.message}. Record it again, or delete ${name}.json under .robustlint.`;
    const location = { uri: request.script, ...(/\.ipynb$/i.test(name) && { cell: 1 }), start: 0, end: 0 };
    return { ...source, problems: [{ rule: 'data', message, location, recordable: true }, ...source.problems] };
  }
}

async function join(recording: Recording, home: Home, source: Reading, request: Request): Promise<Reading> {
  const files = await RunSources.load(recording, home, request.sources);
  const { changed } = files;
  const located = recording.fits.flatMap((fit) => files.locate(fit) ?? []);
  const kept = withinLimit(located);
  const readAt = ({ location }: Located) =>
    source.models.filter(({ spec }) => locationKey(spec.places.model) === locationKey(location));
  // Once the source has changed, its reader takes over wherever it can.
  const used = kept.filter((fit) => changed === undefined || readAt(fit).length === 0);
  const tables = await Tables.load(used.length > 0 ? recording.tables : [], home, request.sources);
  const stage = { ...request, tables, files: files.code };

  const chosen = new Map<Located, ReadModel[]>();
  const problems: Problem[] = [];
  for (const fits of groupBy(used, ({ location }) => locationKey(location))) {
    const results: (Replayed | Problem)[] = [];
    for (const { fit, location } of fits) results.push(await replay(fit, location, stage));
    const said = source.problems.filter((problem) => isAbout(problem, fits[0]));
    const verdict = changed === undefined ? current(results, readAt(fits[0]), said) : outdated(results, changed, said);
    fits.forEach((fit, index) => chosen.set(fit, verdict.models.at(index) ?? []));
    problems.push(...verdict.problems);
  }

  const models = inFittingOrder(
    kept.flatMap((fit) => chosen.get(fit) ?? readAt(fit)),
    source.models,
  );
  const run = { recording, used, files };
  problems.push(...(await leftOver(source.problems, run, request.sources)));
  if (changed === undefined) {
    problems.push(...stoppedProblems(run, models, problems));
    if (recording.omitted + located.length > kept.length) problems.push(limitProblem(kept));
  }
  const ignores = groupBy([...source.ignores, ...files.code.flatMap((code) => code.ignores)], ({ location }) =>
    locationKey(location),
  );
  const ranked = models.map((model) => ({ ...model, outscored: isOutscored(model, models) }));
  return { ...source, models: ranked, problems, ignores: ignores.map(([first]) => first) };
}

/** The winner that a recorded run saw overrules the one that the reader worked out. */
function isOutscored({ spec, outscored = false, libraryLoss }: ReadModel, all: readonly ReadModel[]): boolean {
  const wasFitted = (other: ReadModel) =>
    other.libraryLoss !== undefined && other.spec.places.model === spec.places.model;
  return libraryLoss === undefined && (outscored || all.some((other) => other.outscored && wasFitted(other)));
}

/** The first fit of each place is kept in any case, so that a long loop does not hide the fits after it. */
function withinLimit(fits: readonly Located[]): Located[] {
  const firsts = groupBy(fits, ({ location }) => locationKey(location)).map(([first]) => first);
  const kept = new Set([...new Set([...firsts, ...fits])].slice(0, MODEL_LIMIT));
  return fits.filter((fit) => kept.has(fit));
}

/** The source's model is preferred where it is the same, since it knows the raw columns and can write fixes. */
function current(
  recorded: readonly (Replayed | Problem)[],
  read: readonly ReadModel[],
  said: readonly Problem[],
): Verdict {
  const results = read.length > 0 && read.every(({ isLastFold }) => isLastFold) ? lastFolds(recorded, read) : recorded;
  const unmatched = new Set(read);
  const twins = new Map<ReadModel, ReadModel>();
  const models = results.map((result): ReadModel[] => {
    if (!('model' in result)) return [];
    const twin = [...unmatched].find(({ spec }) => result.confirms(spec));
    if (twin && unmatched.delete(twin)) {
      twins.set(twin, { ...noted(twin, CONFIRMED), libraryLoss: result.model.libraryLoss });
      return [twins.get(twin) ?? twin];
    }
    return [{ ...(read.length > 0 ? noted(result.model, OVERRULED) : result.model), recording: 'current' }];
  });
  // The source may know more models at this place, as it does the candidates of a search.
  if (read.length > 0 && models.flat().length === twins.size) {
    const all = read.map((model) => twins.get(model) ?? model);
    const isComplete = twins.size === results.length;
    return {
      models: read.length === results.length && isComplete ? models : [all],
      problems: isComplete ? [] : said.map(settled),
    };
  }
  const failures = results.flatMap((result) => ('model' in result ? [] : result));
  const hints = failures.length > 0 ? said.filter(({ severity }) => severity === 'hint') : [];
  return {
    models,
    problems: hints.length > 0 ? hints : groupBy(failures, ({ message }) => message).map(([first]) => first),
  };
}

/** A run records every fold of a loop, of which the source keeps the last. */
function lastFolds(results: readonly (Replayed | Problem)[], read: readonly ReadModel[]): (Replayed | Problem)[] {
  const confirmed = results.filter((result) => 'model' in result && read.some(({ spec }) => result.confirms(spec)));
  return confirmed.length === read.length ? confirmed : results.slice(-read.length);
}

function outdated(results: readonly (Replayed | Problem)[], changed: string, said: Problem[]): Verdict {
  const models = results.map((result): ReadModel[] =>
    'model' in result ? [{ ...result.model, recording: 'outdated' }] : [],
  );
  const first = models.flat().at(0);
  return { models, problems: first ? [outdatedProblem(changed, first.spec.places.model)] : said };
}

function settled(problem: Problem): Problem {
  return { ...problem, recordable: undefined };
}

function noted(model: ReadModel, note: string): ReadModel {
  return { ...model, spec: { ...model.spec, notes: [note, ...model.spec.notes] } };
}

/** A model at a place with no recorded fit, such as a cross-validation, stays before the one that the source has next. */
function inFittingOrder(recorded: readonly ReadModel[], read: readonly ReadModel[]): ReadModel[] {
  const placeOf = ({ spec }: ReadModel) => locationKey(spec.places.model);
  const models = [...new Set(recorded)];
  const places = new Set(models.map(placeOf));
  let next = models.length;
  for (const model of read.toReversed()) {
    if (places.has(placeOf(model))) next = models.findIndex((other) => placeOf(other) === placeOf(model));
    else models.splice(next, 0, model);
  }
  return models;
}
