import type { Fit } from '../../model/fitter';
import type { KernelFit } from '../../model/kernel/fit';
import { Study } from '../../model/study';
import type { Compute } from '../../parallel/compute';
import type { GamingFigures, GamingTotals } from '../../protocol/gaming';
import type { Change } from '../../protocol/model';
import { applyChange } from '../../spec/change';
import { isBlind } from '../../spec/gaming';
import type { ModelSpec } from '../../spec/spec';
import type { Analysis } from '../analysis';
import { helps } from '../verdict';
import { gamingFigures } from './figures';
import { Game } from './game';

/** Undefined where there is no section, no fit, or nothing to say because the columns that matter cannot be followed. */
function gameOf(spec: ModelSpec, fit: Fit | KernelFit | undefined, compute: Compute): Game | undefined {
  const { gaming } = spec;
  return gaming && fit && !isBlind(gaming) ? new Game(spec, gaming, fit, compute) : undefined;
}

/** Fits the model for this alone. */
export async function openGame(spec: ModelSpec, compute: Compute): Promise<Game | undefined> {
  if (!spec.gaming) return undefined;
  const study = new Study(spec, compute);
  await study.open();
  return gameOf(spec, study.fit, compute);
}

export async function gamingTotals(spec: ModelSpec, compute: Compute): Promise<GamingTotals | undefined> {
  const game = await openGame(spec, compute);
  return game && gamingFigures(game, false);
}

/** The figures of the user's model, and the totals after each change that a finding may advise. */
export async function measureGaming(
  study: Study,
  analysis: Pick<Analysis, 'comparisons' | 'amplification'>,
): Promise<Pick<Analysis, 'gaming' | 'gamingAfter'>> {
  const { spec, compute } = study;
  const game = gameOf(spec, study.fit, compute);
  if (!game) return {};
  compute.progress('Searching for the best claims');
  const gaming = await gamingFigures(game, true);
  const gamingAfter: { change: Change; totals: GamingFigures }[] = [];
  for (const change of advisable(analysis)) {
    const other = applyChange(spec, change);
    const fit = other && (await study.fitOf(other));
    const after = other && fit && !('failure' in fit) ? gameOf(other, fit, compute) : undefined;
    if (after) gamingAfter.push({ change, totals: await gamingFigures(after, false) });
  }
  return { gaming, gamingAfter };
}

function advisable({ comparisons, amplification }: Pick<Analysis, 'comparisons' | 'amplification'>): Change[] {
  const dropsFeatures = comparisons.some(({ stands, change }) => stands && change.kind === 'drop-features');
  const changes = comparisons
    .filter(
      (comparison) =>
        comparison.stands === true ||
        comparison.verdict === 'information' ||
        (dropsFeatures && comparison.id.kind === 'ridge' && helps(comparison.id, comparison)),
    )
    .map(({ change }) => change);
  return amplification?.cure ? [...changes, { kind: 'set-ridge', ridge: amplification.cure.ridge }] : changes;
}
