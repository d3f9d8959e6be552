import { expect, test } from 'vitest';
import { breakEven } from '../../src/protocol/break-even';
import { challengers, leadText } from '../../webview/data/budget';

const MULTIPLES = [0, 0.5, 1, 2, 4, 8];
const curve = (loss: (multiple: number) => number) => MULTIPLES.map((multiple) => ({ multiple, loss: loss(multiple) }));
const model = { attack: { epsilon: 0.1 }, attackCurve: curve((m) => 20 + m * m) };

test.each([
  ['overtakes', () => 29, ['past 0.3'], 3],
  ['is overtaken', (m) => 11 + 2 * m * m, ['up to 0.3'], undefined],
  ['wins throughout', (m) => 19 + m * m, ['throughout'], undefined],
  ['leads for a while', (m) => 20 + m * m + (m - 1.5) * (m - 5), ['0.15 to 0.5'], 1.5],
  ['loses throughout', (m) => 21 + m * m, [], undefined],
  ['ties on clean rows but for rounding', (m) => 20 + 1e-14 + (m * m) / 2, ['throughout'], undefined],
  ['is the same but for rounding', (m) => 20 + m * m + (m < 2 ? 1e-14 : -1e-14), [], undefined],
])('Budget tells of a model that %s', (_, loss, texts, crossing) => {
  const attackCurve = curve(loss);
  expect(challengers(model, [{ comparison: { attackCurve } }]).map((each) => leadText(model, each))).toEqual(texts);
  expect(breakEven(model.attackCurve, attackCurve)).toEqual(crossing && expect.closeTo(crossing, 8));
});
