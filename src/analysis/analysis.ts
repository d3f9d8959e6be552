import type { Comparison, ComparisonKind } from '../protocol/comparison';
import type { GamingFigures, GamingTotals } from '../protocol/gaming';
import type { Amplification, AttackPoint, Change, Coefficient, ExposedRow, Figures } from '../protocol/model';

/** What to compute beside the model's own figures. */
export interface Plan {
  comparisons: ComparisonKind[];
  /** Those of them whose rules run. A warning that nobody sees must not settle another. */
  reported: ComparisonKind[];
  /** The amplification, and the ridge that would lower it. */
  conditioning: boolean;
  /** The exposed rows and far values. */
  rows: boolean;
  /** What misreporting wins, where the model has a section for it. */
  gaming: boolean;
}

/** No answer exists. The message names the cause and the cure. */
export interface IllPosed {
  message: string;
  at:
    | { feature: string }
    | { entry: number }
    | { place: 'features' | 'target' | 'attack' | 'estimator' | 'smoothing' | 'parameter' };
  /** Set where the model has no penalty, and any ridge would give it an answer. */
  needsRidge?: boolean;
}

/** A value at least 4 times as far from its column's median as the next farthest. */
export interface FarValue {
  column: string;
  line: number;
  value: number;
  median: number;
  nextFarthest: number;
}

/** A value that fills several rows of a column and lies far from all its others, as a code for missing does. */
export interface MissingCode {
  column: string;
  value: number;
  rows: number;
  firstLine: number;
  /** The range of the other values. */
  others: { min: number; max: number };
}

/** All that is known of a model, as plain data without locations, so that it outlives edits to comments. */
export interface Analysis {
  figures: Figures;
  attackCurve: AttackPoint[];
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
    /** Set at `AMPLIFICATION_LIMIT` or above: the least round ridge that brings it below, with that model's figures. */
    cure?: { ridge: number; figures: Figures };
  };
  /** The most exposed training rows, worst first. */
  exposedRows: ExposedRow[];
  farValues: FarValue[];
  missingCodes: MissingCode[];
  /** About the most that the exact kernel could save, as a share of the training loss on landmarks. */
  landmarkError?: number;
  /** How many landmarks stood in for a kernel's rows. */
  landmarks?: number;
  gaming?: GamingFigures;
  /** The same after each change that a finding may advise. */
  gamingAfter?: { change: Change; totals: GamingTotals }[];
}

export type Outcome = { analysis: Analysis } | { illPosed: IllPosed };

export const AMPLIFICATION_LIMIT = 100;
