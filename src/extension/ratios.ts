import type { Comparison } from '../protocol/model';
import type { FileReport, ModelReport, Place } from '../protocol/report';

/** A part of a model, and how the model stands against a simpler one in that part. */
export interface Ratio {
  model: ModelReport;
  comparison: Comparison;
  /** The part's name, as plain text. */
  part: string;
  place: Place;
  /** Measured by retraining where that was done, as in the findings. */
  value: number;
}

/** The simpler model of a comparison, as a heading. */
export function rivalName({ change }: Comparison): string {
  if (change.kind === 'set-degree') return `Degree ${change.degree}`;
  if (change.kind === 'add-quadratic') return 'Quadratic';
  if (change.kind === 'drop-features' && change.names.length > 1) return 'Without them';
  return change.kind === 'drop-kernel' ? 'Linear' : 'Without it';
}

function ratiosOfModel(model: ModelReport, { findings }: FileReport): Ratio[] {
  const comparisons = new Map(model.comparisons.map((comparison) => [comparison.id, comparison]));
  const basis = model.basis.map(({ label, place }, entry) => {
    // Where a finding names a lower degree, the hint beside it must speak of the same one.
    const finding = findings.find(
      ({ model: id, comparison }) => id === model.id && `${comparison ?? ''}/`.startsWith(`basis/${entry}/`),
    );
    return { id: finding?.comparison ?? `basis/${entry}`, part: label, place: finding?.place ?? place };
  });
  const parts = [
    ...model.features.map(({ name, place }) => ({ id: `features/${name}`, part: name, place })),
    ...basis,
    ...(model.kernel ? [{ id: 'kernel', part: `${model.kernel.type} kernel`, place: model.kernel.place }] : []),
    ...(model.smoothing ? [{ id: 'smoothing', part: 'smoothing', place: model.smoothing.place }] : []),
  ];
  return parts.flatMap(({ id, part, place }) => {
    const comparison = comparisons.get(id);
    const value = comparison?.verifiedRatio ?? comparison?.ratio;
    return comparison && value !== undefined ? [{ model, comparison, part, place, value }] : [];
  });
}

export function ratiosOf(reports: readonly FileReport[]): Ratio[] {
  return reports.flatMap((report) => report.models.flatMap((model) => ratiosOfModel(model, report)));
}
