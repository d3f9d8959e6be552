import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import type { Locator } from 'playwright-core';

export const HOSTILE_NAMES = ['<img src=x onerror=alert(1)>', '</script>', '[a](command:x)', '<!--<script>'];

export const CARS = `robustlint: 1
data: { path: data/cars.csv, target: mpg }
# Chosen by hand.
features: [horsepower, weight, acceleration, year]
basis:
  - type: polynomial
    degree: 4
`;

export function referenceTable(name: string): string {
  return readFileSync(join(import.meta.dirname, '../fixtures/reference/data', name), 'utf8');
}

/** The cars, with four columns named as markup. */
export function hostileFiles(): Record<string, string> {
  const table = referenceTable('cars.csv').replace('cylinders,displacement,horsepower,weight', HOSTILE_NAMES.join());
  const data = { path: 'data/hostile.csv', target: 'mpg' };
  const columns = Object.fromEntries(HOSTILE_NAMES.map((name) => [name, { down: '10%' }]));
  const gaming = { wants: 'higher', threshold: 25, columns };
  return {
    'data/hostile.csv': table,
    'hostile.model.json': JSON.stringify({ robustlint: 1, data, features: HOSTILE_NAMES, gaming }, undefined, 2),
  };
}

/** A model of 200 features, of which five matter and the second nearly repeats the first. */
export function wideFiles(): Record<string, string> {
  let state = 1;
  const noise = () => (state = (state * 48271) % 2147483647) / 2147483647 - 0.5;
  const names = Array.from({ length: 200 }, (_, index) => `sensor_${index}${index % 7 ? '' : '_rolling_mean_28_days'}`);
  const rows = Array.from({ length: 600 }, () => {
    const values = names.map(noise);
    values[1] = values[0] + 0.03 * noise();
    const target = 3 * values[0] + 2 * values[2] - values[3] + values[4] + 0.5 * values[5] + noise();
    return [target, ...values].map((value) => value.toFixed(4)).join();
  });
  return {
    'data/wide.csv': [['output', ...names].join(), ...rows].join('\n'),
    'wide.model.yaml': `robustlint: 1\ndata: { path: data/wide.csv, target: output }\nfeatures: [${names.join(', ')}]\n`,
  };
}

/** What axe-core rates serious or critical in the document that holds `body`. */
export async function seriousViolations(body: Locator): Promise<string[]> {
  await body.evaluate(`typeof axe === 'undefined' && void (() => { ${axe.source} })()`);
  return body.evaluate(async () => {
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({
      preload: false,
      resultTypes: ['violations'],
    });
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
  });
}
