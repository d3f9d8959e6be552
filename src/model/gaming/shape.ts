// Reads from the steps where η can jump, kink or turn as one input x changes.
import { type Bands, operandsOf, type StepId } from '../../spec/step';
import type { FrozenStep } from '../calculus';
import { asFunction } from './block';

/** Two neighbouring numbers, with a jump or a kink between them. */
export interface Break {
  below: number;
  above: number;
}

/** Edges of a step that is monotone in x but holds other inputs too, so that each row crosses them at its own x. */
export interface RowCuts {
  steps: readonly FrozenStep[];
  /** The steps that change with x, in order. */
  moving: readonly StepId[];
  cuts: ({ of: StepId } & Omit<Bands, 'values'>)[];
}

export interface Shape {
  /** In rising order. */
  breaks: Break[];
  rowCuts?: RowCuts;
  /** Between breaks, η is taken for a polynomial of this degree. Up to 1 it only needs to be monotone. */
  degree: number;
  /** Whether η is sure to be such. */
  isExact: boolean;
  /** Whether η can have no pole and cannot overflow, so that claims without a value hide nothing. */
  isBounded: boolean;
  /** Whether there may be breaks that are not listed, as where a step turns before it is cut. */
  hasHiddenBreaks: boolean;
}

/** The steps that change with x, in order, and those of them of which η is a weighted sum. */
interface Dependence {
  steps: readonly FrozenStep[];
  inputsOf: readonly ReadonlySet<number>[];
  moving: readonly StepId[];
  atoms: readonly StepId[];
}

/** Between its breaks, a step is a polynomial in its `base`: x itself where that is absent, else a monotone step. */
interface Form {
  degree: number;
  base?: StepId;
  breaks: Break[];
  hasHiddenBreaks: boolean;
}

const FIXED: Form = { degree: 0, breaks: [], hasHiddenBreaks: false };

/** Above this, interpolation loses its digits. */
const HIGHEST_DEGREE = 12;
/** Of the polynomial that stands in for any other function. */
const STAND_IN_DEGREE = 8;

export function shapeOf(dependence: Dependence, low: number, high: number): Shape {
  const reader = new FormReader(dependence, low, high);
  const { degree, base, breaks, hasHiddenBreaks } = dependence.atoms
    .map((atom) => reader.formOf(atom))
    .reduce((a, b) => combined(a, b, Math.max), FIXED);
  const isKnown = degree <= 1 || (base === undefined && degree <= HIGHEST_DEGREE);
  const [{ steps, moving }, cuts] = [dependence, [...reader.rowCuts.values()]];
  return {
    breaks,
    ...(cuts.length > 0 && { rowCuts: { steps, moving, cuts } }),
    degree: isKnown ? degree : STAND_IN_DEGREE,
    isExact: isKnown && !hasHiddenBreaks,
    isBounded: base === undefined && degree <= 1,
    hasHiddenBreaks,
  };
}

function combined(a: Form, b: Form, degreeOf: (a: number, b: number) => number): Form {
  const isOneBase = a.degree === 0 || b.degree === 0 || a.base === b.base;
  return {
    degree: isOneBase ? degreeOf(a.degree, b.degree) : Infinity,
    base: a.degree === 0 ? b.base : a.base,
    breaks: merged(a.breaks, b.breaks),
    hasHiddenBreaks: a.hasHiddenBreaks || b.hasHiddenBreaks,
  };
}

function merged(a: Break[], b: Break[]): Break[] {
  if (a === b || b.length === 0) return a;
  return [...new Map([...a, ...b].map((each) => [each.below, each])).values()].sort((x, y) => x.below - y.below);
}

class FormReader {
  readonly rowCuts = new Map<string, RowCuts['cuts'][number]>();
  private readonly forms = new Map<StepId, Form>();
  /** The B-splines of a column all cross the same knots. */
  private readonly crossings = new Map<string, Form>();

