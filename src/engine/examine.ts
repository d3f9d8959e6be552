import type { Plan } from '../analysis/analysis';
import type { Compute } from '../parallel/compute';
import { illPosedProblem } from '../rules/ill-posed';
import { recordedMismatch } from '../rules/not-analysed';
import type { AnalysedModel } from '../rules/rule';
import type { Problem, ReadModel } from '../spec/reading';
import type { ModelSpec } from '../spec/spec';
import type { Analyst } from './analyst';
import { failureProblem, guarded } from './failure';
import { sourceOf } from './files';
import { Policy, type Retraining } from './policy';
import type { Revision } from './read';
import { type OnOtherRows, onOtherRows } from './returning-rows';

/** A model that has figures. `index` is its place among the reading's models. */
export interface ExaminedModel extends AnalysedModel {
  index: number;
  /** It lost its search, so it has only its own figures. */
  outscored: boolean;
  /** It has only its own figures so far. */
  unchecked?: boolean;
  onOtherRows: OnOtherRows[];
}

/** A file's models, each with its figures or the reason why it has none. */
export interface Examination extends Revision {
  fits: ExaminedModel[];
  /** The reader's, then those that only fitting shows. */
  problems: Problem[];
  /** Set while retraining is still to come; gives the examination after it. */
  confirm?: () => Promise<Examination>;
}

type Result = { fit: ExaminedModel; confirm?: () => Promise<Result> } | { problem: Problem };

const FIGURES_ONLY: [Plan, Retraining] = [
  { comparisons: [], reported: [], conditioning: false, rows: false, gaming: false },
  { comparisons: 'none', self: false },
];

export async function examine(revision: Revision, analyst: Analyst, compute: Compute): Promise<Examination> {
  const { uri, options, reading } = revision;
  const policy = new Policy(options, reading.rules);

  const examineModel = (model: ReadModel, index: number) => {
    const { spec, solver, recording, libraryLoss, outscored = false } = model;
    const [plan, retraining] = outscored ? FIGURES_ONLY : [policy.plan(), policy.retraining()];
    const attempt = (work: () => Promise<Result>) =>
      guarded(compute, work, (reason) => ({ problem: failureProblem(uri, spec.places.model, reason) }));
    return attempt(async () => {
      const { outcome, confirm } = await analyst.estimate(spec, plan, retraining, compute);
      if ('illPosed' in outcome) return { problem: illPosedProblem(model, index, outcome.illPosed) };
      const mismatch = recordedMismatch({ spec, libraryLoss }, outcome.analysis.figures.loss);
      if (mismatch) return { problem: mismatch };
      const source = sourceOf(uri);
      const alone = async (other: ModelSpec) =>
        (await analyst.estimate(other, { ...FIGURES_ONLY[0], gaming: plan.gaming }, FIGURES_ONLY[1], compute)).outcome;
      const fit: ExaminedModel = {
        index,
        outscored,
        spec,
        solver,
        recording,
        libraryLoss,
        source,
        analysis: outcome.analysis,
        onOtherRows: await onOtherRows(revision, index, outcome.analysis, alone),
        awaiting: confirm !== undefined,
        mayRidge: !policy.isTurnedOff('missing-ridge'),
      };
      if (!confirm) return { fit };
      return {
        fit,
        confirm: () => attempt(async () => ({ fit: { ...fit, analysis: await confirm(), awaiting: false } })),
      };
    });
  };

  const results: Result[] = [];
  for (const [index, model] of reading.models.entries()) results.push(await examineModel(model, index));
  return assemble(revision, results);
}

export async function confirmed(examination: Examination): Promise<Examination> {
  return (await examination.confirm?.()) ?? examination;
}

function assemble(revision: Revision, results: Result[]): Examination {
  const fits = results.flatMap((result) => ('fit' in result ? [result.fit] : []));
  const problems = [
    ...revision.reading.problems,
    ...results.flatMap((result) => ('problem' in result ? [result.problem] : [])),
  ];
  const confirm = async () => {
    const final: Result[] = [];
    for (const result of results) final.push('fit' in result && result.confirm ? await result.confirm() : result);
    return assemble(revision, final);
  };
  return { ...revision, fits, problems, ...(fits.some(({ awaiting }) => awaiting) && { confirm }) };
}
