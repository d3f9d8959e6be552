import type { Amplification, Coefficient, Comparison, ExposedRow, Figures } from '../protocol/model';

/** The kinds of comparison, by the start of their ids. */
export type ComparisonKind = 'features' | 'basis' | 'kernel' | 'smoothing' | 'subset' | 'quadratic';

/** What to compute beside the model's own figures. */
export interface Plan {
  comparisons: ComparisonKind[];
  /** The amplification, and the ridge that would lower it. */
  conditioning: boolean;
  /** The exposed rows and far values. */
  rows: boolean;
}

/** No answer exists. The message names the cause and the cure. */
export interface IllPosed {
  message: string;
  at:
    | { feature: string }
    | { entry: number }
    | { place: 'features' | 'target' | 'attack' | 'estimator' | 'smoothing' | 'delta' };
}

/** A value at least 4 times as far from its column's median as the next farthest. */
export interface FarValue {
  column: string;
  line: number;
  value: number;
  median: number;
  nextFarthest: number;
}

/** All that is known of a model, as plain data without locations, so that it outlives edits to comments. */
export interface Analysis {
  figures: Figures;
  comparisons: Comparison[];
  coefficients: Coefficient[];
  /** Indices into `activeTerms(spec)` of the terms that repeat earlier ones. */
  aliased: number[];
  /** ε·ρ·D for each of the spec's inputs, and 0 for an immutable one. */
  reach: number[];
  /** For features that nearly repeat another column: which, and their correlation. */
  repeats: { feature: string; column: string; correlation: number }[];
  /** λmax / λmin of the Hessian on the terms as the user scaled them; absent for kernels and above 200 terms. */
  conditionNumber?: number;
  amplification?: Amplification & {
    /** Indices into `activeTerms(spec)`, in the order of `direction`. */
    terms: number[];
    /** Set at `AMPLIFICATION_LIMIT` or above: a round ridge that brings it below. */
    curingRidge?: number;
  };
  /** The most exposed training rows, worst first. */
  exposedRows: ExposedRow[];
  farValues: FarValue[];
  /** How many landmarks stood in for a kernel's rows. */
  landmarks?: number;
}

export type Outcome = { analysis: Analysis } | { illPosed: IllPosed };

export const AMPLIFICATION_LIMIT = 100;
