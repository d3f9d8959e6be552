import { setAt } from '../config/document-edits';
import type { ProjectSettings } from '../config/project';
import { fileName } from '../protocol/file-name';
import { readModels } from '../python/models';
import type { Problem, ReadModel, Sources } from '../spec/reading';
import type { ModelSpec } from '../spec/spec';
import { gather } from '../spec/statistics';
import type { Location } from '../text/location';
import { agrees, evidenceOf, libraryRows, sameProblem } from './agreement';
import { Code } from './code';
import type { RecordedFit, Way } from './format';
import { libraryLoss } from './library-loss';
import { Literals } from './literals';
import { type Program, programOf } from './program';
import type { Tables } from './tables';

export interface Stage {
  script: string;
  tables: Tables;
  settings: ProjectSettings;
  sources: Sources;
  /** The user's Python files. */
  files: readonly Code[];
  checkpoint?: () => Promise<void>;
}

export interface Replayed {
  model: ReadModel;
  /** Whether another reader's model is this very fit. */
  confirms(other: ModelSpec): boolean;
}

/** The first of the fit's ways that the script's reader can follow, and that gives the library's own predictions. */
export async function replay(fit: RecordedFit, location: Location, stage: Stage): Promise<Replayed | Problem> {
  const refusal = (reason: string, severity?: Problem['severity']): Problem => {
    return { rule: 'not-analysed', severity, message: `The model is not analysed: ${reason}.`, location };
  };
  if (!fit.outcome || fit.fault !== undefined) return refusal(fit.fault ?? 'its recording is incomplete');
  const evidence = evidenceOf(fit.outcome, stage.tables);
  let problem = refusal(`\`${fit.estimator}\` is another kind of model`, 'hint');
  for (const way of fit.ways) {
    const program = programOf(way, stage.tables);
    const { models, problems } = await follow(program, stage);
    const [found, said] = [models.at(-1), problems.at(0)];
    if (said) problem = { rule: said.rule, severity: said.severity, message: withoutDraft(said), location };
    if (!found) continue;
    const places = libraryRows(found.spec.train, way);
    if (!agrees(found.spec, places, evidence)) {
      problem = refusal("its recording does not give the library's own predictions");
      continue;
    }
    const spec = described(found.spec, program, way, location, stage);
    const { section } = stage.settings;
    const model: ReadModel = {
      spec,
      solver: found.solver,
      recipe: found.recipe,
      libraryLoss: libraryLoss(
        spec,
        evidence.predictions.map((eta) => gather(eta, places)),
      ),
      edits: (change) =>
        (change.kind === 'mark-immutable' &&
          section &&
          setAt(section, ['columns', change.feature, 'mutable'], false)) || {
          reason: 'the model is known only from a recorded run',
        },
    };
    return { model, confirms: (other) => sameProblem(spec, other) && agrees(other, places, evidence) };
  }
  return problem;
}

/** The program sees the recorded tables, and nothing else. */
function follow({ text, files }: Program, { script, sources, settings, checkpoint }: Stage) {
  const recorded: Sources = {
    text: () => Promise.resolve({ fault: '', absent: true }),
    table(uri) {
      const table = files.get(fileName(uri));
      return Promise.resolve(table ? { table } : { fault: { message: '' }, absent: true });
    },
    resolve: (from, path) => sources.resolve(from, path),
    root: (uri) => sources.root(uri),
  };
  return readModels({ uri: `${script}.py`, text, sources: recorded, checkpoint }, settings);
}

/** A config drafted from the program would name a recorded table, which the next recording replaces. */
function withoutDraft({ message, draft }: Problem): string {
  return draft ? message.replace(/(?<=\.) [^.]+\.$/, '') : message;
}

function described(spec: ModelSpec, program: Program, { past }: Way, fit: Location, { files }: Stage): ModelSpec {
  const ownFirst = files.toSorted((a, b) => Number(b.uri === fit.uri) - Number(a.uri === fit.uri));
  const tested = program.tests.get(spec.train.table.uri);
  const step = past?.includes('~') ? `the terms of the formula ${past}` : `the outputs of ${past ?? ''}`;
  return {
    ...new Literals(new Code('', program.text), ownFirst, fit).relocated(spec),
    test: spec.test &&
      tested && { ...spec.test, table: { ...spec.test.table, uri: tested.uri, sha256: tested.sha256 } },
    // A run shows its columns as they reached the library, so any of them may have been computed from any other.
    unfollowed: [...new Set([...spec.features.map(({ name }) => name), ...(spec.unfollowed ?? [])])],
    notes: [
      past === undefined
        ? 'The features are the columns as the recorded run gave them to the library.'
        : `The features are ${step}, which the attack cannot be followed through.`,
      ...spec.notes,
    ],
  };
}
