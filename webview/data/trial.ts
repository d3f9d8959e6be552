import type { Trial } from '../../src/protocol/dashboard';
import { listed } from '../../src/protocol/format';
import { measureOf } from '../../src/protocol/measure';
import { isAttacked } from '../../src/protocol/reach';
import type { ModelReport } from '../../src/protocol/report';
import { rowChange } from '../../src/protocol/row-change';
import { errorChange, formatChange, formatError } from './wording';

/** A smaller change of the error is no change. */
const NOTICEABLE = 0.001;

/** The verdict on a changed model, and what backs it. */
export interface Conclusion {
  verdict: string;
  evidence: string;
  /** Set where the change alters the rows. */
  rows?: string;
}

function directionOf(change: number): number {
  return Math.abs(change) < NOTICEABLE ? 0 : Math.sign(change);
}

export function testRowsOf({ tables }: ModelReport): number | undefined {
  return tables.find(({ role }) => role === 'test')?.rows;
}

/** The table beside it holds what the file will give. Only figures on the same rows and attack can rank two models. */
export function conclusionOf(model: ModelReport, trial: Trial): Conclusion {
  const counts = rowChange({ rows: model.rows, testRows: testRowsOf(model) }, trial);
  const rows = counts && `The model will have ${counts}, and the What if column is for those.`;
  const { figures, likeForLike } = trial;
  if (!likeForLike) return { verdict: 'Not comparable', evidence: ': it has no figures on the present rows.', rows };

  const [shown, fair] = [figures, likeForLike].map((each) => errorChange(model, model.attackedLoss, each.attackedLoss));
  const [now, then, alike] = [model, figures, likeForLike].map((each) => formatError(model, each.attackedLoss, 4));
  const verdict =
    ['Better', 'About the same', 'Worse'][directionOf(fair) + 1] + (isAttacked(model) ? ' under attack' : '');
  if (alike === then) return { verdict, evidence: ` (${formatChange(fair)}).`, rows };

  const basis = counts ? 'on the present rows' : 'under an attack of the present size';
  const measure = `${isAttacked(model) ? 'attacked ' : ''}${measureOf(model).name}`;
  const evidence = `: ${basis}, ${measure} would go from ${now} to ${alike} (${formatChange(fair)}).`;
  if (directionOf(shown) === directionOf(fair)) return { verdict, evidence, rows };
  const cause = counts ? 'the rows change' : 'the attack is resized to the features';
  const move = ['falls', 'stays', 'rises'][directionOf(shown) + 1];
  return { verdict: `The error ${move} only because ${cause}`, evidence, rows };
}

/** For figures that keep the present rows: a sentence, where the model leaves some out because of these features. */
export function rowsHeldOutBy({ features, tables }: ModelReport, names: readonly string[]): string | undefined {
  const gone = features.filter(({ name }) => names.includes(name)).flatMap(({ columns }) => columns);
  const causes = new Set(tables.flatMap(({ dropped }) => dropped.flatMap(({ columns }) => columns)));
  const gappy = gone.map(({ name }) => name).filter((name) => causes.has(name));
  return gappy.length > 0
    ? `These figures keep the present rows. Those that were left out for ${listed(gappy, 3)} may come back.`
    : undefined;
}
