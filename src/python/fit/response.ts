import type { FamilyName } from '../../protocol/family';
import type { Target } from '../../spec/spec';
import { combined } from '../../spec/statistics';
import { type Cell, numbersOf, sortedLevels, valuesOf } from '../values/column';
import type { Level } from '../values/expression';
import { refuse, Unknown } from '../values/value';
import { classKey, type Data, type Trained } from './fit';
import { targetName } from './names';

/** What a row has besides its inputs. NaN is missing, or a class that training never saw. */
export interface Response {
  target: Float64Array;
  weight?: Float64Array;
  offset?: Float64Array;
  counts?: Float64Array;
  /** Where present, `target` holds the successes among these. */
  trials?: Float64Array;
}

export type Responses = Pick<Trained, 'y' | 'weights' | 'offsets' | 'counts' | 'trials' | 'isShare'>;

/** All that a fit pairs with the rows of its features. */
export function responseColumns({ y, weights, offsets, counts, trials }: Responses): Data[] {
  return [y, ...weights, ...offsets, counts, trials].filter((data) => data !== undefined);
}

export function mapResponses(responses: Responses, change: (data: Data) => Data): Responses {
  const { y, weights, offsets, counts, trials, isShare } = responses;
  return {
    y: change(y),
    weights: weights.map(change),
    offsets: offsets.map(change),
    counts: counts && change(counts),
    trials: trials && change(trials),
    isShare,
  };
}

/** Codes targets and weighs rows as the library did when it was fitted, for training and test rows alike. */
export class ResponseCoder {
  readonly family: FamilyName;
  readonly target: Target;
  private readonly codes?: Map<string, number>;
  private readonly classWeights?: number[];

  constructor(trained: Trained, name = targetName(trained.y.columns[0].expression)) {
    const { objective } = trained;
    this.family = objective.family;
    this.target = { name };
    if (objective.family !== 'logistic') return;
    if (trained.trials) {
      this.target.classes = ['failure', 'success'];
      return;
    }
    const classes = classesOf(trained);
    if (classes.length > 2) this.family = 'multinomial';
    this.target.classes = classes.map(String);
    this.codes = new Map(classes.map((label, code) => [classKey(label), code]));
    const { classWeight } = objective;
    if (classWeight === 'balanced') this.classWeights = balanced(this.code(trained), classes.length);
    else if (classWeight) this.classWeights = classes.map((label) => classWeight.get(classKey(label)) ?? 1);
  }

  code({ y, weights, offsets, counts, trials, isShare }: Responses): Response {
    const { codes, classWeights } = this;
    const codeOf = (cell: Cell) => (cell === null ? NaN : (codes?.get(classKey(cell)) ?? NaN));
    const target = codes ? Float64Array.from(valuesOf(y.columns[0], y.rows), codeOf) : numbers(y);
    const factors = weights.map(numbers);
    if (classWeights) factors.push(target.map((code) => classWeights[code]));
    const tried = trials && numbers(trials);
    return {
      target: tried && isShare ? target.map((share, row) => share * tried[row]) : target,
      counts: counts && numbers(counts),
      trials: tried,
      weight: combined(factors, (a, b) => a * b),
      offset: combined(offsets.map(numbers), (a, b) => a + b),
    };
  }
}

export function numbers({ columns, rows }: Data): Float64Array {
  return numbersOf(columns[0], rows);
}

function classesOf({ y, objective }: Trained): Level[] {
  const [column] = y.columns;
  const cells = valuesOf(column, y.rows);
  const present = sortedLevels(cells);
  if (present.some((label) => typeof label === 'number' && !Number.isInteger(label))) {
    refuse(new Unknown('the target holds fractions, not classes', y.location));
  }
  const cause = present.length > 2 ? objective.refuses?.many : objective.refuses?.two;
  if (cause) refuse(cause);
  if (!objective.modelsFirstClass) return present;
  return (column.categories?.filter((label) => present.includes(label)) ?? present).toReversed();
}

/** The total weight over (the number of classes × the class's total). */
function balanced({ target, weight }: Response, count: number): number[] {
  const totals = new Array<number>(count).fill(0);
  target.forEach((code, row) => (totals[code] += weight?.[row] ?? 1));
  const total = totals.reduce((sum, value) => sum + value, 0);
  return totals.map((value) => total / (count * value));
}
