import type { FamilyName, LinkName } from '../protocol/family';
import type { BasisType } from '../protocol/model';
import type { TableReport } from '../protocol/report';
import type { RowCounts } from '../protocol/row-change';
import type { Location } from '../text/location';
import type { Gaming } from './gaming';
import { inputsOfSteps, type Step, type StepId } from './step';

/** A model as plain data: raw inputs on chosen rows, the steps from them to terms, and where the user wrote each. */
export interface ModelSpec {
  family: FamilyName;
  /** Absent means the family's first. */
  link?: LinkName;
  /** The value of the family's parameter, where it has one. */
  parameter?: number;
  penalty: Penalty;
  /** For a script whose library has a ridge: the argument that sets it, which is perRidge·λ, or 1 over that if inverse. */
  ridgeSetting?: { name: string; perRidge: number; inverse: boolean };
  /** For a script: the condition number of the Hessian from which its library's solver mostly stops short. */
  solverLimit?: number;
  /** Set where terms that repeat others share a coefficient, as a library's pseudo-inverse has it. Else the later ones get none. */
  smallestNorm?: 'with-intercept' | 'without-intercept';
  kernel?: Kernel;
  smoothing?: { sigma: number; draws: number };
  attack: Attack;
  gaming?: Gaming;
  target: Target;
  inputs: Input[];
  /**
   * Further raw columns that reach the prediction by a way that no step describes, as through the offset
   * or the key of a join. They count as if an input's `derivedFrom` named them.
   */
  unfollowed?: string[];
  train: Rows;
  test?: Rows;
  steps: Step[];
  /** Scalings that only keep digits, since without a penalty they change nothing. A penalty takes them away. */
  unaskedScalings?: StepId[];
  /** In order, with the dormant ones that a simpler model would use instead. */
  terms: Term[];
  features: Feature[];
  basis: BasisEntry[];
  /** What a degree-2 basis would multiply. Absent where one cannot be added. */
  expandable?: Factor[];
  places: Places;
  /** How the model was understood, and what was assumed, one sentence each. */
  notes: string[];
}

/** Added to Σ wᵢℓᵢ, where the weights sum to 1. It spares the intercept. */
export interface Penalty {
  /** λ in ½λ‖θ‖² */
  ridge: number;
  /** λ₁ in λ₁‖θ‖₁ */
  lasso: number;
}

export const NO_PENALTY: Penalty = { ridge: 0, lasso: 0 };

/** Without any, the scale of the terms does not matter, and terms that repeat others have no coefficient. */
export function isPenalised({ penalty }: { penalty: Penalty }): boolean {
  return penalty.ridge > 0 || penalty.lasso > 0;
}

export interface Attack {
  /** p, from 1 to Infinity. */
  norm: number;
  epsilon: number;
  budget: 'relative' | 'absolute';
  scale: 'standard' | 'raw';
  /** The order, from 1 to Infinity. */
  wasserstein: number;
}

export const DEFAULT_ATTACK: Attack = {
  norm: 2,
  epsilon: 0.05,
  budget: 'relative',
  scale: 'standard',
  wasserstein: Infinity,
};

/** A kernel model's z is its terms, less the intercept term, whose presence says that ȳ is added. */
export interface Kernel {
  type: 'rbf' | 'polynomial' | 'ntk';
  /** Absent means 1 / (length of z), for each model compared. */
  gamma?: number;
  degree: number;
  coef0: number;
  centers: 'fixed' | 'moving';
  penalty: 'rkhs' | 'coefficients';
  /** Absent means as many as the error that they leave calls for. */
  landmarks?: number;
}

export interface Target {
  name: string;
  /** For logistic, the classes coded 0 and 1; for multinomial, those coded 0 to K − 1. */
  classes?: string[];
}

