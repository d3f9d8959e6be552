import { capitalised, formatFigure, formatNumber, formatPercent } from '../../src/protocol/format';
import { measureOf } from '../../src/protocol/measure';
import type { ModelReport } from '../../src/protocol/report';

export const NOT_ATTACKED =
  'The attack can move no column of this model. The Gaming view shows what misreporting would win.';

/** Such as "RMSE" or "Log loss", to start a label with. */
export function measureLabel(model: ModelReport): string {
  return capitalised(measureOf(model).name);
}

/** A loss in the user's own measure. */
export function errorOf(model: ModelReport, loss: number): number {
  return measureOf(model).of(loss);
}

export function formatError(model: ModelReport, loss: number, digits?: number): string {
  return formatFigure(errorOf(model, loss), digits);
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
