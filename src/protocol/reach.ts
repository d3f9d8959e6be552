import { formatNumber } from './format';
import type { FeatureReport, ModelReport } from './report';

/** Each once, though two features may share one. */
export function columnsOf({ features }: ModelReport): FeatureReport['columns'] {
  const byName = new Map(features.flatMap(({ columns }) => columns).map((column) => [column.name, column]));
  return [...byName.values()];
}

/** False for a model that is analysed only for its gaming. */
export function isAttacked(model: ModelReport): boolean {
  return columnsOf(model).some(({ reach }) => reach > 0);
}

/** "weight by up to 78 or year by up to 0.34 in every row", at a multiple of the configured ε. */
export function reachExample(model: ModelReport, multiple = 1): string {
  const examples = columnsOf(model)
    .filter(({ reach }) => reach > 0)
    .slice(0, 2);
  const moves = examples.map(({ name, reach }) => `${name} by up to ${formatNumber(reach * multiple, 2)}`).join(' or ');
  return model.attack.wasserstein === 'inf' ? `${moves} in every row` : `${moves} in the average row`;
}
