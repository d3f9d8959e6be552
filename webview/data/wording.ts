import { capitalised, formatNumber, formatPercent } from '../../src/protocol/format';
import { MEASURES } from '../../src/protocol/measure';
import type { FeatureReport, ModelReport } from '../../src/protocol/report';

/** Such as "RMSE" or "Log loss", to start a label with. */
export function measureLabel({ family }: ModelReport): string {
  return capitalised(MEASURES[family].name);
}

/** A loss in the user's own measure. */
export function errorOf({ family }: ModelReport, loss: number): number {
  return MEASURES[family].of(loss);
}

export function formatError(model: ModelReport, loss: number, digits?: number): string {
  return formatNumber(errorOf(model, loss), digits);
}

export function signed(value: number, format: (size: number) => string = formatNumber): string {
  return (value < 0 ? '−' : value > 0 ? '+' : '') + format(Math.abs(value));
}

/** "+14%". A change too small to matter is written as none. */
export function formatChange(share: number): string {
  return signed(Math.round(share * 1e4) / 1e4, formatPercent);
}

/** By what share the user's measure changes from one loss to another. */
export function errorChange(model: ModelReport, from: number, to: number): number {
  return errorOf(model, to) / errorOf(model, from) - 1;
}

/** Each once, though two features may share one. */
export function columnsOf({ features }: ModelReport): FeatureReport['columns'] {
  const byName = new Map(features.flatMap(({ columns }) => columns).map((column) => [column.name, column]));
  return [...byName.values()];
}

/** "weight by up to 78 or year by up to 0.34", at a multiple of the configured ε. */
export function reachExample(model: ModelReport, multiple = 1): string {
  const examples = columnsOf(model)
    .filter(({ reach }) => reach > 0)
    .slice(0, 2);
  const moves = examples.map(({ name, reach }) => `${name} by up to ${formatNumber(reach * multiple, 2)}`).join(' or ');
  return model.attack.wasserstein === 'inf' ? `${moves} in every row` : `${moves} in the average row`;
}
