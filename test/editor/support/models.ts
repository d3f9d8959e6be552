import { fixture } from './editor';

export const CARS = fixture('reference/data/cars.csv').toString();

/** Its degree, on line 8, gets a warning. */
export function carsModel(table = 'cars.csv'): string {
  return `# Fuel economy
robustlint: 1
data: { path: ${table}, target: mpg }
features: [horsepower, weight, acceleration, year]

basis:
  - type: polynomial
    degree: 4 # tuned by hand
`;
}
