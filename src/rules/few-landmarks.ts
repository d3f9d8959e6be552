import { hangsOn } from '../analysis/verdict';
import type { ComparisonId } from '../protocol/comparison';
import { counted, formatCount, formatPercent, listed } from '../protocol/format';
import { TERM_LIMIT } from '../spec/spec';
import type { AnalysedModel, Rule } from './rule';
import { quoted } from './wording';

/** Above this error the figures themselves are off, whatever is compared. */
const LARGE_ERROR = 0.05;

export const fewLandmarks: Rule = {
  name: 'few-landmarks',
  summary: 'A kernel model was fitted on landmarks, and the exact kernel could give another verdict.',
  severity: 'information',
  explanation: `On more than 2,000 rows, some of the rows may stand in for all as the kernel's centres. The fit then measures
how much lower the training loss of the exact kernel could be. The rule speaks:

- where that error is above ${formatPercent(LARGE_ERROR)};
- where it is smaller, but a comparison lies so near a limit that its verdict could go the other way;
- where the centres should move with the rows, since landmarks stay put.`,
  remedy: `Raise \`landmarks\` in the model's config. As many as there are rows give the exact kernel, and twice as many take
about four times as long. A stronger ridge or a smaller \`gamma\` needs fewer.`,
  example: {
    file: 'landmarks.model.yaml',
    text: `robustlint: 1
data: { path: data/cars.csv, target: mpg }
model: { family: kernel, ridge: 0.001, landmarks: 10 }
features: [weight, year, acceleration]
smoothing: { sigma: 0.1 }
`,
  },
  check(subject) {
    const { spec, analysis } = subject;
    const { landmarks } = analysis;
    const doubts = doubtsOf(subject);
    if (!landmarks || doubts.length === 0) return [];
    const rows = spec.train.count * (spec.smoothing?.draws ?? 1);
    const standIn = `This model was fitted on ${counted(landmarks, 'landmark')} in place of its ${formatCount(rows)} ${spec.smoothing ? 'noisy rows' : 'rows'}`;
    return [
      {
        topic: 'landmarks',
        severity: 'information',
        message: `${standIn}: ${doubts.join('; and ')}.`,
        advice: adviceOf(subject, rows),
        location: spec.places.kernel ?? spec.places.estimator ?? spec.places.model,
      },
    ];
  },
};

function doubtsOf({ spec, analysis: { comparisons, landmarkError = 0 } }: AnalysedModel): string[] {
  const open = comparisons.filter((comparison) => hangsOn(comparison, landmarkError)).map(({ id }) => subjectOf(id));
  const verdicts = landmarkError > LARGE_ERROR ? 'any verdict' : open.length > 0 && `the verdict on ${listed(open, 3)}`;
  const lower = `the exact kernel's training loss may be up to ${formatPercent(landmarkError)} lower`;
  return [
    ...(spec.kernel?.centers === 'moving'
      ? ['they do not move with the rows, so every figure is for fixed centres']
      : []),
    ...(verdicts ? [`${lower}, which could change ${verdicts}`] : []),
  ];
}

function subjectOf(id: ComparisonId): string {
  if (id.kind === 'features') return quoted(id.name);
  return id.kind === 'subset' ? 'several features together' : `the ${id.kind}`;
}

function adviceOf({ source, analysis: { landmarks = 0 } }: AnalysedModel, rows: number): string | undefined {
  const key = source === 'config' ? 'landmarks' : 'landmarks, in a model config,';
  if (rows <= TERM_LIMIT) return `Set ${key} to ${rows} for the exact kernel.`;
  return landmarks < TERM_LIMIT ? `Raise ${key} for a closer fit.` : undefined;
}
