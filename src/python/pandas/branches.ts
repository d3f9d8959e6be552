// A function that bins by `if` and `elif` is a tree of choices. It is run once for each way through its tests.
import { AnyCell } from '../frame/any-cell';
import { constantColumn } from '../frame/build';
import { Frame } from '../frame/frame';
import { where } from '../frame/masking';
import type { Context } from '../values/context';
import type { Definition } from '../values/definition';
import type { Rows } from '../values/rows';
import { Constant, Refusal, refuse, type Value } from '../values/value';

const MOST_BRANCHES = 40;

/** Calls the function on cells whose tests come out as `decide` says. */
type Run = (decide: (test: Frame) => boolean) => Promise<Value>;

/** Undefined if the function has no test, or does more with a cell than arithmetic and tests. */
export async function branchesOf(run: Run, rows: Rows, context: Context): Promise<Definition | undefined> {
  let branches = 0;

  /** `taken` are the outcomes of the first tests. The later ones hold, and each is then tried as failing. */
  async function choices(taken: readonly boolean[]): Promise<{ result: Frame; first?: Frame[] }> {
    if (++branches > MOST_BRANCHES) refuse('this function has too many branches');
    const tests: Frame[] = [];
    // `a and b` asks for the truth of the same test twice.
    const decide = (test: Frame) => {
      if (tests.length > MOST_BRANCHES) refuse('this function has too many tests');
      return taken.at(tests.includes(test) ? tests.indexOf(test) : tests.push(test) - 1) ?? true;
    };
    let result = seriesOf(await context.purely(() => run(decide)), rows);
    let first: Frame[] | undefined;
    for (let place = tests.length - 1; place >= taken.length; place--) {
      const other = await choices([...Array.from({ length: place }, (_, at) => taken.at(at) ?? true), false]);
      first = [tests[place], result, other.result];
      result = where(tests[place], result, other.result, context);
    }
    return { result, first };
  }

  try {
    const { first } = await choices([]);
    return first && { kind: 'choice', of: first.map(({ only }) => only) };
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function seriesOf(value: Value, rows: Rows): Frame {
  if (value instanceof AnyCell) return value.series;
  return value instanceof Constant
    ? new Frame('series', rows, [constantColumn(0, value, rows)])
    : refuse('this branch is not known');
}