  constructor(
    private readonly dependence: Dependence,
    private readonly low: number,
    private readonly high: number,
  ) {
    for (const id of dependence.moving) {
      const form = this.read(dependence.steps[id], id);
      this.forms.set(id, form.degree === 0 ? { ...form, base: undefined } : form);
    }
  }

  formOf(id: StepId): Form {
    return this.forms.get(id) ?? FIXED;
  }

  private read(step: FrozenStep, id: StepId): Form {
    const [a = FIXED, b = FIXED] = operandsOf(step).map((operand) => this.formOf(operand));
    const raised = (form: Form, power: number): Form => ({
      ...form,
      degree: form.degree && power && form.degree * power,
    });
    const monotone = (form: Form): Form =>
      form.degree === 1 ? { ...form, base: id } : raised({ ...form, base: id }, Infinity);
    switch (step.kind) {
      case 'input':
        return { ...FIXED, degree: 1 };
      case 'affine':
      case 'impute':
        return a;
      case 'sum':
      case 'difference':
        return combined(a, b, Math.max);
      case 'product':
      case 'gate':
        return combined(a, b, (left, right) => left + right);
      case 'quotient':
        return combined(a, monotone(this.cut(step.right, [0])), (left, right) => left + right);
      case 'power':
        return Number.isInteger(step.exponent) && step.exponent >= 0
          ? raised(a, step.exponent)
          : monotone(this.cut(step.of, [0]));
      case 'log':
      case 'box-cox':
        return monotone(this.cut(step.of, [0]));
      case 'exp':
      case 'yeo-johnson':
        return monotone(a);
      case 'abs':
        return this.cut(step.of, [0]);
      case 'bands':
        return raised(this.cut(step.of, step.edges, step.closed), 0);
      case 'spline':
        return raised(this.cut(step.of, step.knots), Math.max(step.degree, 1));
      case 'constant':
      case 'indicator':
        return { ...FIXED, hasHiddenBreaks: true };
    }
  }

  /** A step's form, with a break wherever it crosses one of these edges. */
  private cut(id: StepId, edges: number[], closed: 'left' | 'right' = 'left'): Form {
    const form = this.formOf(id);
    if (form.degree === 0) return form;
    if (form.degree > 1) return { ...form, hasHiddenBreaks: true };
    const key = [id, closed, ...edges].join();
    if (this.dependence.inputsOf[id].size > 1) {
      this.rowCuts.set(key, { of: id, edges, closed });
      return form;
    }
    const known = this.crossings.get(key);
    if (known) return known;
    const valueAt = asFunction(this.dependence.steps, id);
    const pieces = [this.low, ...form.breaks.map(({ above }) => above)].map((start, piece) => [
      start,
      form.breaks.at(piece)?.below ?? this.high,
    ]);
    const found = pieces.flatMap(([start, end]) =>
      edges.flatMap((edge) =>
        crossing((x) => (closed === 'right' ? valueAt(x) > edge : valueAt(x) >= edge), start, end),
      ),
    );
    // Bisection needs a value at both ends, which a logarithm may lack.
    const isLost = pieces.some(([start, end]) => Number.isNaN(valueAt(start)) !== Number.isNaN(valueAt(end)));
    const result = { ...form, breaks: merged(form.breaks, found), hasHiddenBreaks: form.hasHiddenBreaks || isLost };
    this.crossings.set(key, result);
    return result;
  }
}

/** Where a test that changes at most once does so. Bisection to the last digit, since that digit decides a band. */
function crossing(isPast: (x: number) => boolean, below: number, above: number): Break[] {
  const atStart = isPast(below);
  if (isPast(above) === atStart) return [];
  for (let middle = (below + above) / 2; middle > below && middle < above; middle = (below + above) / 2) {
    if (isPast(middle) === atStart) below = middle;
    else above = middle;
  }
  return [{ below, above }];
}
