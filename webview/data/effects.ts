import { type Comparison, findComparison, idText } from '../../src/protocol/comparison';
import { counted, formatNumber } from '../../src/protocol/format';
import type { Finding, ModelReport, Place } from '../../src/protocol/report';

/** A comparison, told as the effect of the part that the user's model has and the other lacks. */
export interface Effect {
  comparison: Comparison;
  /** The part, such as "weight" or "degree 4 vs 2". */
  part: string;
  /** The other model, such as "Without weight". */
  alternative: string;
  place: Place;
  /** By retraining where that was done, else predicted. */
  ratio?: number;
}

type Naming = Pick<Effect, 'part' | 'alternative' | 'place'>;

function without(part: string, place: Place | undefined, model: ModelReport): Naming {
  return { part, alternative: `Without ${part}`, place: place ?? model.place };
}

function naming({ change }: Comparison, model: ModelReport): Naming {
  switch (change.kind) {
    case 'drop-features': {
      const [first, ...more] = change.names;
      const place = model.features.find(({ name }) => name === first)?.place;
      return without(more.length > 0 ? counted(change.names.length, 'weak feature') : first, place, model);
    }
    case 'drop-entry': {
      const { type, label, degree, place } = model.basis[change.entry];
      if (type !== 'polynomial') return without(label, place, model);
      return { ...without('the polynomial', place, model), part: `degree ${degree ?? 2} vs 1` };
    }
    case 'set-degree': {
      const { degree, place } = model.basis[change.entry];
      return { part: `degree ${degree ?? 2} vs ${change.degree}`, alternative: `Degree ${change.degree}`, place };
    }
    case 'drop-kernel':
      return { ...without('the kernel', model.kernel?.place, model), alternative: 'A linear model' };
    case 'set-smoothing':
      return without('smoothing', model.smoothing?.place, model);
    case 'set-ridge':
      return { part: 'too weak a ridge', alternative: `Ridge ${formatNumber(change.ridge, 2)}`, place: model.place };
    default:
      return { part: 'having no degree 2', alternative: 'With degree 2', place: model.place };
  }
}

export function isFlagged({ comparison }: Effect): boolean {
  return comparison.stands === true || comparison.verdict === 'information';
}

function gravity(effect: Effect): number {
  return 2 * Number(isFlagged(effect)) + Number(effect.comparison.verdict === 'warning');
}

/** Every other model: those that a finding advises first, then by how much less sensitive they are. */
export function alternativesOf(model: ModelReport, findings: readonly Finding[]): Effect[] {
  const places = new Map(findings.map(({ comparison, place }) => [findComparison(model, comparison), place]));
  return model.comparisons
    .map((comparison) => {
      const named = naming(comparison, model);
      const place = places.get(comparison) ?? named.place;
      return { ...named, comparison, place, ratio: comparison.verifiedRatio ?? comparison.ratio };
    })
    .sort((a, b) => gravity(b) - gravity(a) || (b.ratio ?? 0) - (a.ratio ?? 0));
}

/** The same without the ridge, which is a cure and no part of the model, and without a degree 2 that nobody advises. */
export function effectsOf(model: ModelReport, findings: readonly Finding[]): Effect[] {
  return alternativesOf(model, findings).filter(
    ({ comparison: { id, verdict } }) => id.kind !== 'ridge' && (id.kind !== 'quadratic' || verdict !== 'none'),
  );
}

/** Of the several comparisons of a basis entry: the one that its finding cites, or else the one without it. */
export function onePerPart(effects: readonly Effect[], findings: readonly Finding[]): Effect[] {
  const cited = new Set(findings.map(({ comparison }) => comparison && idText(comparison)));
  const entryOf = ({ comparison: { change } }: Effect) => ('entry' in change ? change.entry : undefined);
  return effects.filter((effect) => {
    if (entryOf(effect) === undefined) return true;
    const citation = effects.find(
      (other) => entryOf(other) === entryOf(effect) && cited.has(idText(other.comparison.id)),
    );
    return citation ? effect === citation : effect.comparison.change.kind === 'drop-entry';
  });
}
