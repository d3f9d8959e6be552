import { readIgnores } from '../config/ignores';
import type { ProjectSettings } from '../config/project';
import type { IgnoreComment, Problem, Reading, ReadModel, Sources } from '../spec/reading';
import { editsFor } from './edits/editor';
import { Drafter, type ReadTable } from './fit/draft';
import { type Failed, Fit, MODEL_LIMIT, SplitRecord } from './fit/fit';
import { Renaming } from './fit/labels';
import { offsetColumnOf } from './fit/offset-column';
import { distinctProblems, failedFit, notAnalysed, unfitted } from './fit/problems';
import { recipeOf } from './fit/recipe';
import { Texts } from './fit/texts';
import { toSpec } from './fit/to-spec';
import { PATSY } from './formula/patsy';
import { StandIn } from './frame/stand-in';
import { evaluate, type Evaluation, type Script } from './language/evaluate';
import { POLYFIT } from './polyfit';
import { SKLEARN } from './sklearn/library';
import { settleDispersion } from './statsmodels/dispersion';
import { STATSMODELS } from './statsmodels/library';
import { causeOf } from './values/entry';
import { Unknown } from './values/value';

/** Follows a script, and turns each fit that it reaches into a model or into the reason why there is none. */
export async function readModels(
  script: Omit<Script, 'libraries'>,
  settings: ProjectSettings,
): Promise<Pick<Reading, 'models' | 'problems' | 'ignores'>> {
  const { uri, sources, checkpoint } = script;
  const tables: ReadTable[] = [];
  const evaluation = await evaluate({
    ...script,
    sources: noting(sources, tables),
    libraries: [SKLEARN, STATSMODELS, PATSY, POLYFIT],
  });
  const texts = await Texts.of(evaluation.texts);
  const { uses, unread } = evaluation;
  const fits = evaluation.records.filter((record) => record instanceof Fit);
  const [models, problems, splits] = [new Array<ReadModel>(), new Array<Problem>(), new Array<SplitRecord>()];
  const standIns: StandIn[] = [];
  const renamings: Renaming[] = [];
  const drafter = new Drafter(uri, tables, sources);
  const fail = async (fit: Fit, failure: Failed) =>
    problems.push(failedFit(failure.cause, fit, await drafter.draft(fit.estimator, failure), texts));

  for (const fit of evaluation.records) {
    if (fit instanceof SplitRecord) splits.push(fit);
    if (fit instanceof Renaming) renamings.push(fit);
    if (fit instanceof StandIn) standIns.push(fit);
    if (!(fit instanceof Fit)) continue;
    const { outcome } = fit;
    if (models.length === MODEL_LIMIT || problems.length > 20 * MODEL_LIMIT) {
      const advice = 'The first ones are.';
      problems.push(notAnalysed(`the file fits more than the limit of ${MODEL_LIMIT} models`, fit.location, advice));
      break;
    }
    if ('cause' in outcome) {
      await fail(fit, outcome);
      continue;
    }
    await checkpoint?.();
    try {
      const built = toSpec(fit, outcome, { texts, settings, splits, renamings });
      if (outcome.objective.estimatesDispersion) await settleDispersion(built.spec, checkpoint);
      built.spec.notes.unshift(...new Set(standIns.map(({ sentence }) => sentence)));
      const editable = { fit, trained: outcome, built, fits, texts, uses, unread, section: settings.section };
      models.push({
        spec: built.spec,
        solver: outcome.objective.solver,
        outscored: fit.standing === 'outscored',
        isLastFold: fit.standing === 'last-fold',
        edits: (change) => editsFor(change, editable),
        recipe: () => recipeOf(outcome, built.leaves),
        header: tables.flatMap(({ table }) => table.header),
        labelOf: (name) => built.labels.column(name),
        offsetColumn: offsetColumnOf(outcome, built),
      });
    } catch (error) {
      const unknown = (reason: string) => new Unknown(reason, outcome.X.location);
      const cause =
        error instanceof RangeError
          ? unknown('its terms are nested too deeply to follow')
          : causeOf(error, { unknown });
      await fail(fit, { cause, X: outcome.X, y: outcome.y });
    }
  }
  return {
    models,
    problems: distinctProblems([
      ...problems,
      ...unfitted(evaluation, fits),
      ...(models.length > 0 ? standIns.map(standInProblem) : []),
    ]),
    ignores: ignoresOf(evaluation, texts),
  };
}

function standInProblem({ sentence, location }: StandIn): Problem {
  return { rule: 'moved-table', message: sentence, location };
}

/** The same sources, which add each table that they give to `tables`. */
function noting(sources: Sources, tables: ReadTable[]): Sources {
  return {
    text: (uri, limit) => sources.text(uri, limit),
    resolve: (from, path) => sources.resolve(from, path),
    root: (uri) => sources.root(uri),
    async table(uri, request) {
      const result = await sources.table(uri, request);
      if ('table' in result) tables.push({ table: result.table, request });
      return result;
    },
  };
}

function ignoresOf({ comments, texts: units }: Evaluation, texts: Texts): IgnoreComment[] {
  const locations = comments.map(({ location }) => location);
  return [
    ...units.flatMap(({ uri, cell, text }) =>
      readIgnores(
        text,
        locations.filter((at) => at.uri === uri && at.cell === cell),
      ),
    ),
    ...texts.documents.flatMap((document) => readIgnores(document.text, document.comments)),
  ];
}