/** A raw column of the table, or an immutable one that a script computed from some. */
export interface Input {
  name: string;
  /** Set for a categorical input, whose values are indices into it. */
  levels?: string[];
  /** For a config's numeric column that is written as no and yes, or false and true: those words. */
  words?: string[];
  /** False for a column that only enters through `bands`, which keeps its raw name and values. */
  mutable: boolean;
  /**
   * Set for an input that is not a raw column, but was computed from these in a way that no step describes. What
   * another value of one of them would do to the model is not known.
   */
  derivedFrom?: string[];
  /** The column's own unit of attack, in place of its sd or 1. */
  scale?: number;
}

/** The rows that a model uses, in arrays of `count` made by `sharedFloats`. Nobody changes them. */
export interface Rows {
  count: number;
  /** One for each of `ModelSpec.inputs`. NaN only where an `impute` step fills it or a `gate` shuts it out. */
  inputs: Float64Array[];
  target: Float64Array;
  /** How many identical rows each stands for: whole numbers from 1. Every figure is that of the table written out. */
  copies?: Float64Array;
  /** Above 0, at any scale. With `copies`, it is that of all a row's copies together, and is always set. */
  weight?: Float64Array;
  offset?: Float64Array;
  /** Each row's line in the table. */
  lines: Uint32Array;
  table: Pick<TableReport, 'uri' | 'sha256' | 'dropped'>;
}

export interface Term {
  step: StepId;
  name: string;
  /** The unpenalised intercept. */
  intercept?: boolean;
  /** The term goes when any of these basis entries goes, or falls below that degree. */
  addedBy?: { entry: number; degree?: number }[];
  /** The term is dormant until all of these entries have gone, as a column is while a spline stands in for it. */
  replacedBy?: number[];
}

/** Dropping a feature drops every term that depends on one of its inputs. */
export interface Feature {
  name: string;
  inputs: number[];
  location: Location;
  /** It cannot be dropped, since a step such as PCA would then make other terms of the rest. */
  entangled?: boolean;
}

export interface Factor {
  step: StepId;
  name: string;
}

export interface BasisEntry {
  type: BasisType;
  /** The columns that it acts on, for messages. */
  columns: string[];
  location: Location;
  degree?: number;
  degreeLocation?: Location;
  /** How a polynomial grows to a higher degree. Absent where it cannot. */
  growth?: { factors: Factor[]; interactionOnly: boolean; standardize: boolean };
}

/** Where findings sit. One that is absent falls back to `model`. */
export interface Places {
  /** The `robustlint` key of a config, or the fit of a script. */
  model: Location;
  features?: Location;
  /** The training table's path. */
  path?: Location;
  testPath?: Location;
  target?: Location;
  attack?: Location;
  /** Only for a config that has a section of its own. */
  gaming?: Location;
  /** The family, or a script's estimator. */
  estimator?: Location;
  /** The ridge, or a script's `alpha` or `C`. */
  penalty?: Location;
  kernel?: Location;
  smoothing?: Location;
  parameter?: Location;
}

/** Terms times classes. */
export const TERM_LIMIT = 5000;
/** Used cells of a table. */
export const CELL_LIMIT = 200_000_000;

/** How many rows there are once each is written out as often as it counts. */
export function rowsWrittenOut({ count, copies }: Pick<Rows, 'count' | 'copies'>): number {
  return copies?.reduce((sum, each) => sum + each, 0) ?? count;
}

export function rowCountsOf({ train, test }: ModelSpec): RowCounts {
  return { rows: rowsWrittenOut(train), testRows: test && rowsWrittenOut(test) };
}

export function activeTerms(spec: Pick<ModelSpec, 'terms'>): Term[] {
  return spec.terms.filter((term) => !term.replacedBy?.length);
}

/** The inputs on which the active terms depend. */
export function inputsRead(spec: Pick<ModelSpec, 'terms' | 'steps'>): number[] {
  const inputsOf = inputsOfSteps(spec.steps);
  return [...new Set(activeTerms(spec).flatMap(({ step }) => [...inputsOf[step]]))];
}

/** A value of an input as people would name it. */
export function valueAsWritten({ levels, words }: Partial<Input>, value: number): string | number {
  return (words ?? levels)?.[value] ?? value;
}
