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

/** Columns of unrelated numbers, and a target `y`. */
export function noiseTable(names: string[], rows: number): string {
  const header = ['y', ...names];
  const row = (index: number) =>
    header.map((_, column) => Math.sin((index + 1) ** 2 * (column + 1.5) ** 0.5).toFixed(4));
  return [header, ...Array.from({ length: rows }, (_, index) => row(index))].join('\n');
}
