import type { Change } from '../protocol/model';
import type { RuleName } from '../protocol/rule';
import { quoted } from '../rules/wording';
import type { Obstacle } from '../spec/reading';
import type { Feature } from '../spec/spec';
import { specsOf } from './fixes';
import type { Revision } from './read';

/** The rules whose findings sit on one feature, and have its name for their topic. */
const ABOUT_A_FEATURE: RuleName[] = ['feature-sensitivity', 'aliased-term'];

/**
 * Set where a change removes a feature whose own finding the user has accepted, by a comment or among the ids in
 * `accepted`. The finding need not stand just now: an earlier fix may have settled it, or its rule may not have run.
 */
export function acceptedFeatureIn(
  change: Change,
  revision: Revision,
  index: number,
  accepted: readonly string[],
): Obstacle | undefined {
  if (change.kind !== 'drop-features') return undefined;
  const { reading, snapshot } = revision;
  const isIgnored = ({ location }: Feature, rule: RuleName) =>
    reading.ignores.some(
      (comment) =>
        comment.rules.includes(rule) &&
        comment.location.uri === location.uri &&
        comment.location.cell === location.cell &&
        comment.line === snapshot.place(location).range.start.line,
    );
  for (const feature of specsOf(revision)[index].features.filter(({ name }) => change.names.includes(name))) {
    const finding = `the finding on ${quoted(feature.name)}`;
    if (ABOUT_A_FEATURE.some((rule) => isIgnored(feature, rule))) return { reason: `a comment ignores ${finding}` };
    if (ABOUT_A_FEATURE.some((rule) => accepted.includes(`${rule}/${feature.name}`)))
      return { reason: `the baseline holds ${finding}` };
  }
  return undefined;
}
