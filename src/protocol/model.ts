export type BasisType = 'polynomial' | 'interaction' | 'spline' | 'log' | 'bins';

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
  /** Another model than the user's meets an attack of the size that the user's does, whatever its own radius. */
  attackedLoss: number;
  exposure: number;
  sensitivity: number;
  /** What real adversarial training measured. `sampleRows` is set where it ran on a sample. */
  verified?: { sensitivity: number; sampleRows?: number };
}

export type Losses = Pick<Figures, 'heldOutLoss' | 'attackedLoss'>;

/** The attacked loss at a multiple of the configured ε. A curve starts at 0, with the held-out loss. */
export interface AttackPoint {
  multiple: number;
  loss: number;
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
}

/** A polynomial entry at one degree, where 1 means without it. */
export interface DegreePoint extends Figures {
  entry: number;
  degree: number;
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
