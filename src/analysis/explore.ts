import { mutableColumns } from '../model/attack';
import type { Assessment, Study } from '../model/study';
import type { Compute } from '../parallel/compute';
import type { Complexity, DegreePoint, Figures, PruningPoint } from '../protocol/model';
import { activeTerms, type ModelSpec } from '../spec/spec';
import { featuresAlone, type Opened, openStudy } from './analyse';
import type { IllPosed } from './analysis';
import { candidates, changed } from './candidates';
import { beforeFitting } from './ill-posed';
import { type Alone, prune, pruningOrder } from './prune';

/** Degrees above the user's are shown while they stay this small, so that the chart comes at once. */
const MOST_TERMS_TO_GROW = 300;
const DEGREES_ABOVE = 2;
const MOST_DEGREES = 20;

/** The figures along each polynomial's degree, and along the features in pruning order. */
export async function complexity(spec: ModelSpec, compute: Compute): Promise<Complexity> {
  const opened = await openStudy(spec, candidates(spec, ['features']), compute);
  if ('illPosed' in opened) return { degrees: [], pruning: [] };
  return { degrees: await degreePoints(opened), pruning: await pruningPoints(opened) };
}

/** A model with no basis is shown as degree 1 of the entry that it could gain. */
async function degreePoints({ study, own }: Opened): Promise<DegreePoint[]> {
  const isPlain = study.spec.basis.length === 0 && !study.spec.kernel;
  const spec = (isPlain && changed(study.spec, { kind: 'add-quadratic' })) || study.spec;
  const points = spec.basis.flatMap(({ type, degree: written = 1 }, entry) => {
    const current = isPlain ? 1 : written;
    const count = type === 'polynomial' ? Math.min(current + DEGREES_ABOVE, MOST_DEGREES) : 0;
    return Array.from({ length: count }, (_, k) => k + 1).flatMap((degree) => {
      const other = degree === current ? study.spec : changed(spec, { kind: 'set-degree', entry, degree });
      return other && (degree <= current || activeTerms(other).length <= MOST_TERMS_TO_GROW)
        ? [{ entry, degree, spec: other }]
        : [];
    });
  });
  const assessed = await assessEach(
    study,
    points.filter((point) => point.spec !== study.spec),
  );
  return points.flatMap((point) => {
    const assessment = point.spec === study.spec ? own : assessed.get(point);
    return assessment ? [{ entry: point.entry, degree: point.degree, ...assessment.figures }] : [];
  });
}

async function pruningPoints(opened: Opened): Promise<PruningPoint[]> {
  const { study } = opened;
  const names: string[] = [];
  // What pruning drops goes first, so that the curve passes through the model that it leaves.
  const dropped = await prune(study, opened.own, featuresAlone(opened));
  const kept = dropped.length > 0 ? await aloneAfter(study, dropped) : featuresAlone(opened);
  const points = [...dropped, ...pruningOrder(kept).map(({ name }) => name)].flatMap((name) => {
    const spec = changed(study.spec, { kind: 'drop-features', names: [...names, name] });
    if (spec) names.push(name);
    return spec ? [{ dropped: name, spec }] : [];
  });
  return [...(await assessEach(study, points))].map(([{ dropped, spec }, assessment]) => ({
    dropped,
    features: spec.features.length,
    ...assessment.figures,
  }));
}

/** The rest are ranked again, since a feature matters more once its twin has gone. */
async function aloneAfter(study: Study, dropped: string[]): Promise<Alone[]> {
  const left = study.spec.features.filter(({ name }) => !dropped.includes(name));
  const points = left.flatMap(({ name }) => {
    const spec = changed(study.spec, { kind: 'drop-features', names: [...dropped, name] });
    return spec ? [{ name, spec }] : [];
  });
  return [...(await assessEach(study, points))].map(([point, assessment]) => ({ ...point, assessment }));
}

async function assessEach<Point extends { spec: ModelSpec }>(
  study: Study,
  points: Point[],
): Promise<Map<Point, Assessment>> {
  const assessments = await study.assess(points.map(({ spec }) => spec));
  return new Map(points.flatMap((point, k) => (assessments[k] ? [[point, assessments[k]]] : [])));
}

type Answer = { figures: Figures } | { illPosed: IllPosed };

/** A model's own figures, as linting it gives them. */
export async function figuresAlone(spec: ModelSpec, compute: Compute, facedRadius?: number): Promise<Answer> {
  const opened = await openStudy(spec, [], compute, facedRadius);
  return 'illPosed' in opened ? opened : { figures: opened.own.figures };
}

/** The figures of `other` when it meets the attack that `spec` meets, and on the same rows scored as a comparison is. */
export async function figuresBeside(spec: ModelSpec, other: ModelSpec, compute: Compute): Promise<Answer> {
  const illPosed = beforeFitting(other);
  if (illPosed) return { illPosed };
  const beside = await openStudy(spec, [], compute);
  if ('illPosed' in beside) return beside;
  const mutable = new Set(mutableColumns(spec).map(({ input }) => input));
  const isComparable =
    other.train === spec.train &&
    other.inputs === spec.inputs &&
    mutableColumns(other).every(({ input }) => mutable.has(input));
  const [compared] = isComparable ? await beside.study.assess([{ ...other }]) : [];
  return compared ? { figures: compared.figures } : figuresAlone(other, compute, beside.study.radius);
}
