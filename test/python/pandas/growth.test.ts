import { expect, test } from 'vitest';
import { readScript } from '../scripts';

const FIT = 'Ridge().fit(cars[["weight"]], cars.mpg)';

test.each([
  ['cars = pd.concat([cars, cars])', 'rows'],
  ['cars = cars.append(cars, ignore_index=True)', 'rows'],
  ['cars = cars.merge(pd.DataFrame({"origin": ["USA", "Europe", "Japan"] * 2}))', 'rows'],
  ['cars = cars.merge(cars[["origin"]])', 'rows'],
  ['cars = cars.loc[list(cars.index) * 2]', 'rows'],
  ['cars = pd.DataFrame(np.vstack([cars[["weight", "mpg"]]] * 2), columns=["weight", "mpg"])', 'rows'],
  ['cars = pd.concat([cars, cars], axis=1)', 'columns'],
  ['cars = cars.join(cars, rsuffix=str(turn))', 'columns'],
  ['cars = cars[list(cars.columns) * 2]', 'columns'],
])('a table that doubles in a loop is refused while it is small: %s', async (body, size) => {
  const { models, problems } = await readScript(`for turn in range(60):\n    ${body}\n${FIT}`);
  expect(models).toEqual([]);
  expect(problems.map(({ message }) => message)).toEqual([expect.stringMatching(`grows to \\d+ ${size}, which`)]);
});

test.each([
  ['cars = pd.concat([cars] * 200)', 392 * 200],
  [
    'cars = pd.concat([cars] * 200)\ncars = pd.concat([cars, cars.head(50)]).sample(frac=1, random_state=0)',
    392 * 200 + 50,
  ],
  ['for turn in range(4):\n    cars = pd.concat([cars, cars])', 392 * 16],
])('one that grows once, or little, is followed: %s', async (body, rows) => {
  const { models } = await readScript(`${body}\n${FIT}`);
  expect(models.map(({ spec }) => spec.train.count)).toEqual([rows]);
});
