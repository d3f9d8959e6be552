import { indices } from '../linalg/matrix';
import { mutableColumns } from '../model/attack';
import type { Fit } from '../model/fitter';
import { KernelFit } from '../model/kernel/fit';
import { type Assessment, Study } from '../model/study';
import type { Compute } from '../parallel/compute';
import { counted } from '../protocol/format';
import type { Comparison } from '../protocol/comparison';
import { type ModelSpec, rowsWrittenOut } from '../spec/spec';
import type { Analysis, IllPosed, Outcome, Plan } from './analysis';
import { bestRidge } from './best-ridge';
import { type Candidate, candidates, changed } from './candidates';
import { coefficientsOf } from './coefficients';
import { farValues, repeats } from './columns';
import { conditioning } from './conditioning';
import { exposedRows } from './exposed-rows';
import { measureGaming } from './gaming/measure';
import { afterFitting, beforeFitting, withoutFigures, withoutFit } from './ill-posed';
import { missingCodes } from './missing-codes';
import { type Alone, prune } from './prune';
import { withStanding } from './standing';
import { compare, isNotableRidge } from './verdict';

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
  facedRadius?: number,
): Promise<Opened | { illPosed: IllPosed }> {
  const obvious = beforeFitting(spec);
  if (obvious) return { illPosed: obvious };
  const [study, specs] = [new Study(spec, compute, facedRadius), wanted.map((candidate) => candidate.spec)];
  compute.progress(`Fitting ${counted(specs.length + 1, 'model')} on ${counted(rowsWrittenOut(spec.train), 'row')}`);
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
  return others.flatMap(({ id, spec, assessment }) =>
    id.kind === 'features' ? [{ name: id.name, spec, assessment }] : [],
  );
}

/** The predicted figures of a model, and all that the plan asks for. */
export async function analyse(spec: ModelSpec, asked: Plan, compute: Compute): Promise<Outcome> {
  const plan = mutableColumns(spec).length > 0 ? asked : { ...asked, comparisons: [], conditioning: false };
  const prunes = plan.comparisons.includes('subset');
  const opened = await openStudy(
    spec,
    candidates(spec, prunes ? ['features', ...plan.comparisons] : plan.comparisons),
    compute,
  );
  if ('illPosed' in opened) return opened;
  const { study, own, others } = opened;
  const fitted = others
    .filter(({ id }) => plan.comparisons.includes(id.kind))
    .map((other) => compare(own, other.assessment, other, spec.attack.epsilon));
  const simpler = [...fitted.filter(({ id }) => id.kind !== 'quadratic'), ...(prunes ? await subset(opened) : [])];
  const comparisons = await withStanding(study, simpler, plan.reported);
  if (plan.comparisons.includes('ridge')) comparisons.push(...(await ridge(opened, comparisons)));
  comparisons.push(...fitted.filter(({ id }) => id.kind === 'quadratic'));

  const fit = study.fit instanceof KernelFit ? undefined : study.fit;
  const units = new Map(mutableColumns(spec).map(({ input, unit }) => [input, unit]));
  const judged = comparisons.flatMap(({ id, verdict }) =>
    id.kind === 'features' && verdict !== 'none' ? [id.name] : [],
  );
  const analysis: Analysis = {
    figures: own.figures,
    attackCurve: own.attackCurve,
    comparisons,
    coefficients: fit ? coefficientsOf(fit, own.aif) : [],
    aliased: fit ? aliasedTerms(fit) : [],
    reach: spec.inputs.map((_, input) => spec.attack.epsilon * study.radius * (units.get(input) ?? 0)),
    repeats: repeats(spec, judged),
    ...(plan.conditioning && fit && (await conditioning(study, fit))),
    exposedRows: plan.rows ? await exposedRows(study) : [],
    farValues: plan.rows ? farValues(spec) : [],
    missingCodes: plan.rows ? missingCodes(spec) : [],
    ...(study.fit instanceof KernelFit && { landmarks: study.fit.landmarks, landmarkError: study.fit.landmarkError }),
  };
  return { analysis: { ...analysis, ...(plan.gaming && (await measureGaming(study, analysis))) } };
}

/** In a script, dummies that repeat the intercept are ordinary, so only the repeats that an attack breaks are news. */
function aliasedTerms({ member, kept, zeroed, fragile = [] }: Fit): number[] {
  const fitted = new Set([...kept, ...zeroed]);
  return member.spec.smallestNorm ? fragile : indices(member.terms.length).filter((place) => !fitted.has(place));
}

async function subset(opened: Opened): Promise<Comparison[]> {
  const { study, own } = opened;
  study.compute.progress('Pruning features');
  const dropped = await prune(study, own, featuresAlone(opened));
  const change = { kind: 'drop-features' as const, names: dropped };
  const spec = dropped.length > 1 ? changed(study.spec, change) : undefined;
  const [left] = spec ? await study.assess([spec]) : [];
  if (!left) return [];
  return [{ ...compare(own, left, { id: { kind: 'subset' }, change }, study.spec.attack.epsilon), dropped }];
}

/** Beside a standing warning the ridge is one more fix, and else it is a finding of its own. */
async function ridge({ study, own }: Opened, simpler: readonly Comparison[]): Promise<Comparison[]> {
  study.compute.progress('Trying ridges');
  const best = await bestRidge(study, own);
  if (!best) return [];
  const change = { kind: 'set-ridge' as const, ridge: best.ridge };
  const comparison = compare(own, best.assessment, { id: { kind: 'ridge' }, change }, study.spec.attack.epsilon);
  const speaks = isNotableRidge(comparison) && !simpler.some(({ stands }) => stands);
  return [speaks ? { ...comparison, verdict: 'information' } : comparison];
}
