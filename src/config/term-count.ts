import { formatCount } from '../protocol/format';
import { countProducts } from '../spec/polynomial';
import { TERM_LIMIT } from '../spec/spec';
import type { Location } from '../text/location';
import type { Outline, OutlineEntry } from './outline';
import { settingAt } from './places';
import { quoted, refuse } from './refusal';
import type { BasisKeys } from './schema';

/** What is known of the columns so far. */
interface Widths {
  /** The columns that an entry without `columns` expands. */
  numeric: string[];
  /** How many terms a column has by itself. */
  of: (column: string) => number;
  classes: number;
}

interface Part {
  terms: number;
  cure: string;
  location: Location;
}

export function splineShape(keys: Extract<BasisKeys, { type: 'spline' }>) {
  const { knots = 5, degree = 3 } = keys;
  // The last B-spline is left out, since all of them sum to 1.
  return { knots, degree, count: knots + degree - 2 };
}

export function degreeOf(keys: Extract<BasisKeys, { type: 'polynomial' }>): number {
  return keys.degree ?? 2;
}

function entryPart({ keys, columns, location, degreeLocation }: OutlineEntry, widths: Widths): Part {
  const sizes = (columns?.map(({ name }) => name) ?? widths.numeric).map(widths.of);
  switch (keys.type) {
    case 'polynomial': {
      const factors = sizes.reduce((sum, size) => sum + size, 0);
      const terms = countProducts(factors, degreeOf(keys), keys.interactionOnly ?? false);
      return { terms, cure: 'Lower the degree, or expand fewer columns.', location: degreeLocation ?? location };
    }
    case 'interaction': {
      const terms = sizes.includes(0) ? 0 : sizes.reduce((product, size) => product * size, 1);
      return { terms, cure: 'Multiply fewer columns, or ones with fewer levels.', location };
    }
    case 'spline':
      return { terms: sizes.length * (splineShape(keys).count - 1), cure: 'Use fewer knots or columns.', location };
    case 'bins':
      return { terms: sizes.length * (keys.edges.length - 1), cure: 'Use fewer edges or columns.', location };
    case 'log':
      return { terms: 0, cure: '', location };
  }
}

function partsOf(outline: Outline, widths: Widths): Part[] {
  const { model, columns, basis } = outline;
  const own = columns.map(({ name, location }) => {
    const terms = widths.of(name);
    if (terms <= 1)
      return { terms, cure: 'Use fewer features.', location: settingAt(model.node, ['features']) ?? location };
    return { terms, cure: `${quoted(name)} has ${formatCount(terms + 1)} levels: remove it, or merge some.`, location };
  });
  return [...own, ...basis.map((entry) => entryPart(entry, widths))];
}

export function countTerms(outline: Outline, widths: Widths): number {
  return partsOf(outline, widths).reduce((sum, { terms }) => sum + terms, Number(outline.intercept));
}

/** Refuses a model past the limit, at the part that adds most. */
export function checkTermCount(outline: Outline, widths: Widths): void {
  const terms = countTerms(outline, widths);
  if (terms * widths.classes <= TERM_LIMIT) return;
  const size = terms < 1e9 ? `${formatCount(terms)} terms or more` : 'over a billion terms';
  const classes = widths.classes > 1 ? ` for each of ${formatCount(widths.classes)} classes` : '';
  const found = `This model has ${size}${classes}, past the limit of ${formatCount(TERM_LIMIT)}.`;
  const largest = partsOf(outline, widths).reduce((most, part) => (part.terms > most.terms ? part : most));
  if (widths.classes <= terms) refuse('config', `${found} ${largest.cure}`, largest.location);
  const target = settingAt(outline.data.node, ['target']) ?? largest.location;
  refuse('config', `${found} Merge some classes, or choose a family for a numeric target.`, target);
}
