import { distance } from 'fastest-levenshtein';
import { listed } from '../protocol/format';
import type { Problem } from '../spec/reading';
import type { Location } from '../text/location';

/** Ends the reading of a config. Each stage reports all that it finds, and the next one does not start. */
export class Refusal extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems[0].message);
  }
}

export function refuse(rule: Problem['rule'], message: string, location: Location): never {
  throw new Refusal([{ rule, message, location }]);
}

/** Enough to work on; a file of the wrong kind could give thousands. */
export const MOST_PROBLEMS = 50;

export function refuseAny(problems: Problem[]): void {
  if (problems.length > 0) throw new Refusal(problems.slice(0, MOST_PROBLEMS));
}

export function problemsOf(error: unknown): Problem[] {
  if (error instanceof Refusal) return error.problems;
  throw error;
}

export function configProblem(message: string, location: Location): Problem {
  return { rule: 'config', message, location };
}

/** A user's text inside a message. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text).replaceAll('\\\\', '\\');
}

export function nearest(name: string, names: readonly string[]): string | undefined {
  const fold = (text: string) =>
    text
      .slice(0, 100)
      .toLowerCase()
      .replace(/[\s_-]/g, '');
  const wanted = fold(name);
  let [best, least]: [string | undefined, number] = [undefined, Math.max(2, wanted.length / 2.5) + 0.1];
  for (const candidate of names) {
    const folded = fold(candidate);
    const [short, long] = wanted.length < folded.length ? [wanted, folded] : [folded, wanted];
    const edits = distance(wanted, folded);
    const gap = short.length >= 3 && long.includes(short) ? Math.min(edits, 2) : edits;
    if (gap < least && gap < long.length) [best, least] = [candidate, gap];
  }
  return best;
}

/** The sentence after "there is no such name": the nearest of `names`, or else what they are. */
export function suggestion(name: string, names: readonly string[], noun: string): string {
  const close = nearest(name, names);
  if (close !== undefined) return `Did you mean ${quoted(close)}?`;
  return names.length > 0 ? `The ${noun} are ${listed(names.map(quoted), 16)}.` : `There are no ${noun}.`;
}
