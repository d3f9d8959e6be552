export const FAMILIES = ['linear', 'logistic', 'multinomial', 'poisson', 'gamma', 'huber', 'kernel'] as const;
export type FamilyName = (typeof FAMILIES)[number];

export type BasisType = 'polynomial' | 'interaction' | 'spline' | 'log';

/** One step from a model to another. Every comparison, fix and what-if is a list of these. */
export type Change =
  | { kind: 'drop-features'; names: string[] }
  | { kind: 'drop-entry'; entry: number }
  | { kind: 'set-degree'; entry: number; degree: number }
  | { kind: 'add-quadratic' }
  /** A linear model without ridge takes the kernel's place. */
  | { kind: 'drop-kernel' }
  | { kind: 'set-ridge'; ridge: number }
  /** A sigma of 0 removes smoothing. */
  | { kind: 'set-smoothing'; sigma: number }
  | { kind: 'mark-immutable'; feature: string };

/** See docs/theory.md for the definitions. Losses are means of ℓ, so half the squared error for least squares. */
export interface Figures {
  terms: number;
  radius: number;
  loss: number;
  heldOutLoss: number;
  exposure: number;
  sensitivity: number;
  /** What real adversarial training measured. `sampleRows` is set where it ran on a sample. */
  verified?: { sensitivity: number; sampleRows?: number };
}

/** Below this ratio of sensitivities there is no verdict. */
export const LEAST_RATIO = 1.25;

export type Verdict = 'none' | 'hint' | 'information' | 'warning';

export type Confirmation =
  /** Both models were retrained; `verifiedRatio` holds the result. */
  | 'retrained'
  | 'pending'
  | 'not-converged'
  /** Retraining does not cover this family or attack. */
  | 'unavailable'
  /** Nothing asked for it. */
  | 'skipped';

/** Another model on the same rows, and how the user's model stands against it. */
export interface Comparison extends Figures {
  /** `features/NAME`, `basis/I`, `basis/I/degree=K`, `kernel`, `smoothing`, `subset` or `quadratic`. */
  id: string;
  change: Change;
  /** The user's sensitivity over this model's. Absent where either is too small to tell. */
  ratio?: number;
  verifiedRatio?: number;
  /** heldOutLoss + exposure, with the attack at the user's model's radius. */
  attackedLoss: number;
  /** The share of the user's attacked loss that this model saves. */
  gain: number;
  /** The ε at which the two attacked losses cross, where the user's model is better below it. */
  breakEven?: number;
  /** Final: a hint where retraining overturned the prediction. */
  verdict: Verdict;
  confirmation: Confirmation;
  /** For `subset`: the features that pruning dropped, in order. */
  dropped?: string[];
}

/** θ̂ and its adversarial influence: under robust training the coefficient goes to about value + ε·aif. */
export interface Coefficient {
  term: string;
  /** For a multinomial model: the class whose score this is. */
  class?: string;
  value: number;
  aif: number;
}

export interface Amplification {
  value: number;
  /** The steepest combination of terms, largest weight first and scaled to ±1, each for a term of unit size. */
  direction: { term: string; weight: number }[];
}

export interface ExposedRow {
  /** Its line in the training table. */
  line: number;
  /** sᵢ over the mean of s, and its share of the total. */
  timesMean: number;
  share: number;
  target: number;
  /** The fitted mean: in the target's units, or the probability of the row's own class. */
  prediction: number;
  /** The worst-case change of each mutable column at the configured ε, in raw units, largest first. */
  moves: { column: string; value: number; change: number }[];
}

/** The features in pruning order, each point the model that is left once that one has gone too. */
export interface PruningPoint extends Figures {
  dropped: string;
  features: number;
  attackedLoss: number;
}

/** A polynomial entry at one degree, where 1 means without it. */
export interface DegreePoint extends Figures {
  entry: number;
  degree: number;
  attackedLoss: number;
}

export interface Complexity {
  degrees: DegreePoint[];
  pruning: PruningPoint[];
}

/** Sensitivity by real adversarial training. Absent where the optimiser did not converge. */
export interface BudgetPoint {
  epsilon: number;
  sensitivity?: number;
}
