import { inject } from 'vitest';

/** How many cases or rounds a slow test goes through. `npm run test:quick` takes the first quarter. */
export function draws(all: number): number {
  return inject('isQuick') ? Math.ceil(all / 4) : all;
}
