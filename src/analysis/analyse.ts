import { indices } from '../linalg/matrix';
import { mutableColumns } from '../model/attack';
import { KernelFit } from '../model/kernel/fit';
import { type Assessment, Study } from '../model/study';
import type { Compute } from '../parallel/compute';
import { counted } from '../protocol/format';
import type { Comparison } from '../protocol/model';
import { activeTerms, type ModelSpec } from '../spec/spec';
import type { Analysis, IllPosed, Outcome, Plan } from './analysis';
import { type Candidate, candidates, kindOf } from './candidates';
import { coefficientsOf } from './coefficients';
import { farValues, repeats } from './columns';
import { conditioning } from './conditioning';
import { exposedRows } from './exposed-rows';
import { afterFitting, beforeFitting, withoutFigures, withoutFit } from './ill-posed';
import { type Alone, prune } from './prune';
import { compare } from './verdict';

export interface Opened {
  study: Study;
  own: Assessment;
  /** Those that have an answer. */
  others: (Candidate & { assessment: Assessment })[];
}

/** Fits and assesses the user's model and these others, or says why it has no answer. */
export async function openStudy(
  spec: ModelSpec,
  wanted: Candidate[],
  compute: Compute,
): Promise<Opened | { illPosed: IllPosed }> {
  const obvious = beforeFitting(spec);
  if (obvious) return { illPosed: obvious };
  const [study, specs] = [new Study(spec, compute), wanted.map((candidate) => candidate.spec)];
  compute.progress(`Fitting ${counted(specs.length + 1, 'model')} on ${counted(spec.train.count, 'row')}`);
  const noFit = await study.open(specs);
  const illPosed = noFit ? withoutFit(spec, noFit) : afterFitting(study);
  if (illPosed) return { illPosed };
  const [own, ...assessments] = await study.assess([spec, ...specs]);
  if (!own) return { illPosed: withoutFigures(study) };
  const others = wanted.flatMap((candidate, k) =>
    assessments[k] ? [{ ...candidate, assessment: assessments[k] }] : [],
  );
  return { study, own, others };
}

export function featuresAlone({ others }: Opened): Alone[] {
  return others.flatMap(({ change, assessment }) =>
    change.kind === 'drop-features' ? [{ name: change.names[0], assessment }] : [],
  );
}

/** The predicted figures of a model, and all that the plan asks for. */
export async function analyse(spec: ModelSpec, plan: Plan, compute: Compute): Promise<Outcome> {
  const prunes = plan.comparisons.includes('subset');
  const opened = await openStudy(
    spec,
    candidates(spec, prunes ? ['features', ...plan.comparisons] : plan.comparisons),
    compute,
  );
  if ('illPosed' in opened) return opened;
  const { study, own, others } = opened;
  const comparisons = others
    .filter(({ id }) => plan.comparisons.includes(kindOf(id)))
    .map((other) => compare(own, other.assessment, other, spec.attack.epsilon));
  if (prunes)
    comparisons.splice(comparisons.at(-1)?.id === 'quadratic' ? -1 : comparisons.length, 0, ...(await subset(opened)));

  const fit = study.fit instanceof KernelFit ? undefined : study.fit;
  const kept = new Set(fit?.kept);
  const units = new Map(mutableColumns(spec).map(({ input, unit }) => [input, unit]));
  const judged = comparisons.flatMap(({ id, verdict }) =>
    kindOf(id) === 'features' && verdict !== 'none' ? [id.slice('features/'.length)] : [],
  );
  const analysis: Analysis = {
    figures: own.figures,
    comparisons,
    coefficients: fit ? coefficientsOf(fit, own.aif) : [],
    aliased: fit ? indices(activeTerms(spec).length).filter((place) => !kept.has(place)) : [],
    reach: spec.inputs.map((_, input) => spec.attack.epsilon * study.radius * (units.get(input) ?? 0)),
    repeats: repeats(spec, judged),
    ...(plan.conditioning && fit && (await conditioning(study, fit))),
    exposedRows: plan.rows ? await exposedRows(study) : [],
    farValues: plan.rows ? farValues(spec) : [],
    landmarks: study.fit instanceof KernelFit ? study.fit.landmarks : undefined,
  };
  return { analysis };
}

async function subset(opened: Opened): Promise<Comparison[]> {
  const { study, own } = opened;
  study.compute.progress('Pruning features');
  const { dropped, left } = await prune(study, own, featuresAlone(opened));
  const candidate = { id: 'subset', change: { kind: 'drop-features' as const, names: dropped } };
  return dropped.length < 2 ? [] : [{ ...compare(own, left, candidate, study.spec.attack.epsilon), dropped }];
}
